"""`python -m training.graph` rebuilds a model's word list and decoding graph, with no training.

The graph is made of weighted finite-state transducers (FSTs), under Kaldi's usual letters: H has
the HMMs, C the phones' context, L the lexicon and G the grammar. Vosk composes HCL with a grammar
while it decodes, which is how the game can give it a new one for each question.
"""

import argparse
import itertools
import shutil
from pathlib import Path

import numpy as np
import numpy.typing as npt

from interaction_model import examples
from training import kaldi, lexicon, script
from training.features import MEL_BANDS
from training.kaldi import EPSILON, PHONES, SILENCE_INDEX, WORD_BEGINS, WORD_ENDED, FstArc

UNKNOWN_WORD = "[unk]"
UNKNOWN_WORD_COST = 4.0
BIGRAM_FILE = "sound_bigram.txt"  # Training writes the phone bigram, and the model keeps it.
# This is Kaldi's "chain" topology: one output for a phone's first frame, and one for the rest.
CHAIN_TOPOLOGY = (
    "<State> 0 <ForwardPdfClass> 0 <SelfLoopPdfClass> 1 <Transition> 0 0.5 <Transition> 1 0.5 "
    "</State> <State> 1 </State>"
)
Bigram = npt.NDArray[np.float64]


def write_graph(folder: Path, model: Path) -> None:
    """Builds the graph in `folder`, and copies it into the model.

    It leaves Kaldi's transition model in `folder`, for the network to be joined to.
    """
    words = _vocabulary()
    kaldi.write_topology(folder, speech_states=CHAIN_TOPOLOGY, silence_states=CHAIN_TOPOLOGY)
    kaldi.run(folder, f"gmm-init-mono --shared-phones=sets topo {MEL_BANDS} transitions tree")
    _write_lexicon(folder, words, np.loadtxt(model / BIGRAM_FILE))
    _compile_hcl(folder)
    _write_word_ids(folder, words)
    _compile_unigram_grammar(folder, words)

    graph = model / "graph"
    _write_word_boundaries(graph / "phones" / "word_boundary.int")
    for name in ("HCLr.fst", "Gr.fst", "words.txt", "disambig_tid.int"):
        shutil.copyfile(folder / name, graph / name)


def _vocabulary() -> list[str]:
    """Returns every word that the model is to know, as far as the dictionary has it."""
    sentences = itertools.chain(script.table_talk(), *examples().values())
    wanted = {
        *lexicon.common_words(),
        *lexicon.near_misses(),
        *lexicon.game_words(),
        *lexicon.names(),
        *lexicon.lone_words(),
        *lexicon.words_of(" ".join(sentences)),
    }
    return sorted(wanted & lexicon.dictionary().keys())


def _write_lexicon(folder: Path, words: list[str], bigram: Bigram) -> None:
    """Writes L, with the unknown word after the others, and lists its disambiguation symbols."""
    arcs = kaldi.lexicon_arcs(words, disambiguate=True)
    last_symbol = max(arc.phone_id for arc in arcs)
    last_state = max(arc.destination for arc in arcs)
    kaldi.write_lines(folder / "marks", range(kaldi.FIRST_DISAMBIGUATION_ID, last_symbol + 1))
    unknown_word_arcs = _unknown_word_arcs(len(words) + 1, last_state, bigram)
    kaldi.write_lexicon_fst(folder, arcs + unknown_word_arcs)


