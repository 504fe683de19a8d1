"""This module holds every threshold by which the game decides that somebody has spoken to it."""

import math
from dataclasses import dataclass

from skill import Cost


@dataclass(frozen=True)
class Thresholds:
    """These are the probabilities, ratios and times against which speech is measured."""

    # A command needs this probability where a mistake costs nothing. So does a near miss.
    harmless_probability: float = 0.25
    # A command needs this where a mistake costs a needless question or remark.
    check_probability: float = 0.5
    # A command needs this where a mistake moves a figure.
    move_probability: float = 0.85
    # A command needs this to wake the game, or to move a figure amid much talk.
    beyond_doubt_probability: float = 0.95
    # Speech may be dropped as coaching from this posterior, averaged over the two decodings.
    coaching_posterior: float = 0.375
    # A frame is voiced if the voice activity detector (VAD) gives it more than this.
    voiced_probability: float = 0.4

    # Speech that is this many times as slow as usual, and is missed, is decoded again faster.
    drawn_out_ratio: float = 1.5
    # One level is noticeably above another at this ratio. Such a sound wakes the VAD.
    noticeable_ratio: float = 1.5
    # A voice stands out from the noise floor, or from other voices, at this ratio.
    audible_ratio: float = 2.5
    # A try or a tractor noise must be this far above the noise floor. Talk that is this far below
    # an utterance doesn't count against it.
    loud_ratio: float = 4
    # A frame below this share of an utterance's peak level is part of a pause.
    faint_ratio: float = 0.1
    # Speech must be this far above the residual echo of the game's own sound.
    signal_to_echo_ratio: float = 2.2
    # A word that the game has itself just said must be this far above that echo.
    game_word_to_echo_ratio: float = 3.5

    # An utterance includes this much from before the VAD fired, since it misses soft beginnings.
    pre_roll_seconds: float = 0.45
    # The VAD is not run once nothing has been noticeably above the noise floor for this long.
    vad_sleep_seconds: float = 1
    # This pause ends a certain answer, where the question says that haste is harmless.
    quick_pause_seconds: float = 0.1
    # This pause ends a certain answer at any question.
    answer_pause_seconds: float = 0.22
    # This pause ends anything else. It is doubled after an unfinished phrase, like "roll the".
    talk_pause_seconds: float = 0.7
    # A child's try at an answer lasts no longer than this.
    longest_try_seconds: float = 1.3
    # An utterance that lasts longer than this is dropped without being decoded.
    longest_utterance_seconds: float = 6
    # Two near misses with the same meaning add up if they come within this time.
    repeat_window_seconds: float = 8
    # After more talk than this, with no command in it, it may be that nobody is playing.
    much_talk_seconds: float = 5
    # A heard word may be the game's own if the game said it within this time of it.
    game_word_margin_seconds: float = 1
    # The game stops waiting for an answer after this long.
    give_up_seconds: float = 10 * 60

    def needed_to_accept(self, cost: Cost, talk_seconds: float) -> float:
        """Returns the probability that a command needs, given what a mistake would cost."""
        if cost is Cost.NOTHING:
            return self.harmless_probability
        if cost is Cost.CHECK:
            return self.check_probability
        return self._needed_for_a_move(talk_seconds)

    def needed_to_be_sure(self, cost: Cost, talk_seconds: float) -> float:
        """Returns the probability at which a command also shows that somebody is playing.

        A command that is accepted with less is marked as doubtful.
        """
        if cost is Cost.MOVE:
            return self.beyond_doubt_probability
        return self._needed_for_a_move(talk_seconds)

    def pause_level(self, peak_level: float, background_level: float) -> float:
        """Returns the level below which a voice with that peak has paused.

        Over background speech, it is at least half-way between the two, in decibels.
        """
        return max(self.faint_ratio * peak_level, math.sqrt(peak_level * background_level))

    def _needed_for_a_move(self, talk_seconds: float) -> float:
        amid_much_talk = talk_seconds > self.much_talk_seconds
        return self.beyond_doubt_probability if amid_much_talk else self.move_probability


THRESHOLDS = Thresholds()
