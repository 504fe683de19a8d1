"""These tests check how the microphone's signal is mixed to mono, cut into frames and filtered."""

import numpy as np
import pytest

from offline_voice.sound.audio import FRAME, HEARING_RATE, framed, frames
from offline_voice.sound.high_pass import HighPass
from offline_voice.sound.mixer import Mixer

FRAME_COUNT = 32
SECONDS = np.arange(FRAME_COUNT * FRAME) / HEARING_RATE  # This is the time of each sample.


def tone(hertz):
    return np.cos(2 * np.pi * hertz * SECONDS).astype(np.float32)


def filtered(audio):
    high_pass = HighPass()
    return np.concatenate([high_pass(frame) for frame in frames(audio)])


def mixed(channels):
    """Mixes a column for each channel down to mono, a frame at a time."""
    mix = Mixer(channels.shape[1], FRAME)
    return np.concatenate([mix(block) for block in np.split(channels, FRAME_COUNT)])


def test_an_offset_is_gone_from_the_first_sample():
    offset = np.full(len(SECONDS), 0.5, np.float32)
    assert np.abs(filtered(offset)).max() < 1e-5


@pytest.mark.parametrize(
    ("hertz", "least", "most"),
    [(50, 0, 0.06), (60, 0, 0.12), (150, 0.97, 1.03), (300, 0.98, 1.02), (7000, 0.98, 1.02)],
)
def test_hum_is_taken_out_and_a_voice_is_not(hertz, least, most):
    settled = filtered(tone(hertz))[FRAME:]
    gain = settled.std() / tone(hertz).std()
    assert least <= gain <= most


@pytest.mark.parametrize(
    ("gains", "level"), [([1], 1), ([1, 1], 1), ([1, -1], 1), ([0, 1], 0.5), ([1, -0.5, 0], 0.5)]
)
def test_channels_never_cancel_each_other(gains, level):
    offset = 3
    channels = np.outer(tone(400), gains).astype(np.float32) + offset
    assert mixed(channels).std() / tone(400).std() == pytest.approx(level, rel=0.01)


def test_blocks_of_any_size_become_the_same_frames():
    blocks = np.split(tone(400), [0, 1, 700, 701, 5000])
    assert np.array_equal(list(framed(blocks)), frames(tone(400)))


@pytest.mark.parametrize("bad_level", [0.1, 1e-5, 0], ids=["hissing", "nearly dead", "dead"])
@pytest.mark.parametrize("good_side", ["left", "right"])
@pytest.mark.parametrize("dropout_frame", [0, 3, 12])
def test_a_bad_channel_costs_the_good_one_nothing(bad_level, good_side, dropout_frame):
    random = np.random.default_rng(0)
    is_speech = SECONDS > 0.5
    good = np.where(is_speech, tone(400) / 10, 0) + random.normal(0, 0.001, len(SECONDS))
    bad = random.normal(0, bad_level, len(SECONDS))
    left_and_right = [good, bad] if good_side == "left" else [bad, good]
    channels = np.column_stack(left_and_right).astype(np.float32)
    dropout_start = dropout_frame * FRAME
    channels[dropout_start : dropout_start + FRAME + 100] = 0

    mono = mixed(channels)

    assert np.abs(2 * mono - good)[is_speech].max() < 1e-3
    assert mono[SECONDS < 0.45].std() < 0.001
