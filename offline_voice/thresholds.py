"""Every limit by which the game decides that somebody has spoken, and when to answer."""

from offline_voice.audio import FRAME_SECONDS


def _frames(seconds: float) -> int:
    return round(seconds / FRAME_SECONDS)


# An utterance, in frames
LEAD_IN = _frames(0.45)  # The detector is late, and misses soft beginnings.
CALM = _frames(1)  # After this long with nothing stirring, it rests.
QUICK_PAUSE = _frames(0.1)  # Ends a clear answer, where a mistake is harmless.
ANSWER_PAUSE = _frames(0.22)  # Ends a clear answer anywhere.
TRY_PAUSE = _frames(0.4)  # Ends a less clear one, where a mistake is harmless.
TALK_PAUSE = _frames(0.7)  # Ends anything else, since it may be the start of table talk.
THINKING_PAUSE = _frames(1.3)  # After "roll the...".
LONGEST_QUICK_ANSWER, LONGEST_ANSWER = _frames(2), _frames(5)

# The detector's chance of a voice
VOICE_IN_A_FRAME, VOICE_IN_A_WORD = 0.4, 0.5

# Levels, as multiples of the room's
STIRRING, AUDIBLE, LOUD, ENGINE_NOISE = 1.5, 3, 4, 4
# As shares of the utterance's loudest frame. The second is for words near the room's level.
FAINT, BACKGROUND = 0.1, 0.5
# As multiples of what may be left of the game's own sound
FRAME_OVER_SPILL, WORD_OVER_SPILL, OWN_WORD_OVER_SPILL = 2, 2.5, 3.5

# A word, in seconds
BLIP, SHORTEST_ANSWER, LONGEST_TRY = 0.15, 0.12, 2.5

# The share of the likelihood that a meaning needs
DIRECT_ANSWER, EXPECTED_ANSWER = 0.2, 0.5
LIKELY_COMMAND, USUAL_COMMAND, RARE_COMMAND = 0.45, 0.6, 0.9
FIGURE_AT_A_CLUE = 0.3
BEYOND_DOUBT, WORTH_ASKING_AGAIN = 0.85, 0.05

# Taking turns, in seconds
UNKNOWN_DELAY = 1.6  # Allowed for, until the speaker's delay has been measured.
OWN_WORD_MEMORY = 1.0  # How far apart the game's word and the same word heard may be.
MUTED, GIVE_UP = 5, 10 * 60

# The contest, in seconds
NOISE_WAIT, NOISE_PAUSE, SHORTEST_NOISE, LONGEST_NOISE = 6, 0.8, 0.2, 8
LONGEST_WORDS_IN_A_NOISE = 2  # Anything longer is no command, whatever it sounds like.
