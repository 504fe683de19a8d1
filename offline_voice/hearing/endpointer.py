"""The endpointer finds where each utterance begins, and measures the pauses within it.

It follows the nearest voice, so an answer can be cut out of a television's talk. It knows nothing
of words: the listener decides which pause ends an utterance.
"""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from offline_voice.hearing.detector import NoiseFloor, VoiceDetector
from offline_voice.hearing.evidence import Evidence
from offline_voice.hearing.speech_levels import SpeechLevels
from offline_voice.hearing.thresholds import Thresholds
from offline_voice.sound.audio import FRAME_SECONDS, Audio, in_frames, level
from offline_voice.sound.high_pass import ABOVE_THE_HUM, HighPass


class MeasuredFrame(NamedTuple):
    """This is one frame from the microphone, with what was measured in it."""

    audio: Audio
    level: float  # Mains hum is left out of this.
    residual_echo: float  # This much of the game's own sound may be left in the frame.
    voice_probability: float  # It is 0 where the VAD was not run.


@dataclass
class Utterance:
    """An utterance is the speech that is being collected, from its pre-roll to the latest frame."""

    thresholds: Thresholds
    frames: list[MeasuredFrame]
    follows_a_gap: bool  # The game wasn't listening just before the first frame.
    background_level: float  # It stands out from other speech at this level, if that isn't 0.
    peak_level: float  # This is the level of its loudest voiced frame.
    ends_voiced: bool = True  # The VAD found a voice in the latest frame.
    # So many frames at its end are unvoiced, or far below the peak.
    pause_frames: int = 0
    # So many frames at its end are far below the peak. That shows a pause sooner than the VAD
    # does, but less surely.
    faint_frames: int = 0

    @property
    def audio(self) -> Audio:
        return np.concatenate([frame.audio for frame in self.frames])

    @property
    def is_too_long(self) -> bool:
        return len(self.frames) > in_frames(self.thresholds.longest_utterance_seconds)

    @property
    def has_paused(self) -> bool:
        """Whether the pause is long enough to end a certain answer.

        It must be longer while the VAD still finds a voice, because consonants can be faint for as
        long as a pause, as in "the sheep fell".
        """
        needed_seconds = self.thresholds.answer_pause_seconds
        if self.ends_voiced:
            needed_seconds += self.thresholds.quick_pause_seconds
        return self.pause_frames >= in_frames(needed_seconds)

    def add(self, frame: MeasuredFrame, *, is_voiced: bool) -> None:
        """Takes the next frame, and updates the peak level and the length of the pause.

        An utterance that is too long stores no more frames, but is still followed to its end.
        """
        if not self.is_too_long:
            self.frames.append(frame)
        self.ends_voiced = is_voiced
        if is_voiced:
            self.peak_level = max(self.peak_level, frame.level)
        is_faint = frame.level < self.thresholds.pause_level(self.peak_level, self.background_level)
        self.faint_frames = self.faint_frames + 1 if is_faint else 0
        self.pause_frames = self.pause_frames + 1 if is_faint or not is_voiced else 0


class FrameMeter:
    """The meter measures each frame's level and voice probability, and tracks the noise floor."""

    def __init__(self, thresholds: Thresholds) -> None:
        self.noise_floor = NoiseFloor()
        self._thresholds = thresholds
        self._without_hum = HighPass(ABOVE_THE_HUM)
        self._vad = VoiceDetector(self.noise_floor)
        self._has_heard_the_room = False  # No frame has yet been free of the game's own sound.
        self._calm_seconds = 0.0  # For so long, nothing has risen noticeably above the floor.

    def reset_the_vad(self) -> None:
        self._vad.reset()

    def overhear(self, audio: Audio) -> None:
        """Lets a frame with the game's voice in it count for the noise floor, but only at first.

        Until the room itself has been heard, the pauses in the greeting are all there is to go by.
        """
        if not self._has_heard_the_room:
            self.noise_floor.add(self._without_hum(audio))

    def measure(self, audio: Audio, residual_echo: float) -> MeasuredFrame:
        """Measures the next frame. The VAD is skipped in a calm room, and for mere echo.

        The first saves time. The second is needed because the game's voice is a voice too.
        """
        thresholds = self._thresholds
        filtered = self._without_hum(audio)
        frame_level = level(filtered)
        if frame_level > residual_echo:
            self._add_to_the_noise_floor(filtered)
        is_noticeable = frame_level > self.noise_floor.level * thresholds.noticeable_ratio
        self._calm_seconds = 0 if is_noticeable else self._calm_seconds + FRAME_SECONDS

        is_calm = self._calm_seconds > thresholds.vad_sleep_seconds
        may_be_echo = frame_level < residual_echo * thresholds.signal_to_echo_ratio
        voice_probability = 0 if is_calm or may_be_echo else self._vad.voice_probability(filtered)
        return MeasuredFrame(audio, frame_level, residual_echo, voice_probability)

    def _add_to_the_noise_floor(self, filtered: Audio) -> None:
        """Adds a frame of the room. The first one clears out the greeting, but for its pauses."""
        if not self._has_heard_the_room:
            self.noise_floor.keep_the_pauses()
            self._has_heard_the_room = True
        self.noise_floor.add(filtered)


