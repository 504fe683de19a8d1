"""The pitch of a voice is found, whatever its formants and its room."""

import numpy as np
import pytest

from offline_voice.hearing.pitch import median_pitch_hz
from offline_voice.sound.audio import HEARING_RATE
from simulation.speech import in_a_quiet_room


def vowel(pitch_hz, formant_hz):
    """Returns half a second of harmonics, of which those near the formant are the strongest."""
    times = np.arange(HEARING_RATE // 2) / HEARING_RATE
    harmonics_hz = np.arange(pitch_hz, 4000, pitch_hz)
    strengths = 1 / (1 + ((harmonics_hz - formant_hz) / 200) ** 2)
    return 0.05 * strengths @ np.sin(2 * np.pi * np.outer(harmonics_hz, times))


@pytest.mark.parametrize("formant_hz", [500, 800])
@pytest.mark.parametrize("pitch_hz", [100, 200, 360, 500])
def test_the_pitch_of_a_vowel_is_found(pitch_hz, formant_hz):
    audio = in_a_quiet_room(vowel(pitch_hz, formant_hz))
    assert median_pitch_hz(audio) == pytest.approx(pitch_hz, rel=0.06)
