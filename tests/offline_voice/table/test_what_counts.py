"""The floor decides which utterances count. Here a scripted listener hears what the test says."""

import contextlib
import logging
from dataclasses import replace

import numpy as np
import pytest

from offline_voice.hearing.heard import DropReason, Heard
from offline_voice.hearing.thresholds import Thresholds
from offline_voice.screens.board.board import Board
from offline_voice.sound.audio import FRAME, FRAME_SECONDS, SPEAKING_RATE
from offline_voice.sound.echo.reference import ReferenceSignal
from offline_voice.sound.echo.suppressor import Cleaned
from offline_voice.table.floor import FloorState
from offline_voice.table.host import Afterwards
from offline_voice.table.inputs import Inputs
from offline_voice.table.view import AudioStatus
from offline_voice.understanding.meaning import understand
from simulation.family import SimulatedFamily
from simulation.voice_game import VoiceGame, wait_until_rendered
from skill import Command, Die, Intent, Role, Rules, Via

TAKEN = None  # There is no reason for which the utterance was dropped.
MIA_AND_TOM = {"names": ("Mia", "Tom"), "players": 2}
SHEEP_FIRST_SEED = 2  # With this seed, the game's first roll is the sheep.

# An utterance is this many times as loud as the residual echo. The threshold is between the two.
FAINT = 3
CLEAR = 4


class ScriptedListener:
    """This listener ignores the audio, and hears whatever the test has put in `next_heard`."""

    def __init__(self, thresholds):
        self.thresholds = thresholds
        self.hears_voice = False
        self.next_heard = None
        self.question = None
        self.names = None
        self.fresh_starts = 0
        self.has_overheard = False  # It was given a whole frame while it couldn't listen.

    def expect(self, question, names, teaching):
        self.question = question
        self.names = names

    def start_afresh(self):
        self.fresh_starts += 1

    def overhear(self, frame):
        if len(frame) == FRAME:
            self.has_overheard = True

    def hear(self, audio, residual_echo):
        heard = self.next_heard
        self.next_heard = None
        return heard

    def is_talk(self, audio):
        return False


class PerfectCanceller:
    """This canceller passes the audio on, and reports whatever state the test has given it."""

    def __init__(self):
        self.works = True
        self.no_echo = False
        self.is_sure_of_delay = True
        self.delay = 0.0
        self.played = ReferenceSignal()

    def clean(self, frame):
        for audio, _ in frame.played:
            self.played.add(audio)
        return Cleaned(frame.audio)


class HummingRoom:
    """This room has no echo. It is silent until the test gives its hum a level."""

    def __init__(self):
        self.hum_level = 0.0

    def frame(self, played):
        hum = np.sin(np.arange(FRAME) * np.pi / 32)
        return (self.hum_level * hum).astype(np.float32)


@pytest.fixture
def launch(saves):
    """Returns a function that launches a voice game with these stand-ins, and types words.

    One child plays, unless the options say otherwise.
    """
    with contextlib.ExitStack() as stack:

        def launch(*typed, give_up_seconds=600, **options):
            options.setdefault("players", 1)
            voice_game = VoiceGame(
                model=None,
                family=SimulatedFamily(saves, **options),
                room=HummingRoom(),
                canceller=PerfectCanceller(),
                listener=ScriptedListener(Thresholds(give_up_seconds=give_up_seconds)),
            )
            stack.enter_context(contextlib.closing(voice_game))
            voice_game.type(*typed)
            return voice_game

        yield launch


@pytest.fixture
def hear(caplog):
    """Returns a function that has the listener hear words, with any other fields of `Heard`.

    That returns `TAKEN`, or else the reason that `--explain` gives for dropping them.
    """
    caplog.set_level(logging.INFO)

    def hear(voice_game, words, **fields):
        listener = voice_game.floor.listener
        command = understand(words, listener.question, listener.names, Via.HEARD)
        just_now = Heard(words, command, began_seconds_ago=0.3, ended_seconds_ago=0.1)
        listener.next_heard = replace(just_now, **fields)
        caplog.clear()
        voice_game.step()

        [explanation] = caplog.messages
        assert explanation.startswith(f'Heard "{words}"')
        for why in DropReason:
            if why in explanation:
                assert "Taken" not in explanation
                return why
        assert "Taken" in explanation
        return TAKEN

    return hear


def run_into(voice_game, is_the_part, seconds=0.5):
    """Runs until the speaker begins such a part of the reply, and then for that many seconds."""

    def has_begun():
        return voice_game.sounded and is_the_part(voice_game.sounded[-1])

    voice_game.run(30, until=has_begun)
    voice_game.run(seconds)


