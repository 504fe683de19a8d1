"""The dialogue: `respond(state, command, now, options) -> (state, reply)`, with no I/O.

`routes` picks the handler for a command. The handler acts and speaks, and `prompts` asks what next.
"""
