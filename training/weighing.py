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
from offline_voice.hearing.evidence import WEIGHTS_FILE, Features
from offline_voice.hearing.heard import Heard
from offline_voice.hearing.listener import Listener
from offline_voice.sound.audio import FRAME_SECONDS, frames
from offline_voice.sound.high_pass import HighPass
from training.regression import logistic_regression, write_weights
from training.scenes import CHILDREN, SceneMixer, TableScene, meaning_of
from training.speech_sets import HeldOutClip

SCENES = 360
REVERBERATION_SECONDS = 0.1  # A clip still counts as sounding for this long after its end.

# Each process loads these once.
_scene_mixer = cache(SceneMixer)
_speech_model = cache(models.load)


class JudgedUtterance(NamedTuple):
    """A judged utterance is one row of the regression."""

    features: Features  # They are of the meaning that the listener found likeliest.
    was_meant: bool  # Somebody did say that to the game.


def judge_scene(seed: int, work: Path, model: Path) -> list[JudgedUtterance]:
    """Plays one scene to the listener, with its present weights, and labels what it hears."""
    scene = _scene_mixer(work).scene(np.random.default_rng(seed))
    listener = Listener(_speech_model(model))
    listener.expect(scene.question, CHILDREN)
    high_pass = HighPass()
    judged = []
    for frame_count, frame in enumerate(frames(scene.audio), start=1):
        heard = listener.hear(high_pass(frame))
        if heard is None or heard.features is None:
            continue
        clip = _source_of(heard, scene, now_seconds=frame_count * FRAME_SECONDS)
        was_meant = clip is not None and heard.means == clip.means
        # A corpus's "go" was not meant for the game, but nobody could tell, so it is left out.
        text = clip.text if clip else ""
        was_heard_right = meaning_of(text, scene.question) == heard.means
        if was_meant or not was_heard_right:
            judged.append(JudgedUtterance(heard.features, was_meant))
    return judged


def _source_of(heard: Heard, scene: TableScene, now_seconds: float) -> HeldOutClip | None:
    """Returns the clip that sounded in the middle of an utterance, or None for the background."""
    middle_seconds = now_seconds - (heard.began_seconds_ago + heard.ended_seconds_ago) / 2
    for timed in scene.timeline:
        if timed.start_seconds < middle_seconds < timed.end_seconds + REVERBERATION_SECONDS:
            return timed.clip
    return None


def fit_weights(work: Path, model: Path) -> Features:
    """Returns a weight for each feature."""
    _scene_mixer(work)  # It is loaded before the workers fork, so that they share it.
    with ProcessPoolExecutor() as workers:
        scenes = workers.map(partial(judge_scene, work=work, model=model), range(SCENES))
    utterances = [utterance for scene in scenes for utterance in scene]
    features = np.array([utterance.features for utterance in utterances], float)
    was_meant = np.array([utterance.was_meant for utterance in utterances])
    return Features(*logistic_regression(features, was_meant))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default="build/training", help="has the held-out sets")
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    options = parser.parse_args()
    weights = fit_weights(options.work, options.model)
    write_weights(weights._asdict(), WEIGHTS_FILE, written_by="training/weighing.py")


if __name__ == "__main__":
    main()
