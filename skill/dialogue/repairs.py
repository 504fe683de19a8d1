"""When the table and the game disagree, the table is right."""

from typing import Unpack

from game_core import (
    TARGET,
    Action,
    CorrectRoll,
    Figure,
    GiveTurn,
    Place,
    Skip,
    Table,
    Undo,
    is_legal,
)
from skill.command import Via
from skill.dialogue import rides
from skill.dialogue.conversation import Conversation, Values
from skill.dialogue.reports import in_play
from skill.dialogue.state import Setup
from skill.questions import Question


def may_repair(chat: Conversation, check: str, **values: Unpack[Values]) -> bool:
    """What was heard may have been misheard, or said to a child, so it needs a yes."""
    return chat.command.via is not Via.HEARD or chat.agreed(check, **values)


def repair(chat: Conversation, action: Action) -> None:
    before, talk = chat.table, chat.talk
    chat.act(action)
    if chat.table.die is not before.die:
        talk.misses = 0
    laps = tuple(child for child in talk.laps if child in chat.present and chat.game.over)
    if (chat.table.passenger, laps[:1]) != (before.passenger, talk.laps[:1]):
        talk.driving = talk.roll_turned_aside = False
    talk.laps = laps
    if chat.game.over and not before.over:
        rides.celebrate(chat)


def seated_child(chat: Conversation) -> int | None:
    """The child who was named, or else whose turn it is. If there is none, says so."""
    child = chat.command.child
    if child is None and chat.playing:
        return chat.table.turn
    if child in range(chat.players):
        return child
    chat.say(f"we_are_{chat.players}" if chat.players else "not_started")
    return None


def undo(chat: Conversation) -> None:
    if chat.command.brief and not chat.agreed("check_undo"):
        return
    if chat.state.game and chat.game.history:
        undone = chat.table
        chat.say("undone")
        repair(chat, Undo())
        if len(chat.present) != len(undone.present):
            chat.say(f"players_{len(chat.present)}")
        _say_changes(chat, "put_back", undone)
    elif chat.players and not (chat.state.game and chat.game.begun):
        chat.say("undone")
        _take_back_an_answer(chat)
    else:
        chat.say("nothing_to_undo")


def correct_roll(chat: Conversation) -> None:
    face = chat.command.figure
    if face is None:
        chat.say("say_again")
    elif not (chat.state.game and is_legal(chat.game, CorrectRoll(face))):
        chat.say("nothing_to_correct")
    elif face is chat.table.reported:
        chat.say("answer", figure=face)
    elif may_repair(chat, "check_face", figure=face):
        before = chat.table
        repair(chat, CorrectRoll(face))
        chat.say("answer", figure=face)
        _say_changes(chat, "should_stand", before)


def place(chat: Conversation) -> None:
    figure, piece = chat.command.figure, chat.command.place
    if figure is None or piece is None:
        chat.say("say_again")
    elif not in_play(chat):
        return
    elif piece == chat.table.positions.of(figure):
        chat.say("stands", figure=figure, place=piece)
    elif piece == TARGET and not is_legal(chat.game, Place(figure, piece)):
        chat.say("cannot_board", figure=figure)
    elif may_repair(chat, "check_place", figure=figure, place=piece):
        repair(chat, Place(figure, piece))
        chat.say("okay")
        chat.say("stands", figure=figure, place=piece)


def give_turn(chat: Conversation) -> None:
    if not in_play(chat) or (child := seated_child(chat)) is None:
        return
    if chat.table.passenger:
        chat.say("ride_first", figure=chat.table.passenger)
    elif child == chat.table.turn:
        chat.say("okay")
    elif may_repair(chat, "check_turn", child=child):
        repair(chat, GiveTurn(child))
        chat.say("turn_given", child=child)


def skip(chat: Conversation) -> None:
    if not in_play(chat) or (child := seated_child(chat)) is None:
        return
    if child not in chat.present:
        chat.say("sits_out", child=child)
    elif may_repair(chat, "check_skip", child=child):
        repair(chat, Skip(child))
        chat.say("skipped", child=child)


def _say_changes(chat: Conversation, key: str, before: Table) -> None:
    """So that the real table matches again. Only the first may be an instruction."""
    for figure in Figure:
        if (piece := chat.table.positions.of(figure)) != before.positions.of(figure):
            chat.instruct(key, figure=figure, place=piece)
            key = "should_stand"


def _take_back_an_answer(chat: Conversation) -> None:
    """Before the first roll: the starter, then the figures, then the count."""
    setup = chat.setup
    if chat.state.game:
        setup.picks, setup.away = chat.table.picks, tuple(chat.table.away)
        chat.state.game = None
        if len(chat.present) > 1:
            return
    if chat.state.question is Question.STARTER and setup.noise_scores:
        setup.noise_scores = ()
    elif setup.picks:
        setup.picks = ()
    else:
        chat.state.setup = Setup(setup.seed, rules=setup.rules, die=setup.die)
