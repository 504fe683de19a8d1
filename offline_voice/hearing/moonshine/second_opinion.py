"""A second opinion is what Moonshine makes of one utterance that Vosk has decoded."""

from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from offline_voice.hearing import pitch
from offline_voice.hearing.recogniser import Word
from offline_voice.sound.audio import HEARING_RATE, Audio
from offline_voice.understanding.spelling import tokenise

if TYPE_CHECKING:
    from offline_voice.hearing.moonshine.network import Moonshine, Tensor, Transcript

MARGIN_SECONDS = 0.25  # Vosk may have missed so much of the speech, before or after its words.
PADDING_SECONDS = 0.25  # Moonshine hears a short word better with silence after it.

# Between these, a voice counts as more and more likely to be a small child's.
GROWN_UP_PITCH_HZ = 220
TODDLER_PITCH_HZ = 330

# These say when a transcript is trusted as a grown-up's sentence.
FEWEST_SENTENCE_WORDS = 3
LEAST_LOG_LIKELIHOOD_PER_WORD = -1
HIGHEST_VOICE = 0.7


class SecondOpinion:
    """Each part of the opinion is worked out only when it is first asked for."""

    def __init__(self, moonshine: "Moonshine", audio: Audio, words: list[Word]) -> None:
        """Keeps only the sound around Vosk's words.

        Moonshine would as gladly transcribe a faint television, or the game's own echo.
        """
        self.words = words
        start_seconds = max(words[0].start_seconds - MARGIN_SECONDS, 0)
        end_seconds = words[-1].end_seconds + MARGIN_SECONDS
        speech = audio[int(start_seconds * HEARING_RATE) : int(end_seconds * HEARING_RATE)]
        self._audio = np.pad(speech, (0, int(PADDING_SECONDS * HEARING_RATE)))
        self._moonshine = moonshine

    @cached_property
    def transcript(self) -> "Transcript":
        return self._moonshine.transcribe(self._encoded, len(self._audio) / HEARING_RATE)

    @property
    def text(self) -> str:
        """The transcript in small letters, as Vosk's words are, and with no closing mark."""
        return self.transcript.text.lower().strip(" .,!?")

    @cached_property
    def high_voice(self) -> float:
        """This rises with the pitch, from 0 for a grown-up to 1 for a toddler."""
        pitch_hz = pitch.median_pitch_hz(self._audio)
        return float(np.interp(pitch_hz, (GROWN_UP_PITCH_HZ, TODDLER_PITCH_HZ), (0, 1)))

    @property
    def is_a_grown_ups_sentence(self) -> bool:
        """Whether the transcript is of the kind that Moonshine hears better than Vosk does."""
        words = tokenise(self.text)
        return (
            len(set(words)) >= FEWEST_SENTENCE_WORDS
            and self.transcript.log_likelihood >= LEAST_LOG_LIKELIHOOD_PER_WORD * len(words)
            and self.high_voice <= HIGHEST_VOICE
        )

    def log_likelihood_of(self, text: str) -> float:
        """Returns how likely Moonshine finds other words. They get a capital if its own did."""
        as_it_would_write = text if self.transcript.text[:1].islower() else text.capitalize()
        return self._moonshine.log_likelihood(self._encoded, as_it_would_write)

    @cached_property
    def _encoded(self) -> "Tensor":
        return self._moonshine.encode(self._audio)
