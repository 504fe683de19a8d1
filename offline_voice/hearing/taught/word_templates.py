"""This module loads the taught words as templates, and finds the one that an utterance is like."""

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

from offline_voice.hearing.evidence import Evidence, logistic_regression
from offline_voice.hearing.recogniser import Word
from offline_voice.hearing.taught import embedder
from offline_voice.home import COMMAND, taught_words
from offline_voice.home.taught_words import TaughtWord
from skill import TEACHABLE, UserError

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")  # training/own_words.py writes this file.
INT8_SCALE = 127  # An embedding's numbers, from -1 to 1, are stored as signed bytes.
SPREAD_ALLOWANCE = 0.4  # This share of a template's spread is taken off any distance to it.
# These bounds keep either feature from outweighing the distance.
WIDEST_DISTANCE_MARGIN = 0.1
MOST_BOUNDARY_UNCERTAINTY = 0.28

log = logging.getLogger(__name__)


class WordTemplate:
    """A template is a taught word in the form that speech is compared with: its embeddings."""

    def __init__(self, means: str, child: str, examples: Sequence[embedder.Embedding]) -> None:
        self.means = means  # This is the game's word that it stands for, such as "pig".
        self.child = child  # It is empty if nobody said whose word it is.
        self.examples = examples
        self.spread = _mean_distance_between(examples)
        encoded = [_encode(example) for example in examples]
        self.stored = TaughtWord(means, child, embedder.fingerprint(), encoded)


class TaughtFeatures(NamedTuple):
    """These are the regression's inputs for a taught word. The same record holds their weights."""

    # This is the distance to the nearest template.
    distance: float
    # This is how much further off the nearest template with another meaning is.
    distance_margin: float
    # This is how unsure the word embedder is of where the word lies.
    boundary_uncertainty: float
    # This is the log of the length of the heard word or of the examples, whichever is shorter.
    log_word_steps: float
    # The next three are described in `AcousticFeatures`.
    mean_voice_probability: float
    talk: float
    far_talk: float
    bias: float = 1


_WEIGHTS = TaughtFeatures(**tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))


class TaughtMatch(NamedTuple):
    """This is the taught word that is nearest to an utterance, which may still be far from it."""

    word: Word  # It has the text of the game's word, and the times of the child's.
    label: str  # It names the taught word, as in "Mia's word for pig".
    features: TaughtFeatures

    @property
    def probability(self) -> float:
        """The probability that the utterance really is this taught word."""
        return logistic_regression(self.features, _WEIGHTS)


def on_this_computer() -> list[WordTemplate]:
    """Returns the template of every taught word that can be read."""
    return list(by_file().values())


def by_file() -> dict[Path, WordTemplate]:
    """Returns the templates by their files, which are read again only if the list has changed."""
    return _read_all(taught_words.paths())


def distances(heard: embedder.Embedding, templates: Sequence[WordTemplate]) -> list[float]:
    """Returns the distance to each template: the mean DTW distance to its examples.

    An allowance is taken off for a word that the child says in many ways.
    """
    all_examples = [example for template in templates for example in template.examples]
    example_distances = iter(embedder.distances(heard, all_examples))  # One batch is quicker.
    template_distances = []
    for template in templates:
        to_its_examples = list(itertools.islice(example_distances, len(template.examples)))
        allowance = SPREAD_ALLOWANCE * template.spread
        template_distances.append(float(np.mean(to_its_examples)) - allowance)
    return template_distances


def nearest(
    heard: embedder.EmbeddedWord, templates: Sequence[WordTemplate], evidence: Evidence
) -> TaughtMatch:
    """Finds the template that is nearest to a heard word, and measures the match's features."""
    distance_to = dict(zip(templates, distances(heard.embedding, templates), strict=True))
    best = min(templates, key=lambda template: distance_to[template])
    rivals = [template for template in templates if template.means != best.means]
    rival_distance = min((distance_to[rival] for rival in rivals), default=math.inf)

    word = Word(best.means, heard.start_seconds, heard.end_seconds)
    acoustic = evidence.acoustic_features([word])
    heard_steps = embedder.word_probabilities(heard.embedding).sum()
    usual_steps = np.mean([embedder.word_probabilities(example).sum() for example in best.examples])
    features = TaughtFeatures(
        distance=distance_to[best],
        distance_margin=min(rival_distance - distance_to[best], WIDEST_DISTANCE_MARGIN),
        boundary_uncertainty=min(heard.boundary_uncertainty, MOST_BOUNDARY_UNCERTAINTY),
        log_word_steps=math.log(min(heard_steps, usual_steps)),
        mean_voice_probability=acoustic.mean_voice_probability,
        talk=acoustic.talk,
        far_talk=acoustic.far_talk,
    )
    return TaughtMatch(word, str(best.stored), features)


def _mean_distance_between(examples: Sequence[embedder.Embedding]) -> float:
    """Returns the mean DTW distance over all pairs of examples, of which there must be a pair."""
    to_earlier_examples = [
        embedder.distances(examples[index], examples[:index]) for index in range(1, len(examples))
    ]
    return float(np.concatenate(to_earlier_examples).mean())


@lru_cache(1)
def _read_all(paths: tuple[Path, ...]) -> dict[Path, WordTemplate]:
    """Reads these files, and warns of each that can't be used."""
    templates = {}
    for path in paths:
        try:
            templates[path] = _read(path)
        except UserError as error:
            log.warning("%s", error)
    if templates:
        embedder.layers()  # The network is loaded now, and not after a child has spoken.
    return templates


def _read(path: Path) -> WordTemplate:
    """Reads one taught word. Raises `UserError` if it is damaged, or from another release."""
    word = taught_words.read(path)
    is_from_this_embedder = word.ear == embedder.fingerprint()
    if not is_from_this_embedder or word.means not in TEACHABLE:
        raise UserError(f"{path} is from another release. Upgrade, or teach that word again.")
    try:
        return WordTemplate(word.means, word.child, [_decode(text) for text in word.examples])
    except (ValueError, TypeError, IndexError) as error:
        raise UserError(f"{path} is damaged. See `{COMMAND} teach --list`.") from error


def _encode(example: embedder.Embedding) -> str:
    """Returns an embedding as it is stored: rounded to signed bytes, in Base64."""
    quantised = (INT8_SCALE * example).round().astype(np.int8)
    return base64.b64encode(quantised.tobytes()).decode()


def _decode(text: str) -> embedder.Embedding:
    quantised = np.frombuffer(base64.b64decode(text), np.int8)
    numbers = np.divide(quantised, INT8_SCALE, dtype=np.float32)
    return numbers.reshape(-1, embedder.EMBEDDING_WIDTH)
