"""Telling the family how the game stands."""

from game_core import TARGET, Figure, Rules
from skill import Via, questions
from skill.command import UNKNOWN_CHILD
from skill.dialogue.chat import Chat
from skill.dialogue.state import ALL_ON_START


def whose_turn(chat: Chat) -> None:
    if chat.driver is None and chat.game.over:
        chat.say("game_is_over")
    else:
        chat.say("whose_turn", child=chat.current)
        if chat.question in (questions.ROLL, questions.FACE):
            chat.ask(f"ask_{chat.question.name}_first_you")


def where(chat: Chat) -> None:
    say_positions(chat, chat.command.figure)


def who_is_winning(chat: Chat) -> None:
    if chat.game.winner is not None:
        chat.say("race_won", child=chat.game.winner)
    elif chat.game.over:
        chat.say("all_won")
    else:
        racing = chat.rules is Rules.RACE
        chat.say("nobody_won_yet" if racing else "win_together")
        pieces = {figure: chat.table.positions.of(figure) for figure in Figure}
        leaders = [figure for figure in Figure if pieces[figure] == max(pieces.values())]
        if len(leaders) == 1:
            chat.say("in_front", figure=leaders[0])
        elif racing:
            chat.say("level")


def steps_left(chat: Chat) -> None:
    asked = chat.command.figure
    for figure in [asked] if asked else chat.table.awaited(chat.rules):
        chat.say(f"steps_left_{TARGET - chat.table.positions.of(figure)}", figure=figure)


def rides_left(chat: Chat) -> None:
    if chat.playing:
        say_who_needs_a_ride(chat)
    else:
        chat.say("all_rode" if all(chat.table.rides) else "game_is_over")
    if waiting := chat.play.laps if chat.game.over else chat.table.never_drove:
        chat.say("not_driven")
        for child in waiting:
            chat.say("name", child=child)


def say_who_needs_a_ride(chat: Chat) -> None:
    waiting = chat.table.awaited(chat.rules)
    match [figure for figure in Figure if figure not in waiting]:
        case []:
            chat.say("all_need_rides")
        case [other]:
            chat.say(f"need_rides_but_{other}")
        case [_, _]:
            chat.say("needs_a_ride", figure=waiting[0])


def say_positions(chat: Chat, only: Figure | None = None) -> None:
    if chat.play.game is None or not (only or any(chat.positions)):
        chat.instruct("all_on_start")
        chat.told = ALL_ON_START
        return
    for figure in [only] if only else Figure:
        chat.stand("stands", figure)


def say_no_such_child(chat: Chat, children: int) -> None:
    chat.say("only_colors" if chat.command.child == UNKNOWN_CHILD else f"we_are_{children}")


def say_changes(chat: Chat) -> None:
    """Whatever makes the real table match the game."""
    if chat.question.holds and chat.command.via is not Via.TAPPED:
        return
    for figure, told, piece in zip(Figure, chat.told, chat.positions, strict=True):
        if told is None:
            chat.say("to_check")
            chat.stand("stands", figure)
        elif told != piece:
            chat.stand("put_back" if piece < told else "put", figure)
            chat.give_time(figure)


def say_back_to_start(chat: Chat) -> None:
    if chat.told != ALL_ON_START:
        chat.instruct("back_to_start")
        chat.give_time(Figure.FARMER)
        chat.told = ALL_ON_START
