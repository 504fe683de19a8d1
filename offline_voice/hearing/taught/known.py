"""The taught words, and the chance that an utterance is one of them."""

import base64
import itertools
import logging
import math
import tomllib
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from offline_voice.hearing.evidence import Evidence, chance_from
from offline_voice.hearing.recogniser import Word
from offline_voice.hearing.taught import embedder
from offline_voice.home import COMMAND, taught_words
from offline_voice.home.taught_words import TaughtWord
from skill import TEACHABLE, UserError

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")  # From `training/own_words.py`.
SCALE, SPREAD_SHARE, WIDEST_LEAD, MOST_BLUR = 127, 0.4, 0.1, 0.28

log = logging.getLogger(__name__)


class Known:
    def __init__(self, means: str, child: str, examples: Sequence[embedder.Shape]) -> None:
        self.means, self.child, self.examples = means, child, examples
        pairs = (embedder.distances(one, examples[:n]) for n, one in enumerate(examples) if n)
        self.spread = float(np.concatenate([*pairs]).mean())
        numbers = ((SCALE * one).round().astype(np.int8).tobytes() for one in examples)
        texts = [base64.b64encode(one).decode() for one in numbers]
        self.stored = TaughtWord(means, child, embedder.fingerprint(), texts)


def _read(path: Path) -> Known:
    word = taught_words.read(path)
    if word.ear != embedder.fingerprint() or word.means not in TEACHABLE:
        raise UserError(f"{path} is from another release. Upgrade, or teach that word again.")
    try:
        numbers = (np.frombuffer(base64.b64decode(one), np.int8) for one in word.examples)
        shapes = [
            np.divide(one, SCALE, dtype=np.float32).reshape(-1, embedder.WIDTH) for one in numbers
        ]
        return Known(word.means, word.child, shapes)
    except (ValueError, TypeError, IndexError) as error:
        raise UserError(f"{path} is damaged. See `{COMMAND} teach --list`.") from error


@lru_cache(1)
def _read_all(paths: tuple[Path, ...]) -> dict[Path, Known]:
    found = {}
    for path in paths:
        try:
            found[path] = _read(path)
            embedder.layers()  # Now, and not once a child has spoken.
        except UserError as error:
            log.warning("%s", error)
    return found


def by_file() -> dict[Path, Known]:
    return _read_all(taught_words.paths())


def on_this_computer() -> list[Known]:
    return [*by_file().values()]


def distances(heard: embedder.Shape, known: Sequence[Known]) -> list[float]:
    """To each word. One that the child says in many ways gets more leeway."""
    each = iter(embedder.distances(heard, [one for word in known for one in word.examples]))
    means = (np.mean([*itertools.islice(each, len(word.examples))]) for word in known)
    return [float(d) - SPREAD_SHARE * word.spread for d, word in zip(means, known, strict=True)]


class TaughtFeatures(NamedTuple):
    distance: float
    lead: float  # Over the nearest taught word that means something else.
    blur: float  # How unsure the ear is of where the word lies, as it is in echo and noise.
    length: float  # Of what was heard or of the examples, whichever is shorter.
    voice: float  # These are as for a plain word.
    talk: float
    far_talk: float
    bias: float = 1


_WEIGHTS = TaughtFeatures(**tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))


class OwnWord(NamedTuple):
    word: Word  # The plain one, in the place of the child's.
    label: str
    features: TaughtFeatures

    @property
    def chance(self) -> float:
        return chance_from(self.features, _WEIGHTS)


def nearest(found: embedder.Found, known: Sequence[Known], evidence: Evidence) -> OwnWord:
    ranked = sorted(zip(distances(found.shape, known), known, strict=True), key=lambda one: one[0])
    distance, best = ranked[0]
    rival = next((far for far, other in ranked if other.means != best.means), math.inf)
    word = Word(best.means, found.start, found.end)
    plain, usual = evidence.features([word]), np.mean([one[:, -1].sum() for one in best.examples])
    features = TaughtFeatures(
        distance,
        lead=min(rival - distance, WIDEST_LEAD),
        blur=min(found.blur, MOST_BLUR),
        length=math.log(min(found.shape[:, -1].sum(), usual)),
        **{name: plain[name] for name in ("voice", "talk", "far_talk")},
    )
    return OwnWord(word, str(best.stored), features)
