"""This package holds the dialogue, its wordings and its saves, and makes them an Alexa skill.

A front end and the dialogue speak to each other through the names below.
"""

from game_core import MAX_PLAYERS, Figure, Rules
from skill.command import TEACHABLE, Command, Outcome, Via, from_slots
from skill.intents import Intent
from skill.options import Die, LaunchChoices, Options
from skill.question import Answer, Chance, Cost, Early, Question
from skill.reply import FollowUp, Pupil, Reply, Scene
from skill.wordings import Cue, Line, Part, Role, Sound, offline_wordings


class UserError(Exception):
    """This is a problem that the user can fix. Its message names the cause and the fix."""
