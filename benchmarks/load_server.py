"""This is the server that `benchmarks.load` measures. Its arguments are SKILL, FOLDER and PORT.

It is what `tractor serve` runs, except that it trusts the benchmark's own certificate authority.
"""

import sys
from pathlib import Path

from ask_sdk_core.handler_input import HandlerInput
from ask_sdk_core.skill import CustomSkill
from ask_sdk_core.skill_builder import SkillBuilder
from ask_sdk_model import Response
from cryptography import x509

from simulation.alexa import SKILL_ID
from skill.alexa.handlers import build_skill
from skill.alexa.verify import Verifier
from skill.alexa.web import create_app
from skill.saves.sqlite import SqliteStore
from skill.serving import listen

# These are the two skills that it can serve.
HELLO_WORLD = "hello"
GAME = "game"

# These are the files in its folder.
SAVES_FILE = "saves"
ROOT_FILE = "root.pem"
CHAIN_FILE = "chain.pem"


def hello_world() -> CustomSkill:
    """Returns the baseline, a skill that gives every request the same answer and saves nothing."""
    builder = SkillBuilder()

    @builder.request_handler(can_handle_func=lambda _: True)
    def hello(handler_input: HandlerInput) -> Response:
        return handler_input.response_builder.speak("Hello, world!").ask("Hello?").response

    return builder.create()


def serve(skill_name: str, folder: Path, port: int) -> None:
    if skill_name == HELLO_WORLD:
        skill = hello_world()
    else:
        skill = build_skill(SqliteStore(folder / SAVES_FILE))
    roots = x509.load_pem_x509_certificates((folder / ROOT_FILE).read_bytes())
    verifier = Verifier(roots, fetch=lambda _: (folder / CHAIN_FILE).read_bytes())
    app = create_app(lambda: skill, skill_id=SKILL_ID, verifier=verifier)
    listen(app, host="127.0.0.1", port=port).run()


if __name__ == "__main__":
    skill_name, folder, port = sys.argv[1:]
    serve(skill_name, Path(folder), int(port))
