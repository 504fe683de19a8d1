"""`python -m assets.voice` records the lines that are new, and has Whisper check each.

It also deletes the recordings that no line uses any more.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from assets import whisper
from assets.lines import every_offline_part
from assets.opus import write_recording
from interaction_model import first_names
from offline_voice.sound.audio import Audio, at_speech_level, trimmed
from offline_voice.speaking.recordings import FOLDER, recording
from skill.wordings import Character, Cue, Line
from training import kokoro

VOICES = {Character.NARRATOR: "af_heart", Character.FARMER: "bm_george"}
SPEEDS = (0.9, 0.95, 1.0)  # Each take has its own. The slowest that Whisper understands is kept.
# This table has the IPA for names that eSpeak's spelling rules get wrong.
_NAMES_TABLE = Path(__file__).with_name("name_sounds.tsv").read_text(encoding="utf-8")
NAME_PHONEMES = dict(row.split() for row in _NAMES_TABLE.splitlines())

LinesByFile = dict[Path, Line]


def script() -> LinesByFile:
    """Returns every line and first name that needs a recording, by the path of that recording."""
    lines = [part for part in every_offline_part() if isinstance(part, Line)]
    names = [*first_names(), *(line.name for line in lines if line.name)]
    lines += [Line(Cue("name"), f"{name}!", name=name) for name in names]
    return {recording(line): line for line in lines}


def record(lines: LinesByFile, voices_folder: Path) -> None:
    """Records the lines, and takes again those that Whisper mishears. Each keeps its best take."""
    fewest_missed: dict[Path, list[str]] = {}
    for take, speed in enumerate(SPEEDS):
        spoken = _speak_all(list(lines.values()), voices_folder, speed)
        texts = [line.text for line in lines.values()]
        misses = whisper.missed_words(texts, spoken, seed=take)
        for path, audio, missed in zip(lines, spoken, misses, strict=True):
            is_best_take = path not in fewest_missed or len(missed) < len(fewest_missed[path])
            if is_best_take:
                fewest_missed[path] = missed
                write_recording(path, audio)
        print(f"Take {take + 1}: {len(lines)} lines recorded", flush=True)
        lines = {path: line for path, line in lines.items() if fewest_missed[path]}
        if not lines:
            return
    for path, line in lines.items():
        print(f"Whisper misses {fewest_missed[path]} in: {line.text}")


def _speak_all(lines: list[Line], voices_folder: Path, speed: float) -> list[Audio]:
    speak = partial(_speak, voices_folder=voices_folder, speed=speed)
    # The workers are spawned, because Whisper's threads would not survive a fork.
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as workers:
        return list(workers.map(speak, lines))


def _speak(line: Line, voices_folder: Path, speed: float) -> Audio:
    voice = VOICES[line.speaker]
    if line.name in NAME_PHONEMES:
        ipa = f"{NAME_PHONEMES[line.name]}!"
    else:
        ipa = kokoro.phonemes(line.text, voice)
    return at_speech_level(trimmed(kokoro.speak(ipa, voice, voices_folder, speed)))


def _delete_unused_recordings(lines: LinesByFile) -> None:
    for subfolder in ("names", *Character):
        recorded = set((FOLDER / subfolder).glob("*"))
        for unused in recorded - lines.keys():
            unused.unlink()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default="build/training", help="cache")
    voices_folder = kokoro.fetch_voices(parser.parse_args().work)
    lines = script()
    _delete_unused_recordings(lines)
    new = {path: line for path, line in lines.items() if not path.exists()}
    # They are checked apart, since Whisper would take a lone name for part of a sentence.
    sentences = {path: line for path, line in new.items() if not line.name}
    names = {path: line for path, line in new.items() if line.name}
    for batch in (sentences, names):
        if batch:
            record(batch, voices_folder)
    print(f"{len(new)} of {len(lines)} recordings are new.")


if __name__ == "__main__":
    main()
