"""This module holds what alignment and export share of Kaldi: its tools, phones and lexicon FST.

The network knows plain phones, such as "P". Kaldi's graphs use word-position-dependent phones,
such as "P_B" at the beginning of a word, so that the decoder can tell where each word lies.
"""

import math
import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from training import lexicon

SILENCE = "SIL"
PHONES = [SILENCE, *lexicon.phones()]  # The network has outputs for each, in this order.
SILENCE_INDEX = PHONES.index(SILENCE)
WORD_POSITIONS = {"B": "begin", "E": "end", "I": "internal", "S": "singleton"}


def positional_phone(phone: str, position: str, *, in_unknown_word: bool = False) -> str:
    """Names a phone at a position in a word: "P_B", or "P_?B" inside an unknown word."""
    return f"{phone}_?{position}" if in_unknown_word else f"{phone}_{position}"


def _positional_variants(phone: str) -> list[str]:
    if phone == SILENCE:
        return [SILENCE]
    return [
        positional_phone(phone, position, in_unknown_word=in_unknown_word)
        for in_unknown_word in (False, True)
        for position in WORD_POSITIONS
    ]


EPSILON = 0  # In a finite-state transducer (FST), this label stands for no symbol.
# This is Kaldi's symbol table of phones: a phone's ID is its index here.
POSITIONAL_PHONES = ["<eps>", *(name for phone in PHONES for name in _positional_variants(phone))]
PHONE_IDS = {name: number for number, name in enumerate(POSITIONAL_PHONES)}
SILENCE_ID = PHONE_IDS[SILENCE]
SPEECH_PHONE_IDS = range(SILENCE_ID + 1, len(POSITIONAL_PHONES))
FIRST_DISAMBIGUATION_ID = len(POSITIONAL_PHONES)

# These are the fixed states of the lexicon FST. It starts at the first, and ends at the second.
WORD_ENDED = 0
WORD_BEGINS = 1
AFTER_SILENCE = 2
FIRST_FREE_STATE = 3


class FstArc(NamedTuple):
    """An arc of the lexicon FST reads a phone and writes a word. It is one row for `fstcompile`."""

    source: int
    destination: int
    phone_id: int
    word_id: int
    cost: float = 0  # This is a negative log probability.


def run(folder: Path, *commands: str) -> None:
    """Runs shell commands in a folder, with Kaldi's messages going to `kaldi.log` there."""
    tool = shutil.which("gmm-init-mono")
    if tool is None:
        raise SystemExit("Kaldi's tools are not on PATH. docs/model.md says how to install them.")
    # OpenFst loads its lookahead graph type as a plug-in from this folder.
    plug_ins = Path(tool).parents[1] / "lib" / "fst"
    environment = {**os.environ, "LD_LIBRARY_PATH": str(plug_ins)}
    with open(folder / "kaldi.log", "a", encoding="utf-8") as log:
        for command in commands:
            shell = ["bash", "-o", "pipefail", "-c", command]
            subprocess.run(shell, cwd=folder, env=environment, stderr=log, check=True)


def write_lines(path: Path, lines: Iterable[object]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    """Writes a table as Kaldi reads it: a line for each row, with spaces between the fields."""
    write_lines(path, (" ".join(map(str, row)) for row in rows))


def write_topology(folder: Path, *, speech_states: str, silence_states: str) -> None:
    """Writes `topo`, which gives each phone its hidden Markov model (HMM), and `sets`.

    `sets` ties the positional variants of each phone, so that they share the same outputs.
    """

    def entry(phone_ids: Iterable[int], states: str) -> str:
        ids = " ".join(map(str, phone_ids))
        return f"<TopologyEntry> <ForPhones> {ids} </ForPhones> {states} </TopologyEntry>"

    entries = [entry([SILENCE_ID], silence_states), entry(SPEECH_PHONE_IDS, speech_states)]
    write_lines(folder / "topo", ["<Topology>", *entries, "</Topology>"])
    tied = [[PHONE_IDS[name] for name in _positional_variants(phone)] for phone in PHONES]
    write_rows(folder / "sets", tied)


def write_lexicon_fst(folder: Path, arcs: list[FstArc]) -> None:
    """Writes `L.txt` in OpenFst's text format, where a state alone on a line is final."""
    write_rows(folder / "L.txt", [*arcs, [WORD_BEGINS]])


def lexicon_arcs(words: list[str], *, disambiguate: bool) -> list[FstArc]:
    """Returns the lexicon FST, which turns phones into words with optional silence between them.

    The words' IDs count from 1. An FST can only be determinised if its homophones end in distinct
    disambiguation symbols, which `disambiguate` adds.
    """
    arcs = _optional_silence_arcs(disambiguate)
    homophones = Counter(variant for word in words for variant in lexicon.pronunciations(word))
    seen: Counter[str] = Counter()
    free_state = FIRST_FREE_STATE
    for word_id, word in enumerate(words, start=1):
        for pronunciation in lexicon.pronunciations(word):
            labels = _phone_ids(pronunciation)
            if disambiguate and homophones[pronunciation] > 1:
                seen[pronunciation] += 1
                labels.append(FIRST_DISAMBIGUATION_ID + seen[pronunciation])
            arcs += _word_arcs(word_id, labels, free_state)
            free_state += len(labels) - 1
    return arcs


def _optional_silence_arcs(disambiguate: bool) -> list[FstArc]:
    """Returns the two equally likely ways between words: straight on, or through a silence."""
    one_half = math.log(2)
    after_silence = FIRST_DISAMBIGUATION_ID if disambiguate else EPSILON
    return [
        FstArc(WORD_ENDED, WORD_BEGINS, EPSILON, EPSILON, cost=one_half),
        FstArc(WORD_ENDED, AFTER_SILENCE, SILENCE_ID, EPSILON, cost=one_half),
        FstArc(AFTER_SILENCE, WORD_BEGINS, after_silence, EPSILON),
    ]


def _phone_ids(pronunciation: str) -> list[int]:
    phones = pronunciation.split()
    positions = "S" if len(phones) == 1 else "B" + "I" * (len(phones) - 2) + "E"
    return [
        PHONE_IDS[positional_phone(phone, position)]
        for phone, position in zip(phones, positions, strict=True)
    ]


def _word_arcs(word_id: int, labels: list[int], free_state: int) -> list[FstArc]:
    """Returns a chain of arcs that reads the labels. Its first arc writes the word."""
    inner_states = range(free_state, free_state + len(labels) - 1)
    states = [WORD_BEGINS, *inner_states, WORD_ENDED]
    arcs = []
    for step, label in enumerate(labels):
        output = word_id if step == 0 else EPSILON
        arcs.append(FstArc(states[step], states[step + 1], label, output))
    return arcs
