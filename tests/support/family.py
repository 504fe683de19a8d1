"""A family at the table, talking to the dialogue with no envelope and no sound."""

import time

from offline_voice.screens.views import Exchange
from offline_voice.understanding.meaning import understand
from skill.command import Command, Intent, Via
from skill.options import Options
from skill.saves.keeper import Keeper
from skill.words import Sound
from tests.support.command import next_words


class Talking:
    """What a family does, whether at an Echo or a laptop."""

    def roll(self, *figures):
        """Reports rolls of the wooden die, and drives any ride but a last one."""
        for figure in figures:
            if self.asking == "ride":
                self.say("done")
            self.say(f"I rolled the {figure}")
        return self.text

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


class Family(Talking):
    def __init__(self, store, **options):
        names = options.get("names", ())
        self._options = Options(**{"seed": 1, "players": len(names) or None, **options})
        self._store, self.now, self.session = store, int(time.time()), None

    def send(self, command):
        keeper = Keeper(self._store, "family", self._options, self.now)
        self.session, self.reply = keeper.answer(self.session, command)
        return self.text

    def launch(self):
        self.session = None
        return self.send(Command(Intent.LAUNCH))

    def say(self, *utterances, via=Via.HEARD):
        for words in utterances:
            self.send(understand(words, self.reply.question, self.reply.scene.names, via))
        return self.text

    def type(self, *utterances):
        return self.say(*utterances, via=Via.TYPED)

    def keep_silent(self):
        return self.send(Command(Intent.SILENCE))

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
        return self.reply.question and self.reply.question.asking

    @property
    def game(self):
        return Exchange(None, self.reply).as_json()["game"]
