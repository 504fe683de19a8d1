"""python -m training.weighing: fits the weight of each sign that an utterance was for the game."""

import argparse
from concurrent.futures import ProcessPoolExecutor
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import numpy.typing as npt
import scipy.optimize
import scipy.special

from offline_voice.hearing import models
from offline_voice.hearing.evidence import WEIGHTS_FILE, Features
from offline_voice.hearing.heard import Heard
from offline_voice.hearing.listener import Listener
from offline_voice.hearing.taught.known import TaughtFeatures
from offline_voice.sound.audio import FRAME_SECONDS, frames
from offline_voice.sound.high_pass import HighPass
from offline_voice.understanding.meaning import understand
from skill import Via
from training.heldout import Clip
from training.scenes import NAMES, Stage

SCENES, SHRINKING = 360, 0.3
Numbers = npt.NDArray[np.float64]
_stage, _model = cache(Stage), cache(models.load)


class Case(NamedTuple):
    heard: Heard
    clip: Clip | None  # None if it came from the background.
    was_meant: bool


def cases(seed: int, work: Path, model: Path) -> list[Case]:
    """What the listener made of one scene, with its present weights."""
    question, audio, said = _stage(work).scene(np.random.default_rng(seed))
    listener, found = Listener(_model(model)), []
    listener.expect(question, NAMES)
    for count, heard in enumerate(map(listener.hear, map(HighPass(), frames(audio))), start=1):
        if heard and heard.features:
            middle = count * FRAME_SECONDS - (heard.began_ago + heard.ended_ago) / 2
            clip = next((one.clip for one in said if one.start < middle < one.end + 0.1), None)
            # A corpus's "go" was not meant for the game, but nobody could tell.
            words = understand(clip.text if clip else "", question, NAMES, Via.HEARD)
            meant = clip is not None and heard.means == clip.means
            if meant or question.read(words).means != heard.means:
                found.append(Case(heard, clip and clip._replace(audio=audio[:0]), meant))
    return found


def regression(features: Numbers, meant: npt.NDArray[np.bool_]) -> Numbers:
    """Logistic. The last sign is the bias."""

    def cost(weights: Numbers) -> tuple[float, Numbers]:
        odds, shrunk = features @ weights, SHRINKING * np.append(weights[:-1], 0)
        surprise = np.logaddexp(0, odds) - meant * odds
        slope = features.T @ (scipy.special.expit(odds) - meant)
        return surprise.sum() + shrunk @ weights / 2, slope + shrunk

    return np.asarray(scipy.optimize.minimize(cost, np.zeros(features.shape[1]), jac=True).x)


def write(weights: Features | TaughtFeatures, path: Path, by: str) -> None:
    lines = [f"{name} = {weight:.3f}\n" for name, weight in weights._asdict().items()]
    path.write_text("".join([f"# Written by {by.replace('.', '/')}.py.\n", *lines]), "utf-8")


def weigh(work: Path, model: Path) -> None:
    _stage(work)  # Once, before the workers fork.
    with ProcessPoolExecutor() as pool:
        scenes = pool.map(partial(cases, work=work, model=model), range(SCENES))
    found = [case for scene in scenes for case in scene]
    features = np.array([case.heard.features for case in found], float)
    weights = regression(features, np.array([case.was_meant for case in found]))
    write(Features(*weights), WEIGHTS_FILE, __spec__.name)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default="build/training", help="has the held-out sets")
    parser.add_argument("--model", type=Path, default=models.BUILT_IN)
    options = parser.parse_args()
    weigh(options.work, options.model)


if __name__ == "__main__":
    main()
