"""This benchmark measures how much of the game's recorded voice Whisper understands.

Run it with `python -m benchmarks.intelligibility`. It needs training/requirements.txt.
"""

import argparse

from assets import voice, whisper
from offline_voice.sound.audio import SPEAKING_RATE, decode

# Recording shuffled the lines with each lower seed. In a new order, a take can't pass by the same
# luck again.
UNUSED_SEED = len(voice.SPEEDS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", action="store_true", help="the first names, and not the lines")
    wants_names = parser.parse_args().names

    lines = {path: line for path, line in voice.script().items() if bool(line.name) == wants_names}
    texts = [line.text for line in lines.values()]
    recordings = [decode(path, SPEAKING_RATE) for path in lines]
    missed_in_each_line = whisper.missed_words(texts, recordings, seed=UNUSED_SEED)
    for text, words in zip(texts, missed_in_each_line, strict=True):
        if words:
            print(f"Missed {words} in: {text}")

    total = sum(len(whisper.words(text)) for text in texts)
    missed = sum(len(words) for words in missed_in_each_line)
    print(f"{total - missed} of {total} words ({1 - missed / total:.1%}) in {len(texts)} lines")


if __name__ == "__main__":
    main()
