"""The lexicon holds the words that the model knows, and how adults and toddlers pronounce them.

A pronunciation is a string of ARPAbet phones with spaces between them, as in CMUdict: "P IH G".
"""

import difflib
import itertools
import re
from collections import defaultdict
from functools import cache
from pathlib import Path

import pocketsphinx

from interaction_model import decoys, first_names, samples, slot_values

COMMON_WORD_COUNT = 6000
RAREST_WORD_COST = 16.0  # A cost is a negative natural log of a probability.
POCKETSPHINX_LOG_UNIT = 1e-4  # It counts in logs to base 1.0001, and this makes them natural.

VOWELS = ("AA", "AE", "AH", "AO", "AW", "AY", "EH", "ER", "EY", "IH", "IY", "OW", "OY", "UH", "UW")
VOWEL = f"(?:{'|'.join(VOWELS)})"  # This regular expression matches any of them.
SIBILANTS = ("S", "Z", "SH", "ZH", "CH", "JH")
VOICELESS = ("P", "T", "K", "F", "TH")

# These are words that CMUdict lacks, and other ways to say some that it has.
EXTRA = {
    "baa": ["B AA", "B AE"],
    "brum": ["B R AH M", "B R UH M"],
    "chugga": ["CH AH G AH"],
    "hooray": ["HH AH R EY", "HH AO R EY"],
    "horsey": ["HH AO R S IY"],
    "peppa": ["P EH P AH"],
    "fahmuh": ["F AA M AH"],
    "fama": ["F AA M AH", "F AE M AH"],
    "lambie": ["L AE M IY"],
    "nappy": ["N AE P IY"],
    "whee": ["W IY"],
    "oink": ["OY NG K"],
    "piggie": ["P IH G IY"],
    "piglet": ["P IH G L AH T"],
    "sheepie": ["SH IY P IY"],
    "sheepy": ["SH IY P IY"],
    "wiggy": ["W IH G IY"],
    "roll": ["R AO L", "R AA L"],
    "vroom": ["V R UW M"],
}
OTHER_POSSESSORS = ("piggy", "sheep", "red", "blue")  # Like first names, these can take "'s".

WORDS_THAT_MOVE_A_FIGURE = [
    "pig", "piggy", "oink", "sheep", "sheepy", "seep", "lamb", "baa", "farmer", "tim", "timmy",
    "roll", "dice", "go", "next", "again", "ready", "done",
]  # fmt: skip
NEAR_MISS_CANDIDATES = 20_000  # Near misses are sought among this many of the commonest words.
NEAR_MISSES_PER_WORD = 30
NEAR_MISS_SIMILARITY = 0.55  # This is the lowest Ratcliff-Obershelp similarity of their phones.

# A phonological rule is a list of regular expressions, each with its replacement.
PhonologicalRule = list[tuple[str, str]]
NON_RHOTIC: PhonologicalRule = [(rf"({VOWEL}) R(?! {VOWEL})", r"\1"), (r"(?<=\w )ER$", "AH")]
# These phonological processes are usual between the ages of two and four.
TODDLER_RULES: list[PhonologicalRule] = [
    NON_RHOTIC,
    # Gliding gives "twactor", "woll" and "wamb".
    [(rf"\bR(?= {VOWEL})", "W")],
    [(rf"^L(?= {VOWEL})", "W")],
    # Depalatalisation gives "seep".
    [(r"\bSH\b", "S")],
    # Stopping and fronting of "th" give "da" and "fwee".
    [(r"\bDH\b", "D"), (r"\bTH\b", "F")],
    # Cluster reduction gives "tactor" and "top".
    [(r"^(T|D|TH) [RW]\b", r"\1"), (r"^S T\b", "T"), (r"^P L\b", "P")],
    # Velar fronting gives "tratter" and "piddy".
    [(r"\bK T\b", "T"), (r"\bG IY$", "D IY")],
]
# Only these get toddler forms: on a small word such as "red" they would collide with other words.
TODDLER_WORDS = {
    "roll", "rolled", "the", "throw", "three", "drive", "tractor", "farmer", "sheep", "sheepy",
    "sheepie", "piggy", "piggie", "lamb", "lambie", "little", "green", "play", "finished",
}  # fmt: skip


