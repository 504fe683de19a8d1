"""These tests check that the sound system measures the delay again after a gap in the sound."""

import numpy as np
import pytest

from offline_voice.sound import system
from offline_voice.sound.audio import SPEECH_LEVEL, in_frames
from offline_voice.sound.system import UNKNOWN_DELAY_SECONDS, SoundSystem
from simulation.room import SPEAKER_BLOCK, Acoustics, SimulatedRoom
from simulation.voice_game import FakeDevice


class NoisePlayer:
    """This sound system plays noise into a simulated room, and cleans each frame that it hears."""

    def __init__(self, acoustics):
        self._random = np.random.default_rng(0)
        self._room = SimulatedRoom(acoustics, response=np.ones(1, np.float32))
        self.sound = SoundSystem(None, None, self._take, lambda frame: self.sound.clean(frame))

    def play(self, seconds):
        for _ in range(in_frames(seconds)):
            self._record(self.sound.speaker.call(SPEAKER_BLOCK))

    def stall_the_speaker(self, seconds):
        """The microphone misses nothing meanwhile, as when a sound server keeps its frames."""
        for _ in range(in_frames(seconds)):
            self._record(np.zeros(SPEAKER_BLOCK, np.float32))

    def _take(self, count):
        return self._random.normal(0, SPEECH_LEVEL, count).astype(np.float32), None

    def _record(self, played):
        self.sound.microphone.call(self._room.frame(played))


@pytest.fixture
def settled(monkeypatch):
    """Makes a player whose canceller has had time to learn the room."""
    monkeypatch.setattr(system, "Microphone", FakeDevice)
    monkeypatch.setattr(system, "Speaker", FakeDevice)

    def make(**acoustics):
        player = NoisePlayer(Acoustics(**acoustics))
        player.play(8)
        assert player.sound.canceller.works
        return player

    return make


def assert_that_the_delay_is_unknown(sound):
    assert not sound.canceller.works
    assert sound.delay == UNKNOWN_DELAY_SECONDS


def assert_that_it_recovers(player, late_ms):
    player.play(8)
    assert player.sound.canceller.works
    assert player.sound.delay == pytest.approx(late_ms / 1000, abs=0.04)


@pytest.mark.parametrize("kind", ["microphone", "speaker"])
def test_after_a_gap_the_delay_is_unknown_until_it_is_measured_again(settled, kind):
    player = settled(late_ms=80)
    getattr(player.sound, kind).on_gap()
    player.play(0.1)
    assert_that_the_delay_is_unknown(player.sound)
    assert_that_it_recovers(player, late_ms=80)


def test_the_late_echo_of_sound_from_before_a_gap_is_not_measured(settled):
    player = settled(late_ms=1500)
    player.sound.speaker.on_gap()
    player.stall_the_speaker(1.2)
    assert_that_the_delay_is_unknown(player.sound)
    assert_that_it_recovers(player, late_ms=1500)


def test_a_gap_too_short_to_be_reported_is_noticed_by_its_negative_delay(settled):
    player = settled(late_ms=80)
    player.stall_the_speaker(0.4)
    assert_that_the_delay_is_unknown(player.sound)
    assert_that_it_recovers(player, late_ms=80)


def test_with_headphones_reopening_the_microphone_changes_nothing(settled):
    player = settled(louder_db=-100)
    player.sound.microphone.on_gap()
    player.play(0.1)
    assert player.sound.canceller.works
    assert player.sound.delay == 0
