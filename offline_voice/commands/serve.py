"""tractor serve"""

import contextlib
import ipaddress
import sys
from argparse import Namespace

from offline_voice import UserError
from offline_voice.home import data_folder
from skill.handlers import build_skill
from skill.sqlite_adapter import SqliteAdapter
from skill.verify import Verifier, public_roots
from skill.web import create_app, listen


def run(options: Namespace) -> int:
    skill_id = (options.skill_id or "").strip() or None
    if options.no_verify and not _is_loopback(options.host):
        raise UserError(
            f"--no-verify would let anyone who reaches {options.host} pose as Alexa. "
            "Use it with --host 127.0.0.1 only."
        )
    if not (options.no_verify or skill_id):
        raise UserError(
            "Give --skill-id amzn1.ask.skill..., from the Alexa developer console. "
            "For a test client on this computer, use --no-verify."
        )
    verifier = None if options.no_verify else Verifier(public_roots())
    with contextlib.closing(SqliteAdapter(data_folder() / "skill.sqlite3")) as saves:
        skill = build_skill(saves)
        app = create_app(lambda: skill, skill_id=skill_id, verifier=verifier)
        try:
            serve = listen(app, options.host, options.port)
        except (OSError, ValueError) as error:
            raise UserError(
                f"Cannot listen on {options.host}:{options.port} ({error}). "
                "Choose another --host or --port."
            ) from error
        print(f"Serving the skill on {options.host}:{options.port}", file=sys.stderr)
        serve()
    return 0


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
