import numpy as np
import pytest

from offline_voice.sound.audio import FRAME, HEARING_RATE, Mixer, framed, frames
from offline_voice.sound.high_pass import HighPass

TIME = np.arange(32 * FRAME) / HEARING_RATE


def tone(hertz):
    return np.cos(2 * np.pi * hertz * TIME).astype(np.float32)


def filtered(audio):
    return np.concatenate(list(map(HighPass(), frames(audio))))


def test_an_offset_is_gone_from_the_first_sample():
    assert np.abs(filtered(tone(0) / 2)).max() < 1e-5


@pytest.mark.parametrize(
    ("hertz", "least", "most"),
    [(50, 0, 0.06), (60, 0, 0.12), (150, 0.97, 1.03), (300, 0.98, 1.02), (7000, 0.98, 1.02)],
)
def test_hum_is_taken_out_and_a_voice_is_not(hertz, least, most):
    assert least <= filtered(tone(hertz))[FRAME:].std() / tone(hertz).std() <= most


@pytest.mark.parametrize(
    ("gains", "level"), [([1], 1), ([1, 1], 1), ([1, -1], 1), ([0, 1], 0.5), ([1, -0.5, 0], 0.5)]
)
def test_channels_never_cancel_each_other(gains, level):
    mix, channels = Mixer(len(gains)), np.outer(tone(400), gains).astype(np.float32) + 3
    mono = np.concatenate([mix(block) for block in np.split(channels, 32)])
    assert mono.std() / tone(400).std() == pytest.approx(level, rel=0.01)


def test_blocks_of_any_size_become_the_same_frames():
    blocks = np.split(tone(400), [0, 1, 700, 701, 5000])
    assert np.array_equal(list(framed(blocks)), frames(tone(400)))


@pytest.mark.parametrize("other", [0.1, 1e-5, 0], ids=["hissing", "nearly dead", "dead"])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("dropout", [0, 3, 12])
def test_a_bad_channel_costs_the_good_one_nothing(other, order, dropout):
    rng = np.random.default_rng(0)
    good = tone(400) / 10 * (TIME > 0.5) + rng.normal(0, 0.001, len(TIME))
    channels = np.stack([good, rng.normal(0, other, len(TIME))][::order], 1).astype(np.float32)
    channels[dropout * FRAME :][: FRAME + 100] = 0
    mix = Mixer(2)
    mono = np.concatenate([mix(block) for block in np.split(channels, 32)])
    assert np.abs(2 * mono - good)[TIME > 0.5].max() < 1e-3
    assert mono[TIME < 0.45].std() < 0.001
