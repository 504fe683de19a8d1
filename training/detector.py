"""This module fine-tunes Silero's voice activity detector.

It learns to hear small children, and to pass over cries and clatter. The detector's own frames are
`FRAME` samples long, which is 32 ms.
"""

from importlib.metadata import distribution
from pathlib import Path

import numpy as np
import torch
from numpy.random import Generator
from safetensors.torch import load_file
from torch import nn

from offline_voice.hearing.detector import (
    ENCODER_LAYERS,
    HEADROOM_RATIO,
    NOISE_FLOOR_QUANTILE,
    OVERLAP_SAMPLES,
    spectra,
)
from offline_voice.sound import high_pass
from offline_voice.sound.audio import FRAME, Audio, frames
from training.examples import ExampleGenerator, random_pool
from training.features import HOP
from training.kaldi import SILENCE_INDEX
from training.pieces import Piece
from training.signals import NYQUIST_HZ

SILERO = distribution("silero-vad").locate_file("silero_vad/data/silero_vad_16k.safetensors")

BATCH_SIZE = 16
PEAK_LEARNING_RATE = 5e-4  # It is low, so that Silero keeps what it knows of sounds that we lack.
WARM_UP_STEPS = 50
LARGEST_GRADIENT_NORM = 1.0
MISSED_VOICE_WEIGHT = 2.0  # A missed voice costs this many times as much as a false alarm.
STEPS_PER_REPORT = 250

DETECTOR_FRAMES = 110  # An example is this long.
LONGEST_GAP_FRAMES = 170  # These are the recipe's 10 ms frames.
NOBODY_SPEAKS_SHARE = 0.12
EARLIER_SOUND_SHARE = 0.3  # In these examples, something loud has just turned the gain down.
LOWEST_PEAK_LEVEL = 1e-3
EQUALISER_KNOTS = np.linspace(0, 90, 7)  # These are square roots of hertz.
HIGH_PASS_BIN_STEP = 32  # The filter's response is computed at these steps, and interpolated.


class SileroNetwork(nn.Module):
    """This is Silero VAD with its published weights: four convolutions, an LSTM and one output."""

    def __init__(self) -> None:
        super().__init__()
        self.conv1 = nn.Conv1d(129, 128, 3, padding=1)
        self.conv2 = nn.Conv1d(128, 64, 3, stride=2, padding=1)
        self.conv3 = nn.Conv1d(64, 64, 3, stride=2, padding=1)
        self.conv4 = nn.Conv1d(64, 128, 3, padding=1)
        self.lstm = nn.LSTM(128, 128, batch_first=True)
        self.final_conv = nn.Conv1d(128, 1, 1)
        self.load_state_dict(_published_weights())

    def forward(self, inputs: torch.Tensor) -> torch.Tensor:
        """Maps batch by frames by bins by windows to the log odds of a voice in each frame."""
        batch_size, frame_count = inputs.shape[:2]
        encoded = inputs.flatten(0, 1)  # The encoder sees each frame by itself.
        for name in ENCODER_LAYERS:
            encoded = self.get_submodule(name)(encoded).relu()
        in_context, _ = self.lstm(encoded.reshape(batch_size, frame_count, -1))
        return self.final_conv(in_context.relu().mT)[:, 0]

    @torch.no_grad()
    def save(self, path: Path) -> None:
        """Saves each layer as one matrix and its bias, which the game runs in one step of NumPy."""
        lstm = self.lstm.state_dict()
        final = self.final_conv.state_dict()
        weights = {
            "lstm": torch.cat([lstm["weight_ih_l0"], lstm["weight_hh_l0"]], 1),
            "lstm_bias": lstm["bias_ih_l0"] + lstm["bias_hh_l0"],
            "voice": final["weight"][..., 0],
            "voice_bias": final["bias"],
        }
        # A convolution is affine. Zeros give its bias, and each unit vector a column of its matrix.
        input_shape = spectra(np.zeros(OVERLAP_SAMPLES + FRAME, np.float32), 1).shape
        for name in ENCODER_LAYERS:
            layer = self.get_submodule(name)
            zeros = torch.zeros(input_shape)
            unit_vectors = torch.eye(zeros.numel()).unflatten(1, input_shape)
            bias = layer(zeros)
            weights[name] = (layer(unit_vectors) - bias).flatten(1).T
            weights[f"{name}_bias"] = bias.flatten()
            input_shape = bias.shape
        arrays = {name: tensor.half().numpy() for name, tensor in weights.items()}
        np.savez_compressed(path, **arrays)


def _published_weights() -> dict[str, torch.Tensor]:
    """Returns Silero's weights, under the names that `SileroNetwork` has for them."""
    weights = load_file(str(SILERO))
    del weights["stft_conv.weight"]  # The game computes the spectra with an FFT.
    for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh"):
        weights[f"lstm.{name}_l0"] = weights.pop(f"lstm_cell.{name}")
    return weights