def is_a_tune(part):
    return part.cue.role is Role.HANDS


def is_the_question(part):
    return part.cue.role is Role.QUESTION


def seconds_of_tune_played(voice_game):
    tune_blocks = [part for part in voice_game.sounded if is_a_tune(part)]
    return len(tune_blocks) * FRAME_SECONDS


@pytest.fixture
def in_the_tune(launch):
    """Mia has reported the pig, and its tune is playing. Tom is next, with the game's own die."""
    voice_game = launch("Mia", "I rolled the pig", **MIA_AND_TOM)
    run_into(voice_game, is_a_tune)
    return voice_game


@pytest.fixture
def in_the_tune_with_the_wooden_die(launch):
    """Mia has rolled the pig, and its tune is playing. Tom is next, with the wooden die."""
    voice_game = launch("Mia", "pig", die=Die.REAL, **MIA_AND_TOM)
    run_into(voice_game, is_a_tune)
    return voice_game


@pytest.mark.parametrize(
    ("signal_to_echo", "verdict"), [(FAINT, DropReason.OWN_VOICE), (CLEAR, TAKEN)]
)
def test_a_word_that_the_game_is_saying_must_stand_out(launch, hear, signal_to_echo, verdict):
    voice_game = launch()
    voice_game.run_until_silent()
    assert voice_game.family.text.endswith("roll the dice?")
    assert hear(voice_game, "roll the dice", signal_to_echo=signal_to_echo) is verdict


def test_a_word_that_the_game_is_not_saying_need_not_stand_out(launch, hear):
    voice_game = launch()
    voice_game.run_until_silent()
    assert hear(voice_game, "help", signal_to_echo=FAINT) is TAKEN


@pytest.mark.parametrize(
    ("delay_seconds", "silent_seconds", "verdict"),
    [(0, 1, DropReason.OWN_VOICE), (0, 1.6, TAKEN), (1, 1.2, DropReason.OWN_VOICE)],
)
def test_the_games_own_words_are_remembered_for_a_second_after_they_arrive(
    launch, hear, delay_seconds, silent_seconds, verdict
):
    voice_game = launch()
    voice_game.canceller.delay = delay_seconds
    voice_game.run_until_silent()
    voice_game.run(silent_seconds)
    assert hear(voice_game, "roll", signal_to_echo=FAINT) is verdict


def test_during_an_animals_sound_only_that_animals_name_must_stand_out(launch, hear):
    voice_game = launch("roll", seed=SHEEP_FIRST_SEED)
    run_into(voice_game, lambda part: part.name == "sheep", seconds=0.3)
    assert hear(voice_game, "sheep", signal_to_echo=FAINT) is DropReason.OWN_VOICE
    assert hear(voice_game, "pig", signal_to_echo=FAINT) is TAKEN


@pytest.mark.parametrize(
    ("words", "verdict"),
    [
        ("pig", DropReason.CHILD_REPEATS),
        ("i got the pig", DropReason.CHILD_REPEATS),
        ("move the pig", DropReason.CHILD_REPEATS),
        ("sheep", TAKEN),
    ],
)
def test_the_figure_that_the_game_is_naming_is_only_a_repeat(launch, hear, words, verdict):
    voice_game = launch("where is the pig", die=Die.REAL)
    voice_game.run(1)
    assert hear(voice_game, words) is verdict


def test_at_a_clue_the_figure_that_the_game_is_naming_is_still_an_answer(launch, hear):
    voice_game = launch("roll", "where is the sheep", seed=SHEEP_FIRST_SEED)
    voice_game.run(1)
    assert hear(voice_game, "sheep") is TAKEN


@pytest.mark.parametrize("words", ["pig", "sheep", "i rolled the farmer"])
def test_with_the_wooden_die_no_figure_that_begins_in_the_tune_is_a_roll(
    in_the_tune_with_the_wooden_die, hear, words
):
    voice_game = in_the_tune_with_the_wooden_die
    assert hear(voice_game, words) is DropReason.CHILD_REPEATS
    assert voice_game.floor.audio_status is AudioStatus.HANDS

    run_into(voice_game, lambda part: part.cue.key == "pass_die")
    assert hear(voice_game, words, began_seconds_ago=1) is DropReason.CHILD_REPEATS
    assert voice_game.floor.audio_status is AudioStatus.SPEAKING

    voice_game.run_until_silent()
    voice_game.run(0.5)
    assert hear(voice_game, words) is TAKEN
    assert sum(voice_game.family.positions.values()) == 2


