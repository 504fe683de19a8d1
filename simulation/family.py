"""A family at the table, with the game's real loop and no sound."""

import time

from offline_voice.home.settings import Settings
from offline_voice.table.host import Afterwards, Host
from offline_voice.table.household import Household
from offline_voice.table.inputs import Inputs, Said, Tapped
from offline_voice.table.view import View
from simulation.command import next_words
from skill import Command, Intent, LaunchChoices, Options, Sound, Via


class Talking:
    """What a family does, whether at an Echo or a laptop."""

    def roll(self, *figures):
        """Has these faces come up, and drives any ride but a last one."""
        for figure in figures:
            if self.asking == "ride":
                self.say("done")
            text = self.report(figure)
        return text

    def play_on(self):
        return self.say(next_words({"asking": self.asking, "game": self.game, "say": self.text}))

    def finish(self):
        """Plays up to "shall we play again?", and returns every reply."""
        replies = []
        while not (self.game and self.game["over"] and self.asking == "yes_no"):
            assert len(replies) < 500, f"stuck at: {self.text}"
            replies.append(self.play_on())
        return replies

    @property
    def positions(self):
        return self.game["positions"]


class SimulatedFamily(Talking, View):
    """It is also the screen, and the clock."""

    def __init__(self, store, afterwards=Afterwards.REST, **options):
        """The options are the fields of both `Options` and `LaunchChoices`."""
        options = {"seed": 1, "players": len(options.get("names", ())) or None, **options}
        choices = {name: options.pop(name) for name in vars(LaunchChoices()) if name in options}
        self._choices = LaunchChoices(**choices)
        self._options = Options(asks_who_plays=self._choices.players is None, **options)
        self._store, self._afterwards = store, afterwards
        self.now, self.inputs, self.exchanges = time.time(), Inputs(), []

    def launch(self, floor=None):
        self.household = Household(self._store, self._options, lambda: self.now)
        self.host = Host(
            self.household,
            [self],
            floor,
            Settings(),
            self._afterwards,
            self._choices,
            lambda: self.now,
        )
        return self.text

    def show(self, exchange):
        assert "hit a bump" not in exchange.reply.text
        self.exchanges.append(exchange)

    def do(self, event):
        self.inputs.put(event)
        self.host.step(self.inputs)
        return self.text

    def send(self, command):
        return self.do(Tapped(command, self.reply))

    def tap(self, intent, **slots):
        return self.send(Command(intent, Via.TAPPED, **slots))

    def say(self, *utterances, via=Via.HEARD):
        for words in utterances:
            self.do(Said(words, via))
        return self.text

    def type(self, *utterances):
        return self.say(*utterances, via=Via.TYPED)

    def report(self, figure):
        return self.type(f"I rolled the {figure}")

    def keep_silent(self):
        return self.send(Command(Intent.SILENCE))

    def wait(self, seconds):
        self.now += seconds
        return self.do(None)

    @property
    def reply(self):
        return self.host.reply

    @property
    def state(self):
        return self.household.session.state

    @property
    def scene(self):
        return self.reply.scene

    @property
    def text(self):
        return self.reply.text

    @property
    def sounds(self):
        return [part.name for part in self.reply.parts if isinstance(part, Sound)]

    @property
    def means(self):
        return self.reply.understood.means

    @property
    def asking(self):
        return self.reply.question.asking

    @property
    def game(self):
        return self.scene.game
