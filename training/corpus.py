"""The recordings that the recipe learns from, and the speakers it holds out."""

import csv
import warnings
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import numpy.typing as npt
import parselmouth
import soundfile
import soxr

from training import lexicon

RATE = 16_000
Audio = npt.NDArray[np.float32]

# A whispered word has no pitch to raise, and is as useful as it is.
warnings.filterwarnings("ignore", "There were no voiced segments")


@dataclass(frozen=True)
class Recording:
    path: Path
    speaker: str
    group: str  # child, adult, command, kokoro or plain-synthetic
    words: list[str]

    @property
    def held_out(self) -> bool:
        """One real speaker in eight is kept out of training, to check the listener with."""
        real = self.group in ("child", "adult", "command")
        return real and zlib.crc32(self.speaker.encode()) % 8 == 0


def read(path: Path) -> Audio:
    audio, rate = soundfile.read(path, dtype="float32")
    return np.asarray(soxr.resample(audio, rate, RATE), dtype=np.float32)


def real_speech(shared: Path) -> list[Recording]:
    folder = shared / "speech" / "train"
    with open(folder / "manifest.tsv", encoding="utf-8") as manifest:
        return [
            Recording(
                folder / row["file"],
                row["speaker"],
                "command" if not row["age"] else "child" if int(row["age"]) <= 12 else "adult",
                lexicon.words_of(row["text"]),
            )
            for row in csv.DictReader(manifest, delimiter="\t")
        ]


def as_child(audio: Audio, rng: np.random.Generator) -> Audio:
    """The same words at the same pace, with a child's pitch and shorter vocal tract."""
    formants, pitch, swing = rng.uniform((1.08, 240, 0.8), (1.35, 420, 1.5))
    sound = parselmouth.Sound(audio.astype(np.float64), RATE)
    try:
        raised = parselmouth.praat.call(sound, "Change gender", 75, 600, formants, pitch, swing, 1)
    except parselmouth.PraatError:  # Now and then it can't follow a pitch.
        return audio
    child = np.resize(raised.values[0], len(audio)).astype(np.float32)
    return child if child.std() > audio.std() / 2 else audio  # Or it loses the words.
