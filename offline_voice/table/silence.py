"""The silence timer decides when nobody has answered for too long."""

from offline_voice.sound.audio import FRAME_SECONDS
from skill import Intent


class SilenceTimer:
    """It counts the frames in which the game waits for an answer."""

    def __init__(self, give_up_seconds: float) -> None:
        self._give_up_seconds = give_up_seconds
        self._silent_seconds = 0.0  # No voice has been heard for this long.
        self._unanswered_seconds = 0.0  # Nobody has shown for this long that they are playing.

    def restart(self, *, somebody_plays: bool) -> None:
        """Starts the wait for a new question."""
        self._silent_seconds = 0.0
        if somebody_plays:
            self._unanswered_seconds = 0.0

    def count_a_frame(self, *, has_a_voice: bool) -> None:
        """Talk puts off a nudge, but not the goodbye, or a television would keep the game awake."""
        self._unanswered_seconds += FRAME_SECONDS
        self._silent_seconds = 0.0 if has_a_voice else self._silent_seconds + FRAME_SECONDS

    def overdue(self, nudge_after: float | None, *, may_give_up: bool) -> Intent | None:
        """The event for a wait that has gone on too long, if it has."""
        if may_give_up and self._unanswered_seconds > self._give_up_seconds:
            return Intent.LONG_SILENCE
        if nudge_after is not None and self._silent_seconds > nudge_after:
            return Intent.SILENCE
        return None
