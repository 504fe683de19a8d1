"""The echo canceller subtracts the echo of what was played, and measures how well that works.

Cancellers that are made for calls suppress a child along with the echo. This one relies on a
linear filter, which keeps the child. Its steps each have a module:

1. `delay` finds the speaker's delay by GCC-PHAT.
2. `drift` follows that delay as the two devices' clocks drift apart.
3. `reference` resamples what was played, so that it lines up with the microphone's frame.
4. `adaptive_filter` estimates the echo, which is subtracted from the frame.
5. `suppressor` turns down the residual echo.
6. `coherence` notices when the echo path has changed, so that it is learnt again.
"""

from collections import deque

import numpy as np

from offline_voice.sound.audio import FRAME, FRAME_SECONDS, SPEAKING_RATE, Audio, Frame
from offline_voice.sound.echo.adaptive_filter import AdaptiveFilter
from offline_voice.sound.echo.coherence import CoherenceTest
from offline_voice.sound.echo.delay import LONGEST_DELAY_SECONDS, find_echo
from offline_voice.sound.echo.drift import DriftTracker
from offline_voice.sound.echo.reference import RATE_RATIO, ReferenceSignal
from offline_voice.sound.echo.spectra import FrameSpectra
from offline_voice.sound.echo.suppressor import NOISE_MARGIN, Cleaned, ResidualEchoSuppressor

# The search for the delay.
SEARCHED_FRAMES = 24
FRAMES_BETWEEN_SEARCHES = 8
FRAMES_BEFORE_A_FRESH_SEARCH = 20  # Sooner after a change of path, it would find the old echo.
SAME_POSITION_SAMPLES = 4
FAILED_SEARCHES_FOR_NO_ECHO = 10
SOUNDING_SECONDS = 2  # A failed search counts only if the speaker has been sounding for this long.
DELAY_AVERAGED_FRAMES = 16

# The adaptive filter.
FILTER_LEAD_SAMPLES = 240  # The filter starts this long before the strongest echo.
LEAKAGE_THRESHOLD = 0.03  # A frame is well cancelled if no more of the echo's power is left.
GOOD_FRAMES_TO_WORK = 15
GOOD_FRAMES_TO_CONVERGE = 150  # From then on, learning from every other frame is enough.
LEAST_REFERENCE_LEVEL = 1e-2  # A near-silent reference must not suggest a huge echo gain.

# The filter has diverged if subtracting its estimate makes so many frames in a row so much louder.
DIVERGED_FRAMES = 2
DIVERGED_ENERGY_RATIO = 1.5

NOISE_FLOOR_RISE = 1.01  # The noise floor may rise by this factor in each frame.
NEGLIGIBLE_ECHO_RATIO = 100  # An echo this many times below the noise floor proves nothing.


