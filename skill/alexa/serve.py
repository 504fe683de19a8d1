"""Runs the self-hosted endpoint, unless that would be unsafe."""

import contextlib
import sys
from pathlib import Path

from skill import UserError
from skill.alexa.handlers import build_skill
from skill.alexa.verify import Verifier, public_roots
from skill.alexa.web import create_app, is_loopback, listen
from skill.saves.sqlite import SqliteStore


def serve(saves: Path, host: str, port: int, skill_id: str | None, *, verify: bool) -> None:
    if not (verify or is_loopback(host)):
        raise UserError(
            f"--no-verify would let anyone who reaches {host} pose as Alexa. "
            "Use it with --host 127.0.0.1 only."
        )
    if verify and not skill_id:
        raise UserError(
            "Give --skill-id amzn1.ask.skill..., from the Alexa developer console. "
            "For a test client on this computer, use --no-verify."
        )
    verifier = Verifier(public_roots()) if verify else None
    with contextlib.closing(SqliteStore(saves)) as store:
        skill = build_skill(store)
        app = create_app(lambda: skill, skill_id=skill_id, verifier=verifier)
        try:
            run = listen(app, host, port)
        except (OSError, ValueError) as error:
            raise UserError(
                f"Cannot listen on {host}:{port} ({error}). Choose another --host or --port."
            ) from error
        print(f"Serving the skill on {host}:{port}", file=sys.stderr)
        run()
