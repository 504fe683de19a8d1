"""The dialogue is a function with no I/O: `respond(state, command, now, options)`.

`handling` takes a command through the steps that all commands share, and `routes` finds its handler
in `handlers/`. The handler changes the state and says its lines. Then `prompts` adds the question
that comes next, `scene` adds what a screen shows, and `respond` returns them as one reply.
"""
