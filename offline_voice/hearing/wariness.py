"""In a room that keeps talking, some sound will pass for an answer sooner or later."""

from offline_voice.hearing import thresholds
from offline_voice.hearing.grammar import USUAL
from offline_voice.hearing.heard import Heard
from offline_voice.sound.audio import FRAME_SECONDS
from skill import Cost, Question


class Wariness:
    """After much talk that wasn't for the game, a turn starts on plain words or on a second try."""

    def __init__(self) -> None:
        self._talk = self._talk_before = self._now = 0.0
        self._doubted = ("", 0.0)  # The latest meaning that was turned away, and when.

    def count(self, *, voiced: bool) -> None:
        """Called for each frame."""
        self._now += FRAME_SECONDS
        self._talk += FRAME_SECONDS * (voiced - self._talk / thresholds.TALK_MEMORY)

    def begin_utterance(self) -> None:
        self._talk_before = self._talk

    def admits(self, heard: Heard, question: Question) -> bool:
        command = question.read(heard.command)
        moves = question[heard.command.intent].cost is Cost.MOVE
        if (question.starts_a_turn or moves) and self._talk_before > thresholds.MUCH_TALK:
            stray = moves and heard.command.brief and heard.text not in USUAL
            doubtful = stray or heard.sureness < thresholds.AMID_TALK
            if not heard.sureness or (doubtful and not self._is_said_again(command.means)):
                return False
        if heard.sureness:
            self._talk = 0
        return True

    def _is_said_again(self, means: str) -> bool:
        (before, then), self._doubted = self._doubted, (means, self._now)
        return means == before and self._now - then < thresholds.SAID_AGAIN
