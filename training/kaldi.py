"""What alignment and export share of Kaldi: its tools, the phone table and the lexicon graph."""

import math
import os
import shutil
import subprocess
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

from training import lexicon

SILENCE = "SIL"
# The network has outputs for each of these, in this order.
SOUNDS = [SILENCE, *lexicon.phones()]
PLACES = {"B": "begin", "E": "end", "I": "internal", "S": "singleton"}
# Kaldi's phones: each sound at each place in a word, and again ("?") inside an unknown word.
FAMILIES = [[SILENCE]] + [
    [f"{sound}_{mark}{place}" for mark in ("", "?") for place in PLACES] for sound in SOUNDS[1:]
]
PHONES = ["<eps>", *(phone for family in FAMILIES for phone in family)]
PHONE_ID = {phone: number for number, phone in enumerate(PHONES)}

# States of the lexicon graph. Its other states are numbered from FIRST_FREE_STATE.
WORD_BEGINS, WORD_ENDED, PAUSED, FIRST_FREE_STATE = 1, 0, 2, 3
Arc = tuple[int, int, int, int, float]  # from, to, phone, word, cost


def run(folder: Path, *commands: str) -> None:
    """Runs shell commands in a folder, with Kaldi's messages going to `kaldi.log` there."""
    tool = shutil.which("gmm-init-mono")
    if tool is None:
        raise SystemExit("Kaldi's tools are not on PATH. docs/model.md says how to install them.")
    # OpenFst loads its lookahead graph type as a plug-in from this folder.
    environment = {**os.environ, "LD_LIBRARY_PATH": str(Path(tool).parents[1] / "lib" / "fst")}
    with open(folder / "kaldi.log", "a", encoding="utf-8") as log:
        for command in commands:
            shell = ["bash", "-o", "pipefail", "-c", command]
            subprocess.run(shell, cwd=folder, env=environment, stderr=log, check=True)


def write_rows(path: Path, rows: Iterable[Iterable[object]]) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(" ".join(map(str, row)) + "\n" for row in rows), encoding="utf-8")


def write_topology(folder: Path, states: str, silence_states: str) -> None:
    """Writes `topo`, and `sets`, which makes a family of phones share one set of outputs."""
    entries = ((range(1, 2), silence_states), (range(2, len(PHONES)), states))
    rows = [
        ["<TopologyEntry> <ForPhones>", *ids, "</ForPhones>", body, "</TopologyEntry>"]
        for ids, body in entries
    ]
    write_rows(folder / "topo", [["<Topology>"], *rows, ["</Topology>"]])
    write_rows(folder / "sets", ([PHONE_ID[phone] for phone in family] for family in FAMILIES))


def _placed(form: str) -> list[int]:
    sounds = form.split()
    places = "S" if len(sounds) == 1 else "B" + "I" * (len(sounds) - 2) + "E"
    return [PHONE_ID[f"{sound}_{place}"] for sound, place in zip(sounds, places, strict=True)]


def lexicon_arcs(words: list[str], *, mark_homophones: bool) -> list[Arc]:
    """Phones to words, numbered from 1, with optional silence between them.

    A graph can only be determinised if homophones end in distinct marks, numbered past the phones.
    """
    half = math.log(2)
    arcs: list[Arc] = [
        (WORD_ENDED, WORD_BEGINS, 0, 0, half),
        (WORD_ENDED, PAUSED, PHONE_ID[SILENCE], 0, half),
        (PAUSED, WORD_BEGINS, len(PHONES) if mark_homophones else 0, 0, 0),
    ]
    uses = Counter(form for word in words for form in lexicon.pronunciations(word))
    marked: Counter[str] = Counter()
    free = FIRST_FREE_STATE
    for number, word in enumerate(words, start=1):
        for form in lexicon.pronunciations(word):
            labels = _placed(form)
            if mark_homophones and uses[form] > 1:
                marked[form] += 1
                labels.append(len(PHONES) + marked[form])
            states = [WORD_BEGINS, *range(free, free + len(labels) - 1), WORD_ENDED]
            free += len(labels) - 1
            for step, label in enumerate(labels):
                arcs.append((states[step], states[step + 1], label, 0 if step else number, 0))
    return arcs
