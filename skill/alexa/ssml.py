"""A reply as an Echo speaks it."""

from collections.abc import Sequence
from xml.sax.saxutils import escape

from skill.words import Part, Sound, Speaker

MOST_CLIPS = 5
FARMER_VOICE = "Brian"
CLIPS = {
    "cheer": "human/amzn_sfx_crowd_applause_01",
    "die": "toys_games/board_games/board_games_08",
    "engine": "vehicles/tractors/tractors_01",
    "horn": "vehicles/horns_honks/horns_14",
    "pig": None,  # Alexa's sound library has none.
    "putter": "vehicles/tractors/tractors_02",
    "sheep": "animals/amzn_sfx_sheep_baa_01",
    "step": "footsteps/wood/wood_05",
}


def to_ssml(parts: Sequence[Part]) -> str:
    pieces, clips = [], 0
    for part in parts:
        if isinstance(part, Sound):
            if (clip := CLIPS[part.name]) and clips < MOST_CLIPS:
                pieces.append(f'<audio src="soundbank://soundlibrary/{clip}"/>')
                clips += 1
        elif part.speaker is Speaker.FARMER:
            pieces.append(f'<voice name="{FARMER_VOICE}">{escape(part.text)}</voice>')
        else:
            pieces.append(escape(part.text))
    return " ".join(pieces)
