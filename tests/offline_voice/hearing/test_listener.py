"""These tests play synthetic speech and noise to the real listener, with the built-in model."""

import numpy as np
import psutil
import pytest
import soxr

from offline_voice.hearing.listener import Listener, answers
from offline_voice.hearing.thresholds import Thresholds
from offline_voice.sound.audio import FRAME_SECONDS, HEARING_RATE, at_speed, decode, frames
from offline_voice.speaking.recordings import FOLDER
from offline_voice.understanding.meaning import understand
from simulation.command import next_words
from simulation.speech import in_a_quiet_room
from skill import Via, questions
from skill.questions import BY_NAME

GROWN_UP_VOICE = "en-us"
TABLE_TALK = "Has anyone seen my keys this morning?"
# No probability reaches these, so every answer that moves a figure is a near miss.
UNREACHABLE = Thresholds(move_probability=1.1, beyond_doubt_probability=1.2)

SHEEP = ("face", "The sheep!", "figure:sheep")
FARMER = ("face", "Farmer Tim!", "figure:farmer")
ROLL = ("roll", "Roll the dice!", "roll")
with_each_answer = pytest.mark.parametrize(
    ("question_name", "text", "meaning"), [SHEEP, FARMER, ROLL]
)


def in_samples(seconds):
    return round(seconds * HEARING_RATE)


def first_meaning(model, question_name, *sounds_and_pauses):
    """Returns what the game first acts on, or None. A number is a pause of so many seconds."""
    question = BY_NAME[question_name]
    audio = in_a_quiet_room(*sounds_and_pauses)
    heard = next(answers(model, question, [audio]), None)
    return question.read(heard.command).means if heard else None


def commands_heard(listener, *sounds_and_pauses):
    """Returns every command that the listener takes, near misses included."""
    audio = in_a_quiet_room(*sounds_and_pauses)
    return [heard.command for heard in listener.hear_all([audio])]


def verdicts_by_frame(model, question, audio):
    """Returns each verdict, by the number of the frame at which the listener gave it."""
    listener = Listener(model)
    listener.expect(question)
    verdicts = [listener.hear(frame) for frame in frames(audio)]
    return {number: heard for number, heard in enumerate(verdicts) if heard}


def play_by_voice(listener, speech, family):
    """Plays a game to its end, and checks that each answer is heard as it would be if typed."""
    while family.asking:
        question = family.reply.question
        words = next_words({"asking": family.asking, "game": family.game, "say": family.text})
        listener.expect(question)
        heard = next(listener.hear_all([in_a_quiet_room(speech(words))]))
        family.send(heard.command)
        typed = understand(words, question, (), Via.TYPED)
        assert family.means == question.read(typed).means


def test_a_whole_basic_game_can_be_played_by_voice(model, speech, offline):
    family = offline()
    play_by_voice(Listener(model), speech, family)
    assert family.game["rules"] == "basic"
    assert family.game["over"] is True


def test_ten_games_leave_memory_flat(model, speech, offline):
    listener = Listener(model)
    megabytes_after_game = []
    for seed in range(10):
        play_by_voice(listener, speech, offline(fresh=True, seed=seed))
        megabytes_after_game.append(psutil.Process().memory_info().rss / 1e6)
    assert megabytes_after_game[-1] - megabytes_after_game[1] < 5


@pytest.mark.parametrize(
    ("question_name", "text"),
    [
        ("face", "Don't put the pig in your mouth."),
        ("face", "I think the sheep fell off the table."),
        ("roll", "Would you like a bread roll?"),
        ("roll", "Stop kicking your brother."),
        ("roll", "Pig!"),
        ("drive", "Let your brother have the tractor."),
        ("driving", "Well done, good driving!"),
        ("face", "Is it the piggy?"),
        ("face", "The piggy or the sheep?"),
        ("clue", "Is it the sheep?"),
        ("clue", "Who says oink?"),
        ("clue", "Good boy!"),
        ("clue", "Let your brother answer."),
        ("roll", "Wait for your turn."),
        ("driving", "Vroom vroom!"),
        ("paused", "Undo the last move."),
        ("paused", "Stop the game."),
    ],
)
def test_what_is_not_for_the_game_is_not_acted_on(model, speech, question_name, text):
    assert first_meaning(model, question_name, speech(text)) is None


