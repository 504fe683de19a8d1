"""The host is the game's loop. It gives one reply to each thing that the family does."""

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
from offline_voice.table.inputs import End, Input, Inputs, Said, Tapped
from offline_voice.table.view import AudioStatus, Exchange, View
from offline_voice.understanding.meaning import understand
from skill import Command, Intent, LaunchChoices, Part, UserError, Via

if TYPE_CHECKING:  # A typed game loads no audio code.
    from offline_voice.table.floor import Floor

TICK_SECONDS = 0.05  # With no input for this long, the host still sees what is due.
SAVE_AGAIN_SECONDS = 2

log = logging.getLogger(__name__)


class Afterwards(Enum):
    """This is what the program does after a goodbye."""

    EXIT = auto()
    REST = auto()  # It turns the microphone off, and waits for a tap.
    WAIT = auto()  # It waits for "let's play", or a tap.


class Host:
    """The host takes each input to the dialogue, and each reply to the speaker and the views."""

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
        """Greets the family at once. A typed game has no floor, since it has no sound."""
        self._household = household
        self._views = views
        self._floor = floor
        self._settings = chosen
        self._afterwards = afterwards
        self._clock = clock
        self._audio_status = AudioStatus.SILENT  # The views were last told this.
        self._last_spoke_at = clock()
        self._tried_to_save_at = clock()
        first_intent = Intent.REST if afterwards is Afterwards.WAIT else Intent.LAUNCH
        self._answer(Command(first_intent, launch=choices), words=None)

    def run(self, inputs: Inputs) -> None:
        """Plays until the input ends, or a goodbye ends the program."""
        try:
            with contextlib.suppress(EOFError):
                while not (self.reply.is_goodbye and self._afterwards is Afterwards.EXIT):
                    self.step(inputs)
            if self._floor:
                self._floor.finish_speaking()
        finally:
            self._household.save_what_is_unsaved()

    def step(self, inputs: Inputs) -> None:
        """Takes one input, if one comes soon, and then does whatever is due."""
        try:
            next_input = inputs.get(timeout=TICK_SECONDS)
        except queue.Empty:
            next_input = None
        self._take(next_input)
        self._answer_what_the_floor_has()
        self._show_audio_status()
        self._send_the_follow_up_when_due()
        self._save_again_when_due()

    def _take(self, next_input: "Input | None") -> None:
        match next_input:
            case End.QUIT:
                raise KeyboardInterrupt
            case End.OF_INPUT:
                raise EOFError
            case Said():
                self._take_words(next_input)
            case Tapped():
                self._take_a_tap(next_input)
            case frame if frame and self._floor:
                self._floor.hear(frame)

    def _take_words(self, said: Said) -> None:
        """Answers typed words at once, even in the middle of an instruction."""
        question = self.reply.question
        command = understand(said.text, question, self.reply.scene.names, said.via)
        heard.log.info('Typed "%s". Taken for %s.', said.text, question.read(command).means)
        if self._is_heeded(command):
            self._answer(command, said.text)

    def _take_a_tap(self, tap: Tapped) -> None:
        """Passes a tap to the floor, which lets an instruction finish first.

        It doesn't count if the game has moved on since, or already has a command to answer.
        """
        is_stale = tap.shown is not self.reply
        is_busy = self._floor is not None and self._floor.is_busy
        if is_stale or is_busy or not self._is_heeded(tap.command):
            for view in self._views:
                view.show_ignored_tap()
        elif self._floor:
            self._floor.tap(tap.command)
        else:
            self._answer(tap.command, words="")

    def _is_heeded(self, command: Command) -> bool:
        """Whether the command gets a reply. After a goodbye, only waking and forgetting do."""
        return not self.reply.is_goodbye or self.reply.question.takes(command.intent)

    def _answer_what_the_floor_has(self) -> None:
        """Answers the word, tap or silence that the floor was holding, once it is due."""
        due = self._floor.due if self._floor else None
        if due is None:
            return
        is_a_silence = not due.text and due.command.via is not Via.TAPPED
        self._answer(due.command, words=None if is_a_silence else due.text)

    def _send_the_follow_up_when_due(self) -> None:
        """Sends the reply's follow-up command, once the game has been silent for long enough."""
        follow_up = self.reply.follow_up
        if self._audio_status is AudioStatus.SPEAKING:
            self._last_spoke_at = self._clock()
        elif follow_up and self._clock() - self._last_spoke_at > follow_up.after_seconds:
            self._answer(follow_up.command, words="")

    def _save_again_when_due(self) -> None:
        """Every few seconds, tries again to write anything that could not be saved."""
        if self._clock() - self._tried_to_save_at > SAVE_AGAIN_SECONDS:
            self._tried_to_save_at = self._clock()
            self._household.save_what_is_unsaved()

    def _answer(self, command: Command, words: str | None) -> None:
        """Gets the dialogue's reply, and says and shows it.

        The views show `words` as what was heard. They are empty for a tap, and None for a silence.
        """
        if command.intent in settings.STEPS:
            command = self._adjust_the_voice(command)
        self.reply = self._household.send(command)
        self._last_spoke_at = self._clock()
        # Typed coaching has an empty reply, which must not cut short what is being said.
        if self._floor and (self.reply.parts or self._floor.due):
            self._floor.say(self.reply)
        self._show_audio_status()
        for view in self._views:
            view.show(Exchange(words, self.reply, self._settings.volume))
        if self._floor:
            keeps_listening = not self.reply.is_goodbye or self._afterwards is Afterwards.WAIT
            self._floor.sound.switch_microphone(on=keeps_listening)
            self._floor.playback.prepare(self._likely_next_parts())

    def _likely_next_parts(self) -> list[Part]:
        """The lines and sounds of the replies to each answer on offer, to be got ready early."""
        parts: list[Part] = []
        for command in self.reply.scene.offers.values():
            if reply := self._household.rehearse(command):
                parts += reply.parts
        return parts

    def _adjust_the_voice(self, command: Command) -> Command:
        """Makes the voice louder, quieter, faster or slower, and remembers that.

        It returns the command for the dialogue, which is `AT_LIMIT` if nothing could change.
        """
        is_ignored = self.reply.question.read(command) != command  # A pause ignores it.
        if is_ignored:
            return command
        before = self._settings
        self._settings = before.stepped(command.intent)
        if self._floor:
            self._floor.playback.adjust(self._settings)
        try:
            settings.change(volume=self._settings.volume, rate=self._settings.rate)
        except UserError as error:
            log.warning("%s", error)
        return Command(Intent.AT_LIMIT, command.via) if self._settings == before else command

    def _show_audio_status(self) -> None:
        """Tells the views when the game begins or stops speaking or listening."""
        if self._floor is None:
            return
        status = self._floor.audio_status
        if status is not self._audio_status:
            self._audio_status = status
            for view in self._views:
                view.show_audio_status(status)
