"""This module writes a trained acoustic model and its decoding graph as a folder for Vosk."""

import shutil
from pathlib import Path

import numpy as np
import torch

from offline_voice.hearing.recogniser import LATTICE_BEAM
from training import kaldi
from training.features import KALDI_OPTIONS, MEL_BANDS
from training.graph import BIGRAM_FILE, write_graph
from training.network import (
    OUTPUTS_PER_PHONE,
    SUBSAMPLING,
    WIDTH,
    AcousticModel,
    FactorisedBlock,
    TimeDelayLayer,
)

# Silence's log likelihood gains this at every frame, so that noise isn't taken for little words.
SILENCE_BONUS = 0.3
DECODER_OPTIONS = [
    "--min-active=200",
    "--max-active=3000",
    "--beam=14.0",
    f"--lattice-beam={LATTICE_BEAM}",
    "--acoustic-scale=1.0",
    f"--frame-subsampling-factor={SUBSAMPLING}",
    "--frames-per-chunk=51",
    f"--endpoint.silence-phones={kaldi.SILENCE_ID}",
    "--endpoint.rule2.min-trailing-silence=0.5",
    "--endpoint.rule3.min-trailing-silence=0.75",
    "--endpoint.rule4.min-trailing-silence=1.0",
]


def export(network: AcousticModel, bigram: torch.Tensor, work: Path, model: Path) -> None:
    """Writes the model's folder. It changes `network`, which is of no more use afterwards."""
    folder = work / "export"
    model.mkdir(parents=True, exist_ok=True)
    np.savetxt(model / BIGRAM_FILE, bigram.numpy(), "%.4g")
    write_graph(folder, model)
    _write_nnet3_config(network, folder)
    kaldi.run(folder, "nnet3-init network.config - | nnet3-am-init transitions - final.mdl")
    (model / "am").mkdir(exist_ok=True)
    shutil.copyfile(folder / "final.mdl", model / "am" / "final.mdl")
    kaldi.write_lines(model / "conf" / "fbank.conf", KALDI_OPTIONS)
    kaldi.write_lines(model / "conf" / "model.conf", DECODER_OPTIONS)


class _Nnet3Config:
    """The config describes a network to Kaldi's nnet3, node by node.

    Each method that adds a node returns its name, for later nodes to take as their input.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lines = [f"input-node name=input dim={MEL_BANDS}"]
        self._widths = {"input": MEL_BANDS}  # Each node has this many units.

    def add_layer(self, layer: TimeDelayLayer, source: str, spacing: int = SUBSAMPLING) -> str:
        """Adds a layer and writes its matrix. Its offsets count in steps of `spacing` frames."""
        matrix = _as_one_matrix(layer, input_width=self._widths[source] * len(layer.offsets))
        file_name = f"{len(self._widths)}.mat"
        np.savetxt(self._folder / file_name, matrix, "%.7g", header="[", footer="]", comments="")
        spliced = ", ".join(f"Offset({source}, {offset * spacing})" for offset in layer.offsets)
        width = len(matrix)
        affine = self._add_node(f"AffineComponent matrix={file_name}", f"Append({spliced})", width)
        if not layer.relu:
            return affine
        return self._add_node(f"RectifiedLinearComponent dim={width}", affine, width)

    def add_skip_connection(self, skipped: str, residual: str) -> str:
        return self._add_node(f"NoOpComponent dim={WIDTH}", f"Sum({skipped}, {residual})", WIDTH)

    def write(self, output: str) -> None:
        """Writes `network.config`, with that node as the network's output."""
        lines = [*self._lines, f"output-node name=output input={output}"]
        kaldi.write_lines(self._folder / "network.config", lines)

    def _add_node(self, component: str, source: str, width: int) -> str:
        name = f"n{len(self._widths)}"
        self._widths[name] = width
        self._lines.append(f"component name={name} type={component}")
        self._lines.append(f"component-node name={name} component={name} input={source}")
        return name


def _as_one_matrix(layer: TimeDelayLayer, input_width: int) -> np.ndarray:
    """Folds a layer's convolution and batch normalisation into a matrix, whose last column is bias.

    The layer is affine, so zeros give its bias, and each unit vector gives one column.
    """
    bias = layer.affine(torch.zeros(1, input_width).double())
    weights = layer.affine(torch.eye(input_width).double()) - bias
    return torch.cat([weights, bias]).T.numpy()


@torch.no_grad()
def _write_nnet3_config(network: AcousticModel, folder: Path) -> None:
    network.double()
    output_bias = list(network.output.parameters())[-1]
    output_bias[:OUTPUTS_PER_PHONE] += SILENCE_BONUS  # Silence is the first phone.

    config = _Nnet3Config(folder)
    fine = config.add_layer(network.fine, "input", spacing=1)
    hidden = config.add_layer(network.coarse, fine)
    for block in network.blocks:
        assert isinstance(block, FactorisedBlock)
        bottleneck = config.add_layer(block.narrow, hidden)
        residual = config.add_layer(block.widen, bottleneck)
        hidden = config.add_skip_connection(hidden, residual)
    config.write(output=config.add_layer(network.output, hidden))
