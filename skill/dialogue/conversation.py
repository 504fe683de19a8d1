"""One request's view of the game: the state, what was said, and the reply so far."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from xml.sax.saxutils import escape

import game_core
from game_core import Action, Event, Figure, Game, Rules
from skill.options import Options
from skill.state import Setup, State, Talk
from skill.words import Words


@dataclass(frozen=True)
class Said:
    """The slots of a request. Any of them may be missing."""

    figure: Figure | None = None
    number: int | None = None
    rules: Rules | None = None
    score: int = 0
    typed: bool = False  # Or tapped: certainly meant, unlike a word that a microphone picked up.


@dataclass
class Conversation:
    state: State
    said: Said
    options: Options
    words: Words
    now: int
    reply: list[str] = field(default_factory=list)
    repeating: bool = False
    leaving: bool = False
    forgetting: bool = False

    @property
    def setup(self) -> Setup:
        return self.state.setup

    @property
    def talk(self) -> Talk:
        return self.state.talk

    @property
    def game(self) -> Game:
        assert self.state.game is not None
        return self.state.game

    @property
    def playing(self) -> bool:
        return self.state.game is not None and not self.state.game.over

    @property
    def players(self) -> int:
        return self.state.game.table.players if self.state.game else self.setup.players or 0

    @property
    def rules(self) -> Rules:
        return self.state.game.rules if self.state.game else self.setup.rules or Rules.BASIC

    @property
    def first_round(self) -> bool:
        return self.game.table.rolls < max(self.players, 2)

    @property
    def variant(self) -> int:
        """Picks among wordings. It follows from the state, so the same game reads the same."""
        steps = self.game.table.rolls if self.state.game else len(self.setup.noise_scores)
        return self.setup.seed + steps + self.talk.unclear_tries + self.talk.nudges

    def act(self, action: Action) -> list[Event]:
        self.state.game, events = game_core.apply(self.game, action)
        return events

    def line(self, key: str, **values: str) -> str:
        return self.words.line(key, self.variant, **values)

    def say(self, key: str, **values: str) -> None:
        self.reply.append(self.line(key, **values))

    def to_child(self, key: str, child: int, **values: str) -> str:
        """A line that addresses a child. One who plays alone and has no name is just "you"."""
        if self.players == 1 and not self.setup.names:
            return self.line(f"{key}_alone", **values)
        return self.line(key, child=self.child(child), **values)

    def child(self, child: int, unnamed: str = "child") -> str:
        named = child < len(self.setup.names)
        return escape(self.setup.names[child]) if named else self.line(f"{unnamed}_{child + 1}")

    def joined(self, joint: str, items: Sequence[str]) -> str:
        *most, last = items
        return self.line(joint, most=", ".join(most), last=last) if most else last

    def choices(self, items: Sequence[str]) -> str:
        """Toddlers tend to pick the last option, so the order turns."""
        first = self.variant % len(items)
        return self.joined("or", [*items[first:], *items[:first]])
