"""The game and the family take turns in a simulated room, with the real listener and canceller.

Time is told by the microphone's frames, and not by a clock.
"""

import contextlib

import numpy as np
import pytest

from offline_voice.hearing.contest import score
from offline_voice.sound.audio import FRAME, HEARING_RATE, SPEAKING_RATE
from offline_voice.sound.system import UNKNOWN_DELAY_SECONDS
from offline_voice.table.floor import FloorState
from simulation.family import SimulatedFamily
from simulation.room import SPEAKER_BLOCK, Acoustics, SimulatedRoom, reverberant
from simulation.speech import in_a_quiet_room
from simulation.voice_game import VoiceGame
from skill import Die, Intent, Line, Role

GOOD_SPEAKER = Acoustics()  # At the microphone, it is as loud as the child.
BAD_SPEAKER = Acoustics(louder_db=10, late_ms=250, drift_ppm=50, distorted=True)
LATE_SPEAKER = Acoustics(late_ms=900)
HEADPHONES = Acoustics(louder_db=-200)

DELAY_TOLERANCE_SECONDS = 0.04
PIG_TO_THE_TRAILER = ("I rolled the pig",) * 5
SHEEP_TO_THE_TRAILER = ("I rolled the sheep",) * 5


def living_room(seed=0):
    """A room's impulse response, whose reverberation is noise that decays exponentially."""
    tail_samples = 6000
    decay_samples = 900
    noise = np.random.default_rng(seed).normal(size=tail_samples)
    return reverberant(noise * np.exp(-np.arange(tail_samples) / decay_samples))


@pytest.fixture
def launch(model, saves):
    """Returns a function that launches a voice game, lets it say its greeting, and types words.

    One child plays, unless the options say otherwise.
    """
    with contextlib.ExitStack() as stack:

        def launch(acoustics=GOOD_SPEAKER, *typed, wait_for_greeting=True, **options):
            options.setdefault("players", 1)
            family = SimulatedFamily(saves, **options)
            voice_game = VoiceGame(model, family, SimulatedRoom(acoustics, living_room()))
            stack.enter_context(contextlib.closing(voice_game))
            if wait_for_greeting:
                assert voice_game.run_until_silent() is None
            voice_game.type(*typed)
            return voice_game

        yield launch


def words_played(voice_game):
    """The lines that the speaker has begun, of the latest reply that it has played any of."""
    texts = (part.text for part in voice_game.sounded if isinstance(part, Line))
    return " ".join(dict.fromkeys(texts))


def samples_in(voice_game, line):
    """The length of the line's recording."""
    return len(voice_game.playback._voice.render(line))


def run_past_the_reply(voice_game):
    """Runs until two seconds after the game falls silent. Returns any command that it took."""
    return voice_game.run_until_silent() or voice_game.run(2)


def interrupt(voice_game, audio, after_seconds):
    """Speaks while the game is speaking, and returns the command that it took, if any."""
    assert voice_game.run(after_seconds) is None
    assert voice_game.floor.state in (FloorState.SPEAKING, FloorState.INTERRUPTIBLE)
    voice_game.room.speak(audio)
    return run_past_the_reply(voice_game)


@pytest.mark.parametrize("acoustics", [GOOD_SPEAKER, BAD_SPEAKER, HEADPHONES, LATE_SPEAKER])
def test_an_answer_cuts_the_clue_short(launch, speech, acoustics):
    voice_game = launch(acoustics, "help")
    voice_game.run_until_silent()
    voice_game.type("roll", "cow")
    rolled = voice_game.family.game["die"]
    second_clue = voice_game.family.reply

    delay_seconds = acoustics.late_ms / 1000
    understood = interrupt(voice_game, speech(f"The {rolled}!"), after_seconds=0.8 + delay_seconds)
    assert understood.means == f"figure:{rolled}"
    if acoustics is not LATE_SPEAKER:  # That one may already have the clue's last part.
        assert voice_game.sounded[-1] != second_clue.parts[-1]