@cache
def dictionary() -> dict[str, list[str]]:
    """Returns each word's pronunciations: CMUdict's, those in `EXTRA`, and some possessives."""
    entries = defaultdict(list)
    with open(pocketsphinx.get_model_path("en-us/cmudict-en-us.dict"), encoding="utf-8") as lines:
        for line in lines:
            headword, pronunciation = line.strip().split(" ", 1)
            word = headword.split("(")[0]  # A second pronunciation is listed as "word(2)".
            entries[word].append(pronunciation)
    for word, extra in EXTRA.items():
        entries[word] = _without_repeats(entries[word] + extra)
    lower_case_names = [name.lower() for name in first_names()]
    for word in (*lower_case_names, *OTHER_POSSESSORS):
        if word in entries:
            entries[f"{word}'s"] = [_possessive(pronunciation) for pronunciation in entries[word]]
    return dict(entries)


def _without_repeats(items: list[str]) -> list[str]:
    return list(dict.fromkeys(items))


def _possessive(pronunciation: str) -> str:
    last_phone = pronunciation.split()[-1]
    if last_phone in SIBILANTS:
        return f"{pronunciation} IH Z"
    if last_phone in VOICELESS:
        return f"{pronunciation} S"
    return f"{pronunciation} Z"


def _usual_phones(word: str) -> tuple[str, ...]:
    return tuple(dictionary()[word][0].split())


@cache
def phones() -> list[str]:
    """Returns every phone that the dictionary uses, in alphabetical order."""
    return sorted({phone for word in dictionary() for phone in _usual_phones(word)})


def words_of(text: str) -> list[str]:
    """Splits a text into words as the dictionary spells them: in lower case, with apostrophes."""
    return re.findall(r"[a-z']+", text.lower())


def can_pronounce(words: list[str]) -> bool:
    return all(word in dictionary() for word in words)


def _apply(rule: PhonologicalRule, pronunciation: str) -> str:
    for pattern, replacement in rule:
        pronunciation = re.sub(pattern, replacement, pronunciation)
    return pronunciation


@cache
def pronunciations(word: str) -> list[str]:
    """Returns the dictionary's pronunciations first, then British ones, then a toddler's.

    Each rule applies to the results of those before it too, so every combination is there.
    """
    rules = TODDLER_RULES if word in TODDLER_WORDS else [NON_RHOTIC]
    variants = dictionary()[word]
    for rule in rules:
        variants = variants + [_apply(rule, variant) for variant in variants]
    return _without_repeats(variants)


def game_words() -> set[str]:
    """Returns every word in the game's phrases and slot values."""
    phrases = itertools.chain(*samples().values(), *slot_values().values())
    without_slots = re.sub(r"\{\w+\}", "", " ".join(phrases))
    return set(words_of(without_slots))


@cache
def lone_words() -> list[str]:
    """Returns words that are said alone but answer nothing.

    They are the decoys, a small child's first words, and noises such as "ha".
    """
    first_words = Path(__file__).with_name("first_words.txt").read_text("utf-8").split()
    return [*decoys(), *first_words]


@cache
def near_misses() -> list[str]:
    """Returns words that sound like those that move a figure: "royal", "ship", "big", "former"."""
    # The commonest word comes last, and so replaces its homophones.
    rarest_first = reversed(common_words(NEAR_MISS_CANDIDATES))
    word_by_phones = {_usual_phones(word): word for word in rarest_first}
    similar: set[str] = set()
    for word in WORDS_THAT_MOVE_A_FIGURE:
        matches = difflib.get_close_matches(
            _usual_phones(word), list(word_by_phones), NEAR_MISSES_PER_WORD, NEAR_MISS_SIMILARITY
        )
        similar.update(word_by_phones[tuple(match)] for match in matches)
    return sorted(similar - game_words())


def names() -> set[str]:
    """Returns the first names that the dictionary has, also as in "Mia's turn"."""
    known = {name.lower() for name in first_names()} & dictionary().keys()
    return known | {f"{name}'s" for name in known}


@cache
def word_costs() -> dict[str, float]:
    """Returns each word's unigram cost in PocketSphinx's language model, commonest word first."""
    language_model = pocketsphinx.NGramModel(
        pocketsphinx.Config(),
        pocketsphinx.LogMath(),
        pocketsphinx.get_model_path("en-us/en-us.lm.bin"),
    )
    costs = {}
    for word in dictionary():
        is_plainly_spelt = words_of(word) == [word]  # "a.m." and "x-ray" are not.
        if is_plainly_spelt:
            cost = -language_model.prob([word]) * POCKETSPHINX_LOG_UNIT
            costs[word] = min(cost, RAREST_WORD_COST)
    return dict(sorted(costs.items(), key=lambda entry: entry[1]))


def common_words(count: int = COMMON_WORD_COUNT) -> list[str]:
    """Returns the commonest words of English, commonest first."""
    return list(word_costs())[:count]
