"""python -m benchmarks.intelligibility: how much of the recorded voice Whisper understands.

Needs what training/requirements.txt lists. The lines come in another order than when they were
recorded, so a take that passed by luck gets no second helping.
"""

import argparse

from assets import voice, whisper
from offline_voice.sound.audio import SPEAKING_RATE, decode


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--names", action="store_true", help="the first names, and not the lines")
    names = parser.parse_args().names
    lines = {path: line for path, line in voice.script().items() if bool(line.name) == names}
    texts = [line.text for line in lines.values()]
    audio = [decode(path, SPEAKING_RATE) for path in lines]
    misses = whisper.missed_words(texts, audio, seed=len(voice.SPEEDS))
    for text, words in zip(texts, misses, strict=True):
        if words:
            print(f"Missed {words} in: {text}")
    total, missed = sum(len(whisper.words(text)) for text in texts), sum(map(len, misses))
    print(f"{total - missed} of {total} words ({1 - missed / total:.1%}) in {len(texts)} lines")


if __name__ == "__main__":
    main()