@pytest.mark.parametrize(
    ("question_name", "text", "meaning"),
    [
        ("paused", "Let's play!", "resume"),
        ("paused", "Roll the dice!", "resume"),
        ("last_time", "Yes!", "yes"),
        ("last_time", "Three.", "number:3"),
        ("roll", "My turn!", "roll"),
        ("roll", "Again!", "roll"),
        ("roll", "The pig is two steps from the start.", "place"),
        ("roll", "Hold on.", "wait"),
        ("clue", "It's a sheep, mummy!", "figure:sheep"),
        ("clue", "Horsey!", "attempt"),
        ("clue", "Dinosaur!", "attempt"),
        ("face", "Another pig.", "figure:pig"),
        ("face", "I want the piggy.", None),
        ("drive", "Brum brum!", "drive"),
        ("drive", "Sheep!", "drive"),
        ("drive", "Gaga!", "drive"),
        ("driving", "All done!", "done"),
        ("driving", "Dada!", "done"),
        ("roll", "He needs a wee.", "wait"),
        ("roll", "He says roll the dice.", "roll"),
        ("roll", "We need more time.", "more_time"),
        ("roll", "No more clues.", "no_clues"),
        ("roll", "Can you give them a little longer to move, please?", "more_time"),
        ("face", "Sorry, could you tell us whose turn it is?", "whose_turn"),
        ("driving", "We're back!", "done"),
        ("again", "All done.", "no"),
    ],
)
def test_natural_talk_is_heard(model, speech, question_name, text, meaning):
    assert first_meaning(model, question_name, speech(text)) == meaning


@pytest.mark.parametrize("question_name", ["roll", "face", "clue", "drive", "again"])
def test_noise_alone_is_not_acted_on(model, question_name):
    rng = np.random.default_rng(0)
    time = np.arange(in_samples(0.5)) / HEARING_RATE
    clinks = [np.sin(rng.uniform(2e3, 2e4) * time) * np.exp(-20 * time) / 2 for _ in range(12)]
    bursts = [rng.normal(0, 0.1, len(time)) * np.hanning(len(time)) for _ in range(12)]
    noises = rng.permutation(clinks + bursts)
    assert first_meaning(model, question_name, *noises) is None


def steady_offset(audio):
    return audio / 20 + 0.2


def mains_hum(audio):
    phase = 2 * np.pi * 60 * np.arange(len(audio)) / HEARING_RATE
    return audio / 5 + 0.05 * np.sin(phase) + 0.02 * np.sin(3 * phase)


def clipping(audio):
    return (15 * audio).clip(-1, 1)


def narrow_band_headset(audio):
    headset_rate = 7000
    narrow = soxr.resample(audio, HEARING_RATE, headset_rate)
    return soxr.resample(narrow, headset_rate, HEARING_RATE)


def late_noise_gate(audio):
    """Lets the speech through 50 ms late, with exact zeros before and after it."""
    loud_samples = np.flatnonzero(np.abs(audio) > 0.03)
    opens = loud_samples[0] + in_samples(0.05)
    closes = loud_samples[-1] + in_samples(0.2)
    return np.pad(audio[opens:closes], in_samples(1))


@pytest.mark.parametrize(
    "fault", [steady_offset, mains_hum, clipping, narrow_band_headset, late_noise_gate]
)
@with_each_answer
def test_a_cheap_microphone_will_do(model, speech, fault, question_name, text, meaning):
    audio = fault(in_a_quiet_room(speech(text), 1)).astype(np.float32)
    heard = next(answers(model, BY_NAME[question_name], [audio]))
    assert heard.command.means == meaning


@with_each_answer
def test_high_slow_and_whispering_voices_are_heard(model, speech, question_name, text, meaning):
    slow = speech(text, "en-us+f4", rate=80)
    high = soxr.resample(speech(text, "en-us+f3", rate=110), 1.4, 1)
    whispered = speech(text, "en-us+whisperf")
    assert first_meaning(model, question_name, slow) == meaning
    assert first_meaning(model, question_name, high) == meaning
    assert first_meaning(model, question_name, whispered) == meaning


@with_each_answer
@pytest.mark.parametrize("slowness", [3, 4])
def test_a_drawn_out_answer_is_heard(model, speech, question_name, text, meaning, slowness):
    drawn_out = at_speed(speech(text), 1 / slowness)
    assert first_meaning(model, question_name, drawn_out) == meaning


@pytest.mark.parametrize("question_name", ["roll", "face"])
def test_animals_engines_and_cheers_are_no_answer(model, question_name):
    paths = sorted((FOLDER / "sounds").iterdir())
    assert len(paths) >= 8
    for path in paths:
        assert first_meaning(model, question_name, decode(path, HEARING_RATE)) is None, path.name


def test_a_pause_inside_a_phrase_is_waited_out_and_a_whole_answer_is_not(model, speech):
    quiet_before_seconds = 0.5  # `in_a_quiet_room` adds these two.
    quiet_after_seconds = 0.2
    phrase = in_a_quiet_room(speech("where is the"), 0.7, speech("sheep"))
    speech_end_seconds = quiet_before_seconds + len(phrase) / HEARING_RATE - quiet_after_seconds

    verdicts = verdicts_by_frame(model, questions.FACE, in_a_quiet_room(phrase, 2))

    [(frame_number, heard)] = verdicts.items()
    assert heard.command.means == "where"
    wait_seconds = frame_number * FRAME_SECONDS - speech_end_seconds
    assert 0 < wait_seconds < 0.45


def test_it_waits_less_where_a_mistake_is_harmless(model, speech):
    audio = in_a_quiet_room(speech("Farmer Tim!"), 2)
    frame_at_a_clue = min(verdicts_by_frame(model, questions.CLUE, audio))
    frame_at_the_wooden_die = min(verdicts_by_frame(model, questions.FACE, audio))
    assert frame_at_a_clue <= frame_at_the_wooden_die - 3


