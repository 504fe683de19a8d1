"""python -m benchmarks.intelligibility: whether Whisper understands all that the game can say.

Needs PyTorch and transformers. Every wording is filled in with every figure, and colours in turn.
"""

import argparse
import contextlib
import difflib
import itertools
import re
import tomllib
from pathlib import Path

import numpy as np
import soxr
import transformers

import skill
from offline_voice.audio import HEARING_RATE, SPEAKING_RATE
from offline_voice.matcher import tidy
from offline_voice.settings import Settings
from offline_voice.speaking.mouth import BREATH, sentences
from offline_voice.speaking.voice import Voice

LINES = tomllib.loads(Path(skill.__file__).with_name("locales").joinpath("en-US.toml").read_text())
PARTS = re.compile(r"farmer|sheep|pig|and|or|rolling|(child|color)_\d|.*_echo|how_to_come_back")
# Other spellings of the same sound, which are no mishearing.
SPELLINGS = {
    **dict.fromkeys(("bah", "ba"), "baa"),
    **{"role": "roll", "ok": "okay", "grownup": "grown up", "grownups": "grown ups"},
    **{
        "hurray": "hooray",
        "traktor": "tractor",
        "wooly": "woolly",
        "whos": "whose",
        "reddriver": "red driver",
    },
}
WORDS_AT_A_TIME = 45  # Whisper takes 30 seconds, however little is in them.


def distinct_lines() -> list[str]:
    children = itertools.cycle(LINES[f"child_{n}"] for n in (1, 2, 3))
    lines = []
    for key, wordings in LINES.items():
        for wording in [] if PARTS.fullmatch(key) else np.atleast_1d(wordings):
            for figure in ("pig", "sheep", "farmer") if "igure}" in wording else ("pig",):
                child = next(children)
                values = {"figure": LINES[figure], "child": child, "children": child, "clue": ""}
                values["options"] = (
                    "red, blue, or green" if "start" in key else "the pig, the sheep, or Farmer Tim"
                )
                values |= {name.title(): text.capitalize() for name, text in values.items()}
                lines.append(" ".join(re.sub(r"\[\w+\]", "", wording).format(**values).split()))
    return list(dict.fromkeys(lines))


def passages(lines: list[str]) -> list[list[str]]:
    """Shuffled, so that a line's neighbours give no help."""
    groups: list[list[str]] = [[]]
    for line in np.random.default_rng(0).permutation(lines).tolist():
        if len(" ".join([*groups[-1], line]).split()) > WORDS_AT_A_TIME:
            groups.append([])
        groups[-1].append(line)
    return list(filter(None, groups))


def words(text: str) -> list[str]:
    return " ".join(SPELLINGS.get(word, word) for word in tidy(text)).split()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--whisper", default="openai/whisper-small")
    whisper = transformers.pipeline("automatic-speech-recognition", parser.parse_args().whisper)
    lines, total, missed, flawed = distinct_lines(), 0, 0, 0
    with contextlib.closing(Voice(Settings.voice, Settings.rate)) as voice:
        for passage in passages(lines):
            pieces = [
                piece for s in sentences(passage) for piece in (voice.render(s), BREATH, BREATH)
            ]
            audio = soxr.resample(np.concatenate(pieces), SPEAKING_RATE, HEARING_RATE)
            heard = whisper(audio, generate_kwargs={"language": "en", "num_beams": 1})["text"]
            comparison = difflib.SequenceMatcher(
                None, words(" ".join(passage)), words(heard), False
            )
            right = {b.a + i for b in comparison.get_matching_blocks() for i in range(b.size)}
            place = itertools.count()
            for line in passage:
                wrong = [word for word in words(line) if next(place) not in right]
                total, missed, flawed = (
                    total + len(words(line)),
                    missed + len(wrong),
                    flawed + bool(wrong),
                )
                if wrong:
                    print(f"{line}\n    missed {wrong} in: {heard}", flush=True)
    print(f"{len(lines) - flawed} of {len(lines)} lines exact, {missed} of {total} words missed")


if __name__ == "__main__":
    main()
