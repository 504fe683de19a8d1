import pytest

from offline_voice.matcher import matcher


@pytest.mark.parametrize(
    ("text", "means"),
    [
        ("  Roll the DIE!! ", "roll"),
        ("um, roll the, the dice, please", "roll"),
        ("roll roll roll the die", "roll"),
        ("Okay, let\u2019s roll.", "roll"),
        ("Pig, the piggy, oink oink!", "figure:pig"),
        ("yes, its the sheep", "figure:sheep"),
        ("Farmer-Tim", "figure:farmer"),
        ("I rolled a lamb", "figure:sheep"),
        ("\uff12", "number:2"),
        ("3 kids", "number:3"),
        ("Blue!", "number:2"),
        ("yes please", "yes"),
        ("OK", "yes"),
        ("no no no", "no"),
        ("Whose turn is it?", "whose_turn"),
        ("wheres the pig", "where"),
        ("drive the tractor", "drive"),
        ("we're done", "done"),
        ("oops, undo", "undo"),
        ("cancel", "stop"),
    ],
)
def test_words_as_people_say_and_type_them(text, means):
    assert matcher().match(text).means == means


@pytest.mark.parametrize(
    "text",
    [
        "don't put the pig in your mouth",
        "not the pig",
        "pig sheep",
        "stop kicking",
        "no stop",
        "yes no",
        "do you want a bread roll",
        "the [unk] pig",
        "um",
        "?!",
        "",
        "pig piggy " * 5000,
    ],
    ids=lambda text: text[:30],
)
def test_anything_else_means_nothing(text):
    assert matcher().match(text) is None


def test_a_childs_name_wins_over_a_game_word():
    names = matcher(("Zoë", "Tim"))
    assert [names.match(text).means for text in ("zoe", "Tim starts", "tim")] == [
        "number:1",
        "number:2",
        "number:2",
    ]


def test_a_beginning_is_known_to_be_unfinished():
    assert matcher().is_unfinished("roll the")
    assert not matcher().is_unfinished("roll the carpet")
