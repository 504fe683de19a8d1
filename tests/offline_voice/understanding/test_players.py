"""These tests check how a list of players is read, in `--players` and when typed in the game."""

import pytest

from offline_voice.commands.play import parse_players
from offline_voice.understanding.meaning import understand
from skill import UserError, Via, questions


def typed_at_the_count(text):
    """Returns the command that the text gives when the game asks how many are playing."""
    return questions.PLAYERS.read(understand(text, questions.PLAYERS, (), Via.TYPED))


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
def test_names_are_read_as_people_type_them(text, names):
    assert parse_players(text) == (len(names), names)
    command = typed_at_the_count(text)
    assert command.means == "names"
    assert command.number == len(names)
    assert command.names == names


@pytest.mark.parametrize("text", ["Saoirse", "Ruby", "Mia and River", "Ann", "Bob and Sue"])
def test_a_name_may_be_rare_or_also_a_word(text):
    assert typed_at_the_count(text).means == "names"


@pytest.mark.parametrize(
    ("text", "meaning"), [("me and Tom", "number:2"), ("mummy, Mia and my brother", "number:3")]
)
def test_a_list_with_an_unnamed_player_gives_only_the_number(text, meaning):
    assert typed_at_the_count(text).means == meaning


@pytest.mark.parametrize(
    "text",
    [
        "blah",
        "Hello",
        "mummy",
        "Hi",
        "Hiya!",
        "Awesome",
        "Hi, Mia",
        "Great, Perfect",
        "Hooray",
        "Umm",
        "Goodnight!",
        "Oliver and nobody else",
    ],
)
def test_nonsense_and_everyday_words_are_no_names(text):
    assert typed_at_the_count(text).means == "nothing"


@pytest.mark.parametrize(
    ("text", "meaning"), [("Absolutely", "yes"), ("Two", "number:2"), ("Help", "help")]
)
def test_a_command_with_a_capital_letter_is_no_name(text, meaning):
    assert typed_at_the_count(text).means == meaning


@pytest.mark.parametrize(("text", "count"), [(" 3 ", 3), ("Two", 2)])
def test_players_may_be_a_number(text, count):
    assert parse_players(text) == (count, ())


@pytest.mark.parametrize(
    "text", ["", "0", "4", "12", "-1", "2.5", "a,b,c,d", "Al,al", "x" * 41, "A\x07"]
)
def test_impossible_players_are_refused(text):
    with pytest.raises(UserError, match="--players"):
        parse_players(text)
