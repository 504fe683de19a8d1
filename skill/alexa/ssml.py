"""A reply as an Echo speaks it."""

import itertools
import math
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from skill.wordings import CLIP_SECONDS, Character, Cue, Line, Part, Sound, Wordings

MOST_CLIPS = 5
SHORTEST_PAUSE, LONGEST_PAUSE = 0.3, 8  # Alexa allows ten seconds, and no two pauses in a row.
FARMER_VOICE = "Brian"
CLIPS = {
    **dict.fromkeys(("walk_farmer", "walk_sheep", "walk_pig"), "footsteps/wood/wood_05"),
    **dict.fromkeys(("ride_1", "ride_2", "ride_3", "ending")),  # The tunes would need hosting.
    "cheer": "human/amzn_sfx_crowd_applause_01",
    "die": "toys_games/board_games/board_games_08",
    "engine": "vehicles/tractors/tractors_01",
    "horn": "vehicles/horns_honks/horns_14",
    "pig": None,  # Alexa's sound library has none.
    "putter": "vehicles/tractors/tractors_02",
    "sheep": "animals/amzn_sfx_sheep_baa_01",
}


class Speech:
    """For one response, whose speech and reprompt share the clips."""

    def __init__(self, words: Wordings) -> None:
        self._words, self._clips, self._cheers = words, itertools.count(), itertools.count()

    def __call__(self, parts: Sequence[Part]) -> str:
        each = (self._sound(p) if isinstance(p, Sound) else [_line(p)] for p in parts)
        return " ".join(itertools.chain(*each))

    def _sound(self, sound: Sound) -> Iterator[str]:
        """Its time is filled with its clip, pauses, and a few words of cheer between them."""
        seconds = sound.cue.seconds
        if (clip := CLIPS[sound.name]) and next(self._clips) < MOST_CLIPS:
            seconds -= CLIP_SECONDS
            yield f'<audio src="soundbank://soundlibrary/{clip}"/>'
        pauses = math.ceil(seconds / LONGEST_PAUSE) if seconds > SHORTEST_PAUSE else 0
        for pause in range(pauses):
            if pause:
                key = "cheer_the_ride" if sound.name == "putter" else "cheer_the_hands"
                yield self(self._words.render([Cue(key, next(self._cheers))]))
            yield f'<break time="{round(1000 * seconds / pauses)}ms"/>'


def _line(line: Line) -> str:
    text = escape(line.text)
    return (
        f'<voice name="{FARMER_VOICE}">{text}</voice>' if line.speaker is Character.FARMER else text
    )
