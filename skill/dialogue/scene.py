"""The state as a screen shows it."""

from typing import Any

from game_core import Figure
from skill import Scene, questions
from skill.dialogue import prompts
from skill.dialogue.chat import Chat


def scene(chat: Chat) -> Scene:
    question, game, current = chat.question, chat.play.game, chat.current
    night, driving = question is questions.RESTING, question is questions.DRIVING
    party, choices, family = game and game.over, prompts.choices(chat), chat.family
    return Scene(
        backdrop="night" if night else "driving" if driving else "party" if party else "day",
        offers={
            picture: tap
            for picture, tap in question.offers.items()
            if not choices or (tap.figure or tap.child) in choices
        },
        children=tuple(chat.options.wordings.children(chat.play.names)[: chat.players]),
        names=chat.play.names,
        away=chat.away,
        picks=chat.picks,
        current=None if night else current,
        addressed=current if question.for_one_child else None,
        rules=chat.rules,
        die=family.die,
        clues="none" if not family.clues else "riddles" if family.riddles else "easy",
        pace=family.pace,
        standing_requests=("last_ride",) if chat.talk.last_ride else (),
        throwing=question is questions.FACE,
        rolled=chat.rolled,
        face=(game and game.table.die) or (chat.rolled if chat.missed else None),
        missed=chat.missed,
        guessed=chat.command.figure if chat.guessed_wrong else None,
        checking=question is questions.CHECK,
        stood=chat.stood,
        passenger=game.table.passenger if game else None,
        parade=tuple(dict.fromkeys((*chat.picks, *Figure))),
        crowned=tuple(c for c in range(chat.players) if party and chat.game.winner in (None, c)),
        game=_standing(chat) if game else None,
    )


def _standing(chat: Chat) -> dict[str, Any]:
    table = chat.table
    return {
        "rules": chat.rules,
        "players": table.players,
        "turn": table.turn,
        "away": sorted(table.away),
        "die": table.die,
        "driver": chat.driver,
        "positions": table.positions._asdict(),
        "rides": table.rides._asdict(),
        "owners": {figure.value: table.owner(figure) for figure in Figure},
        "over": table.over,
        "winner": chat.game.winner,
    }
