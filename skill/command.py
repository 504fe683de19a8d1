"""A command is what the dialogue is given: what somebody meant, and how it came."""

from dataclasses import dataclass
from enum import StrEnum, auto

from game_core import Figure, Rules
from skill.intents import Intent
from skill.options import LaunchChoices

UNKNOWN_CHILD = -1  # Somebody was named who has no seat, or nobody was named.
TEACHABLE = ("pig", "sheep", "farmer", "roll", "drive")  # A child may have a word for each.
# Each slot of phrases.toml may hold these ids.
SLOTS: dict[str, set[str]] = {
    "figure": set(Figure),
    "rules": set(Rules),
    "number": {"1", "2", "3", "4"},
    "extra": {"1", "2"},
    "driver": {"1", "2", "3"},
    "place": {"0", "1", "2", "3", "4", "5"},
}
TAPPABLE = {intent.short_name: intent for intent in Intent if not intent.is_event}


class Via(StrEnum):
    """This is how a command reached the game."""

    HEARD = auto()
    TYPED = auto()
    TAPPED = auto()


class Outcome(StrEnum):
    """This is how a child's try in a lesson turned out."""

    GOOD = auto()  # It is like the tries before it, and more are needed.
    UNLIKE = auto()  # It is not like the tries before it.
    REFUSED = auto()  # The word is too like one that means something else.
    GIVEN_UP = auto()  # There have been too many tries.
    UNSAVED = auto()  # The word could not be stored.
    LEARNT = auto()  # The word is stored, and is now to be tried out.
    WORKS = auto()  # It was recognised when it was tried out.
    MISSED = auto()  # It was not recognised when it was tried out.


@dataclass(frozen=True)
class Command:
    """A command is an intent with its slots, and what the front end knows of how it was said."""

    intent: Intent
    via: Via = Via.HEARD
    figure: Figure | None = None
    number: int | None = None
    child: int | None = None  # This is the child's seat, from 0.
    place: int | None = None  # This is a piece of the path, from 0.
    rules: Rules | None = None
    names: tuple[str, ...] = ()
    maybe_for_a_child: bool = False  # It has very few words, or fits its intent only loosely.
    doubtful: bool = False  # It may have been a sound in the room, with nobody playing.
    own_word: bool = False  # It was said with a word that the family has taught.
    cut_tune_short: bool = False  # It stopped the tune that was giving the hands their time.
    outcome: Outcome | None = None  # A try in a lesson comes with this.
    launch: LaunchChoices | None = None  # The program's first command comes with these.

    @property
    def named_child(self) -> int:
        """The seat of the child given by name, colour or number, or else `UNKNOWN_CHILD`."""
        if self.child is not None:
            return self.child
        return self.number - 1 if self.number else UNKNOWN_CHILD

    @property
    def means(self) -> str:
        """The name that `--json` prints for it."""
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
        return self.intent.short_name


def from_slots(intent: Intent, slots: dict[str, str], via: Via = Via.HEARD) -> Command:
    """Makes a command from each slot's id. A slot or an id that it doesn't know is left out."""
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


def parse_tap(text: str) -> Command:
    """Makes a button's command from text such as "place figure=pig place=2".

    It raises `LookupError` for an intent that it doesn't know.
    """
    name, *assignments = text.split(" ")
    slots = {}
    for assignment in assignments:
        slot, _, value = assignment.partition("=")
        slots[slot] = value
    return from_slots(TAPPABLE[name], slots, Via.TAPPED)
