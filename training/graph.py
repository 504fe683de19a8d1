"""python -m training.graph: rebuilds a model's word list and graph, with no training."""

import argparse
from pathlib import Path

import numpy as np
import numpy.typing as npt

from interaction_model import examples
from training import kaldi, lexicon
from training.features import BANDS
from training.kaldi import PHONE_ID, PHONES, SOUNDS, WORD_BEGINS, WORD_ENDED, Arc

UNKNOWN = "[unk]"
BIGRAM_FILE = "sound_bigram.txt"  # From training, and kept with the model.
FIRST_FRAME_THEN_LOOP = (
    "<State> 0 <ForwardPdfClass> 0 <SelfLoopPdfClass> 1 <Transition> 0 0.5 <Transition> 1 0.5 "
    "</State> <State> 1 </State>"
)
Bigram = npt.NDArray[np.float64]


def _unknown_word_arcs(word: int, first_state: int, bigram: Bigram) -> list[Arc]:
    """[unk] is any string of sounds, as likely as the training speech makes it."""
    cost = (-np.log(bigram)).tolist()
    arcs: list[Arc] = []
    for sound, name in enumerate(SOUNDS[1:], start=1):
        begin, end, inside, alone = (PHONE_ID[f"{name}_?{place}"] for place in kaldi.PLACES)
        after = first_state + sound
        arcs.append((WORD_BEGINS, after, begin, word, cost[0][sound]))
        arcs.append((WORD_BEGINS, WORD_ENDED, alone, word, cost[0][sound]))
        for previous in range(1, len(SOUNDS)):
            arcs.append((first_state + previous, after, inside, 0, cost[previous][sound]))
            arcs.append((first_state + previous, WORD_ENDED, end, 0, cost[previous][sound]))
    return arcs


def write_graph(folder: Path, model: Path) -> None:
    """Leaves the transition model in `folder`, for the network to be joined to."""
    graph, bigram = model / "graph", np.loadtxt(model / BIGRAM_FILE)
    kaldi.write_topology(folder, FIRST_FRAME_THEN_LOOP, FIRST_FRAME_THEN_LOOP)
    kaldi.run(folder, f"gmm-init-mono --shared-phones=sets topo {BANDS} transitions tree")
    table_talk = lexicon.words_of(Path(__file__).with_name("table_talk.txt").read_text("utf-8"))
    heard = {*lexicon.game_words(), *lexicon.names(), *lexicon.lone_words(), *table_talk}
    heard |= set(lexicon.words_of(" ".join(map(" ".join, examples().values()))))
    words = sorted(
        {*lexicon.common_words(), *lexicon.near_misses(), *heard} & lexicon.dictionary().keys()
    )
    arcs = kaldi.lexicon_arcs(words, mark_homophones=True)
    marks = range(len(PHONES), max(arc[2] for arc in arcs) + 1)
    arcs += _unknown_word_arcs(len(words) + 1, max(arc[1] for arc in arcs), bigram)
    kaldi.write_rows(folder / "L.txt", [*arcs, [WORD_BEGINS]])
    kaldi.write_rows(folder / "marks", ([mark] for mark in marks))
    kaldi.write_rows(
        graph / "phones" / "word_boundary.int",
        [[1, "nonword"], *([PHONE_ID[phone], kaldi.PLACES[phone[-1]]] for phone in PHONES[2:])],
    )
    kaldi.run(
        folder,
        "fstcompile L.txt | fstdeterminizestar | fstminimizeencoded | fstarcsort --sort_type=ilabel"
        " | fstcomposecontext --context-size=1 --central-position=0 --read-disambig-syms=marks"
        " labels | fstarcsort --sort_type=ilabel > CL.fst",
        "make-h-transducer --disambig-syms-out=disambig_tid.int --transition-scale=1"
        " labels tree transitions | fstarcsort --sort_type=olabel > H.fst",
        "fstcompose H.fst CL.fst | fstdeterminizestar | add-self-loops"
        " --disambig-syms=disambig_tid.int --self-loop-scale=1 --reorder=true transitions"
        " | fstarcsort --sort_type=olabel"
        " | fstconvert --fst_type=olabel_lookahead --save_relabel_opairs=renumbered > HCLr.fst",
    )
    # The lookahead graph renumbers the words, and the free-speech grammar has to follow.
    renumbered = dict(np.loadtxt(folder / "renumbered", dtype=int).tolist())
    numbers = {word: renumbered.get(n, n) for n, word in enumerate(["<eps>", *words, UNKNOWN])}
    kaldi.write_rows(folder / "words.txt", sorted(numbers.items(), key=lambda entry: entry[1]))
    costs = {word: lexicon.word_costs().get(word, lexicon.RAREST) for word in words} | {
        UNKNOWN: 4.0
    }
    kaldi.write_rows(folder / "G.txt", [*([0, 0, w, w, cost] for w, cost in costs.items()), [0]])
    kaldi.run(
        folder,
        "fstcompile --isymbols=words.txt --osymbols=words.txt --keep_osymbols G.txt"
        " | fstarcsort --sort_type=ilabel | fstconvert --fst_type=const > Gr.fst",
    )
    for name in ("HCLr.fst", "Gr.fst", "words.txt", "disambig_tid.int"):
        (graph / name).write_bytes((folder / name).read_bytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default="build/training", help="scratch")
    parser.add_argument("--model", type=Path, default="offline_voice/farm-en")
    options = parser.parse_args()
    if missing := sorted(
        {*lexicon.game_words(), *lexicon.lone_words()} - lexicon.dictionary().keys()
    ):
        raise SystemExit(f"Add a pronunciation to EXTRA in training/lexicon.py for: {missing}")
    write_graph(options.work / "export", options.model)


if __name__ == "__main__":
    main()
