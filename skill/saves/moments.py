"""Between the dialogue's state and a save."""

import contextlib
import json
from dataclasses import replace

from skill.dialogue.state import Kept, Memory, Setup, State
from skill.options import Options
from skill.saves.form import MALFORMED, Saved, compact, converter


def to_save(state: State, now: int, requests: tuple[str, ...]) -> Saved:
    kept, memory = state.worth_keeping, state.memory
    on_table = kept is not None and kept.game is state.game
    rest = replace(state, game=None if on_table else state.game, shelved=None, memory=Memory())
    moment = compact({"on_table": on_table, "state": converter.unstructure(rest)})
    saved = Saved(
        next_wordings=memory.next_wordings,
        streaks=memory.streaks,
        at=now,
        requests=requests,
        moment=moment,
    )
    return replace(saved, **vars(kept)) if kept else saved


def new_sitting(saved: Saved | None, options: Options) -> State:
    if saved is None:
        return State(Setup.given(options))
    kept = Kept(saved.game, saved.names, saved.die, saved.driving) if saved.game else None
    memory = Memory(saved.next_wordings, saved.streaks)
    return State(Setup.given(options), shelved=kept, memory=memory)


def same_sitting(saved: Saved, options: Options) -> State:
    """Where the talk left off, if this release can tell. The game is never lost."""
    fresh = new_sitting(saved, options)
    with contextlib.suppress(*MALFORMED):
        moment = json.loads(saved.moment)
        state = read_state(moment["state"], options)
        state.memory, state.opened = fresh.memory, True
        if moment["on_table"]:
            state.game, state.talk.driving = saved.game, saved.driving
        else:
            state.shelved = fresh.shelved
        return state
    return fresh


def read_state(data: object, options: Options) -> State:
    """Raises one of `MALFORMED`, also for a line that this release no longer has."""
    state = converter.structure(data, State)
    talk = state.talk
    cues = [*talk.said, *(talk.asked or ()), *([talk.check.question] if talk.check else [])]
    if any(cue.key not in options.words.wordings for cue in cues):
        raise ValueError("a line is gone")
    return state
