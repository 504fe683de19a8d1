"""Writes a trained network and its word graph as a folder that Vosk loads."""

from pathlib import Path

import numpy as np
import torch

from offline_voice.hearing.recogniser import LATTICE_BEAM
from training import kaldi
from training.features import BANDS, KALDI_OPTIONS
from training.graph import BIGRAM_FILE, write_graph
from training.kaldi import PHONE_ID
from training.network import SUBSAMPLING, WIDTH, Layer, Network

SILENCE_BONUS = 0.3  # Per frame. It keeps noise from being taken for little words.
DECODER_OPTIONS = [
    "--min-active=200",
    "--max-active=3000",
    "--beam=14.0",
    f"--lattice-beam={LATTICE_BEAM}",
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


def export(network: Network, bigram: torch.Tensor, work: Path, model: Path) -> None:
    folder = work / "export"
    model.mkdir(parents=True, exist_ok=True)
    np.savetxt(model / BIGRAM_FILE, bigram.numpy(), "%.4g")
    write_graph(folder, model)
    _write_network(network, folder)
    kaldi.run(folder, "nnet3-init network.config - | nnet3-am-init transitions - final.mdl")
    (model / "am").mkdir(exist_ok=True)
    (model / "am" / "final.mdl").write_bytes((folder / "final.mdl").read_bytes())
    kaldi.write_rows(model / "conf" / "fbank.conf", ([option] for option in KALDI_OPTIONS))
    kaldi.write_rows(model / "conf" / "model.conf", ([option] for option in DECODER_OPTIONS))