def test_what_is_cut_short_fades(launch):
    voice_game = launch(HEADPHONES, "what are the rules")
    voice_game.run(1)
    voice_game.playback.wind_up()
    next_100_ms, _ = voice_game.playback.take(SPEAKING_RATE // 10)
    first_samples = next_100_ms[:100]
    after_40_ms = next_100_ms[SPEAKING_RATE // 25 :]
    assert first_samples.any()
    assert not after_40_ms.any()


def test_an_instruction_is_finished_and_the_command_waits_its_turn(launch, speech):
    voice_game = launch(GOOD_SPEAKER, *SHEEP_TO_THE_TRAILER)
    parts = voice_game.family.reply.parts
    instruction = [part for part in parts if part.cue.role is Role.INSTRUCTION][-1]

    understood = interrupt(voice_game, speech("Drive!"), after_seconds=0.2)
    assert understood.intent is Intent.DRIVE
    assert words_played(voice_game).endswith("Put the sheep in the trailer.")
    blocks_played = voice_game.sounded.count(instruction)
    assert blocks_played >= samples_in(voice_game, instruction) // SPEAKER_BLOCK


@pytest.mark.parametrize(
    ("typed", "instruction"),
    [
        (("I rolled the pig",), "Move the pig one step."),
        (("I rolled the pig", "I rolled the pig"), "Move the pig!"),
        (("the pig is in the trailer", "done"), "Put the pig back on the start."),
        (("I rolled the pig", "start again", "yes"), "Put everyone back on the start."),
    ],
)
@pytest.mark.parametrize("microphone_works", [True, False])
def test_a_tap_waits_for_an_instruction_as_a_word_does(
    launch, typed, instruction, microphone_works
):
    voice_game = launch(HEADPHONES, *typed)
    voice_game.sound.microphone.working = microphone_works
    family = voice_game.family
    lines = [part for part in family.reply.parts if isinstance(part, Line)]
    [instruction_line] = [line for line in lines if line.text == instruction]

    for _ in range(2):
        family.send(family.scene.offers["roll"])
    tapped_at = voice_game.now
    assert family.asking == "roll"
    assert voice_game.run(10).intent is Intent.ROLL
    instruction_seconds = samples_in(voice_game, instruction_line) / SPEAKING_RATE
    assert voice_game.now - tapped_at >= instruction_seconds
    if microphone_works:  # Only its frames tell the test what has been played.
        assert instruction in words_played(voice_game)


def test_a_tap_cuts_all_else_short_at_once(launch):
    family = launch(HEADPHONES, "what are the rules").family
    family.send(family.scene.offers["roll"])
    assert family.asking == "figure"


def test_with_a_screen_a_ride_ends_only_after_its_story(launch):
    voice_game = launch(HEADPHONES, "the pig is in the trailer", "drive", on_screen=True)
    assert voice_game.run_until_silent() is None
    assert voice_game.run(4.5) is None
    assert voice_game.run(1).intent is Intent.DONE


def test_a_child_can_answer_the_clue_under_a_check(launch, speech):
    voice_game = launch(GOOD_SPEAKER, "roll")
    family = voice_game.family
    family.say("stop")
    voice_game.run_until_silent()
    answer = speech(f"{family.game['die']}!")
    voice_game.room.speak(in_a_quiet_room(answer, hiss=0))
    assert voice_game.run(3).intent is Intent.FIGURE
    assert family.asking == "roll"


@pytest.mark.parametrize(
    ("words", "intent"), [("Stop!", Intent.STOP), ("Wait a minute!", Intent.WAIT)]
)
def test_stop_and_wait_get_through_a_long_explanation(launch, speech, words, intent):
    voice_game = launch(GOOD_SPEAKER, "what are the rules")
    assert interrupt(voice_game, speech(words), after_seconds=1).intent is intent
    assert "everyone wins" not in words_played(voice_game)


@pytest.mark.parametrize(
    ("typed", "words", "options"),
    [
        (("what are the rules",), "Go, go, go!", {}),
        (("what are the rules",), "Has anyone seen my keys?", {}),
        (("roll", "cow"), "Hooray!", {}),
        (("pig", "pig", "pig"), "The pig!", {"die": Die.REAL}),
        ((*PIG_TO_THE_TRAILER, "drive"), "Drive the tractor!", {}),
        (("the pig is in the trailer", "done", "start again", "where is everyone"), "Yes!", {}),
    ],
)
def test_cheering_repeating_and_table_talk_interrupt_nothing(launch, speech, typed, words, options):
    voice_game = launch(GOOD_SPEAKER, *typed, **options)
    assert interrupt(voice_game, speech(words), after_seconds=0.3) is None
    assert voice_game.sounded[-1] == voice_game.family.reply.parts[-1]


def test_the_end_of_roll_the_dice_is_no_guess_while_a_late_speaker_is_still_silent(launch, speech):
    voice_game = launch(Acoustics(late_ms=1500), "help")
    voice_game.run_until_silent()
    voice_game.type("roll")
    assert interrupt(voice_game, speech("Dice!"), after_seconds=0.1) is None


def test_until_cancelling_works_the_game_cannot_be_interrupted(launch, speech):
    voice_game = launch(wait_for_greeting=False)
    assert interrupt(voice_game, speech("Roll!"), after_seconds=0.2) is None


def play_without_a_sound(voice_game, replies, mishap=None):
    """Gets that many replies with nobody speaking aloud, and checks that the game hears nothing.

    Any mishap is done to the room, early in each reply.
    """
    for _ in range(replies):
        voice_game.family.play_on()
        assert voice_game.run(0.7) is None
        if mishap:
            mishap(voice_game.room)
        assert run_past_the_reply(voice_game) is None


@pytest.mark.parametrize(
    "acoustics",
    [BAD_SPEAKER, LATE_SPEAKER, Acoustics(louder_db=10, late_ms=1500, drift_ppm=-80)],
)
def test_the_game_measures_the_delay_and_never_answers_itself(launch, acoustics):
    voice_game = launch(acoustics)
    play_without_a_sound(voice_game, replies=12)
    assert voice_game.canceller.works
    true_delay = acoustics.late_ms / 1000
    assert voice_game.canceller.delay == pytest.approx(true_delay, abs=DELAY_TOLERANCE_SECONDS)


def test_when_cancelling_cannot_work_the_game_waits_for_a_late_speaker(launch, speech):
    voice_game = launch(Acoustics(louder_db=10, late_ms=1200))
    usual_frame = voice_game.room.frame

    def frame_with_a_random_gain(played):
        gain = np.random.default_rng(len(voice_game.sounded)).uniform(0, 2)
        return usual_frame(played * gain)

    voice_game.room.frame = frame_with_a_random_gain
    play_without_a_sound(voice_game, replies=7)
    assert not voice_game.canceller.works
    voice_game.room.speak(speech(voice_game.family.game["die"]))
    assert voice_game.run(2).intent is Intent.FIGURE


def drop_out(room):
    room.drop_out(seconds=0.3)


def turn_up(room):
    room.gain *= 3


def turn_down_a_little(room):
    room.gain *= 0.8


def move_the_speaker(room):
    further_by_samples = 25
    room.move_speaker(np.pad(living_room(seed=1), (further_by_samples, 0)))


def unplug_the_headphones(room):
    room.gain = 0.3


@pytest.mark.parametrize(
    ("acoustics", "mishap"),
    [
        (GOOD_SPEAKER, drop_out),
        (GOOD_SPEAKER, turn_up),
        (GOOD_SPEAKER, turn_down_a_little),
        (GOOD_SPEAKER, move_the_speaker),
        (HEADPHONES, unplug_the_headphones),
    ],
    ids=["dropout", "louder", "a little quieter", "moved speaker", "headphones unplugged"],
)
def test_the_game_recovers_from_a_mishap_without_answering_itself(launch, acoustics, mishap):
    voice_game = launch(acoustics)
    play_without_a_sound(voice_game, replies=2)
    play_without_a_sound(voice_game, replies=1, mishap=mishap)
    play_without_a_sound(voice_game, replies=4)
    assert voice_game.canceller.works
    assert not voice_game.canceller.no_echo


@pytest.mark.parametrize("dropout_seconds", [0.04, 0.15, 0.4])
@pytest.mark.parametrize("seconds_left", [0.32, 0.22, 0.16])
def test_a_dropout_in_the_last_word_does_not_make_the_game_answer_itself(
    launch, seconds_left, dropout_seconds
):
    rehearsal = launch(GOOD_SPEAKER, "roll", fresh=True)
    began = rehearsal.now
    rehearsal.run_until_silent()
    reply_seconds = rehearsal.now - began
    rehearsal.type("forget our game", "yes")

    voice_game = launch(GOOD_SPEAKER, "roll", fresh=True)
    assert voice_game.family.text.endswith("Who says baa?")
    voice_game.run(reply_seconds - seconds_left)
    voice_game.room.drop_out(dropout_seconds)
    assert voice_game.run(3) is None


def seconds_to_the_next_reply(voice_game):
    """Runs until the game has spoken and then replies again. Returns how long it was silent."""
    voice_game.run_until_silent()
    silent_at = voice_game.now
    assert voice_game.run(700) is not None
    return round(voice_game.now - silent_at)


@pytest.mark.parametrize(
    ("typed", "silent_seconds"),
    [
        (("help",), [10, 10, 580]),
        (("roll",), [10, 10, 10, 10]),
        ((*PIG_TO_THE_TRAILER, "drive"), [45, 45]),
    ],
)
def test_the_game_nudges_twice_waits_quietly_and_says_goodbye(launch, typed, silent_seconds):
    voice_game = launch(HEADPHONES, *typed)
    for expected in silent_seconds:
        assert seconds_to_the_next_reply(voice_game) == expected
    has_said_goodbye = voice_game.family.asking is None
    ten_minutes_have_passed = sum(silent_seconds) == 600
    assert has_said_goodbye == ten_minutes_have_passed


@pytest.mark.parametrize("words", ["pause", "wait"])
def test_a_pause_or_a_wait_is_not_nudged(launch, words):
    voice_game = launch(HEADPHONES, words)
    assert voice_game.run(60) is None


def test_a_nudge_waits_for_table_talk_to_end(launch, speech):
    voice_game = launch()
    pause_seconds = 7
    voice_game.room.speak(in_a_quiet_room(pause_seconds, speech("Has anyone seen my keys today?")))
    assert seconds_to_the_next_reply(voice_game) >= 19


def tone(seconds, pitch_hz, chugs_hz=0):
    """A sine wave. If it chugs, its loudness rises and falls like an engine's."""
    time = np.arange(int(seconds * HEARING_RATE)) / HEARING_RATE
    loudness = 1 + 0.9 * np.sin(2 * np.pi * chugs_hz * time)
    return (0.1 * np.sin(2 * np.pi * pitch_hz * time) * loudness).astype(np.float32)


def test_longer_deeper_and_chugging_noises_score_higher_and_louder_ones_do_not():
    short = tone(seconds=1, pitch_hz=1500)
    longer = tone(seconds=2, pitch_hz=1500)
    deeper = tone(seconds=2, pitch_hz=150)
    chugging = tone(seconds=2, pitch_hz=150, chugs_hz=8)
    longer_still = tone(seconds=3, pitch_hz=150, chugs_hz=8)
    assert score(short) < score(longer) < score(deeper) < score(chugging) < score(longer_still)
    assert score(chugging * 4) == score(chugging)


def have_a_go(voice_game, *sounds):
    """Makes the sounds as one child's go in the contest, and runs until the game replies.

    A number among them is a pause of that many seconds. With no sounds, the child is silent.
    """
    voice_game.run_until_silent()
    if sounds:
        voice_game.room.speak(in_a_quiet_room(*sounds, hiss=0))
    assert voice_game.run(20) is not None


@pytest.mark.parametrize("best_child", range(3))
def test_the_child_with_the_best_tractor_noise_starts(launch, best_child):
    voice_game = launch(players=3, has_microphone=True)
    next_child = (best_child + 1) % 3
    for child in range(3):
        if child == best_child:
            have_a_go(voice_game, tone(seconds=3, pitch_hz=120, chugs_hz=9))
        elif child == next_child:
            have_a_go(voice_game, tone(seconds=2.2, pitch_hz=900))
        else:
            have_a_go(voice_game)
    assert voice_game.family.asking == "roll"
    assert voice_game.family.game["turn"] == best_child


def test_a_microphone_with_an_offset_and_hum_spoils_neither_contest_nor_interrupting(
    launch, speech
):
    voice_game = launch(players=2, has_microphone=True)
    usual_frame = voice_game.room.frame
    dc_offset = 0.1
    hum = 0.02 * np.sin(2 * np.pi * np.arange(FRAME) / 256)

    def frame_with_an_offset_and_hum(played):
        return (usual_frame(played) + (dc_offset + hum)).astype(np.float32)

    voice_game.room.frame = frame_with_an_offset_and_hum
    voice_game.type("what are the rules")
    have_a_go(voice_game)
    have_a_go(voice_game, tone(seconds=2, pitch_hz=400, chugs_hz=9))
    assert voice_game.family.game["turn"] == 1

    voice_game.run_until_silent()
    voice_game.type("what are the rules")
    assert interrupt(voice_game, speech("Stop!"), after_seconds=1).intent is Intent.STOP
    assert "everyone wins" not in words_played(voice_game)


def test_a_clink_is_no_go_and_a_grown_up_can_name_the_starter(launch, speech):
    voice_game = launch(players=2, has_microphone=True)
    clink = tone(seconds=0.05, pitch_hz=3000)
    pause_seconds = 1.5
    have_a_go(voice_game, clink, pause_seconds, speech("Blue!"))
    assert voice_game.family.game["turn"] == 1


def test_talk_is_no_go_in_the_contest(launch, speech):
    voice_game = launch(players=2, has_microphone=True)
    began_at = voice_game.now
    talk = speech("Hang on, let me get the box.")
    pause_seconds = 1.5
    have_a_go(voice_game, talk, pause_seconds, speech("Vroom vroom!"))
    noise_score = voice_game.family.reply.understood.number
    assert noise_score > 50
    assert voice_game.now - began_at > 4.5


def test_a_soft_voice_is_heard_straight_after_a_loud_speaker(launch, speech):
    voice_game = launch(Acoustics(louder_db=20), "help")
    voice_game.run_until_silent()
    voice_game.room.speak(in_a_quiet_room(speech("Where is the pig?"), hiss=0))
    assert voice_game.run(4).means == "where"


def test_after_a_rest_with_the_microphone_off_the_game_measures_the_delay_again(launch):
    voice_game = launch(GOOD_SPEAKER, "help", on_screen=True)
    voice_game.run_until_silent()
    voice_game.type("stop the game")
    assert voice_game.sound.microphone.is_closed
    voice_game.run(10)

    voice_game.family.tap(Intent.RESUME)
    voice_game.run(0.5)
    assert (
        voice_game.sound.delay <= UNKNOWN_DELAY_SECONDS
    )  # The rest's ten seconds are not a delay.
    assert voice_game.run_until_silent() is None
    true_delay = GOOD_SPEAKER.late_ms / 1000
    assert voice_game.canceller.delay == pytest.approx(true_delay, abs=DELAY_TOLERANCE_SECONDS)


def test_after_a_change_of_microphone_an_answer_is_not_taken_for_an_interruption(launch, speech):
    voice_game = launch(GOOD_SPEAKER, players=None)
    voice_game.run(1)
    voice_game.sound.choose("microphone", "another")
    voice_game.run(2.5)
    voice_game.room.speak(speech("Two!"))
    assert voice_game.run(4).means == "number:2"
