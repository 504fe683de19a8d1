"""The scene is the state as a screen shows it."""

from typing import Any

from game_core import Figure
from skill import Command, Scene, questions
from skill.dialogue import hands, prompts
from skill.dialogue.chat import Chat
from skill.dialogue.state import Family, State
from skill.reply import Backdrop, ClueLevel


def scene(chat: Chat, state_before: State) -> Scene:
    """All that a screen draws for the chat's reply."""
    state = chat.state
    draft = chat.draft
    question = state.question
    children = state.children
    return Scene(
        backdrop=_backdrop(state),
        offers=_offers(chat),
        children=tuple(chat.options.wordings.children(children.names)[: children.count]),
        names=children.names,
        away=children.away,
        picks=children.picks,
        current=None if question is questions.RESTING else chat.current_child,
        addressed=chat.current_child if question.for_one_child else None,
        rules=state.rules,
        die=state.family.die,
        clues=_clue_level(state.family),
        pace=state.family.pace,
        standing_requests=tuple(sorted(one.short_name for one in state.sitting.standing_requests)),
        throwing=question is questions.FACE,
        rolled=draft.rolled,
        face=_face_on_the_grass(chat),
        missed=draft.missed,
        guessed=chat.command.figure if draft.guessed_wrong else None,
        checking=question is questions.CHECK,
        stood=state_before.positions,
        passenger=state.table.passenger if state.has_game else None,
        parade=(*children.picks, *prompts.free_figures(state)),
        crowned=_winners(state),
        game=_game_for_scripts(state) if state.has_game else None,
    )


def _backdrop(state: State) -> Backdrop:
    if state.question is questions.RESTING:
        return "night"
    if state.question is questions.DRIVING:
        return "driving"
    if state.has_game and state.game.over:
        return "party"
    return "day"


def _offers(chat: Chat) -> dict[str, Command]:
    """Those of the question's pictures that a child may tap just now."""
    offers = chat.state.question.offers
    return {picture: tap for picture, tap in offers.items() if _is_on_offer(chat, tap)}


def _is_on_offer(chat: Chat, tap: Command) -> bool:
    state = chat.state
    match state.question:
        case questions.CHOOSE:
            return tap.figure in prompts.free_figures(state)
        case questions.STARTER | questions.WHO:
            return tap.child in prompts.children_to_choose_from(state)
        case questions.DRIVING:  # Only a ride that doesn't end by itself needs a button.
            return chat.options.on_screen and hands.end_of_ride(chat) is None
    return True


def _clue_level(family: Family) -> ClueLevel:
    if not family.clues:
        return "none"
    return "riddles" if family.riddles else "easy"


def _face_on_the_grass(chat: Chat) -> Figure | None:
    """The face of the die that a screen draws lying on the grass, if there is to be one.

    It is the roll whose figure has yet to move, or a roll in the race that has just missed.
    """
    if chat.state.has_game and chat.state.table.die:
        return chat.state.table.die
    return chat.draft.rolled if chat.draft.missed else None


def _winners(state: State) -> tuple[int, ...]:
    """Nobody until the game is over. Then it is the winner of a race, or else everybody."""
    if not (state.has_game and state.game.over):
        return ()
    if state.game.winner is not None:
        return (state.game.winner,)
    return tuple(range(state.children.count))


def _game_for_scripts(state: State) -> dict[str, Any]:
    """The `game` of `tractor play --json`."""
    table = state.table
    return {
        "rules": state.rules,
        "players": table.players,
        "turn": table.turn,
        "away": sorted(table.away),
        "die": table.die,
        "driver": state.driver,
        "positions": table.positions._asdict(),
        "rides": table.rides._asdict(),
        "owners": {figure.value: table.owner(figure) for figure in Figure},
        "over": table.over,
        "winner": state.game.winner,
    }
