"""The sound system joins the speaker, the microphone and the echo canceller."""

from collections import deque
from collections.abc import Callable
from typing import Any

from offline_voice.sound.audio import QUIETEST, Audio, Frame, level
from offline_voice.sound.devices import Microphone, Speaker
from offline_voice.sound.echo.canceller import Canceller
from offline_voice.sound.echo.reference import ReferenceSignal
from offline_voice.sound.echo.suppressor import Cleaned
from offline_voice.sound.high_pass import HighPass

MOST_KEPT_BLOCKS = 200  # No more of the speaker's blocks wait for a microphone to collect them.
MOST_BLOCKS_PER_FRAME = 30  # If the speaker took more between two frames, the microphone was away.
METER_DECAY = 0.85  # The level keeps this share in each frame, so that a meter shows a short word.
UNKNOWN_DELAY_SECONDS = 1.6  # This is allowed until the speaker's delay has been measured.


class SoundSystem:
    """The sound system pairs each frame with what the speaker played, and cleans it of the echo.

    The devices' threads only collect sound. Whoever is handed a frame must call `clean` with it.
    """

    def __init__(
        self,
        microphone: str | None,
        speaker: str | None,
        take: Callable[[int], tuple[Audio, Any]],
        deliver: Callable[[Frame], None],
    ) -> None:
        """Opens the devices with these names, or the system's default for None.

        `take` returns that many samples for the speaker, and a label for what they are part of.
        `deliver` is called with each raw frame.
        """
        self.canceller = Canceller(ReferenceSignal())
        self.level = QUIETEST  # This is the microphone's level, for a meter.
        self._take = take
        self._deliver = deliver
        self._high_pass = HighPass()
        self._canceller_has_worked = False
        # The next frame collects these two.
        self._played: deque[tuple[Audio, Any]] = deque(maxlen=MOST_KEPT_BLOCKS)
        self._had_a_gap = False

        self.speaker = Speaker(speaker, self._feed_speaker)
        self.speaker.on_gap = self._note_speaker_gap
        self.microphone = Microphone(microphone, self._collect_frame)
        self.microphone.on_gap = self._note_microphone_gap

    @property
    def how_interrupting_works(self) -> str:
        """Says whether the game can listen while it speaks, in words for a grown-up."""
        if self.canceller.no_echo:
            return (
                "works. The microphone doesn't hear the speaker, so there is no delay to measure."
            )
        if self.canceller.delay is None:
            return "not here, since I couldn't measure the speaker's delay. The game takes turns."
        delay = f"The speaker's delay is {1000 * self.canceller.delay:.0f} ms."
        if self._canceller_has_worked:  # A dropout since then doesn't undo that.
            return f"works. {delay}"
        return f"not here, so the game takes turns. {delay} A lower volume may help."

    @property
    def delay(self) -> float:
        """Returns the seconds to allow for a sound to reach the microphone."""
        if self.canceller.no_echo:
            return 0
        measured = self.canceller.delay
        if measured is None:
            return UNKNOWN_DELAY_SECONDS
        if not self.canceller.is_sure_of_delay:
            return max(measured, UNKNOWN_DELAY_SECONDS)
        return measured

    def clean(self, frame: Frame) -> Cleaned:
        """Takes the hum and the game's own sound out of a frame. It must be given every frame."""
        if frame.follows_a_gap or self._delay_is_impossible():
            # The microphone may still deliver sound from before, which would show the old delay.
            self.canceller.played.erase()
            self._measure_again()
        elif len(frame.played) > MOST_BLOCKS_PER_FRAME:
            self._measure_again()
        audio = self._high_pass(frame.audio)
        self.level = max(level(audio), self.level * METER_DECAY)
        if self.canceller.works:
            self._canceller_has_worked = True
        return self.canceller.clean(frame._replace(audio=audio))

    def choose(self, kind: str, name: str | None) -> None:
        """Switches the "microphone" or the "speaker" to the device with this name."""
        device = self.microphone if kind == "microphone" else self.speaker
        device.name = name
        self._measure_again()

    def switch_microphone(self, *, on: bool) -> None:
        if not on:
            self.microphone.close()
        elif self.microphone.is_closed:
            self.microphone = type(self.microphone)(self.microphone.name, self._collect_frame)
            self.microphone.on_gap = self._note_microphone_gap

    def close(self) -> None:
        self.microphone.close()
        self.speaker.close()

    def _delay_is_impossible(self) -> bool:
        """Tells whether the echo seems to come before the sound.

        It does once the speaker has missed some blocks that the microphone didn't miss, even in a
        gap too short to be reported. The canceller would then subtract nothing, and never notice.
        """
        return self.canceller.delay is not None and self.canceller.delay < 0

    def _measure_again(self) -> None:
        """Starts with a canceller that has learnt nothing.

        It keeps the reference signal, since the floor tells the time by its positions.
        """
        self.canceller = Canceller(self.canceller.played)
        self._canceller_has_worked = False

    def _note_speaker_gap(self) -> None:
        self._had_a_gap = True

    def _note_microphone_gap(self) -> None:
        """Counts the gap only if there is a delay for it to spoil.

        A microphone with a noise gate is reopened often. With headphones, that changes nothing.
        """
        if self.canceller.delay is not None:
            self._had_a_gap = True

    def _feed_speaker(self, count: int) -> Audio:
        """Returns the speaker's next samples, and keeps them for the next frame."""
        audio, label = self._take(count)
        self._played.append((audio, label))
        return audio

    def _collect_frame(self, audio: Audio) -> None:
        # The speaker's thread may be adding to the blocks, so they are taken one by one.
        played = [self._played.popleft() for _ in range(len(self._played))]
        follows_a_gap = self._had_a_gap
        if follows_a_gap:
            self._had_a_gap = False
        self._deliver(Frame(audio, played, follows_a_gap))
