"""Finds where each sound lies in each recording, with a monophone GMM trained from a flat start."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import soundfile

from training import kaldi, lexicon
from training.corpus import RATE, Recording, read

ROUNDS = 22
ALIGN = (
    "gmm-align-compiled --transition-scale=1 --acoustic-scale=0.1 --self-loop-scale=0.1 "
    "--beam=12 --retry-beam=60"
)


@dataclass(frozen=True)
class Aligned:
    recording: Recording
    phones: list[tuple[str, int]]  # Each of Kaldi's phones, and its length in 10 ms frames.

    def sounds(self) -> list[int]:
        return [kaldi.SOUNDS.index(phone.split("_")[0]) for phone, _ in self.phones]

    def word_spans(self) -> Iterator[tuple[str, int, int]]:
        """Each word with its first frame and the frame after its last."""
        words, start, now = iter(self.recording.words), 0, 0
        for phone, length in self.phones:
            if phone.endswith(("_B", "_S")):
                start = now
            now += length
            if phone.endswith(("_E", "_S")):
                yield next(words), start, now


def _three_states(*, any_order: bool) -> str:
    def state(number: int) -> str:
        targets = dict.fromkeys(range(4), 0.25) if any_order else {number: 0.75, number + 1: 0.25}
        moves = " ".join(f"<Transition> {to} {chance}" for to, chance in targets.items())
        return f"<State> {number} <PdfClass> {number} {moves} </State>"

    return " ".join(map(state, range(3))) + " <State> 3 </State>"


def _prepare(named: dict[str, Recording], folder: Path) -> None:
    words = sorted({word for recording in named.values() for word in recording.words})
    word_id = {word: number for number, word in enumerate(words, start=1)}
    arcs = kaldi.lexicon_arcs(words, mark_homophones=False)
    kaldi.write_rows(folder / "L.txt", [*arcs, [kaldi.WORD_BEGINS]])
    kaldi.write_rows(folder / "text", ([n, *map(word_id.get, r.words)] for n, r in named.items()))
    # Blends are too many to normalise one by one, so each counts as its first voice.
    kaldi.write_rows(folder / "speakers", ([n, r.speaker.split("+")[0]] for n, r in named.items()))
    by_speaker: dict[str, list[str]] = {}
    with open(folder / "wav.ark", "wb") as archive:
        for name, recording in named.items():
            by_speaker.setdefault(recording.speaker.split("+")[0], []).append(name)
            soundfile.write(folder / "one.wav", read(recording.path).clip(-1, 1), RATE)
            archive.write(f"{name} ".encode() + (folder / "one.wav").read_bytes())
    kaldi.write_rows(folder / "by_speaker", ([who, *names] for who, names in by_speaker.items()))
    kaldi.write_topology(folder, _three_states(any_order=False), _three_states(any_order=True))


def _train_and_align(folder: Path) -> None:
    kaldi.run(
        folder,
        "fstcompile L.txt | fstarcsort --sort_type=olabel > L.fst",
        "compute-mfcc-feats --use-energy=false --dither=8 ark:wav.ark ark,scp:mfcc.ark,mfcc.scp",
        "compute-cmvn-stats --spk2utt=ark:by_speaker scp:mfcc.scp ark:means",
        "apply-cmvn --utt2spk=ark:speakers ark:means scp:mfcc.scp ark:-"
        " | add-deltas ark:- ark,scp:all.ark,all.scp",
        "awk 'NR % 3 == 0' all.scp > some.scp && awk 'NR % 3 == 0' text > some.text",
        "gmm-init-mono --shared-phones=sets --train-feats=scp:some.scp topo 39 gmm tree",
        "compile-train-graphs tree gmm L.fst ark:some.text ark:some.fsts",
        "align-equal-compiled ark:some.fsts scp:some.scp ark:some.ali",
    )
    for done in range(ROUNDS):
        if done and (done < 10 or done % 2):
            kaldi.run(folder, f"{ALIGN} gmm ark:some.fsts scp:some.scp ark:some.ali")
        kaldi.run(
            folder,
            "gmm-acc-stats-ali gmm scp:some.scp ark,s,cs:some.ali stats",
            f"gmm-est --mix-up={120 + 100 * done} --power=0.25 gmm stats gmm",
        )
    kaldi.run(
        folder,
        f"compile-train-graphs tree gmm L.fst ark:text ark:- | {ALIGN} gmm ark:- scp:all.scp ark:-"
        " | ali-to-phones --write-lengths gmm ark:- ark,t:phones",
    )


def align(recordings: list[Recording], work: Path) -> list[Aligned]:
    """Leaves out recordings with a word that has no pronunciation, or that fail to align."""
    known = [r for r in recordings if all(word in lexicon.dictionary() for word in r.words)]
    named = {f"{number:05}": recording for number, recording in enumerate(known)}
    folder = work / "alignment"
    _prepare(named, folder)
    _train_and_align(folder)
    aligned = []
    for line in (folder / "phones").read_text(encoding="utf-8").splitlines():
        name, segments = line.split(maxsplit=1)
        pairs = (map(int, segment.split()) for segment in segments.split(";"))
        aligned.append(Aligned(named[name], [(kaldi.PHONES[p], length) for p, length in pairs]))
    return aligned
