"""python -m assets.voice: records the lines that are new, and has Whisper check each."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import soundfile

from assets import whisper
from assets.lines import every_local_part
from interaction_model import first_names
from offline_voice.sound.audio import SPEAKING_RATE, Audio, at_speech_level, trimmed
from offline_voice.speaking.recordings import FOLDER, recording
from skill.wordings import Character, Cue, Line
from training import kokoro

VOICES = {Character.NARRATOR: "af_heart", Character.FARMER: "bm_george"}
SPEEDS = (0.9, 0.95, 1.0)  # One for each take. The slowest that Whisper understands is kept.
COMPRESSION = 0.9  # About 32 kbit/s.
# Names that eSpeak's spelling rules get wrong.
NAME_SOUNDS = dict(
    line.split()
    for line in Path(__file__).with_name("name_sounds.tsv").read_text("utf-8").splitlines()
)


def script() -> dict[Path, Line]:
    lines = [part for part in every_local_part() if isinstance(part, Line)]
    names = [*first_names(), *(line.name for line in lines if line.name)]
    called = [Line(Cue("name"), f"{name}!", name=name) for name in names]
    return {recording(line): line for line in [*lines, *called]}


def store(path: Path, audio: Audio) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, audio, SPEAKING_RATE, "OPUS", format="OGG", compression_level=COMPRESSION)


def _take(line: Line, voices: Path, speed: float) -> Audio:
    voice = VOICES[line.speaker]
    known = NAME_SOUNDS.get(line.name or "")
    sounds = f"{known}!" if known else kokoro.phonemes(line.text, voice)
    return at_speech_level(trimmed(kokoro.speak(sounds, voice, voices, speed)))


def record(lines: dict[Path, Line], voices: Path) -> None:
    missed: dict[Path, list[str]] = {}
    for take, speed in enumerate(SPEEDS):
        with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
            audio = list(pool.map(partial(_take, voices=voices, speed=speed), lines.values()))
        misses = whisper.missed_words([line.text for line in lines.values()], audio, seed=take)
        for path, sound, words in zip(lines, audio, misses, strict=True):
            if path not in missed or len(words) < len(missed[path]):
                missed[path] = words
                store(path, sound)
        print(f"Take {take + 1}: {len(lines)} lines recorded", flush=True)
        lines = {path: line for path, line in lines.items() if missed[path]}
        if not lines:
            break
    for path, line in lines.items():
        print(f"Whisper misses {missed[path]} in: {line.text}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default="build/training", help="cache")
    voices, lines = kokoro.fetch_voices(parser.parse_args().work), script()
    for folder in ("names", *Character):
        for unused in set((FOLDER / folder).glob("*")) - lines.keys():
            unused.unlink()
    new = {path: line for path, line in lines.items() if not path.exists()}
    for names in (False, True):  # Apart, since a lone name sounds like part of a sentence.
        if batch := {path: line for path, line in new.items() if bool(line.name) == names}:
            record(batch, voices)
    print(f"{len(new)} of {len(lines)} recordings are new.")


if __name__ == "__main__":
    main()
