"""The dialogue, its words and its saves, and the adapter that makes them an Alexa skill.

These are the names by which a front end and the dialogue speak to each other.
"""

from game_core import MAX_PLAYERS, Figure, Rules
from skill.command import TEACHABLE, Command, Outcome, Via, from_slots
from skill.intents import Intent
from skill.options import Die, LaunchChoices, Options
from skill.question import Answer, Chance, Cost, Early, Question
from skill.reply import Pupil, Reply, Scene
from skill.wordings import Cue, Line, Part, Role, Sound, offline_wordings


class UserError(Exception):
    """A problem that the user can fix. The message names the cause and the fix."""
