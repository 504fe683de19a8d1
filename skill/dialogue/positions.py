"""The game can't see the real figures, so it keeps track of where it has told them to stand."""

from game_core import Figure
from skill import Via
from skill.dialogue import hands
from skill.dialogue.chat import Chat
from skill.dialogue.state import ALL_ON_START


def tell(chat: Chat, key: str, figure: Figure, *, somebody_listens: bool = True) -> None:
    """Says a line that brings the real figure to its place in the game, and notes that it has.

    If nobody may be listening, the figure's place is told again when somebody next speaks.
    """
    index = list(Figure).index(figure)
    piece = chat.state.positions[index]
    chat.instruct(key, figure=figure, place=piece)
    told = list(chat.state.told)
    told[index] = piece if somebody_listens else None
    chat.state.told = tuple(told)


def say_all(chat: Chat) -> None:
    """Says where each figure stands."""
    if any(chat.state.positions):
        for figure in Figure:
            tell(chat, "stands", figure)
    else:
        chat.instruct("all_on_start")
        chat.state.told = ALL_ON_START


def say_changes(chat: Chat) -> None:
    """Says how to move each real figure that is not where the game has it.

    During a pause or a rest it says nothing, unless a grown-up is using the board's menu.
    """
    state = chat.state
    if state.question.holds and chat.command.via is not Via.TAPPED:
        return
    for figure, told, piece in zip(Figure, state.told, state.positions, strict=True):
        if told is None:
            chat.say("to_check")
            tell(chat, "stands", figure)
        elif told != piece:
            tell(chat, "put_back" if piece < told else "put", figure)
            hands.give_time(chat, figure)


def say_back_to_start(chat: Chat) -> None:
    """Has all the figures put back on the start, unless they are there."""
    if chat.state.told != ALL_ON_START:
        chat.instruct("back_to_start")
        hands.give_time(chat, Figure.FARMER)
        chat.state.told = ALL_ON_START
