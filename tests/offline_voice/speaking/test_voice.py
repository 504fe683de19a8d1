import contextlib
import itertools
import signal

import numpy as np
import pytest
import soundfile

from assets.lines import every_local_part
from interaction_model import first_names
from offline_voice.home.settings import USUAL_RATE, Settings
from offline_voice.sound.audio import SPEAKING_RATE, loudness
from offline_voice.speaking import synthesiser as synthesiser_module
from offline_voice.speaking.playback import Playback
from offline_voice.speaking.recordings import FOLDER, recording
from offline_voice.speaking.synthesiser import Synthesiser, VoiceError
from offline_voice.speaking.voice import Voice, pause_between
from simulation.voice_game import wait_until_rendered
from skill import Cue, Die, Line, Role, Sound, offline_wordings

PARTS = {recording(part): part for part in every_local_part()}
SOFTER_DB = {"putter": -8, "walk": -8, "ride": -14, "ending": -2}


@pytest.fixture
def synthesiser():
    with contextlib.closing(Synthesiser("system", USUAL_RATE)) as synthesiser:
        yield synthesiser


@pytest.fixture
def voice():
    with contextlib.closing(Voice("default", USUAL_RATE)) as voice:
        yield voice


def called(name):
    return offline_wordings().render([Cue("name", child=0)], [name])[0]


def test_every_line_has_a_recording_and_every_recording_a_line():
    wanted = {*PARTS, *map(recording, map(called, first_names()))}
    assert wanted == set(FOLDER.glob("*/*")), "run: python -m assets.voice"
    assert sum(path.stat().st_size for path in wanted) < 10e6


