"""`python -m corpora` builds the data for training and for the benchmarks in `build/data`."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

import soundfile

from corpora import DATA, benchmark_sets, clips, home, narration, speech
from corpora.repositories import (
    ESC_10,
    IR_LIBRARY,
    KATHLEEN,
    NEVER_TRAINED_ON,
    PICOVOICE,
    ROBOTUTOR,
    SPEECH_COMMANDS,
    SPEECH_COMMANDS_FOLDER,
    SPEECHOCEAN,
    WILHELM_SFX,
)
from skill import UserError
from skill.saves import drafts

DOWNLOADS = Path("build/downloads")


def write_training_data(folder: Path, downloads: Path) -> None:
    """Fetches the repositories' files, and writes the training data into the folder."""
    speechocean = SPEECHOCEAN.check_out(["train", "test", "WAVE"], downloads)
    commands_project = SPEECH_COMMANDS.check_out([SPEECH_COMMANDS_FOLDER], downloads)
    commands = commands_project / SPEECH_COMMANDS_FOLDER
    robotutor = ROBOTUTOR.check_out([narration.ROBOTUTOR_FILES], downloads)
    kathleen = KATHLEEN.check_out([narration.KATHLEEN_FOLDER], downloads)
    room_library = IR_LIBRARY.check_out(home.HOUSES, downloads)

    sounds = home.listed_sounds()
    sound_sources = {}
    for repository in (WILHELM_SFX, ESC_10):
        paths = [sound.path for sound in sounds if sound.repository == repository.name]
        sound_sources[repository.name] = repository.check_out(paths, downloads)

    home.write_rooms(home.rooms_to_train_in(room_library), folder / "rooms")
    home.write_background_noise(commands, folder / "noise")
    home.write_sounds(sounds, sound_sources, folder / "household")
    utterances = [
        *speech.from_speechocean(speechocean),
        *speech.from_speech_commands(commands),
        *narration.from_robotutor(robotutor),
        *narration.from_kathleen(kathleen),
    ]
    speech.write(utterances, folder)


def write_benchmark_data(folder: Path, downloads: Path) -> None:
    """Fetches the listed clips, the kitchen and the rooms, and writes the sets into the folder."""
    listed = benchmark_sets.listed_clips()
    sources = {}
    for repository in (SPEECHOCEAN, SPEECH_COMMANDS, WILHELM_SFX, *NEVER_TRAINED_ON):
        paths = [clip.path for clip in listed if clip.source == repository.name]
        sources[repository.name] = repository.check_out(paths, downloads)
    benchmark_sets.write(listed, sources, downloads, folder)

    kitchen = PICOVOICE.check_out([benchmark_sets.KITCHEN], downloads) / benchmark_sets.KITCHEN
    clips.write(folder / "test" / "kitchen.flac", clips.read_mono(kitchen))
    room_library = IR_LIBRARY.check_out(benchmark_sets.ROOMS, downloads)
    rooms = [room_library / room for room in benchmark_sets.ROOMS]
    home.write_rooms(rooms, folder / "wild" / "rooms")


def build(data: Path, downloads: Path) -> None:
    """Makes the data folder whole or not at all, and never replaces one."""
    if os.path.lexists(data):
        raise UserError(f"{data} already exists. To build it again, move or delete it first.")
    downloads.mkdir(parents=True, exist_ok=True)
    with drafts.folder_in(data.parent) as draft_folder:
        draft = draft_folder / data.name
        write_benchmark_data(draft / "speech", downloads)  # It needs more tools, so it goes first.
        write_training_data(draft / "speech" / "train", downloads)
        draft.rename(data)


def main() -> None:
    argparse.ArgumentParser(prog="python -m corpora", description=__doc__).parse_args()
    try:
        build(DATA, DOWNLOADS)
    except UserError as error:
        sys.exit(str(error))
    except ImportError as error:
        sys.exit(f"{error}. Install the packages in training/requirements.txt, and run this again.")
    except subprocess.CalledProcessError:
        sys.exit("Kokoro's voices could not be fetched. Install npm, and run this again.")
    except (OSError, soundfile.SoundFileError) as error:
        sys.exit(f"The data could not be built: {error}\nMend that, and run this again.")
    except KeyboardInterrupt:
        sys.exit("Stopped. Run this again to finish. It keeps each repository that it has fetched.")
    print(f"The data is in {DATA}.")


if __name__ == "__main__":
    main()
