"""A prompt is the words that ask the open question. Nearly every reply ends on one."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TypeVar

from game_core import Figure
from skill import Cue, Outcome, questions
from skill.dialogue import lessons
from skill.dialogue.chat import Chat
from skill.dialogue.overlays import Check, Guide, Headcount
from skill.dialogue.state import State

STREAK_FOR_A_RIDDLE = 5  # Somebody else may have answered for the child, so it must be long.
FEWEST_EXPLAINED_TURNS = 2
# After a try with one of these outcomes, a lesson asks for the same word again.
PROMPTS_AFTER_A_TRY = {
    Outcome.GOOD: "ask_word_again",
    Outcome.UNLIKE: "ask_word_again",
    Outcome.REFUSED: "ask_other_word",
    Outcome.LEARNT: "ask_to_try_it",
}

Option = TypeVar("Option")


def prompt(chat: Chat) -> list[Cue]:
    """The usual words of the open question."""
    state = chat.state
    match state.question:
        case questions.LAST_TIME:
            return _ask_if_as_last_time(chat)
        case questions.CHOOSE:
            return _ask_which_figure(chat)
        case questions.STARTER if chat.options.has_microphone:
            return [chat.cue("ask_noise", child=chat.current_child)]
        case questions.STARTER:
            return _ask_which_child(chat, "ask_starter")
        case questions.ROLL | questions.FACE:
            return [_ask_to_roll(chat)]
        case questions.CLUE if state.sitting.gave_second_clue:
            return [second_clue(chat)]
        case questions.CLUE:
            return [chat.cue(first_clue_key(state))]
        case questions.DRIVE:
            return [_ask_to_drive(chat)]
        case questions.CHECK:
            return [state.sitting.overlay_as(Check).prompt]
        case questions.GUIDE:
            return [_ask_guide_step(chat)]
        case questions.WHO if somebody_has_left(state):
            return _ask_which_child(chat, "ask_who_left")
        case questions.WHO:
            return _ask_which_child(chat, "ask_who_is_back")
        case questions.WORD:
            return _ask_for_own_word(state)
        case questions.RESTING:
            return []
        case question:
            return [chat.cue(f"ask_{question.name}")]


def is_time_for_a_riddle(state: State) -> bool:
    """Whether the child whose turn it is has had enough clues right to get a harder one."""
    streak = state.family.streaks[state.table.turn]
    return state.family.riddles and streak >= STREAK_FOR_A_RIDDLE


def first_clue_key(state: State) -> str:
    """The key of the first clue to the figure that the game has rolled."""
    kind = "riddle" if is_time_for_a_riddle(state) else "clue"
    return f"{kind}_{state.table.die}"


def second_clue(chat: Chat) -> Cue:
    return chat.cue(f"second_clue_{chat.state.table.die}")


def free_figures(state: State) -> list[Figure]:
    """The figures that no child has picked."""
    return [figure for figure in Figure if figure not in state.children.picks]


def somebody_has_left(state: State) -> bool:
    """At a headcount, whether fewer children are to play than now, rather than more."""
    return state.sitting.overlay_as(Headcount).wanted < len(state.children.present)


def children_to_choose_from(state: State) -> Sequence[int]:
    """At a question about which child, those who can be its answer."""
    asks_who_is_back = state.question is questions.WHO and not somebody_has_left(state)
    return state.children.away if asks_who_is_back else state.children.present


def _ask_if_as_last_time(chat: Chat) -> list[Cue]:
    """Calls last time's children by name, or else says how many they were."""
    names = chat.state.children.names
    if not names:
        return [chat.cue(f"ask_same_{chat.state.family.players}")]
    roll_call = [Cue("name", child=child) for child in range(len(names))]
    return [*roll_call, Cue("ask_same_names")]


def _ask_which_figure(chat: Chat) -> list[Cue]:
    *others, last = _rotated(chat.state, free_figures(chat.state))
    return [
        chat.cue("ask_choose", child=chat.current_child),
        *(chat.cue("figure_option", figure=figure) for figure in others),
        chat.cue("last_figure_option", figure=last),
    ]


def _ask_which_child(chat: Chat, key: str) -> list[Cue]:
    children = _rotated(chat.state, children_to_choose_from(chat.state))
    return [chat.cue(key), *(Cue("child_option", child=child) for child in children)]


def _rotated(state: State, options: Sequence[Option]) -> list[Option]:
    """The options in an order that changes at each asking, since toddlers tend to pick the last."""
    waiting = state.sitting.waiting
    first = (state.setup.seed + waiting.unclear_tries + waiting.nudges) % len(options)
    return [*options[first:], *options[:first]]


def _ask_to_roll(chat: Chat) -> Cue:
    """Calls the next child. It says more in the first round, and to a child who is stuck."""
    table = chat.state.table
    waiting = chat.state.sitting.waiting
    # A child who plays alone hears it twice.
    in_first_round = table.rolls < max(table.players, FEWEST_EXPLAINED_TURNS)
    is_stuck = waiting.nudges > 0 or waiting.unclear_tries > 0
    key = f"ask_{chat.state.question.name}"
    if in_first_round or is_stuck:
        key += "_first"
    # The wording changes with each roll, but not when the same turn is asked for again.
    return replace(chat.cue(key, child=table.turn), variant=table.rolls)


def _ask_to_drive(chat: Chat) -> Cue:
    state = chat.state
    if state.driver in state.children.away:
        return chat.cue("ask_drive_anyone")
    return chat.cue("ask_lap" if state.play.laps else "ask_drive", child=state.driver)


def _ask_guide_step(chat: Chat) -> Cue:
    step = chat.state.sitting.overlay_as(Guide).step
    if step == Guide.LAST_STEP and any(chat.state.positions):
        return chat.cue(f"guide_{step}_in_play")  # The figures must not go back to the start.
    return chat.cue(f"guide_{step}")


def _ask_for_own_word(state: State) -> list[Cue]:
    """Makes the word's sound, and asks for the child's word. The first time, it names the child."""
    step = lessons.current_step(state)
    sound = Cue(f"call_{step.word}")
    if step.last_outcome:
        return [sound, Cue(PROMPTS_AFTER_A_TRY[step.last_outcome])]
    asking = [sound, Cue(f"ask_word_{step.word}")]
    pupils = lessons.pupils(state)
    if pupils.names or len(pupils.present) > 1:
        return [Cue("name", child=step.child), *asking]
    return asking
