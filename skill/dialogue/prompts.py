"""The question that ends every reply, and how long to wait for its answer."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from game_core import Figure
from skill.dialogue.conversation import Conversation
from skill.questions import Question
from skill.words import Cue

STREAK_FOR_RIDDLES = 3
MOST_NUDGES = 2
USUAL_SECONDS = 10
SECONDS = {
    Question.CLUE: 5,
    Question.DRIVING: 45,
    Question.GUIDE: 45,
    Question.PAUSED: None,
}
Option = TypeVar("Option")


def question(chat: Conversation) -> list[Cue]:
    talk = chat.talk
    match chat.state.question:
        case Question.LAST_TIME:
            return _same_as_last_time(chat)
        case Question.CHOOSE:
            *most, last = _turned(chat, free_figures(chat))
            return [
                chat.cue("ask_choose", child=len(chat.setup.picks)),
                *(chat.cue("figure_option", figure=figure) for figure in most),
                chat.cue("last_figure_option", figure=last),
            ]
        case Question.STARTER if chat.options.can_hear_noises:
            return [chat.cue("ask_noise", child=chat.present[len(chat.setup.noise_scores)])]
        case Question.STARTER:
            return _pick_a_child(chat, "ask_starter", chat.present)
        case Question.ROLL:
            return [_turn(chat, "ask_roll")]
        case Question.FACE:
            return [_turn(chat, "ask_face")]
        case Question.CLUE:
            return [chat.cue(f"second_clue_{chat.table.die}" if talk.misses else clue_key(chat))]
        case Question.DRIVE:
            return [chat.cue("ask_lap" if talk.laps else "ask_drive", child=chat.driver)]
        case Question.CHECK if talk.check:
            return [talk.check.question]
        case Question.GUIDE:
            return [chat.cue(f"guide_{talk.guide_step}")]
        case Question.WHO if (talk.wanted_children or 0) < len(chat.present):
            return _pick_a_child(chat, "ask_who_left", chat.present)
        case Question.WHO:
            return _pick_a_child(chat, "ask_who_is_back", sorted(chat.table.away))
        case other:
            return [chat.cue(f"ask_{other}")]


def reprompt(chat: Conversation) -> list[Cue]:
    """An Echo reports no silence, so this is its step up the ladder of clues."""
    if chat.state.question is Question.CLUE:
        return [chat.cue(f"second_clue_{chat.table.die}")]
    return question(chat)


def patience(chat: Conversation) -> float | None:
    if chat.talk.nudges >= MOST_NUDGES:
        return None
    return SECONDS.get(chat.state.question, USUAL_SECONDS)


def clue_key(chat: Conversation) -> str:
    ready = chat.state.memory.streaks[chat.table.turn] >= STREAK_FOR_RIDDLES
    return f"{'riddle' if ready else 'clue'}_{chat.table.die}"


def free_figures(chat: Conversation) -> list[Figure]:
    return [figure for figure in Figure if figure not in chat.setup.picks]


def _turn(chat: Conversation, key: str) -> Cue:
    table, talk = chat.table, chat.talk
    explain = table.rolls < max(table.players, 2) or talk.nudges or talk.unclear_tries
    cue = chat.cue(f"{key}_first" if explain else key, child=table.turn)
    return replace(cue, variant=table.rolls + table.rolls // table.players)


def _same_as_last_time(chat: Conversation) -> list[Cue]:
    if names := chat.setup.names:
        return [*(Cue("name", child=child) for child in range(len(names))), Cue("ask_same_names")]
    assert chat.state.shelved is not None
    return [chat.cue(f"ask_same_{chat.state.shelved.game.table.players}")]


def _pick_a_child(chat: Conversation, key: str, children: list[int]) -> list[Cue]:
    return [chat.cue(key), *(Cue("child_option", child=c) for c in _turned(chat, children))]


def _turned(chat: Conversation, options: Sequence[Option]) -> list[Option]:
    """Toddlers tend to pick the last option, so the order turns."""
    first = (chat.setup.seed + chat.talk.unclear_tries + chat.talk.nudges) % len(options)
    return [*options[first:], *options[:first]]
