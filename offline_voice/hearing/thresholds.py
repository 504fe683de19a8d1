"""Every limit by which the game decides that somebody has spoken, and when to answer."""

from offline_voice.sound.audio import FRAME_SECONDS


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

VOICE = 0.4  # The detector's chance of one.

# Levels, as multiples of the room's
STIRRING, AUDIBLE, LOUD, ENGINE_NOISE = 1.5, 2.5, 4, 4
# As shares of the utterance's loudest frame. The second is for words near the room's level.
FAINT, BACKGROUND = 0.1, 0.5
IN_THE_WORDS = 0.7  # The share of the voice's energy that an answer's words must account for.
# As multiples of what may be left of the game's own sound
FRAME_OVER_SPILL, WORD_OVER_SPILL, OWN_WORD_OVER_SPILL = 2, 2.5, 3.5

# A word, in seconds
BLIP, SHORTEST_ANSWER, LONGEST_TRY = 0.15, 0.08, 1.3

# A few words, one of them longer than this many seconds, get a second hearing at a higher speed.
MOST_SLOW_WORDS, DRAWN_OUT, HURRIED = 4, 0.55, 1.7

# The share of the likelihood that a meaning needs
DIRECT_ANSWER, USUAL_COMMAND, A_MOVE, RARE_COMMAND = 0.15, 0.6, 0.75, 0.9
HARMLESS_ANSWER, SECOND_HEARING, AMID_TALK = 0.3, 0.8, 0.98
BEYOND_DOUBT, WORTH_ASKING_AGAIN = 0.9, 0.05
# What a guess that means nothing weighs against it
JUMBLE, OTHER_WORD = 0.12, 8

# A talkative room, in seconds
MUCH_TALK, TALK_MEMORY = 4, 40  # Voices with no command among them, and how slowly they fade.
SAID_AGAIN = 5  # A doubtful answer counts if it comes twice in this time.

# Taking turns, in seconds
OWN_WORD_MEMORY = 1.0  # How far apart the game's word and the same word heard may be.
LATE_DONE = 8  # For this long after the reply, "done" is still about the figure.
GIVE_UP = 10 * 60

# The contest, in seconds
NOISE_WAIT, NOISE_PAUSE, SHORTEST_NOISE, LONGEST_NOISE = 6, 0.8, 0.2, 8
LONGEST_WORDS_IN_A_NOISE = 2  # Anything longer is no command, whatever it sounds like.
