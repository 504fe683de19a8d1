"""The game loop: one reply to each thing that the family does."""

import contextlib
import logging
import queue
from collections.abc import Sequence
from typing import TYPE_CHECKING

from offline_voice import UserError, settings
from offline_voice.events import End, Frame, Inputs, Played, Tapped, Typed
from offline_voice.game import Game
from offline_voice.settings import Settings
from offline_voice.understanding.meaning import understand
from offline_voice.views import Exchange, View
from skill.command import Command, Figure, Intent, Via
from skill.questions import Question

if TYPE_CHECKING:
    from offline_voice.talker import Talker

_FIGURES = [Command(Intent.FIGURE, Via.TYPED, figure) for figure in Figure]
# Answers whose replies are worth rendering while the question is still being asked.
LIKELY = {
    Question.PLAYERS: [Command(Intent.NUMBER, number=count) for count in (1, 2, 3)],
    Question.ROLL: [Command(Intent.ROLL)],
    Question.DRIVE: [Command(Intent.DRIVE)],
    Question.DRIVING: [Command(Intent.DONE)],
    **dict.fromkeys((Question.CHOOSE, Question.CLUE, Question.FACE), _FIGURES),
    **{question: [Command(Intent.YES)] for question in (Question.AGAIN, Question.CHECK)},
}

log = logging.getLogger(__name__)


class Host:
    def __init__(
        self, game: Game, views: Sequence[View], talker: "Talker | None", chosen: Settings
    ) -> None:
        self._game, self._views, self._talker, self._settings = game, views, talker, chosen
        self._listening = False

    def run(self, inputs: Inputs) -> None:
        """Plays until the game says goodbye or the input ends."""
        self._present(Exchange(None, self._game.send(Command(Intent.LAUNCH))))
        while question := self._reply.question:
            event = None
            with contextlib.suppress(queue.Empty):
                event = inputs.get(timeout=0.2)
            match event:
                case End.BY_CTRL_C:
                    raise KeyboardInterrupt
                case End.OF_INPUT:
                    break
                case Typed(text):
                    self._answer(
                        text, understand(text, question, self._reply.scene.names, Via.TYPED)
                    )
                case Tapped(command, answers) if answers is self._reply:
                    self._answer("", command)
                case Frame() | Played() if self._talker and (heard := self._talker.attend(event)):
                    self._answer(heard.text or None, heard.command)
            self._show_listening(bool(self._talker and self._talker.waiting))
        if self._talker:
            self._talker.finish_speaking()

    def _answer(self, text: str | None, command: Command) -> None:
        if command.intent in settings.STEPS and not self._adjust(command.intent):
            command = Command(Intent.AT_LIMIT, command.via)
        self._present(Exchange(text, self._game.send(command)))

    def _adjust(self, intent: Intent) -> bool:
        """False if the voice can go no further."""
        before, self._settings = self._settings, self._settings.stepped(intent)
        if self._talker:
            self._talker.adjust(self._settings)
        try:
            settings.change(volume=self._settings.volume, rate=self._settings.rate)
        except UserError as error:
            log.warning("%s", error)
        return self._settings != before

    def _present(self, exchange: Exchange) -> None:
        reply = self._reply = exchange.reply
        if self._talker:
            self._talker.say(reply)
        self._show_listening(False)
        for view in self._views:
            view.show(exchange)
        if self._talker and reply.question:
            likely = filter(None, map(self._game.rehearse, LIKELY.get(reply.question, ())))
            self._talker.get_ready(list(likely))

    def _show_listening(self, listening: bool) -> None:
        if listening != self._listening:
            self._listening = listening
            for view in self._views:
                view.show_listening(listening)