class Canceller:
    """The canceller cleans each frame from the microphone, and says how far it can be trusted."""

    def __init__(self, played: ReferenceSignal) -> None:
        self.played = played
        # The delay is the seconds from handing a sound to the speaker to getting it from the
        # microphone. It is None until an echo has been found.
        self.delay: float | None = None

        self._tracker = DriftTracker()
        self._filter = AdaptiveFilter()
        self._suppressor = ResidualEchoSuppressor()
        self._coherence = CoherenceTest()
        self._good_frames = 0  # This many frames in a row were well cancelled.
        self._worsened_frames = 0  # This many in a row were made louder by cancelling.
        self._noise_floor_energy = 1.0  # This is the energy of the quietest frame lately.

        self._recent_frames: deque[Audio] = deque(maxlen=SEARCHED_FRAMES)
        self._frames_until_search = FRAMES_BETWEEN_SEARCHES
        self._failed_searches = 0
        self._search_confirmed_delay = False
        # A new position is believed only when two searches in a row find it.
        self._unconfirmed_position: float | None = None

    @property
    def is_sure_of_delay(self) -> bool:
        """Tells whether a search or good cancelling has confirmed it since the path changed."""
        return self._search_confirmed_delay or self._good_frames > 0

    @property
    def no_echo(self) -> bool:
        """Tells whether the microphone doesn't hear the speaker at all, as with headphones."""
        has_given_up = self._failed_searches >= FAILED_SEARCHES_FOR_NO_ECHO
        return has_given_up and self._unconfirmed_position is None

    @property
    def works(self) -> bool:
        """Tells whether the frames are clean enough to listen to while the game speaks."""
        cancels_well = self._good_frames >= GOOD_FRAMES_TO_WORK
        return self.no_echo or (cancels_well and self._unconfirmed_position is None)

    def clean(self, frame: Frame) -> Cleaned:
        """Takes the echo out of a frame. It must be given every frame, since it counts them."""
        self._advance(frame)
        if self.delay is None:
            cleaned = Cleaned(frame.audio)
        else:
            self.delay += (self._momentary_delay - self.delay) / DELAY_AVERAGED_FRAMES
            cleaned = self._cancel(frame.audio)
        if self._frames_until_search <= 0 and self._is_worth_searching():
            self._search_for_delay()
        return cleaned

    @property
    def _momentary_delay(self) -> float:
        """Returns the delay at this frame. It jitters, since the speaker takes whole blocks."""
        return (self.played.end - self._tracker.position) / SPEAKING_RATE

    def _advance(self, frame: Frame) -> None:
        """Notes what was played and heard, and moves every position on by one frame."""
        for block, _ in frame.played:
            self.played.add(block)
        self._recent_frames.append(frame.audio)
        energy = float(frame.audio @ frame.audio) + 1e-9
        self._noise_floor_energy = min(energy, self._noise_floor_energy * NOISE_FLOOR_RISE)
        self._tracker.advance()
        if self._unconfirmed_position is not None:
            self._unconfirmed_position += FRAME * RATE_RATIO
        self._frames_until_search -= 1

    def _cancel(self, audio: Audio) -> Cleaned:
        """Subtracts the estimated echo, learns from the error, and suppresses what is left."""
        reference = self.played.resampled(self._tracker.position + FILTER_LEAD_SAMPLES, FRAME)
        echo = self._filter.estimate_echo(reference)
        if echo is None:
            return self._suppressor.pass_through(audio)
        error = audio - echo
        spectra = FrameSpectra.of(echo, error)

        has_converged = self._good_frames >= GOOD_FRAMES_TO_CONVERGE
        if not has_converged or self._good_frames % 2 == 1:
            self._filter.adapt(spectra)
            self._tracker.adapt(spectra, self._filter.noise_power)
        cleaned = self._suppressor.suppress(error, spectra, self._filter.late_reverb_power)
        self._coherence.add(spectra)
        is_worse = error @ error > DIVERGED_ENERGY_RATIO * (audio @ audio)
        self._worsened_frames = self._worsened_frames + 1 if is_worse else 0
        self._assess_cancelling(echo)
        return cleaned

    def _assess_cancelling(self, echo: Audio) -> None:
        """Counts the well-cancelled frames, and starts again if the echo path has changed."""
        if self._suppressor.error_is_unexplained and self._path_has_changed():
            self._search_confirmed_delay = False
            self._learn_the_path_again()
            self._frames_until_search = FRAMES_BEFORE_A_FRESH_SEARCH
        elif self._suppressor.leakage(self._noise_floor_energy) > LEAKAGE_THRESHOLD:
            self._good_frames = 0
        elif echo @ echo > self._noise_floor_energy / NEGLIGIBLE_ECHO_RATIO:
            self._good_frames += 1

    def _path_has_changed(self) -> bool:
        """Coherence shows any change. Divergence shows a dropout sooner, as a last word needs."""
        has_diverged = self.works and self._worsened_frames >= DIVERGED_FRAMES
        return has_diverged or self._coherence.shows_a_changed_path()

    def _learn_the_path_again(self) -> None:
        reference = self.played.resampled(self._tracker.position, SEARCHED_FRAMES * FRAME)
        echo_gain = np.std(self._recent_frames) / (reference.std() + LEAST_REFERENCE_LEVEL)
        self._filter.raise_uncertainty(float(echo_gain))
        self._suppressor = ResidualEchoSuppressor()
        self._coherence = CoherenceTest()
        self._good_frames = 0

    def _is_worth_searching(self) -> bool:
        """Tells whether there has been a sound to echo, and something heard is unexplained."""
        if len(self._recent_frames) < SEARCHED_FRAMES:
            return False
        searched_seconds = LONGEST_DELAY_SECONDS + SEARCHED_FRAMES * FRAME_SECONDS
        silent_samples = self.played.end - self.played.last_sound
        if silent_samples > searched_seconds * SPEAKING_RATE:
            return False
        if self.no_echo:
            frame_energy = float(np.var(self._recent_frames)) * FRAME
            return frame_energy > NOISE_MARGIN * self._noise_floor_energy
        return not self.works or self._suppressor.error_is_unexplained

    def _search_for_delay(self) -> None:
        """Looks for the echo, and moves the filter there if the last search found it there too."""
        self._frames_until_search = FRAMES_BETWEEN_SEARCHES
        found_before = self._unconfirmed_position
        self._unconfirmed_position = None
        found = find_echo(np.concatenate(self._recent_frames), self.played)
        if found is None:
            self._count_failed_search()
        elif self.delay is not None and self._filter_covers(found):
            self._confirm_delay()
        elif found_before is None or abs(found - found_before) > SAME_POSITION_SAMPLES:
            self._unconfirmed_position = found
        else:
            self._tracker.jump_to(found)
            self.delay = self._momentary_delay
            self._confirm_delay()
            self._learn_the_path_again()

    def _confirm_delay(self) -> None:
        self._search_confirmed_delay = True
        self._failed_searches = 0

    def _filter_covers(self, position: float) -> bool:
        """Tells whether an echo of this position is one that the filter already models.

        In a room, the strongest echo may be now the direct sound and now a reflection. So a filter
        that cancels well stays where it is for any echo near its start.
        """
        samples_later = self._tracker.position - position
        if abs(samples_later) <= SAME_POSITION_SAMPLES:
            return True
        is_near_the_start = -FILTER_LEAD_SAMPLES / 2 < samples_later < 2 * FRAME
        return is_near_the_start and self._good_frames > 0

    def _count_failed_search(self) -> None:
        """Counts it as evidence that there is no echo, if an echo should have been found."""
        if self._good_frames == 0 and self._speaker_has_been_sounding():
            self._failed_searches += 1
            if self.no_echo:
                self.delay = None

    def _speaker_has_been_sounding(self) -> bool:
        """Tells whether each recent half second had sound, so that even a late echo would show."""
        end = self.played.end
        recent = self.played.between(end - SOUNDING_SECONDS * SPEAKING_RATE, end)
        half_seconds = recent.reshape(2 * SOUNDING_SECONDS, -1)
        return bool(half_seconds.any(axis=1).all())
