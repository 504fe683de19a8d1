"""tractor serve"""

from argparse import Namespace

from offline_voice.home.folder import data_folder
from skill.alexa.serve import serve


def run(options: Namespace) -> int:
    saves, skill_id = data_folder() / "skill.sqlite3", (options.skill_id or "").strip() or None
    serve(saves, options.host, options.port, skill_id, verify=not options.no_verify)
    return 0
