"""These tests check what is remembered of how loud the players and other voices have been."""

from offline_voice.hearing.speech_levels import SpeechLevels
from offline_voice.hearing.thresholds import THRESHOLDS
from offline_voice.sound.audio import in_frames

SILENCE = 0
TALK = 1
NEAR_VOICE = 9


def stretch(level, seconds):
    return [level] * in_frames(seconds)


def history_of(*stretches):
    history = SpeechLevels(THRESHOLDS)
    for levels in stretches:
        for level in levels:
            history.add(level)
    return history


def test_talk_that_goes_on_is_the_background_of_an_answer():
    history = history_of(stretch(TALK, seconds=4), stretch(NEAR_VOICE, seconds=0.3))
    assert history.background_level == TALK


def test_a_short_remark_is_no_background():
    history = history_of(
        stretch(TALK, seconds=1), stretch(SILENCE, seconds=1), stretch(NEAR_VOICE, seconds=0.3)
    )
    assert history.background_level == 0


def test_talk_that_has_stopped_is_no_background():
    history = history_of(stretch(TALK, seconds=4), stretch(SILENCE, seconds=5))
    assert history.background_level == 0


def test_only_talk_that_is_about_as_loud_counts_against_an_answer():
    answer = stretch(10 * TALK, seconds=0.5)
    history = history_of(stretch(TALK, seconds=10), answer)
    assert history.frames_of_talk(peak_level=10 * TALK, frame_count=len(answer)) == 0
    assert history.frames_of_talk(peak_level=2 * TALK, frame_count=len(answer)) == in_frames(10)


def test_a_long_quiet_spell_wipes_the_talk():
    history = history_of(stretch(TALK, seconds=10), stretch(SILENCE, seconds=90))
    assert history.frames_of_talk(peak_level=TALK, frame_count=0) == 0


def test_a_command_wipes_the_talk_but_a_television_stays_in_the_background():
    command = stretch(NEAR_VOICE, seconds=1.5)
    history = history_of(stretch(TALK, seconds=10), command)
    history.note_a_command(peak_level=NEAR_VOICE, frame_count=len(command))
    assert history.frames_of_talk(peak_level=TALK, frame_count=0) == 0
    assert history.background_level == TALK


def test_the_quietest_player_is_remembered_for_some_turns():
    quiet_voice = 2
    history = history_of()
    for level in (quiet_voice, NEAR_VOICE, NEAR_VOICE, NEAR_VOICE):
        history.note_a_command(peak_level=level, frame_count=0)
    assert history.quietest_player_level == quiet_voice

    for _ in range(6):
        history.note_a_command(peak_level=NEAR_VOICE, frame_count=0)
    assert history.quietest_player_level == NEAR_VOICE
