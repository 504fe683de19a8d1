"""The dialogue, its words and its saves, and the adapter that makes them an Alexa skill."""


class UserError(Exception):
    """A problem that the user can fix. The message names the cause and the fix."""
