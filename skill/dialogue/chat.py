"""One command's view of the game: a copy of the state, and the reply so far."""

from copy import copy
from typing import TypedDict, Unpack

import game_core
from game_core import Action, Event, Figure, Game, Rules, Table
from skill import Command, Cue, Options, Role, Via, questions
from skill.dialogue.state import ALL_ON_START, Overlay, State

HANDS_SECONDS, SAYING_SECONDS = 4, 1.5  # The second is about as long as an instruction.


class Values(TypedDict, total=False):
    figure: Figure | None
    place: int | None
    child: int | None
    role: Role
    seconds: float


class Chat(State):
    def __init__(self, state: State, command: Command, now: int, options: Options) -> None:
        self.become(state)
        self.as_given = self.command = command  # The second becomes the command as it was read.
        self.now, self.options = now, options
        self.confirmed = False  # The command comes from a check that got its yes.
        self.can_save, self.stood = True, self.positions
        self.said: list[Cue] = []
        self.asked: list[Cue] | None = None
        self.rolled: Figure | None = None
        self.missed = self.guessed_wrong = self.forgetting = False
        self.repeating = self.quiet = False

    def become(self, state: State) -> None:
        vars(self).update({name: copy(part) for name, part in vars(state).items()})

    @property
    def state(self) -> State:
        return State(self.play, self.shelved, self.family, self.told, self.setup, self.talk)

    @property
    def over(self) -> Overlay:
        assert self.talk.over is not None
        return self.talk.over

    @property
    def game(self) -> Game:
        assert self.play.game is not None
        return self.play.game

    @property
    def table(self) -> Table:
        return self.game.table

    @property
    def playing(self) -> bool:
        return self.play.game is not None and not self.game.over

    @property
    def players(self) -> int:
        return self.table.players if self.play.game else self.setup.players or 0

    @property
    def names(self) -> tuple[str, ...]:
        """A lesson by itself may be for other children than the saved game."""
        given = self.options.only_a_lesson and self.talk.launch.players
        return self.talk.launch.names if given else self.play.names

    @property
    def away(self) -> tuple[int, ...]:
        return tuple(sorted(self.table.away if self.play.game else self.setup.away))

    @property
    def picks(self) -> tuple[Figure, ...]:
        return self.table.picks if self.play.game else self.setup.picks

    @property
    def present(self) -> list[int]:
        return [child for child in range(self.players) if child not in self.away]

    @property
    def rules(self) -> Rules:
        return self.game.rules if self.play.game else self.family.rules

    @property
    def positions(self) -> tuple[int, ...]:
        return tuple(self.table.positions) if self.play.game else ALL_ON_START

    @property
    def pace(self) -> float:
        return float(self.family.pace * self.family.learnt_pace)

    @property
    def driver(self) -> int | None:
        return self.play.laps[0] if self.play.laps else self.table.driver

    @property
    def current(self) -> int | None:
        """The child who is choosing, making a noise, rolling or driving, or who has won."""
        if self.play.game and self.driver is None:
            return self.game.winner if self.game.over else self.table.turn
        if self.play.game:
            return self.driver
        if self.question is questions.STARTER and self.options.has_microphone:
            return self.present[len(self.setup.noise_scores)]
        return len(self.setup.picks) if self.question is questions.CHOOSE else None

    def act(self, action: Action) -> list[Event]:
        die = self.table.die
        self.play.game, events = game_core.apply(self.game, action)
        if self.table.die is not die:
            self.talk.misses = 0
        if self.table.rolls and not (self.shelved and self.shelved.passed_over):
            self.shelved = None
        self.remember_choices()
        return events

    def remember_choices(self) -> None:
        """For next time. With fewer children and no names, the others' names are kept."""
        family = self.family
        family.players, family.rules = self.players, self.rules
        if self.play.names or self.players >= len(family.names):
            family.names = self.play.names
        if self.play.game:
            family.picks, family.turn = self.table.picks or family.picks, self.table.turn

    def cue(self, key: str, **values: Unpack[Values]) -> Cue:
        """The line's next wording. A child who plays alone, or was just named, is only "you"."""
        child, wordings = values.get("child"), self.options.wordings.wordings
        alone = self.players == 1 and not self.play.names
        just_named = bool(self.said) and self.said[-1].child == child
        if child is not None and (alone or just_named) and f"{key}_you" in wordings:
            key += "_you"
        return Cue(key, self.family.next_wordings.get(key, 0), **values)

    def use_up(self, key: str) -> None:
        """Moves on to the line's next wording."""
        if (count := len(self.options.wordings.wordings[key])) > 1:
            turns = self.family.next_wordings
            self.family.next_wordings = turns | {key: (turns.get(key, 0) + 1) % count}

    def say(self, key: str, **values: Unpack[Values]) -> None:
        self.said.append(self.cue(key, **values))
        self.use_up(self.said[-1].key)

    def instruct(self, key: str, **values: Unpack[Values]) -> None:
        """What the family must do or know is said to its end, whoever interrupts."""
        self.say(key, **values | {"role": Role.INSTRUCTION})

    def stand(self, key: str, figure: Figure, *, witnessed: bool = True) -> None:
        """Says what brings the real figure to its place in the game."""
        index, told = list(Figure).index(figure), list(self.told)
        self.instruct(key, figure=figure, place=self.positions[index])
        told[index] = self.positions[index] if witnessed else None
        self.told = tuple(told)

    def give_time(self, figure: Figure) -> None:
        """For the hands to do what they have just been told, to the figure's own tune."""
        seconds = HANDS_SECONDS * self.pace
        self.say(f"walk_{figure}", role=Role.HANDS, seconds=seconds)
        # A longer tune may be cut short, which only the front end knows.
        self.talk.walking = figure
        self.talk.walking_until = self.now + SAYING_SECONDS + min(seconds, HANDS_SECONDS)

    def say_once(self, key: str) -> bool:
        """False if this sitting has heard it."""
        new = key not in self.talk.said_once
        if new:
            self.talk.said_once += (key,)
            self.say(key)
        return new

    def keep_quiet(self) -> None:
        self.quiet = True

    def nudge(self) -> None:
        self.talk.nudges += 1
        self.say("nudge")

    def ask(self, key: str, **values: Unpack[Values]) -> None:
        """Ends the reply with this, in place of the usual question."""
        self.asked = [self.cue(key, **values)]

    def agreed(self, key: str, **values: Unpack[Values]) -> bool:
        """Asks for a yes, which runs the same handler again. Only then is this true."""
        if not self.confirmed:
            cue = self.cue(key, **values)
            self.talk.over = Overlay(questions.CHECK, self.talk.over, cue=cue, command=self.command)
        return self.confirmed

    def may_act(self, check: str, **values: Unpack[Values]) -> bool:
        """What was heard may have been misheard, or said to a child, so it needs a yes."""
        sure = self.command.via is not Via.HEARD and not self.command.maybe_for_a_child
        return sure or self.agreed(check, **values)

    def uncover(self) -> None:
        """Goes back to the question beneath."""
        self.talk.over = self.over.beneath