def test_a_correction_does_not_wait_for_the_tune(in_the_tune_with_the_wooden_die, hear):
    voice_game = in_the_tune_with_the_wooden_die
    assert hear(voice_game, "no it was the sheep") is TAKEN
    assert voice_game.family.text == "Was it really the sheep?"


def test_a_roll_waits_for_the_tune_and_for_the_next_childs_name(in_the_tune, hear):
    voice_game = in_the_tune
    assert hear(voice_game, "roll") is TAKEN
    assert hear(voice_game, "roll the dice") is TAKEN
    assert voice_game.run(10).intent is Intent.ROLL
    assert seconds_of_tune_played(voice_game) == pytest.approx(4, abs=0.2)
    assert voice_game.sounded[-1].name == "Tom"


def test_a_roll_in_the_last_tune_does_not_cost_the_celebration(launch, hear):
    voice_game = launch("pig", "the pig is in the trailer", "done", rules=Rules.RACE)
    run_into(voice_game, is_a_tune)
    assert hear(voice_game, "roll") is TAKEN
    assert voice_game.run(30).intent is Intent.ROLL
    assert voice_game.sounded[-1].name == "ending"


def test_hang_on_takes_the_place_of_a_roll_that_is_waiting(in_the_tune, hear):
    voice_game = in_the_tune
    assert hear(voice_game, "roll") is TAKEN
    assert hear(voice_game, "hang on") is TAKEN
    assert voice_game.family.means == "wait"
    assert voice_game.run(15) is None


@pytest.mark.parametrize(
    ("words", "tune_seconds"), [("hang on", 4), ("we need more time", 8), ("louder", 4)]
)
def test_a_request_in_the_tune_gives_the_hands_their_time_again(
    in_the_tune_with_the_wooden_die, hear, words, tune_seconds
):
    voice_game = in_the_tune_with_the_wooden_die
    assert hear(voice_game, words) is TAKEN
    voice_game.run(4)
    assert hear(voice_game, "pig") is DropReason.CHILD_REPEATS
    voice_game.run_until_silent()
    assert seconds_of_tune_played(voice_game) == pytest.approx(tune_seconds, abs=0.2)
    assert "Pass the dice! Tom, roll" in voice_game.family.text


def test_coaching_leaves_the_tune_and_the_hand_over_alone(in_the_tune_with_the_wooden_die, hear):
    voice_game = in_the_tune_with_the_wooden_die
    reply = voice_game.family.reply
    assert hear(voice_game, "move the sheep") is DropReason.CHILD_REPEATS
    voice_game.type("good boy")
    assert hear(voice_game, "sheep") is DropReason.CHILD_REPEATS
    voice_game.run_until_silent()
    assert voice_game.sounded[-1] == reply.parts[-1]


def test_a_siblings_roll_in_the_boarding_tune_does_not_hasten_the_end_of_the_ride(launch, hear):
    voice_game = launch("Mia", "the pig is next to the tractor", "I rolled the pig", **MIA_AND_TOM)
    run_into(voice_game, is_a_tune)
    assert hear(voice_game, "roll") is DropReason.TOO_EARLY


@pytest.mark.parametrize("typed_first", [(), ("the pig is next to the tractor",)])
@pytest.mark.parametrize("words", ["done", "all done"])
def test_done_ends_the_tune_and_nothing_else(launch, hear, typed_first, words):
    voice_game = launch("Mia", *typed_first, "I rolled the pig", **MIA_AND_TOM)
    run_into(voice_game, is_a_tune)
    family = voice_game.family
    reply = family.reply

    assert hear(voice_game, words) is TAKEN
    assert voice_game.run_until_silent() is None
    assert seconds_of_tune_played(voice_game) < 1
    assert voice_game.sounded[-1] == reply.parts[-1]
    assert family.reply is reply

    voice_game.run(5)
    hear(voice_game, words)
    assert family.game["rides"]["pig"] == 0
    assert family.asking == reply.question.asking


def test_a_typed_command_never_waits(in_the_tune):
    in_the_tune.type("roll")
    assert in_the_tune.family.asking == "figure"


