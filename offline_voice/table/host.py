"""The game loop: one reply to each thing that the family does."""

import contextlib
import logging
import queue
import time
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING

from offline_voice.hearing import heard
from offline_voice.home import settings
from offline_voice.home.settings import Settings
from offline_voice.table.household import Household
from offline_voice.table.inputs import End, Inputs, Said, Tapped
from offline_voice.table.view import AudioStatus, Exchange, View
from offline_voice.understanding.meaning import understand
from skill import Command, Intent, LaunchChoices, UserError, Via

if TYPE_CHECKING:
    from offline_voice.table.floor import Floor

TICK_SECONDS, SAVE_AGAIN_SECONDS, THEN_SECONDS = 0.05, 2, 5

log = logging.getLogger(__name__)


class Afterwards(Enum):
    """What follows a goodbye."""

    EXIT = auto()
    REST = auto()  # With the microphone off, until a tap.
    WAIT = auto()  # For "let's play", or a tap.


class Host:
    """It greets the family when it is made."""

    def __init__(
        self,
        household: Household,
        views: Sequence[View],
        floor: "Floor | None",
        chosen: Settings,
        afterwards: Afterwards = Afterwards.EXIT,
        choices: LaunchChoices | None = None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._household, self._views, self._floor = household, views, floor
        self._settings, self._afterwards, self._clock = chosen, afterwards, clock
        self._audio_status, self._tried_to_save = AudioStatus.SILENT, clock()
        opening = Intent.REST if afterwards is Afterwards.WAIT else Intent.LAUNCH
        self._answer(None, Command(opening, launch=choices))

    def run(self, inputs: Inputs) -> None:
        """Plays until the input ends, or a goodbye ends it."""
        try:
            with contextlib.suppress(EOFError):
                while not (self.reply.is_goodbye and self._afterwards is Afterwards.EXIT):
                    self.step(inputs)
            if self._floor:
                self._floor.finish_speaking()
        finally:
            self._household.save_what_is_unsaved()

    def step(self, inputs: Inputs) -> None:
        """Takes one event, if there is one soon, and then does whatever is due."""
        event, reply, floor = None, self.reply, self._floor
        with contextlib.suppress(queue.Empty):
            event = inputs.get(timeout=TICK_SECONDS)
        match event:
            case End.QUIT:
                raise KeyboardInterrupt
            case End.OF_INPUT:
                raise EOFError
            case Said(text, via):
                command = understand(text, reply.question, reply.scene.names, via)
                heard.log.info(
                    'Typed "%s". Taken for %s.', text, reply.question.read(command).means
                )
                if self._is_heeded(command):
                    self._answer(text, command)
            case Tapped(command, shown):
                if shown is not reply or not self._is_heeded(command) or (floor and floor.is_busy):
                    for view in self._views:
                        view.show_ignored_tap()
                elif floor:
                    floor.tap(command)
                else:
                    self._answer("", command)
            case frame if frame and floor:
                floor.hear(frame)
        self._do_what_is_due()

    def _is_heeded(self, command: Command) -> bool:
        """After a goodbye, all else gets no reply at all."""
        return not self.reply.is_goodbye or self.reply.question.takes(command.intent)

    def _do_what_is_due(self) -> None:
        now = self._clock()
        if self._floor and (due := self._floor.due):
            tapped = due.command.via is Via.TAPPED
            self._answer(due.text if due.text or tapped else None, due.command)
        self._show_audio_status()
        if self._audio_status is AudioStatus.SPEAKING:
            self._spoke_at = now
        elif self.reply.then and now - self._spoke_at > THEN_SECONDS:
            self._answer("", self.reply.then)
        if now - self._tried_to_save > SAVE_AGAIN_SECONDS:
            self._tried_to_save = now
            self._household.save_what_is_unsaved()

    def _answer(self, words: str | None, command: Command) -> None:
        if command.intent in settings.STEPS:
            command = self._adjusted(command)
        self.reply = reply = self._household.send(command)
        self._spoke_at = self._clock()
        if self._floor and (reply.parts or self._floor.due):  # Typed coaching interrupts nothing.
            self._floor.say(reply)
        self._show_audio_status()
        for view in self._views:
            view.show(Exchange(words, reply, self._settings.volume))
        if self._floor:
            self._floor.sound.switch_microphone(
                on=not reply.is_goodbye or self._afterwards is Afterwards.WAIT
            )
            likely = map(self._household.rehearse, reply.scene.offers.values())
            self._floor.playback.prepare(
                [part for next_ in likely if next_ for part in next_.parts]
            )

    def _adjusted(self, command: Command) -> Command:
        """Changes the voice, unless it can go no further or the game is not heeding."""
        if self.reply.question.read(command) != command:
            return command
        before, self._settings = self._settings, self._settings.stepped(command.intent)
        if self._floor:
            self._floor.playback.adjust(self._settings)
        try:
            settings.change(volume=self._settings.volume, rate=self._settings.rate)
        except UserError as error:
            log.warning("%s", error)
        return command if self._settings != before else Command(Intent.AT_LIMIT, command.via)

    def _show_audio_status(self) -> None:
        if self._floor and self._floor.audio_status is not self._audio_status:
            self._audio_status = self._floor.audio_status
            for view in self._views:
                view.show_audio_status(self._audio_status)
