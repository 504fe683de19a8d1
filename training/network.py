"""The acoustic model is a CNN-TDNN-F: two convolutions, and then factorised time-delay blocks.

Each layer is an affine map of a few of its input's frames, which is all that export needs to know.
"""

import torch
from torch import nn
from torch.nn import functional

from training.features import MEL_BANDS
from training.kaldi import PHONES

SUBSAMPLING = 3  # The network gives one output frame for this many input frames.
OUTPUTS_PER_PHONE = 2  # One is for the phone's first frame, and one for any later frame.
WIDTH = 320
BOTTLENECK_WIDTH = 96
DILATIONS = (1, 1, 1, 1, 2, 2, 2, 3, 3)  # Each block looks this many output frames each way.
DROPOUT = 0.1
FINE_OFFSETS = (-2, -1, 0, 1, 2)  # The first layer sees these input frames.
COARSE_OFFSETS = (-1, 0, 1)  # The second sees these output frames.
FINE_CHANNELS = 24
BAND_STRIDE = 2  # Each convolution halves the number of bands.
FEATURE_MEAN = 15
FEATURE_SPREAD = 4


class TimeDelayLayer(nn.Module):
    """A time-delay layer splices the frames at some offsets together, and maps them to one frame.

    `affine` may be any module that is an affine map once it has been trained.
    """

    def __init__(self, offsets: tuple[int, ...], affine: nn.Module, *, relu: bool) -> None:
        super().__init__()
        self.offsets = offsets
        self.affine = affine
        self.relu = relu

    def forward(self, frames: torch.Tensor, stride: int = 1) -> torch.Tensor:
        """Maps a tensor of batch by frames by units, and keeps one frame in every `stride`."""
        # An example's ends wrap around, which is much quicker to differentiate than padding.
        shifted = [frames.roll(-offset, 1) if offset else frames for offset in self.offsets]
        spliced = torch.cat(shifted, 2)[:, ::stride]
        mapped = self.affine(spliced.flatten(0, 1)).unflatten(0, spliced.shape[:2])
        return mapped.relu() if self.relu else mapped


class FactorisedBlock(nn.Module):
    """A TDNN-F block is a linear bottleneck and a wide layer, with a skip connection around both.

    The bottleneck looks back in time, and the wide layer looks ahead.
    """

    def __init__(self, dilation: int, narrow: nn.Module, widen: nn.Module) -> None:
        super().__init__()
        self.narrow = TimeDelayLayer((-dilation, 0), narrow, relu=False)
        self.widen = TimeDelayLayer((0, dilation), widen, relu=True)

    def forward(self, hidden: torch.Tensor) -> torch.Tensor:
        # Dropping a unit for the whole example is far cheaper than frame by frame.
        dropout_mask = functional.dropout(torch.ones_like(hidden[:, :1]), DROPOUT, self.training)
        residual = self.widen(self.narrow(hidden))
        return torch.addcmul(hidden, residual, dropout_mask)


class FeatureScaling(nn.Module):
    """This layer brings the log mel features to roughly zero mean and unit variance."""

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return (features - FEATURE_MEAN) / FEATURE_SPREAD


def _convolution_over_bands(in_channels: int, out_channels: int, span: int) -> nn.Sequential:
    """Returns filters that slide along the spectrum, so that a higher voice is no new pattern."""
    return nn.Sequential(
        nn.Unflatten(1, (in_channels, -1)),
        nn.Conv1d(in_channels, out_channels, span, BAND_STRIDE, padding=span // 2, bias=False),
        nn.BatchNorm1d(out_channels),
        nn.Flatten(),
    )


def _untrained_block(dilation: int) -> FactorisedBlock:
    # Each layer's input is two frames, spliced together.
    narrow = nn.Linear(2 * WIDTH, BOTTLENECK_WIDTH, bias=False)
    widen = nn.Sequential(nn.Linear(2 * BOTTLENECK_WIDTH, WIDTH, bias=False), nn.BatchNorm1d(WIDTH))
    return FactorisedBlock(dilation, narrow, widen)


class AcousticModel(nn.Module):
    """The acoustic model turns log mel features into a score for each phone at each moment."""

    def __init__(self) -> None:
        super().__init__()
        fine = _convolution_over_bands(len(FINE_OFFSETS), FINE_CHANNELS, span=5)
        self.fine = TimeDelayLayer(FINE_OFFSETS, nn.Sequential(FeatureScaling(), fine), relu=True)

        in_channels = len(COARSE_OFFSETS) * FINE_CHANNELS
        bands_left = MEL_BANDS // BAND_STRIDE**2
        coarse = _convolution_over_bands(in_channels, WIDTH // bands_left, span=3)
        self.coarse = TimeDelayLayer(COARSE_OFFSETS, coarse, relu=True)

        self.blocks = nn.Sequential(*map(_untrained_block, DILATIONS))

        outputs = OUTPUTS_PER_PHONE * len(PHONES)
        scores = nn.Sequential(nn.BatchNorm1d(WIDTH), nn.Linear(WIDTH, outputs))
        self.output = TimeDelayLayer((0,), scores, relu=False)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        """Maps batch by frames by bands to log likelihoods: batch by output frames by outputs."""
        hidden = self.coarse(self.fine(features, stride=SUBSAMPLING))
        return self.output(self.blocks(hidden))
