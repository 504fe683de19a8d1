"""WebRTC's echo canceller, AEC3, is the baseline that ours is compared with."""

import numpy as np
from pywebrtc_audio import EchoCanceller

from offline_voice.sound.audio import FRAME, HEARING_RATE, Frame
from offline_voice.sound.echo.reference import KERNEL_HALF_WIDTH, ReferenceSignal
from offline_voice.sound.echo.suppressor import Cleaned

WEBRTC_BLOCK = HEARING_RATE // 100  # AEC3 takes only whole blocks of 10 ms.


class WebRtcCanceller:
    """This adapter puts plain AEC3 in our canceller's place. As in a call, it is always trusted."""

    works = True
    no_echo = False
    is_sure_of_delay = True

    def __init__(self, delay_seconds: float) -> None:
        self.played = ReferenceSignal()
        self.delay = delay_seconds
        self._aec3 = EchoCanceller(HEARING_RATE)
        # One row is the microphone's signal, and the other is the speaker's.
        self._pending = np.zeros((2, 0), np.float32)
        # The output starts one block behind, so that a whole frame is always ready.
        self._ready = np.zeros(WEBRTC_BLOCK, np.float32)

    def clean(self, frame: Frame) -> Cleaned:
        for audio, _ in frame.played:
            self.played.add(audio)
        # The resampling filter looks ahead, so the reference stops a little short of the end.
        reference = self.played.resampled(self.played.end - 2 * KERNEL_HALF_WIDTH, FRAME)

        waiting = np.concatenate([self._pending, [frame.audio, reference]], axis=1)
        whole_samples = waiting.shape[1] // WEBRTC_BLOCK * WEBRTC_BLOCK
        whole_blocks, self._pending = np.split(waiting, [whole_samples], axis=1)
        near_end, far_end = np.ascontiguousarray(whole_blocks)
        processed = self._aec3.process(near_end, far_end)

        cleaned, self._ready = np.split(np.concatenate([self._ready, processed]), [FRAME])
        return Cleaned(cleaned)