class Endpointer:
    """The endpointer collects frames into one utterance at a time."""

    def __init__(self, thresholds: Thresholds) -> None:
        self._thresholds = thresholds
        self._meter = FrameMeter(thresholds)
        self._speech_levels = SpeechLevels(thresholds)
        # The next utterance will begin with these, the latest frames.
        self._pre_roll: deque[MeasuredFrame] = deque(maxlen=in_frames(thresholds.pre_roll_seconds))
        self._pre_roll_follows_a_gap = False
        self._utterance: Utterance | None = None

    @property
    def hears_a_player(self) -> bool:
        """Whether an utterance is under way that is not far fainter than the players have been."""
        faintest = self._speech_levels.quietest_player_level / self._thresholds.audible_ratio
        return self._utterance is not None and self._utterance.peak_level > faintest

    def overhear(self, audio: Audio) -> None:
        """Takes a frame in which the game is speaking, and which is part of no utterance."""
        self._meter.overhear(audio)

    def add(self, audio: Audio, residual_echo: float) -> Utterance | None:
        """Takes the next frame, and returns the utterance that is under way, if any is."""
        frame = self._meter.measure(audio, residual_echo)
        is_voiced = frame.voice_probability > self._thresholds.voiced_probability
        self._speech_levels.add(frame.level if is_voiced else 0)
        if len(self._pre_roll) == self._pre_roll.maxlen:  # Its oldest frame is about to drop out.
            self._pre_roll_follows_a_gap = False
        self._pre_roll.append(frame)

        new_utterance = self._utterance_begun_by(frame) if is_voiced else None
        if new_utterance:
            self._utterance = new_utterance
        elif self._utterance:
            self._utterance.add(frame, is_voiced=is_voiced)
        return self._utterance

    def evidence(self, utterance: Utterance) -> Evidence:
        """Gathers the measurements of an utterance, and of the room around it, for the judge."""
        frames = utterance.frames
        talk_frames = self._speech_levels.frames_of_talk(utterance.peak_level, len(frames))
        return Evidence(
            levels=np.array([frame.level for frame in frames]),
            residual_echoes=np.array([frame.residual_echo for frame in frames]),
            voice_probabilities=np.array([frame.voice_probability for frame in frames]),
            thresholds=self._thresholds,
            noise_floor=self._meter.noise_floor.level,
            background_level=utterance.background_level,
            quietest_player_level=self._speech_levels.quietest_player_level,
            talk_seconds=talk_frames * FRAME_SECONDS,
            follows_a_gap=utterance.follows_a_gap,
        )

    def note_a_command(self, utterance: Utterance) -> None:
        """Remembers the utterance's level as a player's, and stops counting it as other talk."""
        self._speech_levels.note_a_command(utterance.peak_level, len(utterance.frames))

    def keep_only_the_pause(self, utterance: Utterance) -> None:
        """Cuts the pre-roll back to an utterance's final pause, so no word is decoded twice."""
        self._pre_roll.clear()
        self._pre_roll.extend(utterance.frames[-utterance.pause_frames :])

    def end_the_utterance(self, *, was_taken: bool) -> None:
        """Closes the utterance. If the game took it, none of it may begin the next one."""
        self._utterance = None
        self._pre_roll_follows_a_gap = False
        if was_taken:
            self._pre_roll.clear()

    def abandon_the_utterance(self) -> None:
        """Forgets the utterance under way. If the voice goes on, it begins a new one."""
        self._utterance = None

    def resume_after_a_gap(self) -> None:
        """Forgets the sound so far, since the frames that come next don't follow on from it."""
        self._meter.reset_the_vad()
        self._pre_roll.clear()
        self._pre_roll_follows_a_gap = True
        self._utterance = None

    def _utterance_begun_by(self, voiced_frame: MeasuredFrame) -> Utterance | None:
        """Returns the new utterance that a voiced frame begins, or None if it continues one.

        With none under way, any voice begins one. Otherwise it must stand out from background
        speech that is noticeably louder than any that the current utterance stood out from. So a
        near voice takes over from a television, and does so only once.
        """
        background_level = self._speech_levels.background_level
        stands_out = voiced_frame.level > background_level * self._thresholds.audible_ratio
        if not stands_out:
            background_level = 0  # The frame is itself part of that speech.
        if self._utterance:
            level_to_beat = self._utterance.background_level * self._thresholds.noticeable_ratio
            if background_level <= level_to_beat:
                return None
        return Utterance(
            self._thresholds,
            frames=list(self._pre_roll),
            follows_a_gap=self._pre_roll_follows_a_gap,
            background_level=background_level,
            peak_level=voiced_frame.level,
        )
