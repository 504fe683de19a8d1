"""The game loop: one reply to each thing that the family does."""

import contextlib
import logging
import queue
from collections.abc import Sequence
from dataclasses import replace
from enum import Enum, auto
from typing import TYPE_CHECKING

from offline_voice import UserError
from offline_voice.home import settings
from offline_voice.home.settings import Settings
from offline_voice.screens.board import pairing
from offline_voice.screens.labels import LABELS
from offline_voice.screens.views import Exchange, Sounding, View
from offline_voice.table.events import End, Frame, Inputs, Tapped, Typed
from offline_voice.table.household import Game
from offline_voice.understanding.meaning import understand
from skill.command import Command, Figure, Intent, Via
from skill.questions import Question
from skill.reply import Reply

if TYPE_CHECKING:
    from offline_voice.table.talker import Talker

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


class Afterwards(Enum):
    """What follows a goodbye."""

    EXIT = auto()
    REST = auto()  # With the microphone off, until a tap.
    WAIT = auto()  # For "let's play", or a tap.


class Host:
    def __init__(
        self,
        game: Game,
        views: Sequence[View],
        talker: "Talker | None",
        chosen: Settings,
        afterwards: Afterwards = Afterwards.EXIT,
    ) -> None:
        self._game, self._views, self._talker, self._settings = game, views, talker, chosen
        self._afterwards, self._sounding = afterwards, Sounding.SILENT

    def run(self, inputs: Inputs) -> None:
        """Plays until the input ends, or a goodbye ends it."""
        with contextlib.suppress(EOFError):
            if self._afterwards is Afterwards.WAIT:
                self._present(None, self._game.invitation())
            else:
                self._play(inputs)
            while self._afterwards is not Afterwards.EXIT:
                self._rest(inputs)
                self._play(inputs)
        if self._talker:
            self._talker.finish_speaking()

    def _play(self, inputs: Inputs) -> None:
        self._present(None, self._game.launch())
        while question := self._reply.question:
            if said := self._next(inputs, question):
                self._answer(*said)

    def _rest(self, inputs: Inputs) -> None:
        log.warning(LABELS["terminal"]["resting"])
        deaf = self._talker if self._afterwards is Afterwards.REST else None
        if deaf:
            deaf.switch_microphone(on=False)
        while True:
            _, command = self._next(inputs, Question.PAUSED) or (None, None)
            if command and command.intent is Intent.RESUME:
                break
            if command:
                self._speak(replace(self._reply, parts=()))  # To listen afresh.
        if deaf:
            deaf.switch_microphone(on=True)

    def _next(self, inputs: Inputs, question: Question) -> tuple[str | None, Command] | None:
        """What the family has just said or tapped, if anything."""
        self._show_sounding()
        event = None
        with contextlib.suppress(queue.Empty):
            event = inputs.get(timeout=0.2)
        match event:
            case End.BY_CTRL_C:
                raise KeyboardInterrupt
            case End.OF_INPUT:
                raise EOFError
            case Typed(text):
                return text, understand(text, question, self._reply.scene.names, Via.TYPED)
            case Tapped(command, answers) if answers is self._reply:
                return "", command
            case Frame() if self._talker and (heard := self._talker.hear(event)):
                return heard.text or None, heard.command
        return None

    def _answer(self, text: str | None, command: Command) -> None:
        heeded = self._reply.question is not Question.PAUSED or command.via is Via.TAPPED
        if heeded and command.intent in settings.STEPS and not self._adjust(command.intent):
            command = Command(Intent.AT_LIMIT, command.via)
        self._present(text, self._game.send(command))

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

    def _present(self, heard: str | None, reply: Reply) -> None:
        self._reply = reply
        if reply.forget:
            pairing.unpair()
        self._speak(reply)
        self._show_sounding()
        for view in self._views:
            view.show(Exchange(heard, reply, self._settings.volume))
        if self._talker and reply.question:
            likely = filter(None, map(self._game.rehearse, LIKELY.get(reply.question, ())))
            self._talker.get_ready(list(likely))

    def _speak(self, reply: Reply) -> None:
        if reply.question is None and self._afterwards is Afterwards.WAIT:
            reply = replace(reply, question=Question.PAUSED, nudge_after=None)
        if self._talker:
            self._talker.say(reply)

    def _show_sounding(self) -> None:
        if self._talker and self._talker.sounding is not self._sounding:
            self._sounding = self._talker.sounding
            for view in self._views:
                view.show_sounding(self._sounding)
