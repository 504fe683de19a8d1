"""Writes a trained network and its word graph as a folder that Vosk loads."""

from pathlib import Path

import numpy as np
import torch

from training import kaldi, lexicon
from training.features import BANDS, KALDI_OPTIONS
from training.kaldi import PHONE_ID, PHONES, SOUNDS, WORD_BEGINS, WORD_ENDED, Arc
from training.network import SUBSAMPLING, WIDTH, Layer, Network

UNKNOWN = "[unk]"
SILENCE_BONUS = 0.3  # Per frame. It keeps noise from being taken for little words.
FIRST_FRAME_THEN_LOOP = (
    "<State> 0 <ForwardPdfClass> 0 <SelfLoopPdfClass> 1 <Transition> 0 0.5 <Transition> 1 0.5 "
    "</State> <State> 1 </State>"
)
DECODER_OPTIONS = [
    "--min-active=200",
    "--max-active=3000",
    "--beam=14.0",
    "--lattice-beam=5.0",
    "--acoustic-scale=1.0",
    f"--frame-subsampling-factor={SUBSAMPLING}",
    "--frames-per-chunk=51",
    f"--endpoint.silence-phones={PHONE_ID[kaldi.SILENCE]}",
    "--endpoint.rule2.min-trailing-silence=0.5",
    "--endpoint.rule3.min-trailing-silence=0.75",
    "--endpoint.rule4.min-trailing-silence=1.0",
]


@torch.no_grad()
def _write_network(network: Network, folder: Path) -> None:
    lines = [f"input-node name=input dim={BANDS}"]
    widths = {"input": BANDS}

    def node(component: str, source: str, width: int) -> str:
        name = f"n{len(widths)}"
        widths[name] = width
        lines.append(f"component name={name} type={component}")
        lines.append(f"component-node name={name} component={name} input={source}")
        return name

    def add(layer: Layer, source: str, spacing: int = SUBSAMPLING) -> str:
        # Probing with unit vectors turns convolution and normalisation alike into one matrix.
        inputs = widths[source] * len(layer.offsets)
        bias = layer.affine(torch.zeros(1, inputs).double())
        matrix = torch.cat([layer.affine(torch.eye(inputs).double()) - bias, bias]).T
        path = folder / f"{len(widths)}.mat"
        np.savetxt(path, matrix.numpy(), "%.7g", header="[", footer="]", comments="")
        spliced = ", ".join(f"Offset({source}, {offset * spacing})" for offset in layer.offsets)
        width = len(matrix)
        name = node(f"AffineComponent matrix={path.name}", f"Append({spliced})", width)
        return node(f"RectifiedLinearComponent dim={width}", name, width) if layer.relu else name

    network.double()
    *_, output_bias = network.output.parameters()
    output_bias[:2] += SILENCE_BONUS
    hidden = add(network.coarse, add(network.fine, "input", spacing=1))
    for block in network.blocks:
        narrow, widen = block.children()
        assert isinstance(narrow, Layer) and isinstance(widen, Layer)
        change = add(widen, add(narrow, hidden))
        hidden = node(f"NoOpComponent dim={WIDTH}", f"Sum({hidden}, {change})", WIDTH)
    lines.append(f"output-node name=output input={add(network.output, hidden)}")
    kaldi.write_rows(folder / "network.config", ([line] for line in lines))


def _unknown_word_arcs(word: int, first_state: int, bigram: torch.Tensor) -> list[Arc]:
    """[unk] is any string of sounds, as likely as the training speech makes it."""
    cost = (-bigram.log()).tolist()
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


def _write_graph(bigram: torch.Tensor, folder: Path, graph: Path) -> None:
    table_talk = lexicon.words_of(Path(__file__).with_name("table_talk.txt").read_text("utf-8"))
    words = sorted({*lexicon.common_words(), *lexicon.game_words(), *table_talk})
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
    kaldi.write_rows(folder / "words", sorted(numbers.items(), key=lambda entry: entry[1]))
    costs = {word: lexicon.word_costs()[word] for word in words} | {UNKNOWN: 4.0}
    kaldi.write_rows(folder / "G.txt", [*([0, 0, w, w, cost] for w, cost in costs.items()), [0]])
    kaldi.run(
        folder,
        "fstcompile --isymbols=words --osymbols=words --keep_osymbols G.txt"
        " | fstarcsort --sort_type=ilabel | fstconvert --fst_type=const > Gr.fst",
    )
    for name in ("HCLr.fst", "Gr.fst", "disambig_tid.int"):
        (graph / name).write_bytes((folder / name).read_bytes())


def export(network: Network, bigram: torch.Tensor, work: Path, model: Path) -> None:
    folder = work / "export"
    kaldi.write_topology(folder, FIRST_FRAME_THEN_LOOP, FIRST_FRAME_THEN_LOOP)
    _write_network(network, folder)
    kaldi.run(
        folder,
        f"gmm-init-mono --shared-phones=sets topo {BANDS} transitions tree",
        "nnet3-init network.config - | nnet3-am-init transitions - final.mdl",
    )
    _write_graph(bigram, folder, model / "graph")
    (model / "am").mkdir(exist_ok=True)
    (model / "am" / "final.mdl").write_bytes((folder / "final.mdl").read_bytes())
    kaldi.write_rows(model / "conf" / "fbank.conf", ([option] for option in KALDI_OPTIONS))
    kaldi.write_rows(model / "conf" / "model.conf", ([option] for option in DECODER_OPTIONS))
