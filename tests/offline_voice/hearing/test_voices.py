from offline_voice.hearing.limits import LIMITS
from offline_voice.hearing.voices import Voices
from offline_voice.sound.audio import in_frames


def after(*stretches):
    """Each is a level and its seconds."""
    voices = Voices(LIMITS)
    for level, seconds in stretches:
        for _ in range(in_frames(seconds)):
            voices.add(level)
    return voices


def test_only_talk_that_goes_on_is_behind_an_answer():
    assert after((1, 4), (9, 0.3)).behind == 1
    assert after((1, 1), (0, 1), (9, 0.3)).behind == 0
    assert after((1, 4), (0, 5)).behind == 0


def test_only_talk_that_is_about_as_loud_counts_against_an_answer():
    voices = after((1, 10), (10, 0.5))
    assert voices.frames_of_talk(like=10, before=in_frames(0.5)) == 0
    assert voices.frames_of_talk(like=2, before=in_frames(0.5)) == in_frames(10)


def test_a_command_or_a_quiet_spell_wipes_the_talk_but_a_television_stays_behind():
    assert after((1, 10), (0, 90)).frames_of_talk(like=1, before=0) == 0
    voices = after((1, 10), (9, 1.5))
    voices.note_a_command(9, in_frames(1.5))
    assert (voices.frames_of_talk(like=1, before=0), voices.behind) == (0, 1)


def test_the_quietest_player_is_remembered_for_some_turns():
    voices = after()
    for level in (2, 9, 9, 9):
        voices.note_a_command(level, 0)
    assert voices.quietest_player == 2
    for _ in range(6):
        voices.note_a_command(9, 0)
    assert voices.quietest_player == 9
