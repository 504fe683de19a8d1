"""`python -m corpora` builds the speech model's training data in `build/data`."""

import argparse
import sys
from pathlib import Path

from corpora import home, speech
from corpora.repositories import (
    ESC_10,
    IR_LIBRARY,
    SPEECH_COMMANDS,
    SPEECH_COMMANDS_FOLDER,
    SPEECHOCEAN,
    WILHELM_SFX,
)
from offline_voice.home.files import cause_of
from skill import UserError

DATA = Path("build/data")
DOWNLOADS = Path("build/downloads")


def build(folder: Path, downloads: Path) -> None:
    """Fetches the repositories' files, and writes the training data into the folder."""
    speechocean = SPEECHOCEAN.check_out(["train", "test", "WAVE"], downloads)
    commands_project = SPEECH_COMMANDS.check_out([SPEECH_COMMANDS_FOLDER], downloads)
    commands = commands_project / SPEECH_COMMANDS_FOLDER
    room_library = IR_LIBRARY.check_out(home.HOUSES, downloads)

    sounds = home.listed_sounds()
    sound_sources = {}
    for repository in (WILHELM_SFX, ESC_10):
        paths = [sound.path for sound in sounds if sound.repository == repository.name]
        sound_sources[repository.name] = repository.check_out(paths, downloads)

    # Training needs the speech's manifest. It goes first and comes back last, so that a build
    # that was cut short is never trained on.
    (folder / "manifest.tsv").unlink(missing_ok=True)
    home.write_rooms(room_library, folder / "rooms")
    home.write_background_noise(commands, folder / "noise")
    home.write_sounds(sounds, sound_sources, folder / "household")
    utterances = [*speech.from_speechocean(speechocean), *speech.from_speech_commands(commands)]
    speech.write(utterances, folder)


def main() -> None:
    argparse.ArgumentParser(prog="python -m corpora", description=__doc__).parse_args()
    try:
        build(DATA / "speech" / "train", DOWNLOADS)
    except UserError as error:
        sys.exit(str(error))
    except OSError as error:
        sys.exit(f"The data could not be built: {cause_of(error)}. Check build/, and try again.")
    print(f"The training data is in {DATA}.")


if __name__ == "__main__":
    main()
