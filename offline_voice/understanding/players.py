"""This module reads who is playing, as a grown-up types it: "Mia, Tom & Ava", or "me and Tom"."""

import re
import unicodedata
from functools import cache
from itertools import chain

from interaction_model import decoys, expand, first_names, samples, slot_values, source
from offline_voice.understanding.spelling import Tokens, normalise, tokenise, vocabulary
from skill import MAX_PLAYERS, Command, Intent, UserError, Via

LONGEST_NAME_CHARACTERS = 40
LONGEST_NAME_WORDS = 2

_WORDS = source("matching")["players"]
_AROUND_THE_LIST = re.compile(
    rf"^\s*{_WORDS['before_pattern']}\s+|\s+{_WORDS['after_pattern']}$", re.IGNORECASE
)
_SEPARATORS = ",;&+\u060c\u3001\uff06\uff0c\uff1b"  # The escapes are Arabic and East Asian forms.
_BETWEEN_ENTRIES = re.compile(
    rf"[{_SEPARATORS}]|(?:^|\s){_WORDS['between_pattern']}\s", re.IGNORECASE
)
_NUMBER = re.compile(r"[-.\d]+")


def split(text: str) -> tuple[str, ...]:
    """Splits a list of people at its commas, "and"s and the like, and tidies each one's spaces."""
    entries = _BETWEEN_ENTRIES.split(unicodedata.normalize("NFC", text))
    return tuple(" ".join(entry.split()) for entry in entries if entry.strip())


def check(names: tuple[str, ...]) -> None:
    """Raises `UserError` unless there are one to three names, all usable and all different."""
    has_a_number = any(_NUMBER.fullmatch(name) for name in names)
    if has_a_number or not 1 <= len(names) <= MAX_PLAYERS:
        raise UserError("--players takes 1, 2 or 3, or up to three names, as in Mia,Tom.")
    for name in names:
        has_a_control_character = "Cc" in map(unicodedata.category, name)
        if len(name) > LONGEST_NAME_CHARACTERS or not tokenise(name) or has_a_control_character:
            raise UserError(
                f"Each name in --players needs letters, and {LONGEST_NAME_CHARACTERS} at most."
            )
    different_names = {tokenise(name) for name in names}
    if len(different_names) < len(names):
        raise UserError("Two names in --players are the same. Add an initial: 'Sam A,Sam B'.")


def named(names: tuple[str, ...], via: Via) -> Command:
    """Returns the command that seats these children.

    If the names won't do, the command has no number, which makes the game ask again.
    """
    try:
        check(names)
    except UserError:
        return Command(Intent.PLAYERS, via, names=names)
    return Command(Intent.PLAYERS, via, number=len(names), names=names)


def headcount(text: str) -> Command | None:
    """Reads typed text as a list of people, or returns None if it is something else.

    The command holds their names if all have one, as in "Mia and Tom". It holds only their number
    if somebody has none, as in "me and Tom", or if they are too many.
    """
    entries = split(_AROUND_THE_LIST.sub("", text.rstrip(".!")))
    if not entries:
        return None
    names = tuple(entry for entry in entries if _is_a_name(entry, entries))
    others = set(entries) - set(names)
    if any(normalise(entry) not in _unnamed_people() for entry in others):
        return None
    is_one_unnamed_person = len(entries) == 1 and not names
    if is_one_unnamed_person and tokenise(text)[0] in slot_values()["grown_up"]:
        return None  # Somebody is only calling for mummy.
    if others or len(names) > MAX_PLAYERS:
        return Command(Intent.PLAYERS, Via.TYPED, number=len(entries))
    capitalised = tuple(name.title() if name.islower() else name for name in names)
    return named(capitalised, Via.TYPED)


def _is_a_name(entry: str, entries: tuple[str, ...]) -> bool:
    """Whether one of a list's entries is a name, and neither nonsense nor an ordinary word."""
    has_letters = any(character.isalpha() for character in entry)
    return (
        has_letters
        and len(tokenise(entry)) <= LONGEST_NAME_WORDS
        and not _is_nonsense(entry, entries)
        and not _has_an_ordinary_word(entry, entries)
    )


def _is_nonsense(entry: str, entries: tuple[str, ...]) -> bool:
    """Whether an entry is in small letters and no known name, like "blah".

    In a list of several entries, each may have one unknown word.
    """
    allowed_unknown_words = 1 if len(entries) > 1 else 0
    is_in_small_letters = entry.isascii() and entry.islower()
    return is_in_small_letters and len(_words_besides_known_names(entry)) > allowed_unknown_words


def _has_an_ordinary_word(entry: str, entries: tuple[str, ...]) -> bool:
    """Whether an entry holds a word that is more likely meant as a word than as a name.

    The game's own words always are. So is any common English word, such as "River", unless the
    list also has a known name: "Mia and River".
    """
    words = _words_besides_known_names(entry)
    respelt = {token for word in words for token in normalise(word)}  # "Umm" is "um".
    list_has_a_known_name = any(not _words_besides_known_names(other) for other in entries)
    ordinary_words = _game_words() if list_has_a_known_name else _common_words()
    return not ordinary_words.isdisjoint(words | respelt)


def _words_besides_known_names(entry: str) -> set[str]:
    return set(tokenise(entry)) - _known_names()


@cache
def _known_names() -> set[str]:
    return _words_of([*first_names(), _WORDS["also_names"]])


@cache
def _game_words() -> set[str]:
    """Returns the words of the game's phrases, slots, fillers and decoys, and some greetings."""
    slot_wordings = chain(*slot_values().values())
    phrases = chain(*samples().values())
    fillers = source("matching")["fillers"]
    return _words_of([*phrases, *slot_wordings, *fillers, *decoys(), _WORDS["not_names"]])


@cache
def _common_words() -> set[str]:
    """Returns the game's words together with the speech model's thousands."""
    return _game_words() | _words_of(vocabulary())


def _words_of(texts: list[str]) -> set[str]:
    return set(tokenise(" ".join(texts)))


@cache
def _unnamed_people() -> set[Tokens]:
    """Returns the ways to list a player without a name, such as "me", "my brother" or "mummy"."""
    wordings = [*expand(*_WORDS["unnamed"]), *slot_values()["grown_up"]]
    return {normalise(wording) for wording in wordings}
