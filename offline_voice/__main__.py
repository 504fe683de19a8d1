from offline_voice.cli import main

raise SystemExit(main())
