"""What the dialogue is given: what somebody meant, and how it came."""

from dataclasses import dataclass
from enum import StrEnum, auto

from game_core import Figure, Rules
from skill.intents import Intent
from skill.options import LaunchChoices


class Via(StrEnum):
    HEARD = auto()
    TYPED = auto()
    TAPPED = auto()


UNKNOWN_CHILD = -1
TEACHABLE = ("pig", "sheep", "farmer", "roll", "drive")


class Outcome(StrEnum):
    """Of a try in a lesson."""

    GOOD = auto()
    UNLIKE = auto()  # The tries before it.
    REFUSED = auto()  # The word is too like another.
    GIVEN_UP = auto()
    UNSAVED = auto()
    LEARNT = auto()
    WORKS = auto()  # When it is tried out.
    MISSED = auto()


@dataclass(frozen=True)
class Command:
    intent: Intent
    via: Via = Via.HEARD
    figure: Figure | None = None
    number: int | None = None
    child: int | None = None  # The seat, from 0.
    place: int | None = None  # The piece, from 0.
    rules: Rules | None = None
    names: tuple[str, ...] = ()
    maybe_for_a_child: bool = (
        False  # So few words, or so loose a fit, that they may have been for a child.
    )
    doubtful: bool = False  # It may have been the room, with nobody playing.
    own_word: bool = False  # It is one that the family has taught.
    outcome: Outcome | None = None
    launch: LaunchChoices | None = None
    in_the_tune: bool = False  # It has cut the time for hands short.

    @property
    def named_child(self) -> int:
        """By name, colour or number, or else `UNKNOWN_CHILD`."""
        return (self.number or 0) - 1 if self.child is None else self.child

    @property
    def means(self) -> str:
        """The name that `--json` prints."""
        match self.intent:
            case Intent.PLAYERS if self.names:
                return "names"
            case Intent.FIGURE | Intent.ROLLED | Intent.PICK | Intent.MOVE:
                return f"figure:{self.figure}"
            case Intent.NUMBER | Intent.PLAYERS:
                return f"number:{self.number}"
            case Intent.DRIVER:
                return f"number:{self.named_child + 1}"
            case Intent.TRACTOR_NOISE:
                return f"score:{self.number}"
            case Intent.TABLE_TALK | Intent.COACHING:
                return "nothing"
            case Intent.RULES:
                return f"rules:{self.rules}"
        return self.intent.name.lower()


# The ids that each slot of phrases.toml may hold.
SLOTS: dict[str, set[str]] = {
    "figure": set(Figure),
    "rules": set(Rules),
    "number": set("1234"),
    "extra": set("12"),
    "driver": set("123"),
    "place": set("012345"),
}
TAPPABLE = {intent.name.lower(): intent for intent in Intent if not intent.is_event}


def from_slots(intent: Intent, slots: dict[str, str], via: Via = Via.HEARD) -> Command:
    """Takes each slot's id, and leaves out any that it doesn't know."""
    ids = {slot: value for slot, value in slots.items() if value in SLOTS.get(slot, ())}
    return Command(
        intent,
        via,
        figure=Figure(ids["figure"]) if "figure" in ids else None,
        number=int(ids["number"]) + int(ids.get("extra", 0)) if "number" in ids else None,
        child=int(ids["driver"]) - 1 if "driver" in ids else None,
        place=int(ids["place"]) if "place" in ids else None,
        rules=Rules(ids["rules"]) if "rules" in ids else None,
    )


def parse_tap(words: str) -> Command:
    """From an intent and its slots, such as "place figure=pig place=2". Raises `LookupError`."""
    name, *slots = words.split(" ")
    ids = dict(slot.partition("=")[::2] for slot in slots)
    return from_slots(TAPPABLE[name], ids, Via.TAPPED)
