"""What a parent says to a child is never a move, and gets no reply."""

import pytest

from skill import Die, Via

# Each question is reached with this die, by typing these words once the game has started.
WAYS_TO_A_QUESTION = {
    "roll": (Die.VOICE, ()),
    "clue": (Die.VOICE, ("roll",)),
    "face": (Die.REAL, ()),
    "drive": (Die.VOICE, ("the pig is in the trailer",)),
    "driving": (Die.VOICE, ("the pig is in the trailer", "drive")),
}
COACHING = [
    "Is it the piggy?",
    "the piggy or the sheep?",
    "Who's that, is it the sheep?",
    "Who says oink, Tom?",
    "Can you find the farmer?",
    "Do you want to roll it?",
    "Is it baa?",
    "Let your brother answer",
    "Good boy!",
    "Well done!",
    "Clever girl, Mia",
    "Go on, Tom",
    "Wait for your turn, Mia",
    "Roll the dice, Tom",
    "Say roll the dice",
    "Your turn, darling",
    "Don't throw it",
    "Give the pig back",
    "Are you ready?",
    "Sit down",
    "Drive carefully, Tom",
    "Pass it to Mia",
    "Clever you",
    "Mia, wait",
    "Don't rush",
    "Thank you",
    "You got the piggy",
    "Try harder, darling",
    "Do you need more time?",
    "That's enough now, sit down",
    "Hands off the sheep",
    "Fingers out, piggy is asleep",
    "Mia had the last ride",
    "You can drive after this one",
    "Just say what you see",
]


@pytest.mark.parametrize("question", WAYS_TO_A_QUESTION)
@pytest.mark.parametrize("via", [Via.TYPED, Via.HEARD])
def test_coaching_gets_no_reply_and_uses_up_nothing(offline, question, via):
    die, typed = WAYS_TO_A_QUESTION[question]
    family = offline(names=("Mia", "Tom"), die=die)
    last_reply = family.type("Mia", *typed)
    state_before = family.state
    nudge_after = family.reply.nudge_after

    for words in COACHING:
        assert family.say(words, via=via) == "", words
        assert family.state == state_before, words
        assert family.reply.nudge_after == nudge_after, words

    its_last_words = last_reply[-12:]
    assert family.type("say that again").endswith(its_last_words)


def test_praise_that_names_the_moved_figure_gets_no_reply(offline):
    family = offline(players=1)
    family.roll("pig")
    assert family.type("yes, the piggy!") == ""
    assert family.type("sheep").startswith("First we need a roll.")


@pytest.mark.parametrize(
    ("words", "means", "asking"),
    [
        ("we are off to get a snack and will be back in a while", "pause", "paused"),
        ("could you leave more thinking time for the little one", "more_time", "roll"),
        ("I think you heard that wrong, can you cancel it", "undo", "yes_no"),
        ("this go is supposed to be Mia's, I think, not his", "give_turn", "yes_no"),
    ],
)
def test_a_long_typed_request_is_understood_and_is_checked_if_it_changes_the_game(
    offline, words, means, asking
):
    family = offline(names=("Mia", "Tom"))
    family.type("Mia", "I rolled the pig")
    game_before = family.game
    family.type(words)
    assert family.means == means
    assert family.asking == asking
    assert family.game == game_before


def test_a_check_outlasts_coaching(offline):
    family = offline(players=1)
    family.roll("pig")
    family.say("undo", "good boy", "sit down", "yes")
    assert family.positions["pig"] == 0


@pytest.mark.parametrize("words", ["is it the piggy", "the piggy or the sheep", "good boy"])
def test_after_coaching_an_echo_only_asks_its_question_again(echo, words):
    clue = echo.say("roll")
    positions_before = echo.positions
    assert echo.say(words, words, words) == clue
    echo.say("use the wooden dice", words)
    assert echo.positions == positions_before


@pytest.mark.parametrize(
    ("words", "means"),
    [
        ("he needs a wee", "wait"),
        ("Tom needs the potty", "wait"),
        ("tea time", "stop"),
        ("we need to change a nappy", "pause"),
        ("he says roll the dice", "roll"),
        ("Mia wants to roll", "roll"),
        ("it's not his go, it's Mia's", "give_turn"),
        ("it's not Tom's turn, it's Mia's turn", "give_turn"),
    ],
)
@pytest.mark.parametrize("via", [Via.TYPED, Via.HEARD])
def test_what_a_parent_says_to_the_game_is_understood(offline, words, means, via):
    family = offline(names=("Mia", "Tom"))
    family.type("Tom")
    family.say(words, via=via)
    assert family.means == means
    if means == "give_turn":
        assert family.say("yes") != ""
        assert family.game["turn"] == 0
