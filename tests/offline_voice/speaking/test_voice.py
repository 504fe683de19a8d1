"""These tests check the recordings, the voice that plays them, and how long the game talks."""

import contextlib
import itertools

import numpy as np
import pytest
import soundfile

from assets.lines import every_offline_part
from interaction_model import first_names
from offline_voice.home.settings import USUAL_RATE, Settings
from offline_voice.sound.audio import SPEAKING_RATE, loudness
from offline_voice.speaking.playback import Playback
from offline_voice.speaking.recordings import FOLDER, recording
from offline_voice.speaking.voice import Voice, pause_between
from simulation.voice_game import wait_until_rendered
from skill import Cue, Die, Line, Role, Sound, offline_wordings

# These kinds of sound are softer than speech, by this many decibels.
SOFTER_DB = {"putter": -8, "walk": -8, "ride": -14, "ending": -2}
TUNES_THAT_END_ON_A_REST = ("walk", "ride")


@pytest.fixture
def voice():
    with contextlib.closing(Voice("default", USUAL_RATE)) as voice:
        yield voice


def name_line(name):
    return offline_wordings().render([Cue("name", child=0)], [name])[0]


def kind_of_sound(path):
    """Returns "walk" for sounds/walk_pig.opus, and None for speech."""
    return path.stem.partition("_")[0] if path.parent.name == "sounds" else None


def mean_pitch(audio):
    """Returns the spectral centroid below 400 Hz."""
    size = 8 * SPEAKING_RATE
    hertz = np.fft.rfftfreq(size, 1 / SPEAKING_RATE)
    power = np.abs(np.fft.rfft(audio, size)) ** 2
    return np.average(hertz[hertz < 400], weights=power[hertz < 400])


def duration(voice, parts):
    """Returns the seconds that the parts take, with the pauses between them."""
    samples = sum(len(voice.render(part)) for part in parts)
    for before, after in itertools.pairwise(parts):
        samples += len(pause_between(before, after, USUAL_RATE))
    return samples / SPEAKING_RATE


def duration_of_words(voice, parts):
    """Returns the seconds of speech alone, without the sounds and tunes."""
    runs = itertools.groupby(parts, lambda part: isinstance(part, Line))
    return sum(duration(voice, list(run)) for is_speech, run in runs if is_speech)


def played(parts):
    """Returns what the speaker would get."""
    with contextlib.closing(Playback(Settings(volume=100))) as playback:
        playback.say(parts)
        wait_until_rendered(playback)
        audio, _ = playback.take(60 * SPEAKING_RATE)
    return np.trim_zeros(audio, "b")


def test_every_line_has_a_recording_and_every_recording_a_line():
    names = [name_line(name) for name in first_names()]
    wanted = {recording(part) for part in [*every_offline_part(), *names]}
    assert wanted == set(FOLDER.glob("*/*")), "run: python -m assets.voice"
    assert sum(path.stat().st_size for path in wanted) < 10e6


def test_every_recording_is_levelled_trimmed_and_unclipped():
    reference, _ = soundfile.read(recording(name_line("Mia")))
    edge_samples = SPEAKING_RATE // 8
    for path in FOLDER.glob("*/*"):
        audio, _ = soundfile.read(path)
        kind = kind_of_sound(path)
        decibels = 20 * np.log10(loudness(audio) / loudness(reference))
        assert abs(decibels - SOFTER_DB.get(kind, 0)) < 2.5, path
        assert np.abs(audio).max() < 1, path
        assert np.abs(audio[:edge_samples]).max() > 0.002, path
        if kind not in TUNES_THAT_END_ON_A_REST:
            assert np.abs(audio[-edge_samples:]).max() > 0.002, path


def test_only_an_unusual_name_needs_the_synthesiser(voice):
    assert np.array_equal(voice.render(name_line("ZOË")), voice.render(name_line("Zoe")))
    assert voice._synthesiser is None
    assert len(voice.render(name_line("Thistledown"))) > SPEAKING_RATE / 3