def test_a_try_ends_a_ride_only_once_its_story_is_over(launch, hear):
    def is_the_gap_after_the_first_call_out(part):
        return part.cue.key == "scene_out" and part.name == "putter"

    attempt = Command(Intent.ATTEMPT)
    voice_game = launch("the pig is in the trailer", "drive")
    run_into(voice_game, is_the_gap_after_the_first_call_out)
    assert hear(voice_game, "splash", command=attempt) is DropReason.TOO_EARLY
    assert hear(voice_game, "finished") is DropReason.TOO_EARLY
    assert hear(voice_game, "roll the dice") is DropReason.TOO_EARLY

    voice_game.run_until_silent()
    voice_game.run(0.5)
    assert hear(voice_game, "splash", command=attempt) is TAKEN
    assert voice_game.family.game["rides"]["pig"] == 1


def test_the_board_keeps_the_turn_with_the_mover_and_offers_nothing_in_the_tune(launch):
    voice_game = launch("Mia", "roll", **MIA_AND_TOM)
    board = Board(Inputs())
    voice_game.family.host._views.append(board)
    voice_game.type("help", voice_game.family.game["die"])

    shown = board.state_after(version="")
    assert shown["current"] == 0
    assert shown["offers"] == []
    assert shown["asked"] == ""
    assert not board.tap(shown["step"], "roll")

    run_into(voice_game, is_the_question, seconds=0.1)
    shown = board.state_after(version="")
    assert shown["current"] == 1
    assert shown["offers"] == ["roll"]
    assert shown["asked"].startswith("Tom")


@pytest.mark.parametrize(
    ("words", "verdict_before", "verdict_during"),
    [
        ("roll", TAKEN, TAKEN),
        ("go", DropReason.TOO_EARLY, TAKEN),
        ("pardon", DropReason.TOO_EARLY, DropReason.TOO_EARLY),
    ],
)
def test_some_words_count_before_the_question_some_during_it_and_all_after(
    launch, hear, words, verdict_before, verdict_during
):
    voice_game = launch("what are the rules")
    voice_game.run(1)
    assert hear(voice_game, words) is verdict_before

    voice_game.type("undo", "help")
    run_into(voice_game, is_the_question)
    assert hear(voice_game, words) is verdict_during

    voice_game.type("undo", "help")
    voice_game.run_until_silent()
    voice_game.run(0.4)
    assert hear(voice_game, words) is TAKEN


def test_a_word_is_judged_by_when_it_was_said(launch, hear):
    voice_game = launch("help")
    run_into(voice_game, is_the_question)
    assert (
        hear(voice_game, "go", began_seconds_ago=1.5, ended_seconds_ago=1) is DropReason.TOO_EARLY
    )
    voice_game.run_until_silent()
    voice_game.run(0.5)
    assert hear(voice_game, "pardon", began_seconds_ago=0.8) is DropReason.TOO_EARLY


def test_a_word_that_began_in_the_last_replys_question_is_too_early_for_this_one(launch, hear):
    voice_game = launch("roll", seed=SHEEP_FIRST_SEED)
    voice_game.run_until_silent()
    voice_game.type("sheep")
    assert hear(voice_game, "go", began_seconds_ago=1) is DropReason.TOO_EARLY


def test_what_the_listener_dropped_is_explained_and_not_taken(launch, hear):
    voice_game = launch()
    voice_game.run_until_silent()
    assert hear(voice_game, "roll", dropped=DropReason.DOUBTFUL) is DropReason.DOUBTFUL
    assert voice_game.family.asking == "roll"


@pytest.mark.parametrize("can_cancel", [True, False])
def test_the_game_listens_afresh_once_its_sound_has_arrived_or_can_be_cancelled(launch, can_cancel):
    voice_game = launch(names=("Mia",))
    voice_game.canceller.works = can_cancel
    voice_game.canceller.delay = 1.0
    floor = voice_game.floor
    listener = floor.listener
    assert listener.question == voice_game.family.reply.question
    assert listener.names == ("Mia",)

    voice_game.run(30, until=lambda: floor.audio_status is not AudioStatus.SPEAKING)
    playback_ended_at = voice_game.now
    assert floor.audio_status is AudioStatus.SILENT
    assert floor.state is (FloorState.INTERRUPTIBLE if can_cancel else FloorState.SPEAKING)

    voice_game.run_until_silent()
    assert voice_game.now - playback_ended_at == pytest.approx(1, abs=2.5 * FRAME_SECONDS)
    assert listener.fresh_starts == 1
    assert listener.has_overheard != can_cancel
    assert floor.audio_status is AudioStatus.LISTENING

    voice_game.sound.microphone.working = False
    assert floor.audio_status is AudioStatus.SILENT


