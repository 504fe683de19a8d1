"""Who is playing, as a grown-up types it: "Mia, Tom & Ava", or "me and Tom"."""

import re
import unicodedata
from functools import cache
from itertools import chain

from interaction_model import decoys, expand, first_names, samples, slot_values, source
from offline_voice.understanding.spelling import Tokens, plain, tidy, vocabulary
from skill import MAX_PLAYERS, Command, Intent, UserError, Via

LONGEST_NAME = 40
_AROUND = rf"(?i)^\s*{source('matching')['only']}\s+|\s+{source('matching')['playing']}$"
_BETWEEN = re.compile(
    rf"[,;&+\u060c\u3001\uff06\uff0c\uff1b]|(?:^|\s){source('matching')['and']}\s", re.IGNORECASE
)


def split(text: str) -> tuple[str, ...]:
    entries = _BETWEEN.split(unicodedata.normalize("NFC", text))
    return tuple(" ".join(entry.split()) for entry in entries if entry.strip())


def check(names: tuple[str, ...]) -> None:
    if not 1 <= len(names) <= MAX_PLAYERS or any(re.fullmatch(r"[-.\d]+", n) for n in names):
        raise UserError("--players takes 1, 2 or 3, or up to three names, as in Mia,Tom.")
    for name in names:
        if len(name) > LONGEST_NAME or not tidy(name) or "Cc" in map(unicodedata.category, name):
            raise UserError(f"Each name in --players needs letters, and {LONGEST_NAME} at most.")
    if len(set(map(tidy, names))) < len(names):
        raise UserError("Two names in --players are the same. Add an initial: 'Sam A,Sam B'.")


def named(names: tuple[str, ...], via: Via) -> Command:
    try:
        check(names)
    except UserError:
        return Command(Intent.PLAYERS, via, names=names)  # With no number, it asks again.
    return Command(Intent.PLAYERS, via, number=len(names), names=names)


@cache
def _everyday_words(*, all_english: bool) -> set[str]:
    """The game's own and its fillers, or with them the speech model's thousands."""
    texts = [*decoys(), *chain(*slot_values().values(), *samples().values())]
    texts += [*source("matching")["fillers"], source("matching")["no_names"]]
    return set(tidy(" ".join(texts + (vocabulary() if all_english else []))))


@cache
def _people() -> set[Tokens]:
    return set(map(plain, [*expand(*source("matching")["somebody"]), *slot_values()["grown_up"]]))


def _unknown(entry: str) -> set[str]:
    return set(tidy(entry)) - set(
        tidy(" ".join([*first_names(), source("matching")["also_names"]]))
    )


def _is_a_name(entry: str, entries: tuple[str, ...]) -> bool:
    """Unknown words in small letters are more likely nonsense, unless one is in a list. A common
    word, such as "Absolutely" or "River", is a name only beside a usual one."""
    unknown, in_a_list = _unknown(entry), len(entries) > 1
    looks_like_one = not (len(unknown) > in_a_list and entry.isascii() and entry.islower())
    spellings = unknown | {word for one in unknown for word in plain(one)}  # "Umm" is "um".
    common = spellings & _everyday_words(all_english=all(map(_unknown, entries)))
    return any(map(str.isalpha, entry)) and len(tidy(entry)) <= 2 and looks_like_one and not common


def headcount(text: str) -> Command | None:
    """A list of names, or of people of whom some have no name."""
    entries = split(re.sub(_AROUND, "", text.rstrip(".!")))
    names = tuple(entry for entry in entries if _is_a_name(entry, entries))
    if not entries or any(plain(entry) not in _people() for entry in set(entries) - set(names)):
        return None
    if len(entries) == 1 and not names and tidy(text)[0] in slot_values()["grown_up"]:
        return None  # Somebody is only calling for mummy.
    if names != entries or len(names) > MAX_PLAYERS:
        return Command(Intent.PLAYERS, Via.TYPED, number=len(entries))
    return named(tuple(name.title() if name.islower() else name for name in names), Via.TYPED)
