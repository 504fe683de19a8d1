"""This module names the public repositories, and fetches the files that we need from them."""

import os
import subprocess
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from skill import UserError


@dataclass(frozen=True)
class Repository:
    """A repository on GitHub is always read at one commit, so that the data never changes."""

    name: str
    commit: str

    @property
    def url(self) -> str:
        return f"https://github.com/{self.name}"

    def check_out(self, paths: Iterable[str], downloads: Path) -> Path:
        """Returns a folder with those files and folders. It fetches only the ones that it lacks."""
        folder = downloads / self.name
        folder.mkdir(parents=True, exist_ok=True)
        patterns = "".join(f"/{path}\n" for path in paths)

        self._git(folder, "init", "--quiet")
        self._git(folder, "config", "remote.origin.url", self.url)
        self._git(folder, "sparse-checkout", "set", "--no-cone", "--stdin", given=patterns)
        self._git(folder, "fetch", "--depth=1", "--filter=blob:none", "origin", self.commit)
        self._git(folder, "checkout", "--quiet", "--force", self.commit)
        return folder

    def _git(self, folder: Path, *arguments: str, given: str = "") -> None:
        """Runs git, which shows its own progress and errors."""
        try:
            subprocess.run(
                ["git", *arguments],
                cwd=folder,
                env=_environment_outside_any_repository(),
                input=given.encode(),
                check=True,
            )
        except FileNotFoundError:
            raise UserError("Git is not installed. Install it, and try again.") from None
        except subprocess.CalledProcessError:
            raise UserError(
                f"Git could not fetch {self.url}, for the reason above. Check the network and "
                f"the free disk space, and try again. If it still fails, delete {folder}."
            ) from None


def _environment_outside_any_repository() -> dict[str, str]:
    """Drops variables such as a hook's `GIT_DIR`, which would turn git on the user's own clone."""
    local = subprocess.check_output(["git", "rev-parse", "--local-env-vars"], text=True).split()
    return {name: value for name, value in os.environ.items() if name not in local}


SPEECHOCEAN = Repository("jimbozhang/speechocean762", "613968e3b0b789fc33936fb5eba1973176ba7d11")
# This project holds a copy of Speech Commands' test set.
SPEECH_COMMANDS = Repository(
    "thegtagamer/PICO-tinyML-benchmark", "c66f6b0d78fe9218f6de9d07189691cfae077bee"
)
SPEECH_COMMANDS_FOLDER = "MLTK_keyworkSpotting/dataset"
WILHELM_SFX = Repository("Wh1teDuke/WilhelmSFX", "ec4875a35d265b5431e3ba81fef6cc0ca0281bfc")
ESC_10 = Repository("karolpiczak/ESC-10", "553c8f1743b9dba6b282e1323c3ca8fa76923448")
IR_LIBRARY = Repository("itsmusician/IR-Library", "07cbb6f8779a4a448d02355c355f0cef8916b78d")
ROBOTUTOR = Repository(
    "XPRIZE/GLEXP-Team-RoboTutor-EnglishAssets", "8819c18266313b4f2cac309515825d8da615e7e0"
)
KATHLEEN = Repository("rhasspy/dataset-voice-kathleen", "c51cb971036a127359b43c621f26ca5081eab13e")

# These are for the benchmarks alone, and are never trained on.
PICOVOICE = Repository(
    "Picovoice/speech-to-intent-benchmark", "47b1ca63afe4f08cb83e1f70fec16764879bd130"
)
NEVER_TRAINED_ON = (
    PICOVOICE,
    Repository("gcompris/GCompris-voices", "c0e8a743b7b4633af06b8dc15bc2b397e456dd6f"),
    Repository("gveres/donateacry-corpus", "6baf5aca0460964ad072653585837f968a87c2af"),
    Repository("pyannote/pyannote-audio", "b749285c5cdd4636b2edc7f766f1352c8dde9369"),
    Repository("cmusphinx/an4", "b567d132f43304e70a2b2eca6077f22255311812"),
    Repository("n8bot/tortoise-tts", "3c942ef440fe67f052efb71ace3ef8a5b4d6142f"),
    Repository("ETdoFresh/kenney.nl", "45df48c4d45f8716216b1a9e22df0b69cd9f5932"),
    Repository("OHF-Voice/speech-to-phrase", "edfce6e7f2a6c680c58f8a85420b86259d52abae"),
)