def _unknown_word_arcs(word_id: int, last_state: int, bigram: Bigram) -> list[FstArc]:
    """Returns a phone loop, by which the unknown word is any string of phones.

    The string is as likely as the phone bigram makes it. Each phone gets a new state after
    `last_state`, which stands for having just read that phone.
    """

    def phone_id(phone: int, position: str) -> int:
        name = kaldi.positional_phone(PHONES[phone], position, in_unknown_word=True)
        return kaldi.PHONE_IDS[name]

    costs = (-np.log(bigram)).tolist()
    speech_phones = range(SILENCE_INDEX + 1, len(PHONES))
    state_after = {phone: last_state + phone for phone in speech_phones}
    arcs = []
    for phone in speech_phones:
        cost = costs[SILENCE_INDEX][phone]
        arcs.append(FstArc(WORD_BEGINS, state_after[phone], phone_id(phone, "B"), word_id, cost))
        arcs.append(FstArc(WORD_BEGINS, WORD_ENDED, phone_id(phone, "S"), word_id, cost))
        for previous in speech_phones:
            source = state_after[previous]
            cost = costs[previous][phone]
            arcs.append(FstArc(source, state_after[phone], phone_id(phone, "I"), EPSILON, cost))
            arcs.append(FstArc(source, WORD_ENDED, phone_id(phone, "E"), EPSILON, cost))
    return arcs


def _compile_hcl(folder: Path) -> None:
    """Composes H, C and L into a lookahead FST. The phones have no context, so C is trivial."""
    kaldi.run(
        folder,
        "fstcompile L.txt | fstdeterminizestar | fstminimizeencoded | fstarcsort --sort_type=ilabel"
        " | fstcomposecontext --context-size=1 --central-position=0 --read-disambig-syms=marks"
        " labels | fstarcsort --sort_type=ilabel > CL.fst",
    )
    kaldi.run(
        folder,
        "make-h-transducer --disambig-syms-out=disambig_tid.int --transition-scale=1"
        " labels tree transitions | fstarcsort --sort_type=olabel > H.fst",
    )
    kaldi.run(
        folder,
        "fstcompose H.fst CL.fst | fstdeterminizestar | add-self-loops"
        " --disambig-syms=disambig_tid.int --self-loop-scale=1 --reorder=true transitions"
        " | fstarcsort --sort_type=olabel"
        " | fstconvert --fst_type=olabel_lookahead --save_relabel_opairs=renumbered > HCLr.fst",
    )


def _write_word_ids(folder: Path, words: list[str]) -> None:
    """Writes the words' symbol table, with the new IDs that the lookahead FST gave them."""
    new_ids = dict(np.loadtxt(folder / "renumbered", dtype=int).tolist())
    symbols = ["<eps>", *words, UNKNOWN_WORD]
    rows = [(word, new_ids.get(old_id, old_id)) for old_id, word in enumerate(symbols)]
    kaldi.write_rows(folder / "words.txt", sorted(rows, key=lambda row: row[1]))


def _compile_unigram_grammar(folder: Path, words: list[str]) -> None:
    """Compiles the G that Vosk uses when it is given no grammar: any word may follow any other."""
    costs = {word: lexicon.word_costs().get(word, lexicon.RAREST_WORD_COST) for word in words}
    costs[UNKNOWN_WORD] = UNKNOWN_WORD_COST
    only_state = 0
    loops = [[only_state, only_state, word, word, cost] for word, cost in costs.items()]
    kaldi.write_rows(folder / "G.txt", [*loops, [only_state]])
    kaldi.run(
        folder,
        "fstcompile --isymbols=words.txt --osymbols=words.txt --keep_osymbols G.txt"
        " | fstarcsort --sort_type=ilabel | fstconvert --fst_type=const > Gr.fst",
    )


def _write_word_boundaries(path: Path) -> None:
    """Writes each phone's position in a word, from which Vosk works out the words' times."""
    rows = [(kaldi.SILENCE_ID, "nonword")]
    for phone_id in kaldi.SPEECH_PHONE_IDS:
        position = kaldi.POSITIONAL_PHONES[phone_id][-1]
        rows.append((phone_id, kaldi.WORD_POSITIONS[position]))
    kaldi.write_rows(path, rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default="build/training", help="scratch")
    parser.add_argument("--model", type=Path, default="offline_voice/farm-en")
    options = parser.parse_args()
    needed = {*lexicon.game_words(), *lexicon.lone_words()}
    missing = sorted(needed - lexicon.dictionary().keys())
    if missing:
        raise SystemExit(f"Add a pronunciation to EXTRA in training/lexicon.py for: {missing}")
    write_graph(options.work / "export", options.model)


if __name__ == "__main__":
    main()
