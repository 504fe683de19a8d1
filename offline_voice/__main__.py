"""`python -m offline_voice` runs the `tractor` command."""

from offline_voice.cli import main

raise SystemExit(main())