def test_an_answer_after_table_talk_counts(model, speech):
    talk = speech(TABLE_TALK, GROWN_UP_VOICE)
    assert first_meaning(model, "face", talk, 1.2, speech("Sheep!")) == "figure:sheep"


def television(speech, sample_count):
    """Returns a newsreader who talks without a break."""
    news = "The council met on Tuesday to discuss the cost of repairing the old railway bridge"
    return np.resize(speech(news, GROWN_UP_VOICE, rate=170), sample_count)


@pytest.mark.parametrize("decibels_fainter", [20, 12])
@with_each_answer
def test_an_answer_is_heard_over_a_television(
    model, speech, decibels_fainter, question_name, text, meaning
):
    answer = np.pad(speech(text), (in_samples(6), in_samples(3)))
    background = television(speech, len(answer)) * 10 ** (-decibels_fainter / 20)
    assert first_meaning(model, question_name, answer + background) == meaning


def test_the_televisions_own_words_are_not_a_players(model, speech):
    news = television(speech, in_samples(8))
    far_away = np.concatenate([news, np.zeros(in_samples(1)), speech("Tim!")]) / 8
    audio = in_a_quiet_room(speech("The sheep!"), 1, far_away, 1, hiss=1e-4)
    meanings = [heard.command.means for heard in answers(model, questions.FACE, [audio])]
    assert meanings == ["figure:sheep"]


@pytest.mark.parametrize(("question_name", "text", "meaning"), [FARMER, ROLL])
def test_a_stutter_is_passed_over(model, speech, question_name, text, meaning):
    length = in_samples(0.15)
    samples_left = np.arange(length)[::-1]
    fade_out = np.minimum(samples_left / in_samples(0.015), 1)
    false_start = speech(text)[:length] * fade_out
    stutter = [false_start, 0.12, false_start, 0.12]
    assert first_meaning(model, question_name, *stutter, speech(text)) == meaning


@pytest.mark.parametrize(
    ("second_text", "pause_seconds", "second_meaning"),
    [("Piggy!", 2, "figure:pig"), ("Sheep!", 2, "unclear"), ("Pig!", 9, "unclear")],
)
def test_the_same_near_miss_twice_in_a_short_time_is_an_answer(
    model, speech, second_text, pause_seconds, second_meaning
):
    listener = Listener(model, UNREACHABLE)
    listener.expect(questions.FACE)
    commands = commands_heard(listener, speech("The pig!"), pause_seconds, speech(second_text))
    assert [command.means for command in commands] == ["unclear", second_meaning]


def test_coaching_may_come_between_two_near_misses_and_a_third_is_no_second_move(model, speech):
    listener = Listener(model, UNREACHABLE)
    listener.expect(questions.FACE)
    pig = speech("The pig!")
    commands = commands_heard(listener, pig, 1, speech("Good boy!"), 1, pig, 1, pig)
    assert [command.means for command in commands] == ["unclear", "figure:pig", "unclear"]


def test_after_much_talk_a_stray_word_must_come_twice(model, speech):
    much_talk = [speech(TABLE_TALK, GROWN_UP_VOICE), 1] * 6
    stray_word = [speech("Again!"), 1.5]
    assert first_meaning(model, "roll", *much_talk, *stray_word) is None
    assert first_meaning(model, "roll", *much_talk, *stray_word, *stray_word) == "roll"
    assert first_meaning(model, "roll", *much_talk, speech("Roll the dice!")) == "roll"


def test_a_word_that_was_under_way_when_the_game_fell_silent_does_not_count(model, speech):
    listener = Listener(model)

    def taken_after_a_gap(audio):
        listener.expect(questions.FACE)
        listener.start_afresh()
        return list(listener.hear_all([audio]))

    oink = speech("Oink oink!")
    already_under_way = oink[in_samples(0.025) :]
    just_after_the_gap = in_a_quiet_room(oink)[in_samples(0.4) :]
    assert taken_after_a_gap(already_under_way) == []
    assert len(taken_after_a_gap(just_after_the_gap)) == 1


def test_a_name_can_be_said_though_the_model_lacks_a_siblings(model, speech):
    listener = Listener(model)
    listener.expect(questions.STARTER, ("Xqzzy", "Tom"))
    [command] = commands_heard(listener, speech("Tom!"))
    assert command.means == "number:2"


@pytest.mark.parametrize(
    ("names", "text", "seat"),
    [(("Mia", "Tom"), "It's Mia's turn.", 0), (("Mia", "Zoë"), "It's Zoe's turn.", 1)],
)
def test_the_turn_can_be_given_by_name(model, speech, names, text, seat):
    listener = Listener(model)
    listener.expect(questions.ROLL, names)
    [command] = commands_heard(listener, speech(text))
    assert command.means == "give_turn"
    assert command.child == seat


def test_the_listener_says_which_names_it_can_hear(model):
    listener = Listener(model)
    assert listener.knows("Zoë")
    assert listener.knows("Mary-Rose")
    assert not listener.knows("Xqzzy")
