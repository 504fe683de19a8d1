"""The question that ends every reply."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from game_core import Figure
from skill import TEACHABLE, Cue, questions
from skill.dialogue.chat import Chat

STREAK_FOR_A_RIDDLE = 5  # Whoever answered, so it must be long.
FIGURES_STEP = 3  # The guide's last.
Option = TypeVar("Option")


def question(chat: Chat) -> list[Cue]:
    match chat.question:
        case questions.LAST_TIME:
            return _same_as_last_time(chat)
        case questions.CHOOSE:
            *most, last = _turned(chat, free_figures(chat))
            return [
                chat.cue("ask_choose", child=chat.current),
                *(chat.cue("figure_option", figure=figure) for figure in most),
                chat.cue("last_figure_option", figure=last),
            ]
        case questions.STARTER if chat.options.has_microphone:
            return [chat.cue("ask_noise", child=chat.current)]
        case questions.STARTER:
            return _pick_a_child(chat, "ask_starter")
        case questions.ROLL | questions.FACE:
            return [_turn(chat, f"ask_{chat.question.name}")]
        case questions.CLUE:
            return [second_clue(chat) if chat.talk.misses else chat.cue(clue_key(chat))]
        case questions.DRIVE if chat.driver in chat.away:
            return [chat.cue("ask_drive_anyone")]
        case questions.DRIVE:
            return [chat.cue("ask_lap" if chat.play.laps else "ask_drive", child=chat.driver)]
        case questions.CHECK if chat.over.cue:
            return [chat.over.cue]
        case questions.GUIDE:
            in_play = chat.over.count == FIGURES_STEP and any(chat.positions)
            return [chat.cue(f"guide_{chat.over.count}{'_in_play' * in_play}")]
        case questions.WHO:
            return _pick_a_child(chat, "ask_who_left" if too_many(chat) else "ask_who_is_back")
        case questions.WORD:
            return _own_word(chat)
        case questions.RESTING:
            return []
        case other:
            return [chat.cue(f"ask_{other.name}")]


def second_clue(chat: Chat) -> Cue:
    return chat.cue(f"second_clue_{chat.table.die}")


def choices(chat: Chat) -> Sequence[Figure | int]:
    """The figures or children that can be named, where the question is which."""
    if chat.question is questions.CHOOSE:
        return free_figures(chat)
    return _children(chat) if chat.question.slot == "driver" else ()


def too_many(chat: Chat) -> bool:
    return len(chat.present) > chat.over.count


def is_a_riddle(chat: Chat) -> bool:
    return chat.family.riddles and chat.family.streaks[chat.table.turn] >= STREAK_FOR_A_RIDDLE


def clue_key(chat: Chat) -> str:
    return f"{'riddle' if is_a_riddle(chat) else 'clue'}_{chat.table.die}"


def free_figures(chat: Chat) -> list[Figure]:
    return [figure for figure in Figure if figure not in chat.setup.picks]


def pupils(chat: Chat) -> list[int]:
    given = range(chat.options.only_a_lesson * (chat.talk.launch.players or 0))
    return [*given] or chat.present or [*range(chat.family.players or 1)]


def lesson(chat: Chat) -> tuple[str, int]:
    """The plain word, and the child. One may have left during a pause."""
    pupil, word = divmod(chat.over.count, len(TEACHABLE))
    return TEACHABLE[word], pupils(chat)[: pupil + 1][-1]


def _own_word(chat: Chat) -> list[Cue]:
    word, child = lesson(chat)
    named = not chat.over.cue and (len(pupils(chat)) > 1 or bool(chat.names))
    asked = chat.over.cue or Cue(f"ask_word_{word}")
    return [*[Cue("name", child=child)] * named, Cue(f"call_{word}"), asked]


def _turn(chat: Chat, key: str) -> Cue:
    table, talk = chat.table, chat.talk
    explain = table.rolls < max(table.players, 2) or talk.nudges or talk.unclear_tries
    cue = chat.cue(f"{key}_first" if explain else key, child=table.turn)
    return replace(cue, variant=table.rolls)


def _same_as_last_time(chat: Chat) -> list[Cue]:
    if names := chat.play.names:
        return [*(Cue("name", child=child) for child in range(len(names))), Cue("ask_same_names")]
    return [chat.cue(f"ask_same_{chat.family.players}")]


def _children(chat: Chat) -> Sequence[int]:
    returning = chat.question is questions.WHO and not too_many(chat)
    return chat.away if returning else chat.present


def _pick_a_child(chat: Chat, key: str) -> list[Cue]:
    return [chat.cue(key), *(Cue("child_option", child=c) for c in _turned(chat, _children(chat)))]


def _turned(chat: Chat, options: Sequence[Option]) -> list[Option]:
    """Toddlers tend to pick the last option, so the order turns."""
    first = (chat.setup.seed + chat.talk.unclear_tries + chat.talk.nudges) % len(options)
    return [*options[first:], *options[:first]]
