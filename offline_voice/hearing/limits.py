"""Every limit by which the game decides that somebody has spoken to it."""

import math
from dataclasses import dataclass

from skill import Cost


@dataclass(frozen=True)
class Limits:
    # How likely it must be that somebody meant it, for each cost of a mistake
    harmless: float = 0.25  # Also for being asked to say it again.
    check: float = 0.5
    move: float = 0.85
    beyond_doubt: float = 0.95  # For waking the game, and for a move amid much talk.

    coaching: float = 0.375  # Its mean share of the two hearings.
    drawn_out: float = 1.5  # Times as slow as usual. Then what is missed is heard again, faster.
    voice: float = 0.4  # The detector's chance of one.

    # Ratios of levels
    stirring: float = 1.5  # Over the room, to be worth the detector's time.
    audible: float = 2.5  # Over the room, or over other voices.
    loud: float = 4  # Over the room for a try or a tractor noise, and over talk that is no rival.
    faint: float = 0.1  # Of an utterance's loudest frame. Anything less is a pause.
    over_echo: float = 2.2  # Over what may be left of the game's own sound,
    game_word_over_echo: float = 3.5  # and for a word that the game has just said.

    # Seconds
    lead_in: float = 0.45  # The detector is late, and misses soft beginnings.
    calm: float = 1  # After this long with nothing stirring, the detector rests.
    quick_pause: float = 0.1  # Ends a certain answer, where a mistake is harmless.
    answer_pause: float = 0.22  # Ends a certain answer anywhere.
    talk_pause: float = 0.7  # Ends anything else. After "roll the..." it is doubled.
    longest_try: float = 1.3
    longest: float = 6
    said_again: float = 8
    much_talk: float = 5  # With no command in it. Then it may be that nobody is playing.
    own_word_memory: float = 1  # How far apart the game's word and the same word heard may be.
    give_up: float = 10 * 60

    def of(self, cost: Cost, talk: float) -> tuple[float, float]:
        """The chance that an answer needs, and the one that also shows that somebody is playing."""
        move = self.beyond_doubt if talk > self.much_talk else self.move
        return {
            Cost.NOTHING: (self.harmless, move),
            Cost.CHECK: (self.check, move),
            Cost.MOVE: (move, self.beyond_doubt),
        }[cost]

    def faintest(self, peak: float, behind: float) -> float:
        """Of a voice with that peak. Over other talk, it is half-way between the two."""
        return max(self.faint * peak, math.sqrt(peak * behind))


LIMITS = Limits()
