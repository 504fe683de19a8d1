"""python -m assets.tunes: renders tunes.toml with FluidSynth."""

import argparse
import subprocess
import tempfile
import tomllib
from pathlib import Path

import pretty_midi

from assets.voice import store
from offline_voice.sound.audio import SPEAKING_RATE, Audio, at_speech_level, decode
from offline_voice.speaking.recordings import recording
from skill import Cue, Sound

BEAT_SECONDS, BEATS_A_CHORD = 0.25, 4
GUITAR, MAJOR = 24, (0, 4, 7)
LEVELS = {"walk": 0.4, "ride": 0.2, "ending": 0.8}  # Beside speech. Children are heard over them.


def _note(pitch: int, beat: int, loudness: int) -> pretty_midi.Note:
    return pretty_midi.Note(loudness, pitch, beat * BEAT_SECONDS, (beat + 0.9) * BEAT_SECONDS)


def _score(instrument: int, melody: str, chords: str) -> pretty_midi.PrettyMIDI:
    lead, guitar = pretty_midi.Instrument(instrument), pretty_midi.Instrument(GUITAR)
    for beat, name in enumerate(melody.split()):
        if name == "-":
            lead.notes[-1].end += BEAT_SECONDS
        elif name != ".":
            lead.notes.append(_note(pretty_midi.note_name_to_number(name), beat, 100))
    for bar, name in enumerate(chords.split()):
        root, beat = pretty_midi.note_name_to_number(f"{name}3"), bar * BEATS_A_CHORD
        guitar.notes += [_note(root, beat, 65), *(_note(root + up, beat + 2, 50) for up in MAJOR)]
    score = pretty_midi.PrettyMIDI()
    score.instruments += [lead, guitar]
    return score


def _played(score: pretty_midi.PrettyMIDI, instruments: Path) -> Audio:
    with tempfile.TemporaryDirectory() as folder:
        midi, wav = Path(folder, "tune.mid"), Path(folder, "tune.wav")
        score.write(str(midi))
        dry = ("--reverb=0", "--chorus=0", "--gain=1")
        subprocess.run(["fluidsynth", "-niq", *dry, "-F", wav, instruments, midi], check=True)
        return decode(wav, SPEAKING_RATE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instruments", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
    instruments = parser.parse_args().instruments
    for name, tune in tomllib.loads(Path(__file__).with_suffix(".toml").read_text()).items():
        beats = len(tune["melody"].split())
        assert beats == BEATS_A_CHORD * len(tune["chords"].split()), f"{name} has {beats} beats"
        audio = _played(_score(**tune), instruments)[: round(beats * BEAT_SECONDS * SPEAKING_RATE)]
        level = LEVELS[name.partition("_")[0]]
        store(recording(Sound(Cue(name), name)), at_speech_level(audio) * level)


if __name__ == "__main__":
    main()