def train_detector(examples: ExampleGenerator, steps: int, path: Path) -> None:
    """Fine-tunes the detector with weighted binary cross-entropy, and saves it for the game."""
    rng = np.random.default_rng(0)
    network = SileroNetwork()
    adam = torch.optim.Adam(network.parameters())
    cross_entropy = nn.BCEWithLogitsLoss(pos_weight=torch.tensor(MISSED_VOICE_WEIGHT))
    losses = []
    for step in range(1, steps + 1):
        batch = [_example(examples, rng) for _ in range(BATCH_SIZE)]
        inputs = torch.stack([example_inputs for example_inputs, _ in batch])
        labels = torch.stack([example_labels for _, example_labels in batch])
        loss = cross_entropy(network(inputs), labels)
        adam.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(network.parameters(), LARGEST_GRADIENT_NORM)
        adam.param_groups[0]["lr"] = _learning_rate(step, steps)
        adam.step()
        losses.append(loss.item())
        if step % STEPS_PER_REPORT == 0:
            print(f"step {step}: loss {np.mean(losses[-STEPS_PER_REPORT:]):.3f}", flush=True)
    network.save(path)


def _learning_rate(step: int, steps: int) -> float:
    """Warms up, holds until a third of the steps are done, and then falls linearly to nought."""
    warm_up = step / WARM_UP_STEPS
    decay = 1.5 * (1 - step / steps)
    return PEAK_LEARNING_RATE * min(warm_up, 1, decay)


def _example(examples: ExampleGenerator, rng: Generator) -> tuple[torch.Tensor, torch.Tensor]:
    """Returns the network's input for each frame of one example, and each frame's label."""
    speech_frames = DETECTOR_FRAMES * FRAME // HOP
    speech = examples.clean_speech(rng, random_pool(rng), speech_frames, LONGEST_GAP_FRAMES)
    if rng.random() < NOBODY_SPEAKS_SHARE:
        speech = Piece.silence(len(speech))
    noisy = examples.surroundings.anywhere(speech.audio, rng)
    audio_frames = frames(_equalised_and_high_passed(noisy, rng))
    peak_levels = _running_peak_levels(audio_frames, rng)
    ends_of_previous_frames = np.roll(audio_frames[:, -OVERLAP_SAMPLES:], 1, axis=0)
    overlapping = np.concatenate([ends_of_previous_frames, audio_frames], axis=1)
    return torch.from_numpy(spectra(overlapping, peak_levels)), _voice_labels(speech)


def _equalised_and_high_passed(audio: Audio, rng: Generator) -> Audio:
    """Applies a random microphone response, and the high-pass filter that the game applies."""
    spectrum = np.fft.rfft(audio)
    hertz = np.linspace(0, NYQUIST_HZ, len(spectrum))
    log10_gains = rng.normal(0, 0.2, len(EQUALISER_KNOTS))
    microphone = 10 ** np.interp(np.sqrt(hertz), EQUALISER_KNOTS, log10_gains)
    sparse_hertz = hertz[::HIGH_PASS_BIN_STEP]
    sparse_response = np.abs(high_pass.response(sparse_hertz, high_pass.ABOVE_THE_HUM))
    hum_filter = np.interp(hertz, sparse_hertz, sparse_response)
    return np.fft.irfft(spectrum * microphone * hum_filter).astype(np.float32)


def _running_peak_levels(audio_frames: Audio, rng: Generator) -> Audio:
    """Returns the level by which the game's automatic gain control would divide each frame.

    That is the loudest frame so far, but never less than some headroom over the noise floor.
    """
    levels = audio_frames.std(axis=1, keepdims=True)
    noise_floor = np.quantile(levels, NOISE_FLOOR_QUANTILE * rng.uniform(0.2, 1))
    earlier_level = 10 ** rng.uniform(-0.5, 0.6)
    lowest = max(noise_floor * HEADROOM_RATIO, LOWEST_PEAK_LEVEL)
    if rng.random() < EARLIER_SOUND_SHARE:
        lowest = max(lowest, earlier_level)
    return np.maximum(np.maximum.accumulate(levels), lowest).astype(np.float32)


def _voice_labels(speech: Piece) -> torch.Tensor:
    """Returns 1 for each frame of speech, one frame late so that the detector has heard more."""
    centre_samples = np.arange(DETECTOR_FRAMES) * FRAME + FRAME // 2
    is_speech = speech.phones[centre_samples // HOP] != SILENCE_INDEX
    delayed = np.concatenate([is_speech[:1], is_speech[:-1]])
    return torch.tensor(delayed, dtype=torch.float32)
