import csv
from pathlib import Path

import pytest

from offline_voice.commands.play import parse_players
from offline_voice.understanding.matcher import matcher
from offline_voice.understanding.meaning import understand
from offline_voice.understanding.spelling import plain
from skill import Intent, UserError, Via, questions
from skill.questions import BY_NAME


def typed(text, question="roll", names=("Mia", "Tom")):
    return BY_NAME[question].read(understand(text, BY_NAME[question], names, Via.TYPED))


@pytest.mark.parametrize(
    ("text", "means"),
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
def test_words_as_people_say_and_type_them(text, means):
    assert typed(text).means == means


@pytest.mark.parametrize(
    ("text", "question", "means"),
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
def test_meaning_follows_the_question(text, question, means):
    assert typed(text, question).means == means


TABLE_TALK = (Path(__file__).parents[3] / "training" / "table_talk.txt").read_text().splitlines()
HARMLESS = (Intent.NOTHING, Intent.COACHING, Intent.TABLE_TALK, Intent.WAIT, Intent.QUIETER)


@pytest.mark.parametrize("question", ["roll", "face", "driving", "again"])
def test_sentences_that_only_mention_a_game_word_move_nothing(question):
    more = ["not the pig", "pig sheep", "no stop", "yes no", "the [unk] pig", "um", "?!"]
    more += ["come on pig", "I hope it's the pig", "can I get a sheep", "who got the pig"]
    more += ["Mia left her cup", "Mia has the sheep", "I want to go home", "don't roll yet"]
    sentences = [text for text in TABLE_TALK if " " in text] + more + ["pig sheep " * 5000]
    if question == "driving":  # There any short try will do.
        sentences = [text for text in sentences if len(text.split()) > 4]
    assert [text for text in sentences if typed(text, question).intent not in HARMLESS] == []


def test_nine_in_ten_natural_sentences_do_what_was_meant():
    with open(Path(__file__).with_name("natural_sentences.tsv"), encoding="utf-8") as file:
        rows = list(csv.DictReader(file, delimiter="\t"))
    missed = [row for row in rows if typed(row["text"], row["question"]).means != row["means"]]
    assert len(missed) <= len(rows) / 10, missed


def test_a_childs_name_wins_over_a_game_word_unless_a_figure_is_wanted():
    names = ("Zoë", "Tim")
    means = [typed(text, "starter", names).means for text in ("zoe", "Tim starts", "tim")]
    assert means == ["number:1", "number:2", "number:2"]
    assert typed("Tim's turn", "roll", names).child == 1
    assert typed("Tim", "clue", names).means == typed("Tim", "face", names).means == "figure:farmer"


@pytest.mark.parametrize(
    "names", [("Tom", "Ann"), ("Tom", "An"), ("Ana", "Anna"), ("Anna", "Ana"), ("Tom", "Reed")]
)
@pytest.mark.parametrize("via", [Via.TYPED, Via.HEARD])
def test_no_name_is_lost_to_plain_spelling(names, via):
    def child(text):
        return understand(text, questions.ROLL, names, via).child

    for seat, name in enumerate(names):
        assert child(f"skip {name}") == child(f"it's {name}'s turn") == seat
    assert child("skip red") == 0


def test_a_beginning_is_known_to_be_unfinished():
    unfinished = matcher(()).is_unfinished
    assert all(map(unfinished, map(plain, ("where is the", "the pig is two steps"))))
    assert not unfinished(plain("roll the carpet"))


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Tim", ("Tim",)),
        ("Mia and Tom", ("Mia", "Tom")),
        ("Mia, Tom & Ava", ("Mia", "Tom", "Ava")),
        ("Mia, Tom, and Ava", ("Mia", "Tom", "Ava")),
        (" Mia ,  Tom Lee,", ("Mia", "Tom Lee")),
        ("Zoe\u0308;Andy", ("Zoë", "Andy")),
        ("小明\uff0c小红", ("小明", "小红")),
        ("राम,रीमा", ("राम", "रीमा")),
    ],
)
def test_names_as_people_type_them(text, names):
    assert parse_players(text) == (len(names), names)
    command = typed(text, "players", ())
    assert (command.means, command.number, command.names) == ("names", len(names), names)


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("me and Tom", "number:2"),
        ("mummy, Mia and my brother", "number:3"),
        ("blah", "nothing"),
        ("Hello", "nothing"),
        ("mummy", "nothing"),
        *((text, "nothing") for text in ("Hi", "Hiya!", "Awesome", "Hi, Mia", "Great, Perfect")),
        ("Absolutely", "yes"),
        *((text, "names") for text in ("Saoirse", "Ruby", "Mia and River", "Ann", "Bob and Sue")),
        *((text, "nothing") for text in ("Hooray", "Umm", "Goodnight!")),
        ("Oliver and nobody else", "nothing"),
        ("Two", "number:2"),
        ("Help", "help"),
    ],
)
def test_not_everything_typed_at_the_count_is_a_name(text, means):
    assert typed(text, "players", ()).means == means


@pytest.mark.parametrize(("text", "count"), [(" 3 ", 3), ("Two", 2)])
def test_players_may_be_a_number(text, count):
    assert parse_players(text) == (count, ())


@pytest.mark.parametrize(
    "text", ["", "0", "4", "12", "-1", "2.5", "a,b,c,d", "Al,al", "x" * 41, "A\x07"]
)
def test_impossible_players_are_refused(text):
    with pytest.raises(UserError, match="--players"):
        parse_players(text)
