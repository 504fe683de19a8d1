"""One command's view of the game: a copy of the state, and the reply so far."""

from copy import copy
from dataclasses import replace
from typing import TypedDict, Unpack

import game_core
from game_core import Action, Event, Figure, Game, Rules, Table
from skill.command import Command
from skill.dialogue.state import Check, Memory, Setup, State, Talk
from skill.options import Options
from skill.words import Cue, Role


class Values(TypedDict, total=False):
    figure: Figure | None
    place: int | None
    child: int | None


class Conversation:
    def __init__(self, state: State, command: Command, now: int, options: Options) -> None:
        memory = Memory(dict(state.memory.next_wordings), state.memory.streaks)
        self.state = replace(state, setup=copy(state.setup), talk=copy(state.talk), memory=memory)
        self.command, self.now, self.options = command, now, options
        self.confirmed = False  # The command comes from a check that got its yes.
        self.can_save = True
        self.said: list[Cue] = []
        self.asked: list[Cue] | None = None
        self.rolled: Figure | None = None
        self.leaving = self.forgetting = self.repeating = False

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
    def table(self) -> Table:
        return self.game.table

    @property
    def playing(self) -> bool:
        return self.state.game is not None and not self.state.game.over

    @property
    def players(self) -> int:
        return self.table.players if self.state.game else self.setup.players or 0

    @property
    def present(self) -> list[int]:
        away = self.table.away if self.state.game else self.setup.away
        return [child for child in range(self.players) if child not in away]

    @property
    def rules(self) -> Rules:
        return self.game.rules if self.state.game else self.setup.rules or Rules.BASIC

    @property
    def driver(self) -> int | None:
        return self.talk.laps[0] if self.talk.laps else self.table.driver

    def act(self, action: Action) -> list[Event]:
        self.state.game, events = game_core.apply(self.game, action)
        self.setup.players = self.table.players
        if self.game.begun:
            self.state.shelved = None
        return events

    def cue(self, key: str, **values: Unpack[Values]) -> Cue:
        """The line's next wording. A child who plays alone, or was just named, is only "you"."""
        child, wordings = values.get("child"), self.options.words.wordings
        alone = self.players == 1 and not self.setup.names
        just_named = bool(self.said) and self.said[-1].child == child
        if child is not None and (alone or just_named) and f"{key}_you" in wordings:
            key += "_you"
        return Cue(key, self.state.memory.next_wordings.get(key, 0), **values)

    def use_up(self, key: str) -> None:
        """Moves on to the line's next wording."""
        if (count := len(self.options.words.wordings[key])) > 1:
            turns = self.state.memory.next_wordings
            turns[key] = (turns.get(key, 0) + 1) % count

    def say(self, key: str, **values: Unpack[Values]) -> None:
        self.said.append(self.cue(key, **values))
        self.use_up(self.said[-1].key)

    def instruct(self, key: str, **values: Unpack[Values]) -> None:
        """What the family must do or know is said to its end, whoever interrupts."""
        self.say(key, **values)
        self.said[-1] = replace(self.said[-1], role=Role.INSTRUCTION)

    def say_once(self, key: str) -> bool:
        """False if this sitting has heard it."""
        new = key not in self.state.said_once
        if new:
            self.state.said_once += (key,)
            self.say(key)
        return new

    def ask(self, key: str, **values: Unpack[Values]) -> None:
        """Ends the reply with this, in place of the usual question."""
        self.asked = [self.cue(key, **values)]

    def agreed(self, key: str, **values: Unpack[Values]) -> bool:
        """Asks for a yes, which runs the same handler again. Only then is this true."""
        if not self.confirmed:
            self.talk.check = Check(self.cue(key, **values), self.command)
        return self.confirmed