def test_the_system_voice_says_every_line_but_keeps_the_sounds(voice):
    horn, line = offline_wordings().render([Cue("welcome")])
    with contextlib.closing(Voice("system", USUAL_RATE)) as system:
        assert np.array_equal(system.render(horn), voice.render(horn))
        assert len(system.render(line)) != len(voice.render(line))


@pytest.mark.parametrize("rate", [80, 120, 250])
def test_the_rate_changes_a_recordings_length_and_not_its_pitch(voice, rate):
    line = offline_wordings().render([Cue("ask_players")])[0]
    usual = voice.render(line)
    voice.set_rate(rate)
    changed = voice.render(line)
    assert len(changed) / len(usual) == pytest.approx(USUAL_RATE / rate, rel=0.06)
    assert mean_pitch(changed) == pytest.approx(mean_pitch(usual), rel=0.05)


@pytest.mark.parametrize("die", Die)
@pytest.mark.parametrize("names", [(), ("Mia", "Tom")])
def test_the_words_of_an_ordinary_turn_are_short(voice, offline, names, die):
    family = offline(players=2, names=names, die=die)
    turn_seconds = []
    while not (family.game and family.game["over"]):
        gave_a_clue = family.game and family.game["die"]
        clue_seconds = duration_of_words(voice, family.reply.parts) if gave_a_clue else 0
        text = family.play_on()
        if "Move" in text:
            turn_seconds.append(clue_seconds + duration_of_words(voice, family.reply.parts))
    assert np.median(turn_seconds) <= 5.5


def test_a_family_that_returns_can_roll_within_15_seconds(voice, offline):
    offline(names=("Mia", "Tom")).finish()
    family = offline()
    greeting = [part for part in family.reply.parts if part.cue.role is not Role.HANDS]
    family.say("yes")
    assert family.asking == "roll"
    assert duration(voice, greeting) + duration(voice, family.reply.parts) < 15


@pytest.mark.parametrize("seconds", [2, 4, 16])
def test_a_tune_lasts_as_long_as_the_hands_get_and_fades(seconds):
    tune = played([Sound(Cue("walk_pig", seconds=seconds), "walk_pig")])
    assert len(tune) / SPEAKING_RATE == pytest.approx(seconds, abs=0.02)
    for second in np.array_split(tune, seconds):
        assert loudness(second) > 0.02
    assert np.abs(tune[-100:]).max() < 0.004


def test_a_ride_lasts_a_lap_with_its_music_beneath_the_story_alone(voice, offline):
    family = offline(players=1)
    family.type("the pig is in the trailer", "drive")
    parts = family.reply.parts
    [music] = [part for part in parts if part.cue.role is Role.MUSIC]

    with_music = played(parts)
    without_music = played([part for part in parts if part is not music])

    assert len(with_music) / SPEAKING_RATE == pytest.approx(family.reply.hands, rel=0.2)
    beneath = np.trim_zeros(with_music - without_music)
    opening = slice(300_000)
    assert np.corrcoef(beneath[opening], voice.render(music)[opening])[0, 1] > 0.99
    assert 0.7 < len(beneath) / len(with_music) < 0.95


def test_a_fault_in_one_part_does_not_drop_the_rest(caplog):
    [line] = offline_wordings().render([Cue("okay")])
    with contextlib.closing(Playback(Settings(volume=100))) as playback:
        playback.say([Sound(line.cue, "missing"), Sound(line.cue, "gone"), line])
        wait_until_rendered(playback)
        audio, last_part = playback.take(2 * SPEAKING_RATE)
        assert not playback.has_more_to_say
    assert last_part == line
    assert len(caplog.records) == 1
    recorded, _ = soundfile.read(recording(line), dtype="float32")
    assert np.abs(audio).max() == np.abs(recorded).max()
