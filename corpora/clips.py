"""These helpers turn any recording into mono FLAC at the listener's rate, and list the results."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import soundfile
import soxr

from offline_voice.sound.audio import HEARING_RATE, Audio

ManifestRow = dict[str, str]


def resampled(samples: Audio, rate: float) -> Audio:
    """Converts samples from that rate to the listener's."""
    return np.asarray(soxr.resample(samples, rate, HEARING_RATE))


def read_channels(path: Path) -> Audio:
    """Returns a recording at the listener's rate, with a row for each channel."""
    samples, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return resampled(samples, rate).T


def read_mono(path: Path) -> Audio:
    return np.asarray(read_channels(path).mean(axis=0))


def with_peak(audio: Audio, peak: float) -> Audio:
    return np.asarray(audio * (peak / np.abs(audio).max()))


def write(path: Path, audio: Audio, subtype: str = "PCM_16") -> None:
    """Writes a FLAC file. The disk's errors come as an `OSError`, which libsndfile's do not."""
    encoded = io.BytesIO()
    soundfile.write(encoded, audio, HEARING_RATE, subtype, format="FLAC")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(encoded.getvalue())


def write_manifest(folder: Path, rows: Sequence[ManifestRow]) -> None:
    with open(folder / "manifest.tsv", "w", encoding="utf-8") as table:
        writer = csv.DictWriter(table, list(rows[0]), delimiter="\t", lineterminator="\n")
        writer.writeheader()
        writer.writerows(rows)
