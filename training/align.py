"""Forced alignment finds where each phone lies in each recording.

It uses a monophone GMM-HMM, which Kaldi trains here from a flat start by Viterbi training.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import soundfile

from training import kaldi, lexicon
from training.corpus import Recording
from training.signals import RATE, read

ITERATIONS = 22
EARLY_ITERATIONS = 10  # Each of these aligns afresh, and after them only every second one does.
FIRST_GAUSSIANS = 120
MORE_GAUSSIANS_PER_ITERATION = 100
HMM_STATES = 3
SELF_LOOP_PROBABILITY = 0.75
VITERBI_ALIGN = (
    "gmm-align-compiled --transition-scale=1 --acoustic-scale=0.1 --self-loop-scale=0.1 "
    "--beam=12 --retry-beam=60"
)


class PhoneSegment(NamedTuple):
    """A segment is one phone of a recording, and how long it lasts."""

    positional_phone: str  # An example is "P_B".
    frames: int


class WordSpan(NamedTuple):
    """A span says which frames of a recording one word takes up."""

    word: str
    start: int
    end: int  # This is the frame after its last.

    @property
    def frames(self) -> int:
        return self.end - self.start


@dataclass(frozen=True)
class Alignment:
    """An alignment divides a whole recording into phones, silences included."""

    recording: Recording
    segments: list[PhoneSegment]

    def phones(self) -> list[int]:
        """Returns each segment's phone, as an index into `kaldi.PHONES`."""
        names = [segment.positional_phone.split("_")[0] for segment in self.segments]
        return [kaldi.PHONES.index(name) for name in names]

    def word_spans(self) -> Iterator[WordSpan]:
        """Yields each word of the transcript, found by the positions that its phones carry."""
        words = iter(self.recording.words)
        start = 0
        frame = 0
        for segment in self.segments:
            begins_a_word = segment.positional_phone.endswith(("_B", "_S"))
            ends_a_word = segment.positional_phone.endswith(("_E", "_S"))
            if begins_a_word:
                start = frame
            frame += segment.frames
            if ends_a_word:
                yield WordSpan(next(words), start, frame)


def align(recordings: list[Recording], work: Path) -> list[Alignment]:
    """Aligns the recordings, but leaves out any that has an unknown word or fails to align."""
    usable = [recording for recording in recordings if lexicon.can_pronounce(recording.words)]
    by_id = {f"{number:05}": recording for number, recording in enumerate(usable)}
    folder = work / "alignment"
    _write_transcripts(by_id, folder)
    _write_speakers(by_id, folder)
    _write_audio(by_id, folder)
    kaldi.write_topology(
        folder, speech_states=_hmm_states(ergodic=False), silence_states=_hmm_states(ergodic=True)
    )
    _compute_features(folder)
    _train_gmm(folder)
    kaldi.run(
        folder,
        "compile-train-graphs tree gmm L.fst ark:text ark:-"
        f" | {VITERBI_ALIGN} gmm ark:- scp:all.scp ark:-"
        " | ali-to-phones --write-lengths gmm ark:- ark,t:phones",
    )
    return _read_alignments(by_id, folder / "phones")


def _write_transcripts(by_id: dict[str, Recording], folder: Path) -> None:
    """Writes each recording's word IDs to `text`, and compiles the lexicon of those words."""
    words = sorted({word for recording in by_id.values() for word in recording.words})
    word_ids = {word: number for number, word in enumerate(words, start=1)}
    rows = [
        [recording_id, *(word_ids[word] for word in recording.words)]
        for recording_id, recording in by_id.items()
    ]
    kaldi.write_rows(folder / "text", rows)
    kaldi.write_lexicon_fst(folder, kaldi.lexicon_arcs(words, disambiguate=False))
    kaldi.run(folder, "fstcompile L.txt | fstarcsort --sort_type=olabel > L.fst")