def test_with_no_speaker_the_game_listens_at_once(launch):
    voice_game = launch()
    voice_game.canceller.delay = 1.0
    voice_game.run(0.5)
    voice_game.sound.speaker.working = False
    voice_game.step()
    assert voice_game.floor.state is FloorState.LISTENING


def test_talk_puts_off_a_nudge_but_not_the_goodbye_and_an_answer_puts_off_both(launch):
    voice_game = launch(give_up_seconds=20)
    voice_game.run_until_silent()
    assert voice_game.run(9.8) is None
    assert voice_game.run(0.4).intent is Intent.SILENCE
    assert voice_game.family.exchanges[-1].heard is None

    voice_game.floor.listener.hears_voice = True
    voice_game.run_until_silent()
    assert voice_game.run(9.5) is None
    assert voice_game.run(1).intent is Intent.LONG_SILENCE
    assert not voice_game.sound.microphone.working

    voice_game.type("let's play")
    voice_game.run_until_silent()
    assert voice_game.run(19.5) is None
    assert voice_game.sound.microphone.working


@pytest.mark.parametrize("doubtful", [True, False])
def test_doubtful_sounds_do_not_keep_the_game_awake(launch, hear, doubtful):
    voice_game = launch(give_up_seconds=8)
    voice_game.run_until_silent()
    voice_game.run(6)
    hear(voice_game, "roll", command=Command(Intent.ROLL, doubtful=doubtful))
    voice_game.run_until_silent()
    assert voice_game.family.asking == "figure"

    has_replied = voice_game.run(3) is not None
    assert has_replied == doubtful
    assert voice_game.family.reply.is_goodbye == doubtful


def test_a_waiting_game_keeps_listening_and_never_says_goodbye(launch, hear):
    voice_game = launch(afterwards=Afterwards.WAIT, give_up_seconds=1)
    assert voice_game.run_until_silent() is None
    assert voice_game.run(15) is None
    assert hear(voice_game, "let's play") is TAKEN
    assert voice_game.family.asking == "roll"


def test_words_count_in_the_contest_only_while_the_noise_is_short(launch, hear):
    voice_game = launch(players=2, has_microphone=True)
    family = voice_game.family
    voice_game.run_until_silent()
    assert voice_game.floor.state is FloorState.JUDGING
    assert voice_game.floor.audio_status is AudioStatus.LISTENING

    # The first child makes a long noise.
    voice_game.room.hum_level = 0.1
    voice_game.run(0.5)
    assert hear(voice_game, "vroom") is DropReason.TRACTOR_NOISE
    voice_game.run(2)
    assert hear(voice_game, "blue") is DropReason.TRACTOR_NOISE
    voice_game.room.hum_level = 0
    first_score = voice_game.run(1).number
    assert first_score > 250
    assert family.exchanges[-1].heard == "(engine noise)"

    # The second child is silent.
    voice_game.run_until_silent()
    second_score = voice_game.run(7).number
    assert second_score == 0
    assert family.exchanges[-1].heard is None

    # The contest begins again, and a grown-up names the starter before any noise.
    voice_game.type("undo")
    voice_game.run_until_silent()
    voice_game.run(0.5)
    assert hear(voice_game, "blue") is TAKEN
    assert family.game["turn"] == 1


def test_the_last_words_reach_a_late_speaker(launch, monkeypatch):
    voice_game = launch("stop")
    voice_game.canceller.delay = 1.0
    wait_until_rendered(voice_game.playback)
    sleeps = []

    def play_instead_of_sleeping(seconds):
        sleeps.append(seconds)
        voice_game.playback.take(round(seconds * SPEAKING_RATE))

    monkeypatch.setattr("time.sleep", play_instead_of_sleeping)
    voice_game.floor.finish_speaking()
    assert not voice_game.playback.has_more_to_say
    assert len(sleeps) > 20
    assert sleeps[-1] == 1.2  # This is the delay, and the time to play the speaker's buffer.


@pytest.mark.parametrize("can_cancel", [True, False])
def test_a_reply_that_goes_on_after_a_freeze_is_not_taken_for_the_family(launch, can_cancel):
    voice_game = launch("what are the rules")
    voice_game.canceller.works = can_cancel
    voice_game.run(1)
    voice_game.sound.speaker.working = False  # So it seems for a moment, after a freeze.
    voice_game.step()
    voice_game.sound.speaker.working = True
    voice_game.step()
    assert voice_game.floor.state is (
        FloorState.INTERRUPTIBLE if can_cancel else FloorState.SPEAKING
    )
    assert voice_game.run_until_silent() is None
    assert voice_game.sounded[-1] == voice_game.family.reply.parts[-1]
