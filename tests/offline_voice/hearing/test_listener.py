import numpy as np
import psutil
import pytest
import soxr

from offline_voice.hearing.limits import Limits
from offline_voice.hearing.listener import Listener, answers
from offline_voice.sound.audio import FRAME_SECONDS, HEARING_RATE, at_speed, decode, frames
from offline_voice.speaking.recordings import FOLDER
from offline_voice.understanding.meaning import understand
from simulation.command import next_words
from simulation.speech import in_a_quiet_room
from skill import Via, questions
from skill.questions import BY_NAME


def first_answer(model, question, blocks):
    return next(answers(model, question, blocks), None)


def means(model, question, *parts):
    heard = first_answer(model, BY_NAME[question], [in_a_quiet_room(*parts)])
    return heard and BY_NAME[question].read(heard.command).means


def spoken_game(listener, speech, family):
    while family.asking:
        question = family.reply.question
        words = next_words({"asking": family.asking, "game": family.game, "say": family.text})
        listener.expect(question)
        heard = next(listener.hear_all([in_a_quiet_room(speech(words))]))
        family.send(heard.command)
        assert family.means == question.read(understand(words, question, (), Via.TYPED)).means
    return family.game


def test_a_whole_basic_game_from_audio_buffers(model, speech, offline):
    game = spoken_game(Listener(model), speech, offline())
    assert (game["rules"], game["over"]) == ("basic", True)


def test_ten_games_leave_memory_flat(model, speech, offline):
    listener, megabytes = Listener(model), []
    for seed in range(10):
        spoken_game(listener, speech, offline(fresh=True, seed=seed))
        megabytes.append(psutil.Process().memory_info().rss / 1e6)
    assert megabytes[-1] - megabytes[1] < 5


