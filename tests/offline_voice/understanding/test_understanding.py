"""These tests check what sentences mean at each question, from their text alone."""

import csv
from pathlib import Path

import pytest

from offline_voice.understanding.matcher import matcher
from offline_voice.understanding.meaning import understand
from offline_voice.understanding.spelling import normalise
from skill import Intent, Via, questions

TABLE_TALK_FILE = Path(__file__).parents[3] / "training" / "table_talk.txt"
NATURAL_SENTENCES_FILE = Path(__file__).with_name("natural_sentences.tsv")


def typed(text, question_name="roll", names=("Mia", "Tom")):
    """Returns the command that typing the text gives, as that question reads it."""
    question = questions.BY_NAME[question_name]
    return question.read(understand(text, question, names, Via.TYPED))


@pytest.mark.parametrize(
    ("text", "meaning"),
    [
        ("  Roll the DIE!! ", "roll"),
        ("um, roll the, the dice, please", "roll"),
        ("roll roll roll the die", "roll"),
        ("Okay, let\u2019s roll.", "roll"),
        ("rolllll the dye", "roll"),
        ("we moved it, roll the dice", "roll"),
        ("Pig, the piggy, oink oink!", "figure:pig"),
        ("yes, its the sheep", "figure:sheep"),
        ("Farmer-Tim", "figure:farmer"),
        ("I rolled a lamb", "figure:sheep"),
        ("\uff12", "number:2"),
        ("to", "number:2"),
        ("free kids", "number:3"),
        ("Blue!", "number:2"),
        ("yes please", "yes"),
        ("OK", "yes"),
        ("no no no", "no"),
        ("Whose turn is it?", "whose_turn"),
        ("whos go is it", "whose_turn"),
        ("wheres the pig", "where"),
        ("drive the tractor", "drive"),
        ("we're done", "done"),
        ("oops, undo", "undo"),
        ("cancel", "stop"),
    ],
)
def test_words_are_understood_as_people_say_and_type_them(text, meaning):
    assert typed(text).means == meaning


@pytest.mark.parametrize(
    ("text", "question_name", "meaning"),
    [
        ("again!", "roll", "roll"),
        ("again!", "drive", "drive"),
        ("again!", "again", "yes"),
        ("again!", "check", "again"),
        ("all done", "driving", "done"),
        ("all done", "again", "no"),
        ("we're back", "paused", "resume"),
        ("we're back", "again", "done"),
        ("I want the piggy", "choose", "figure:pig"),
        ("I want the piggy", "face", "nothing"),
        ("the big fat smelly sheep, mummy", "clue", "figure:sheep"),
        ("pig, no, sheep", "clue", "figure:sheep"),
        ("sheep, not the pig", "clue", "figure:sheep"),
        ("not the pig", "clue", "attempt"),
        ("a dinosaur", "clue", "attempt"),
        ("where is the pig", "clue", "where"),
        ("don't put the pig in your mouth", "clue", "nothing"),
        ("when we go to the farm next week we might see a pig", "clue", "nothing"),
        ("", "clue", "nothing"),
        ("hang on, Tom's dropped the sheep", "face", "wait"),
        ("hang on, Tom's dropped the sheep", "clue", "wait"),
        ("take that back, it wasn't the pig", "face", "undo"),
        ("good boy, the pig", "face", "nothing"),
        ("not on the floor, Tom", "driving", "nothing"),
        ("keep going, all the way round", "driving", "nothing"),
        ("no, don't start again", "go_on", "nothing"),
        ("yes, they would love to play another one", "check", "nothing"),
        ("wait for Tom to roll", "roll", "wait"),
        ("you have to roll", "roll", "nothing"),
        ("give the dice a good shake", "roll", "nothing"),
        ("could you please roll the dice for us", "roll", "roll"),
        ("it's not your turn Tom", "roll", "nothing"),
        ("skip Tom and let Mia go", "roll", "nothing"),
        ("Ava rolled a pig", "face", "figure:pig"),
        ("Tom has rolled a sheep", "face", "figure:sheep"),
        ("the pig should be on the third piece not the second", "roll", "place"),
        ("nearly home", "driving", "nothing"),
        ("why not", "again", "yes"),
    ],
)
def test_meaning_follows_the_question(text, question_name, meaning):
    assert typed(text, question_name).means == meaning


HARMLESS = (Intent.NOTHING, Intent.COACHING, Intent.TABLE_TALK, Intent.WAIT, Intent.QUIETER)
NEARLY_COMMANDS = [
    "not the pig",
    "pig sheep",
    "no stop",
    "yes no",
    "the [unk] pig",
    "um",
    "?!",
    "come on pig",
    "I hope it's the pig",
    "can I get a sheep",
    "who got the pig",
    "Mia left her cup",
    "Mia has the sheep",
    "I want to go home",
    "don't roll yet",
    "pig sheep " * 5000,
]


@pytest.mark.parametrize("question_name", ["roll", "face", "driving", "again"])
def test_sentences_that_only_mention_a_game_word_move_nothing(question_name):
    table_talk = [line for line in TABLE_TALK_FILE.read_text().splitlines() if " " in line]
    sentences = table_talk + NEARLY_COMMANDS
    if question_name == "driving":  # There, any short try ends the ride.
        sentences = [text for text in sentences if len(text.split()) > 4]
    acted_on = [text for text in sentences if typed(text, question_name).intent not in HARMLESS]
    assert acted_on == []


def test_nine_in_ten_natural_sentences_do_what_was_meant():
    with open(NATURAL_SENTENCES_FILE, encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    missed = [row for row in rows if typed(row["text"], row["question"]).means != row["means"]]
    assert len(missed) <= len(rows) / 10, missed


def test_a_childs_name_wins_over_a_game_word_unless_a_figure_is_wanted():
    names = ("Zoë", "Tim")
    assert typed("zoe", "starter", names).means == "number:1"
    assert typed("Tim starts", "starter", names).means == "number:2"
    assert typed("tim", "starter", names).means == "number:2"
    assert typed("Tim's turn", "roll", names).child == 1
    assert typed("Tim", "clue", names).means == "figure:farmer"
    assert typed("Tim", "face", names).means == "figure:farmer"


@pytest.mark.parametrize(
    "names", [("Tom", "Ann"), ("Tom", "An"), ("Ana", "Anna"), ("Anna", "Ana"), ("Tom", "Reed")]
)
@pytest.mark.parametrize("via", [Via.TYPED, Via.HEARD])
def test_no_name_is_lost_when_the_spelling_is_normalised(names, via):
    def seat_named_in(text):
        return understand(text, questions.ROLL, names, via).child

    for seat, name in enumerate(names):
        assert seat_named_in(f"skip {name}") == seat
        assert seat_named_in(f"it's {name}'s turn") == seat
    assert seat_named_in("skip red") == 0


def test_the_beginning_of_a_phrase_is_known_to_be_unfinished():
    def is_unfinished(text):
        return matcher(()).is_unfinished(normalise(text))

    assert is_unfinished("where is the")
    assert is_unfinished("the pig is two steps")
    assert not is_unfinished("roll the carpet")
