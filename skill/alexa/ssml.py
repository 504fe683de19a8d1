"""A reply as an Echo speaks it."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from skill.words import Part, Sound, Speaker

MOST_CLIPS, LONGEST_BREAK = 5, 10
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


def to_ssml(parts: Sequence[Part]) -> str:
    pieces, clips = [], 0
    for part in parts:
        if isinstance(part, Sound):
            # Its time is a pause. A long one is cut in two, with the clip before each part.
            count = 1 + (part.cue.seconds > LONGEST_BREAK and clips + 2 <= MOST_CLIPS)
            for _ in range(count):
                if (clip := CLIPS[part.name]) and clips < MOST_CLIPS:
                    pieces.append(f'<audio src="soundbank://soundlibrary/{clip}"/>')
                    clips += 1
                if seconds := min(part.cue.seconds / count, LONGEST_BREAK):
                    pieces.append(f'<break time="{round(1000 * seconds)}ms"/>')
        elif part.speaker is Speaker.FARMER:
            pieces.append(f'<voice name="{FARMER_VOICE}">{escape(part.text)}</voice>')
        else:
            pieces.append(escape(part.text))
    return " ".join(pieces)
