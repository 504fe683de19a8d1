"""Plays the part of the Echo on a laptop or Raspberry Pi. It holds no rules and no dialogue."""


class UserError(Exception):
    """A problem that the user can fix. The message names the cause and the fix."""
