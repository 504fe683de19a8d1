"""A simulated family plays through the game's real loop, with a fake clock and no sound."""

import time
from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from offline_voice.home.settings import Settings
from offline_voice.table.host import Afterwards, Host
from offline_voice.table.household import Household
from offline_voice.table.inputs import Inputs, Said, Tapped
from offline_voice.table.view import Exchange, View
from simulation.command import next_words
from skill import Command, Intent, LaunchChoices, Options, Reply, Sound, Via
from skill.reply import Scene
from skill.saves.store import Store

if TYPE_CHECKING:
    from offline_voice.table.floor import Floor

MOST_REPLIES_IN_A_GAME = 500


class PlayingFamily(ABC):
    """A family plays in the same way at an Echo and at a laptop, so one test can cover both."""

    @abstractmethod
    def say(self, *utterances: str) -> str:
        """Says each utterance in turn, and returns the words of the last reply."""

    @abstractmethod
    def report(self, figure: str) -> str:
        """Says that the wooden die shows the figure, and returns the words of the reply."""

    @property
    @abstractmethod
    def text(self) -> str:
        """Returns the words of the latest reply."""

    @property
    @abstractmethod
    def asking(self) -> str | None:
        """Returns the open question as `--json` names it, or None after a goodbye."""

    @property
    @abstractmethod
    def game(self) -> Any:
        """Returns the game as `--json` gives it, or None if there is none yet."""

    def roll(self, *figures: str) -> str:
        """Reports each face in turn, and first ends any ride that is under way."""
        for figure in figures:
            if self.asking == "ride":
                self.say("done")
            text = self.report(figure)
        return text

    def play_on(self) -> str:
        """Answers the open question in the way that keeps the game going."""
        return self.say(next_words({"asking": self.asking, "game": self.game, "say": self.text}))

    def finish(self) -> list[str]:
        """Plays up to "shall we play again?", and returns every reply."""
        replies: list[str] = []
        while not (self.has_finished and self.asking == "yes_no"):
            assert len(replies) < MOST_REPLIES_IN_A_GAME, f"stuck at: {self.text}"
            replies.append(self.play_on())
        return replies

    @property
    def has_finished(self) -> bool:
        game = self.game
        return game is not None and game["over"]

    @property
    def positions(self) -> dict[str, int]:
        return self.game["positions"]


class SimulatedFamily(PlayingFamily, View):
    """A family plays the offline game. It is also that game's screen, and its clock.

    Each method that does something at the table returns the words of the game's latest reply.
    """

    def __init__(
        self, store: Store, afterwards: Afterwards = Afterwards.REST, **options: Any
    ) -> None:
        """The options are the fields of both `Options` and `LaunchChoices`."""
        options.setdefault("seed", 1)
        if options.get("names"):
            options.setdefault("players", len(options["names"]))
        choices = {name: options.pop(name) for name in vars(LaunchChoices()) if name in options}
        self._choices = LaunchChoices(**choices)
        self._options = Options(asks_who_plays=self._choices.players is None, **options)
        self._store = store
        self._afterwards = afterwards
        self.now = time.time()  # The game's clock moves only when this is changed.
        self.inputs = Inputs()
        self.exchanges: list[Exchange] = []  # The game has shown these, and the oldest is first.

    def launch(self, floor: "Floor | None" = None) -> str:
        """Starts the game, as `tractor play` does. Without a floor, it has no sound."""
        self.household = Household(self._store, self._options, self._clock)
        self.host = Host(
            self.household,
            [self],
            floor,
            Settings(),
            self._afterwards,
            self._choices,
            self._clock,
        )
        return self.text

    def _clock(self) -> float:
        return self.now

    def show(self, exchange: Exchange) -> None:
        """Keeps the exchange. It fails if the game is apologising for an error of its own."""
        assert "hit a bump" not in exchange.reply.text
        self.exchanges.append(exchange)

    def do(self, event: Any) -> str:
        """Gives the loop one input, and runs one step. With None, it does only what is due."""
        self.inputs.put(event)
        self.host.step(self.inputs)
        return self.text

    def send(self, command: Command) -> str:
        """Gives the game a ready-made command, by the path that a tap takes."""
        return self.do(Tapped(command, self.reply))

    def tap(self, intent: Intent, **slots: Any) -> str:
        return self.send(Command(intent, Via.TAPPED, **slots))

    def say(self, *utterances: str, via: Via = Via.HEARD) -> str:
        for words in utterances:
            self.do(Said(words, via))
        return self.text

    def type(self, *utterances: str) -> str:
        return self.say(*utterances, via=Via.TYPED)

    def report(self, figure: str) -> str:
        return self.type(f"I rolled the {figure}")

    def keep_silent(self) -> str:
        """Tells the game that nobody has answered in time. The clock does not move."""
        return self.send(Command(Intent.SILENCE))

    def wait(self, seconds: float) -> str:
        """Moves the clock on, and lets the game do whatever is then due."""
        self.now += seconds
        return self.do(None)

    @property
    def reply(self) -> Reply:
        return self.host.reply

    @property
    def state(self) -> Any:
        """Returns the dialogue's own state, which no real front end may read."""
        assert self.household.session
        return self.household.session.state

    @property
    def scene(self) -> Scene:
        return self.reply.scene

    @property
    def text(self) -> str:
        return self.reply.text

    @property
    def sounds(self) -> list[str]:
        """Returns the names of the sounds and tunes in the latest reply."""
        return [part.name for part in self.reply.parts if isinstance(part, Sound)]

    @property
    def means(self) -> str:
        """Returns what the game took the latest input to mean, such as "figure:pig"."""
        return self.reply.understood.means

    @property
    def asking(self) -> str | None:
        return self.reply.question.asking

    @property
    def game(self) -> Any:
        return self.scene.game
