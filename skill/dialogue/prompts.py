"""The question that ends every reply."""

from game_core import Figure
from skill.dialogue.conversation import Conversation
from skill.state import Question


def prompt(chat: Conversation) -> str:
    match chat.state.question:
        case Question.PAUSED:
            return chat.line("ask_paused")
        case Question.YES_NO:
            return chat.line(f"ask_{chat.talk.check or 'again'}")
        case Question.PLAYERS:
            return chat.line("ask_players")
        case Question.CHOOSE:
            free = [chat.line(figure) for figure in Figure if figure not in chat.setup.picks]
            return chat.to_child("ask_choose", len(chat.setup.picks), options=chat.choices(free))
        case Question.STARTER if chat.options.can_hear_noises:
            return chat.line("ask_noise", child=chat.child(len(chat.setup.noise_scores)))
        case Question.STARTER:
            children = [chat.child(child, unnamed="color") for child in range(chat.players)]
            return chat.line("ask_starter", options=chat.choices(children))
        case Question.ROLL:
            return _turn(chat, "ask_roll")
        case Question.FIGURE:
            return _clue(chat, die) if (die := chat.game.table.die) else _turn(chat, "ask_face")
        case Question.RIDE if chat.talk.driving:
            return chat.line("ask_done")
        case Question.RIDE:
            return chat.to_child("ask_drive", chat.game.table.driver or 0)


def _needs_help(chat: Conversation) -> bool:
    return chat.talk.nudges > 1 or chat.talk.wrong_figures > 0


def _turn(chat: Conversation, key: str) -> str:
    explain = chat.first_round or _needs_help(chat)
    return chat.to_child(f"{key}_first" if explain else key, chat.game.table.turn)


def _clue(chat: Conversation, figure: Figure) -> str:
    if _needs_help(chat):
        return chat.line(f"second_clue_{figure}")
    return chat.line("ask_figure", clue=chat.line(f"clue_{figure}"))
