"""`python -m training.weighing` fits the weights by which the listener judges an utterance.

It plays held-out scenes to the listener, notes whether each meaning that it arrives at was really
meant, and fits a logistic regression to the features.
"""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from offline_voice.hearing import models
from offline_voice.hearing.features import WEIGHTS_FILE, Basis, Features
from offline_voice.hearing.heard import Heard
from offline_voice.hearing.listener import Listener
from offline_voice.hearing.moonshine import files, loading
from offline_voice.sound.audio import FRAME_SECONDS, frames
from offline_voice.sound.high_pass import HighPass
from training.regression import as_toml, logistic_regression, write_weights
from training.scenes import (
    CHILDREN,
    LONGEST_CHILDS_ANSWER_WORDS,
    SceneMixer,
    TableScene,
    meaning_of,
)
from training.speech_sets import HeldOutClip

SCENES = 360
# The scenes have too few distant voices to fit this, and its sign must favour a near one.
FAR_TALK_WEIGHT = -0.8
REVERBERATION_SECONDS = 0.1  # A clip still counts as sounding for this long after its end.

# Each process loads these once.
_scene_mixer = cache(SceneMixer)
_speech_model = cache(models.load)
_moonshine = cache(loading.load)


class JudgedGuess(NamedTuple):
    """A judged guess is one row of the regression for its basis."""

    basis: Basis
    features: Features
    was_meant: bool  # Somebody did say that to the game.


def judge_scene(seed: int, work: Path, model: Path) -> list[JudgedGuess]:
    """Plays one scene to the listener, with its present weights, and labels what it guesses."""
    scene = _scene_mixer(work).scene(np.random.default_rng(seed))
    listener = Listener(_speech_model(model), moonshine=_moonshine)
    listener.expect(scene.question, CHILDREN)
    high_pass = HighPass()
    judged = []
    for frame_count, frame in enumerate(frames(scene.audio), start=1):
        heard = listener.hear(high_pass(frame))
        if heard is None:
            continue
        clip = _source_of(heard, scene, now_seconds=frame_count * FRAME_SECONDS)
        for guess in heard.guesses:
            was_meant = clip is not None and guess.meaning == clip.means
            if was_meant or not _passes_for(guess.meaning, clip, scene):
                judged.append(JudgedGuess(guess.basis, guess.features, was_meant))
    return judged


def _passes_for(meaning: str, clip: HeldOutClip | None, scene: TableScene) -> bool:
    """Whether the clip is like a corpus's "go", which nobody could tell from a real command."""
    if clip is None or len(clip.text.split()) > LONGEST_CHILDS_ANSWER_WORDS:
        return False
    return meaning_of(clip.text, scene.question) == meaning


def _source_of(heard: Heard, scene: TableScene, now_seconds: float) -> HeldOutClip | None:
    """Returns the clip that sounded in the middle of an utterance, or None for the background."""
    middle_seconds = now_seconds - (heard.began_seconds_ago + heard.ended_seconds_ago) / 2
    for timed in scene.timeline:
        if timed.start_seconds < middle_seconds < timed.end_seconds + REVERBERATION_SECONDS:
            return timed.clip
    return None


def fit_weights(judged: list[JudgedGuess]) -> Features:
    """Returns a weight for each feature."""
    features = np.array([guess.features._replace(far_talk=0) for guess in judged], float)
    was_meant = np.array([guess.was_meant for guess in judged])
    weights = Features(*logistic_regression(features, was_meant))
    return weights._replace(far_talk=FAR_TALK_WEIGHT)


def weights_for_each_basis(work: Path, model: Path) -> str:
    """Plays all the scenes, and returns a table of TOML for each basis."""
    _scene_mixer(work)  # It is loaded before the workers fork, so that they share it.
    with ProcessPoolExecutor() as workers:
        scenes = workers.map(partial(judge_scene, work=work, model=model), range(SCENES))
    judged = [guess for scene in scenes for guess in scene]
    toml = ""
    for basis in Basis:
        weights = fit_weights([guess for guess in judged if guess.basis is basis])
        toml += f"\n[{basis}]\n{as_toml(weights._asdict())}"
    return toml


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default="build/training", help="has the held-out sets")
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    options = parser.parse_args()
    files.fetch()
    toml = weights_for_each_basis(options.work, options.model)
    write_weights(toml, WEIGHTS_FILE, written_by="training/weighing.py")


if __name__ == "__main__":
    main()
