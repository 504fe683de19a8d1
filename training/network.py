"""The acoustic network: two convolutions over the spectrum, then factorised time-delay blocks.

Each layer is an affine map of a few of its input's frames, which is all that export needs to know.
"""

import torch
from torch import nn
from torch.nn import functional

from training.features import BANDS
from training.kaldi import SOUNDS

SUBSAMPLING = 3
OUTPUTS = 2 * len(SOUNDS)  # For each sound: its first frame, and any later one.
WIDTH, BOTTLENECK = 320, 96
REACH = (1, 1, 1, 1, 2, 2, 2, 3, 3)


class Layer(nn.Module):
    """`affine` maps the input frames at `offsets`, laid end to end, to one output frame."""

    def __init__(self, offsets: tuple[int, ...], affine: nn.Module, *, relu: bool) -> None:
        super().__init__()
        self.offsets, self.affine, self.relu = offsets, affine, relu

    def forward(self, frames: torch.Tensor, every: int = 1) -> torch.Tensor:
        # An example's ends wrap around, which is much quicker to differentiate than padding.
        spliced = torch.cat([frames.roll(-o, 1) if o else frames for o in self.offsets], 2)
        spliced = spliced[:, ::every]
        mapped = self.affine(spliced.flatten(0, 1)).unflatten(0, spliced.shape[:2])
        return torch.as_tensor(mapped.relu() if self.relu else mapped)


def _across_bands(inputs: int, outputs: int, span: int) -> nn.Sequential:
    """One filter for all parts of the spectrum, so that a higher voice is no new pattern."""
    return nn.Sequential(
        nn.Unflatten(1, (inputs, -1)),
        nn.Conv1d(inputs, outputs, span, stride=2, padding=span // 2, bias=False),
        nn.BatchNorm1d(outputs),
        nn.Flatten(),
    )


class Centred(nn.Module):
    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return (features - 15) / 4


def _block(reach: int) -> nn.Sequential:
    narrow = nn.Linear(2 * WIDTH, BOTTLENECK, bias=False)
    widen = nn.Sequential(nn.Linear(2 * BOTTLENECK, WIDTH, bias=False), nn.BatchNorm1d(WIDTH))
    return nn.Sequential(
        Layer((-reach, 0), narrow, relu=False), Layer((0, reach), widen, relu=True)
    )


class Network(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        fine = nn.Sequential(Centred(), _across_bands(5, 24, span=5))
        self.fine = Layer((-2, -1, 0, 1, 2), fine, relu=True)
        self.coarse = Layer(
            (-1, 0, 1), _across_bands(3 * 24, 4 * WIDTH // BANDS, span=3), relu=True
        )
        self.blocks = nn.ModuleList(map(_block, REACH))
        scores = nn.Sequential(nn.BatchNorm1d(WIDTH), nn.Linear(WIDTH, OUTPUTS))
        self.output = Layer((0,), scores, relu=False)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """Batch by frames by bands in; a score for each output at every third frame out."""
        hidden = self.coarse(self.fine(features, every=SUBSAMPLING))
        for block in self.blocks:
            # Dropping a unit for the whole example is far cheaper than frame by frame.
            kept = functional.dropout(torch.ones_like(hidden[:, :1]), 0.1, self.training)
            hidden = torch.addcmul(hidden, block(hidden), kept)
        return torch.as_tensor(self.output(hidden))
