"""A few seconds from the microphone, in memory only, for the two commands that check things."""

import queue
import time

import numpy as np

from offline_voice import UserError
from offline_voice.audio import FRAME_SECONDS, Audio
from offline_voice.devices import STALLED_SECONDS, Microphone
from offline_voice.speaking.mouth import Mouth
from skill.words import Cue, local_words

NO_MICROPHONE = "No microphone found. Plug one in, or choose one that `tractor devices` lists."


def say_and_wait(mouth: Mouth, cue: Cue) -> None:
    mouth.say(local_words().render([cue]))
    while mouth.still_speaking():
        time.sleep(0.02)


def record(device: str | None, seconds: float) -> Audio:
    frames: queue.SimpleQueue[Audio] = queue.SimpleQueue()
    microphone = Microphone(device, frames.put)
    try:
        if not microphone.open():
            raise UserError(NO_MICROPHONE)
        count = round(seconds / FRAME_SECONDS)
        return np.concatenate([frames.get(timeout=STALLED_SECONDS) for _ in range(count)])
    except queue.Empty as error:
        raise UserError(NO_MICROPHONE) from error
    finally:
        microphone.close()
