"""The game loop: one queue of everything that the family does, and one reply to each."""

import contextlib
import queue
import time
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from offline_voice.echo import NOT_UNDERSTOOD, Echo, Reply
from offline_voice.matcher import Meaning
from offline_voice.views import Exchange, View
from skill.state import Question

if TYPE_CHECKING:
    from offline_voice.audio import Audio
    from offline_voice.talker import Talker

# Answers whose replies are worth rendering while the question is still being asked.
LIKELY = {
    Question.PLAYERS: ("one", "two", "three"),
    Question.CHOOSE: ("pig", "sheep", "farmer"),
    Question.ROLL: ("roll",),
    Question.FIGURE: ("pig", "sheep", "farmer"),
    Question.RIDE: ("drive", "done"),
    Question.YES_NO: ("yes", "no"),
}


@dataclass(frozen=True)
class Typed:
    text: str
    answers: Reply | None = None  # A tap is meant for the question that was on the screen.


@dataclass(frozen=True)
class Frame:
    audio: "Audio"
    arrived: float


class End(Enum):
    OF_INPUT = auto()
    BY_CTRL_C = auto()


Inputs = queue.SimpleQueue[Typed | Frame | End]


class Host:
    def __init__(self, echo: Echo, views: Sequence[View], talker: "Talker | None") -> None:
        self._echo, self._views, self._talker = echo, views, talker
        self._listening = False

    def run(self, inputs: Inputs) -> None:
        """Plays until the game says goodbye or the input ends."""
        self._present(Exchange(None, None, self._echo.launch()))
        while self._reply.asking:
            event = None
            with contextlib.suppress(queue.Empty):
                event = inputs.get(timeout=0.2)
            if event is End.BY_CTRL_C:
                raise KeyboardInterrupt
            if event is End.OF_INPUT:
                break
            if isinstance(event, Typed):
                self._take_typed(event)
            if self._talker and self._reply.asking:
                self._attend(self._talker, event if isinstance(event, Frame) else None)
        while self._talker and self._talker.still_speaking():
            time.sleep(0.05)

    def _take_typed(self, typed: Typed) -> None:
        if typed.answers is None or typed.answers is self._reply:
            meaning = self._reply.understand(typed.text)
            reply = self._echo.send(meaning or NOT_UNDERSTOOD, typed=True)
            self._present(Exchange(typed.text, _means(meaning), reply))

    def _attend(self, talker: "Talker", frame: Frame | None) -> None:
        heard = talker.attend(frame)
        self._show_listening(talker.listening)
        if heard:
            means = _means(heard.meaning) if heard.text else None
            self._present(Exchange(heard.text or None, means, self._echo.send(heard.request)))

    def _present(self, exchange: Exchange) -> None:
        reply = self._reply = exchange.reply
        if self._talker:
            self._talker.say(reply)
        self._show_listening(False)
        for view in self._views:
            view.show(exchange)
        if self._talker and reply.asking:
            likely = filter(None, map(reply.understand, LIKELY.get(reply.asking, ())))
            self._talker.get_ready(reply, [self._echo.rehearse(answer) for answer in likely])

    def _show_listening(self, listening: bool) -> None:
        if listening != self._listening:
            self._listening = listening
            for view in self._views:
                view.show_listening(listening)


def _means(meaning: Meaning | None) -> str:
    return meaning.means if meaning else "nothing"
