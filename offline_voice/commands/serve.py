"""`tractor serve` runs the Alexa endpoint on this computer, unless that would be unsafe."""

import contextlib
import signal
import sys
from argparse import Namespace

from flask import Flask

from offline_voice.home import data_folder
from skill import UserError
from skill.alexa.handlers import build_skill
from skill.alexa.verify import Verifier, public_roots
from skill.alexa.web import create_app, is_loopback
from skill.saves.sqlite import SqliteStore
from skill.serving import listen


def run(options: Namespace) -> None:
    skill_id = (options.skill_id or "").strip() or None
    if options.no_verify and not is_loopback(options.host):
        raise UserError(
            f"--no-verify would let anyone who reaches {options.host} pose as Alexa. "
            "Use it with --host 127.0.0.1 only."
        )
    if not options.no_verify and not skill_id:
        raise UserError(
            "Give --skill-id amzn1.ask.skill..., from the Alexa developer console. "
            "For a test client on this computer, use --no-verify."
        )
    verifier = None if options.no_verify else Verifier(public_roots())
    with contextlib.closing(SqliteStore(data_folder() / "skill.sqlite3")) as store:
        skill = build_skill(store)
        app = create_app(lambda: skill, skill_id=skill_id, verifier=verifier)
        _serve_until_stopped(app, options.host, options.port)


def _serve_until_stopped(app: Flask, host: str, port: int) -> None:
    try:
        server = listen(app, host=host, port=port)
    except (OSError, ValueError) as error:
        raise UserError(
            f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port."
        ) from error
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())  # An orderly exit closes the store.
    with contextlib.suppress(OSError):  # The host's log may be on a full disk.
        print(f"Serving the skill on {host}:{port}", file=sys.stderr)
    server.run()
