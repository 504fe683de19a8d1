"""This module writes a reply as SSML, the markup that an Echo speaks."""

import math
from collections.abc import Iterator, Sequence
from xml.sax.saxutils import escape

from skill.wordings import CLIP_SECONDS, Character, Cue, Line, Part, Sound, Wordings

MAX_CLIPS = 5  # Alexa allows no more in one response.
MIN_PAUSE_SECONDS = 0.3
MAX_PAUSE_SECONDS = 8  # Alexa allows ten seconds, and no two pauses in a row.
FARMER_VOICE = "Brian"

# Each of the game's sounds has a clip in Alexa's library, or else is left silent.
CLIPS = {
    "walk_farmer": "footsteps/wood/wood_05",
    "walk_sheep": "footsteps/wood/wood_05",
    "walk_pig": "footsteps/wood/wood_05",
    "cheer": "human/amzn_sfx_crowd_applause_01",
    "die": "toys_games/board_games/board_games_08",
    "engine": "vehicles/tractors/tractors_01",
    "horn": "vehicles/horns_honks/horns_14",
    "putter": "vehicles/tractors/tractors_02",
    "sheep": "animals/amzn_sfx_sheep_baa_01",
    "pig": None,  # The library has no pig.
    # The tunes would need hosting.
    "ride_1": None,
    "ride_2": None,
    "ride_3": None,
    "ending": None,
}


class SsmlRenderer:
    """This renders the SSML of one response, whose speech and reprompt share the limit on clips."""

    def __init__(self, wordings: Wordings) -> None:
        self._wordings = wordings
        self._clips_used = 0
        self._cheers_said = 0  # The count picks the next cheer's wording.

    def __call__(self, parts: Sequence[Part]) -> str:
        pieces: list[str] = []
        for part in parts:
            if isinstance(part, Sound):
                pieces.extend(self._sound(part))
            else:
                pieces.append(_line(part))
        return " ".join(pieces)

    def _sound(self, sound: Sound) -> Iterator[str]:
        """Fills the sound's time with its clip, and then pauses with a cheer between them."""
        seconds_left = sound.cue.seconds
        clip = CLIPS[sound.name]
        if clip and self._clips_used < MAX_CLIPS:
            self._clips_used += 1
            seconds_left -= CLIP_SECONDS
            yield f'<audio src="soundbank://soundlibrary/{clip}"/>'
        if seconds_left <= MIN_PAUSE_SECONDS:
            return
        pause_count = math.ceil(seconds_left / MAX_PAUSE_SECONDS)
        pause = f'<break time="{round(1000 * seconds_left / pause_count)}ms"/>'
        yield pause
        for _ in range(pause_count - 1):
            yield self._cheer(sound)
            yield pause

    def _cheer(self, during: Sound) -> str:
        key = "cheer_the_ride" if during.name == "putter" else "cheer_the_hands"
        cue = Cue(key, self._cheers_said)
        self._cheers_said += 1
        return self(self._wordings.render([cue]))


def _line(line: Line) -> str:
    text = escape(line.text)
    if line.speaker is Character.FARMER:
        return f'<voice name="{FARMER_VOICE}">{text}</voice>'
    return text
