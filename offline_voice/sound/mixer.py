"""This module mixes the channels of a microphone or a recording down to mono."""

import numpy as np
import numpy.typing as npt

LARGEST_SAMPLE = 100  # A broken driver or file may hold any number at all.
INVERTED_CORRELATION = -0.5  # A channel that correlates with another below this is inverted.

# The others are powers, or ratios of powers.
DROPOUT_POWER = 1e-9  # A frame below this says nothing about its channels.
DEAD_CHANNEL_POWER = 1e-11
NOISE_FLOOR_RISE = 1.02  # A channel's noise floor may rise by this factor in each frame.
HEARS_SOUND_RATIO = 30  # A channel hears the room if it has peaked this far above its noise floor.
HISS_RATIO = 10  # A channel hisses if its noise floor is this far above the best channel's.

Samples = npt.NDArray[np.float32]


class Mixer:
    """The mixer makes a stream mono, even if one channel is wired backwards or only hisses."""

    def __init__(self, channels: int, frame_size: int) -> None:
        self._frame_size = frame_size
        self._covariance = np.zeros((channels, channels))  # It is summed over the whole stream.
        self._noise_floor = np.full(channels, np.inf)
        self._peak_power = np.zeros(channels)

    def __call__(self, block: Samples) -> Samples:
        """Mixes the stream's next block, which has a column for each channel."""
        is_sane = np.abs(block).max() <= LARGEST_SAMPLE  # This is false for a NaN too.
        if not is_sane:
            block = np.nan_to_num(block, posinf=0, neginf=0).clip(-LARGEST_SAMPLE, LARGEST_SAMPLE)
        is_mono = (block == block[:, :1]).all()  # Most microphones repeat their one channel.
        if is_mono:
            return block[:, 0]
        channels = block.shape[1]
        self._measure(block)
        usable_mask = self._channels_without_hiss()
        signs = self._polarities(relative_to=int(usable_mask.argmax()))
        return np.asarray(block @ (signs * usable_mask / channels), np.float32)

    def _measure(self, block: Samples) -> None:
        centred = block - block.mean(axis=0)
        self._covariance += centred.T @ centred
        for frame in np.array_split(block, max(len(block) // self._frame_size, 1)):
            power = frame.var(axis=0) + 1e-12
            if power.max() > DROPOUT_POWER:
                self._noise_floor = np.minimum(self._noise_floor * NOISE_FLOOR_RISE, power)
                self._peak_power = np.maximum(self._peak_power, power)

    def _channels_without_hiss(self) -> npt.NDArray[np.bool_]:
        """Marks each channel whose noise floor is near that of the best channel that works."""
        working_mask = self._peak_power > HEARS_SOUND_RATIO * self._noise_floor
        if not working_mask.any():  # Nobody has made a sound yet.
            working_mask = self._peak_power > DEAD_CHANNEL_POWER
        best_noise_floor = self._noise_floor[working_mask].min(initial=np.inf)
        return np.asarray(self._noise_floor <= HISS_RATIO * best_noise_floor)

    def _polarities(self, relative_to: int) -> npt.NDArray[np.integer]:
        """Returns -1 for each channel that is the given one upside down, and 1 for the others."""
        powers = self._covariance.diagonal()
        threshold = INVERTED_CORRELATION * np.sqrt(powers[relative_to] * powers)
        return np.where(self._covariance[relative_to] < threshold, -1, 1)