def test_every_recording_is_levelled_trimmed_and_unclipped():
    reference = loudness(soundfile.read(recording(called("Mia")))[0])
    for path in FOLDER.glob("*/*"):
        audio = soundfile.read(path)[0]
        decibels = 20 * np.log10(loudness(audio) / reference)
        kind = path.parent.name == "sounds" and path.stem.partition("_")[0]
        assert abs(decibels - SOFTER_DB.get(kind, 0)) < 2.5, path
        assert np.abs(audio).max() < 1, path
        edges = audio[: SPEAKING_RATE // 8], audio[-SPEAKING_RATE // 8 :]
        ends_on_a_rest = kind in ("walk", "ride")
        assert min(np.abs(edge).max() for edge in edges[: 2 - ends_on_a_rest]) > 0.002, path


def test_only_an_unusual_name_needs_the_synthesiser(voice):
    assert np.array_equal(voice.render(called("ZOË")), voice.render(called("Zoe")))
    assert voice._synthesiser is None
    assert len(voice.render(called("Thistledown"))) > SPEAKING_RATE / 3


def test_the_system_voice_says_every_line_but_keeps_the_sounds(voice):
    horn, line = offline_wordings().render([Cue("welcome")])
    with contextlib.closing(Voice("system", USUAL_RATE)) as system:
        assert np.array_equal(system.render(horn), voice.render(horn))
        assert len(system.render(line)) != len(voice.render(line))


@pytest.mark.parametrize("rate", [80, 120, 250])
def test_the_rate_changes_a_recordings_length_and_not_its_pitch(voice, rate):
    def pitch(audio):
        spectrum = np.abs(np.fft.rfft(audio, 4 * SPEAKING_RATE * 2))[: 8 * 400] ** 2
        return np.average(np.arange(len(spectrum)), weights=spectrum)

    line = offline_wordings().render([Cue("ask_players")])[0]
    usual = voice.render(line)
    voice.set_rate(rate)
    assert len(voice.render(line)) / len(usual) == pytest.approx(USUAL_RATE / rate, rel=0.06)
    assert pitch(voice.render(line)) == pytest.approx(pitch(usual), rel=0.05)


def seconds(voice, parts):
    pauses = (pause_between(*pair, USUAL_RATE) for pair in itertools.pairwise(parts))
    return sum(map(len, [*map(voice.render, parts), *pauses])) / SPEAKING_RATE


@pytest.mark.parametrize("die", Die)
@pytest.mark.parametrize("names", [(), ("Mia", "Tom")])
def test_the_words_of_an_ordinary_turn_are_short(voice, offline, names, die):
    def words():
        """With the breaths between them."""
        runs = itertools.groupby(family.reply.parts, lambda part: isinstance(part, Line))
        return sum(seconds(voice, list(run)) for spoken, run in runs if spoken)

    family, turns = offline(players=2, names=names, die=die), []
    while not (family.game and family.game["over"]):
        clue = words() if family.game and family.game["die"] else 0
        if "Move" in family.play_on():
            turns.append(clue + words())
    assert np.median(turns) <= 5.5


def test_a_return_is_short(voice, offline):
    offline(names=("Mia", "Tom")).finish()
    family = offline()
    greeting = seconds(voice, [p for p in family.reply.parts if p.cue.role is not Role.HANDS])
    family.say("yes")
    assert (family.asking, greeting + seconds(voice, family.reply.parts) < 15) == ("roll", True)


def spoken(parts):
    with contextlib.closing(Playback(Settings(volume=100))) as playback:
        playback.say(parts)
        wait_until_rendered(playback)
        return np.trim_zeros(playback.take(60 * SPEAKING_RATE)[0], "b")


@pytest.mark.parametrize("length", [2, 4, 16])
def test_a_tune_lasts_as_long_as_the_hands_get_and_fades(length):
    tune = spoken([Sound(Cue("walk_pig", seconds=length), "walk_pig")])
    assert len(tune) / SPEAKING_RATE == pytest.approx(length, abs=0.02)
    assert min(map(loudness, np.array_split(tune, length))) > 0.02 > 5 * np.abs(tune[-100:]).max()


def test_a_ride_lasts_a_lap_with_its_music_beneath_the_story_alone(voice, offline):
    family = offline(players=1)
    family.type("the pig is in the trailer", "drive")
    parts = family.reply.parts
    [music] = [part for part in parts if part.cue.role is Role.MUSIC]
    mixed, plain = spoken(parts), spoken([part for part in parts if part is not music])
    assert len(mixed) / SPEAKING_RATE == pytest.approx(family.reply.hands, rel=0.2)
    beneath = np.trim_zeros(mixed - plain)
    assert np.corrcoef(beneath[:300_000], voice.render(music)[:300_000])[0, 1] > 0.99
    assert 0.7 < len(beneath) / len(mixed) < 0.95


def test_a_fault_in_one_part_does_not_drop_the_rest(caplog):
    (line,) = offline_wordings().render([Cue("okay")])
    with contextlib.closing(Playback(Settings(volume=100))) as playback:
        playback.say([Sound(line.cue, "missing"), Sound(line.cue, "gone"), line])
        wait_until_rendered(playback)
        audio, part = playback.take(2 * SPEAKING_RATE)
    assert (part, playback.has_more_to_say, len(caplog.records)) == (line, False, 1)
    assert np.abs(audio).max() == np.abs(soundfile.read(recording(line), dtype="float32")[0]).max()


def test_a_sentence_that_comes_back_empty_is_asked_for_again(synthesiser, monkeypatch, tmp_path):
    soundfile.write(tmp_path / "empty.wav", [], SPEAKING_RATE)
    ask, mishaps = synthesiser._ask, [(tmp_path / "empty.wav").read_bytes()]
    monkeypatch.setattr(synthesiser, "_ask", lambda text: mishaps.pop() if mishaps else ask(text))
    assert len(synthesiser.render("Once more, please!")) > SPEAKING_RATE / 2
    assert not mishaps


def test_no_sentence_is_lost_or_padded(synthesiser):
    lengths = [len(synthesiser.render(" ".join(["tractor"] * count))) for count in range(1, 21)]
    assert lengths == sorted(set(lengths))
    audio = synthesiser.render("Zoë, roll the die!")
    assert min(abs(audio[0]), abs(audio[-1])) > 0.001


def test_a_hung_engine_is_replaced(monkeypatch, synthesiser):
    monkeypatch.setattr(synthesiser_module, "SENTENCE_SECONDS", 1)
    synthesiser.render("One.")
    synthesiser._engine.send_signal(signal.SIGSTOP)
    assert len(synthesiser.render("Two.")) > SPEAKING_RATE / 10


def test_an_unknown_voice_is_an_error():
    with contextlib.closing(Synthesiser("no-such-voice", 145)) as voice, pytest.raises(VoiceError):
        voice.render("Hello.")