def _write_speakers(by_id: dict[str, Recording], folder: Path) -> None:
    """Writes Kaldi's utt2spk table to `speakers`, and its spk2utt table to `by_speaker`."""
    speakers = {}
    ids_by_speaker = defaultdict(list)
    for recording_id, recording in by_id.items():
        # Blended voices are too many to normalise one by one, so each counts as its first voice.
        speaker = recording.speaker.split("+")[0]
        speakers[recording_id] = speaker
        ids_by_speaker[speaker].append(recording_id)
    kaldi.write_rows(folder / "speakers", speakers.items())
    rows = [[speaker, *ids] for speaker, ids in ids_by_speaker.items()]
    kaldi.write_rows(folder / "by_speaker", rows)


def _write_audio(by_id: dict[str, Recording], folder: Path) -> None:
    """Writes a Kaldi archive, in which each ID is followed by a whole WAV file."""
    wav = folder / "one.wav"
    with open(folder / "wav.ark", "wb") as archive:
        for recording_id, recording in by_id.items():
            soundfile.write(wav, read(recording.path).clip(-1, 1), RATE)
            archive.write(f"{recording_id} ".encode() + wav.read_bytes())


def _hmm_states(*, ergodic: bool) -> str:
    """Returns an HMM in Kaldi's notation. It runs from left to right, or if ergodic, any way."""
    final_state = HMM_STATES
    states = []
    for state in range(HMM_STATES):
        if ergodic:
            targets = range(final_state + 1)
            probabilities = dict.fromkeys(targets, 1 / len(targets))
        else:
            probabilities = {state: SELF_LOOP_PROBABILITY, state + 1: 1 - SELF_LOOP_PROBABILITY}
        transitions = " ".join(
            f"<Transition> {target} {probability}" for target, probability in probabilities.items()
        )
        states.append(f"<State> {state} <PdfClass> {state} {transitions} </State>")
    states.append(f"<State> {final_state} </State>")
    return " ".join(states)


def _compute_features(folder: Path) -> None:
    """Computes 39 features a frame: MFCCs less each speaker's mean (CMN), and their deltas."""
    kaldi.run(
        folder,
        "compute-mfcc-feats --use-energy=false --dither=8 ark:wav.ark ark,scp:mfcc.ark,mfcc.scp",
        "compute-cmvn-stats --spk2utt=ark:by_speaker scp:mfcc.scp ark:means",
        "apply-cmvn --utt2spk=ark:speakers ark:means scp:mfcc.scp ark:-"
        " | add-deltas ark:- ark,scp:all.ark,all.scp",
    )


def _train_gmm(folder: Path) -> None:
    """Trains `gmm` on every fifth recording. At the flat start, all states last equally long."""
    kaldi.run(
        folder,
        "awk 'NR % 5 == 0' all.scp > some.scp && awk 'NR % 5 == 0' text > some.text",
        "gmm-init-mono --shared-phones=sets --train-feats=scp:some.scp topo 39 gmm tree",
        "compile-train-graphs tree gmm L.fst ark:some.text ark:some.fsts",
        "align-equal-compiled ark:some.fsts scp:some.scp ark:some.ali",
    )
    for iteration in range(ITERATIONS):
        aligns_afresh = 0 < iteration < EARLY_ITERATIONS or iteration % 2 == 1
        if aligns_afresh:
            kaldi.run(folder, f"{VITERBI_ALIGN} gmm ark:some.fsts scp:some.scp ark:some.ali")
        gaussians = FIRST_GAUSSIANS + MORE_GAUSSIANS_PER_ITERATION * iteration
        kaldi.run(
            folder,
            "gmm-acc-stats-ali gmm scp:some.scp ark,s,cs:some.ali stats",
            f"gmm-est --mix-up={gaussians} --power=0.25 gmm stats gmm",
        )


def _read_alignments(by_id: dict[str, Recording], path: Path) -> list[Alignment]:
    """Parses lines of the form "ID phone frames ; phone frames ; ..."."""
    alignments = []
    for line in path.read_text(encoding="utf-8").splitlines():
        recording_id, pairs = line.split(maxsplit=1)
        segments = []
        for pair in pairs.split(";"):
            phone_id, frames = map(int, pair.split())
            segments.append(PhoneSegment(kaldi.POSITIONAL_PHONES[phone_id], frames))
        alignments.append(Alignment(by_id[recording_id], segments))
    return alignments