@pytest.mark.parametrize(
    ("question", "text"),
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
def test_what_is_not_for_the_game_is_not_acted_on(model, speech, question, text):
    assert means(model, question, speech(text)) is None


@pytest.mark.parametrize(
    ("question", "text", "meant"),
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
def test_natural_talk_is_heard(model, speech, question, text, meant):
    assert means(model, question, speech(text)) == meant


@pytest.mark.parametrize("question", ["roll", "face", "clue", "drive", "again"])
def test_noise_alone_is_not_acted_on(model, question):
    rng = np.random.default_rng(0)
    time = np.arange(HEARING_RATE // 2) / HEARING_RATE
    clinks = [np.sin(rng.uniform(2e3, 2e4) * time) * np.exp(-20 * time) / 2 for _ in range(12)]
    bursts = [rng.normal(0, 0.1, len(time)) * np.hanning(len(time)) for _ in range(12)]
    assert means(model, question, *rng.permutation(clinks + bursts)) is None


def hum(audio):
    phase = 2 * np.pi * 60 * np.arange(len(audio)) / HEARING_RATE
    return audio / 5 + 0.05 * np.sin(phase) + 0.02 * np.sin(3 * phase)


def gate(audio):
    """Exact zeros, and it opens 50 ms late."""
    first, *_, last = np.flatnonzero(np.abs(audio) > 0.03)
    return np.pad(audio[first + 800 : last + 3200], HEARING_RATE)


MICROPHONES = {
    "offset": lambda audio: audio / 20 + 0.2,
    "hum": hum,
    "clipped": lambda audio: (15 * audio).clip(-1, 1),
    "headset": lambda audio: soxr.resample(soxr.resample(audio, 16, 7), 7, 16),
    "gate": gate,
}
ANSWERS = [
    ("face", "The sheep!", "figure:sheep"),
    ("face", "Farmer Tim!", "figure:farmer"),
    ("roll", "Roll the dice!", "roll"),
]


@pytest.mark.parametrize("fault", MICROPHONES)
@pytest.mark.parametrize(("question", "text", "meant"), ANSWERS)
def test_a_cheap_microphone_will_do(model, speech, fault, question, text, meant):
    audio = MICROPHONES[fault](in_a_quiet_room(speech(text), 1)).astype(np.float32)
    assert first_answer(model, BY_NAME[question], [audio]).command.means == meant


@pytest.mark.parametrize(("question", "text", "meant"), ANSWERS)
def test_high_slow_and_whispering_voices_are_heard(model, speech, question, text, meant):
    slow = speech(text, "en-us+f4", rate=80)
    high = soxr.resample(speech(text, "en-us+f3", rate=110), 1.4, 1)
    for audio in (slow, high, speech(text, "en-us+whisperf")):
        assert means(model, question, audio) == meant


@pytest.mark.parametrize(("question", "text", "meant"), ANSWERS)
@pytest.mark.parametrize("times", [3, 4])
def test_a_drawn_out_answer_is_heard(model, speech, question, text, meant, times):
    assert means(model, question, at_speed(speech(text), 1 / times)) == meant


@pytest.mark.parametrize("question", ["roll", "face"])
def test_animals_engines_and_cheers_are_no_answer(model, question):
    sounds = [decode(path, HEARING_RATE) for path in sorted((FOLDER / "sounds").iterdir())]
    assert len(sounds) >= 8
    assert [means(model, question, sound) for sound in sounds] == [None] * len(sounds)


def test_a_pause_inside_a_phrase_is_waited_out_and_a_whole_answer_is_not(model, speech):
    audio = in_a_quiet_room(speech("where is the"), 0.7, speech("sheep"))
    listener = Listener(model)
    listener.expect(questions.FACE)
    heard = [listener.hear(frame) for frame in frames(in_a_quiet_room(audio, 2))]
    [(when, answer)] = [(n * FRAME_SECONDS, answer) for n, answer in enumerate(heard) if answer]
    assert answer.command.means == "where"
    speech_ends = 0.5 + len(audio) / HEARING_RATE - 0.2
    assert 0 < when - speech_ends < 0.45


def test_it_waits_less_where_a_mistake_is_harmless(model, speech):
    def frames_until_heard(question):
        listener = Listener(model)
        listener.expect(question)
        audio = frames(in_a_quiet_room(speech("Farmer Tim!"), 2))
        return next(count for count, frame in enumerate(audio) if listener.hear(frame))

    assert frames_until_heard(questions.CLUE) <= frames_until_heard(questions.FACE) - 3


def test_an_answer_after_table_talk_counts(model, speech):
    talk = speech("Has anyone seen my keys this morning?", "en-us")
    assert means(model, "face", talk, 1.2, speech("Sheep!")) == "figure:sheep"


def television(speech, seconds):
    news = "The council met on Tuesday to discuss the cost of repairing the old railway bridge"
    return np.resize(speech(news, "en-us", rate=170), int(seconds * HEARING_RATE))


@pytest.mark.parametrize("decibels", [20, 12])
@pytest.mark.parametrize(("question", "text", "meant"), ANSWERS)
def test_an_answer_is_heard_over_a_television(model, speech, decibels, question, text, meant):
    answer = np.pad(speech(text), (6 * HEARING_RATE, 3 * HEARING_RATE))
    behind = television(speech, len(answer) / HEARING_RATE + 1)[: len(answer)]
    assert means(model, question, answer + behind * 10 ** (-decibels / 20)) == meant


def test_the_televisions_own_words_are_not_a_players(model, speech):
    far = np.concatenate([television(speech, 8), np.zeros(HEARING_RATE), speech("Tim!")]) / 8
    audio = in_a_quiet_room(speech("The sheep!"), 1, far, 1, hiss=1e-4)
    found = answers(model, questions.FACE, [audio])
    assert [heard.command.means for heard in found] == ["figure:sheep"]


@pytest.mark.parametrize(("question", "text", "meant"), ANSWERS[1:])
def test_a_stutter_is_passed_over(model, speech, question, text, meant):
    start = speech(text)[:2400] * np.minimum(np.arange(2400)[::-1] / 240, 1)
    assert means(model, question, start, 0.12, start, 0.12, speech(text)) == meant


@pytest.mark.parametrize(
    ("second", "pause", "taken"), [("Piggy!", 2, True), ("Sheep!", 2, False), ("Pig!", 9, False)]
)
def test_the_same_near_miss_twice_is_an_answer(model, speech, second, pause, taken):
    listener = Listener(model, Limits(move=1.1, beyond_doubt=1.2))  # So all is a near miss.
    listener.expect(questions.FACE)
    found = listener.hear_all([in_a_quiet_room(speech("The pig!"), pause, speech(second))])
    assert [one.command.means for one in found] == ["unclear", "figure:pig" if taken else "unclear"]


def test_coaching_may_come_between_the_two_and_a_third_is_no_second_move(model, speech):
    listener, pig = Listener(model, Limits(move=1.1, beyond_doubt=1.2)), speech("The pig!")
    listener.expect(questions.FACE)
    found = listener.hear_all([in_a_quiet_room(pig, 1, speech("Good boy!"), 1, pig, 1, pig)])
    assert [one.command.means for one in found] == ["unclear", "figure:pig", "unclear"]


def test_after_much_talk_a_stray_word_must_come_twice(model, speech):
    talk = [speech("Has anyone seen my keys this morning?", "en-us"), 1] * 6
    go = [speech("Again!"), 1.5]
    assert means(model, "roll", *talk, *go) is None
    assert means(model, "roll", *talk, *go, *go) == "roll"
    assert means(model, "roll", *talk, speech("Roll the dice!")) == "roll"


def test_a_word_that_was_under_way_when_the_game_fell_silent_does_not_count(model, speech):
    listener, oink = Listener(model), speech("Oink oink!")
    for audio, count in ((oink[400:], 0), (in_a_quiet_room(oink)[6400:], 1)):
        listener.expect(questions.FACE)
        listener.start_afresh()
        assert len(list(listener.hear_all([audio]))) == count


def test_a_name_that_the_model_knows_can_be_said(model, speech):
    listener = Listener(model)
    listener.expect(questions.STARTER, ("Xqzzy", "Tom"))
    [heard] = listener.hear_all([in_a_quiet_room(speech("Tom!"))])
    assert heard.command.means == "number:2"
    listener.expect(questions.ROLL, ("Mia", "Tom"))
    [heard] = listener.hear_all([in_a_quiet_room(speech("It's Mia's turn."))])
    assert (heard.command.means, heard.command.child) == ("give_turn", 0)
    listener.expect(questions.ROLL, ("Mia", "Zoë"))
    [heard] = listener.hear_all([in_a_quiet_room(speech("It's Zoe's turn."))])
    assert (heard.command.means, heard.command.child) == ("give_turn", 1)
    assert [listener.knows(name) for name in ("Zoë", "Mary-Rose", "Xqzzy")] == [True, True, False]
