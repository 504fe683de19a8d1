"""`python -m assets.tunes` turns tunes.toml into MIDI, and renders that with FluidSynth."""

import argparse
import subprocess
import tempfile
import tomllib
from pathlib import Path

import pretty_midi

from assets.opus import write_sound
from offline_voice.sound.audio import SPEAKING_RATE, Audio, at_speech_level, decode

TUNES_FILE = Path(__file__).with_name("tunes.toml")  # Its first lines give the notation.
HOLD = "-"
REST = "."
BEAT_SECONDS = 0.25
BEATS_PER_BAR = 4  # Each bar has one chord.
NOTE_BEATS = 0.9  # A note stops a little before the next.
STRUM_BEAT = 2  # This counts from 0, so it is the third beat of a bar.
CHORD_OCTAVE = 3
MAJOR_TRIAD_SEMITONES = (0, 4, 7)
GUITAR_PROGRAM = 24  # This is General MIDI's nylon guitar.
# A MIDI velocity says how hard a note is struck, up to 127.
MELODY_VELOCITY = 100
BASS_VELOCITY = 65
STRUM_VELOCITY = 50
# Each kind of tune has a gain against the game's voice, so that children are heard over it.
GAINS = {"walk": 0.4, "ride": 0.2, "ending": 0.8}


def _note(pitch: int, beat: int, velocity: int) -> pretty_midi.Note:
    start_seconds = beat * BEAT_SECONDS
    end_seconds = (beat + NOTE_BEATS) * BEAT_SECONDS
    return pretty_midi.Note(velocity, pitch, start_seconds, end_seconds)


def _melody_track(program: int, melody: list[str]) -> pretty_midi.Instrument:
    track = pretty_midi.Instrument(program)
    for beat, symbol in enumerate(melody):
        if symbol == HOLD:
            track.notes[-1].end += BEAT_SECONDS
        elif symbol != REST:
            pitch = pretty_midi.note_name_to_number(symbol)
            track.notes.append(_note(pitch, beat, MELODY_VELOCITY))
    return track


def _guitar_track(chords: list[str]) -> pretty_midi.Instrument:
    """Accompanies each bar with its chord's root, and then a strum of the major triad."""
    track = pretty_midi.Instrument(GUITAR_PROGRAM)
    for bar, chord in enumerate(chords):
        root = pretty_midi.note_name_to_number(f"{chord}{CHORD_OCTAVE}")
        first_beat = bar * BEATS_PER_BAR
        track.notes.append(_note(root, first_beat, BASS_VELOCITY))
        for interval in MAJOR_TRIAD_SEMITONES:
            track.notes.append(_note(root + interval, first_beat + STRUM_BEAT, STRUM_VELOCITY))
    return track


def _rendered(tracks: list[pretty_midi.Instrument], sound_font: Path) -> Audio:
    score = pretty_midi.PrettyMIDI()
    score.instruments += tracks
    with tempfile.TemporaryDirectory() as folder:
        midi = Path(folder, "tune.mid")
        wav = Path(folder, "tune.wav")
        score.write(str(midi))
        no_effects = ("--reverb=0", "--chorus=0", "--gain=1")
        subprocess.run(["fluidsynth", "-niq", *no_effects, "-F", wav, sound_font, midi], check=True)
        return decode(wav, SPEAKING_RATE)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--instruments", type=Path, default="/usr/share/sounds/sf2/FluidR3_GM.sf2")
    sound_font = parser.parse_args().instruments
    for name, tune in tomllib.loads(TUNES_FILE.read_text(encoding="utf-8")).items():
        melody = tune["melody"].split()
        chords = tune["chords"].split()
        assert len(melody) == BEATS_PER_BAR * len(chords), f"{name} has {len(melody)} beats"
        tracks = [_melody_track(tune["instrument"], melody), _guitar_track(chords)]
        # The last note's ring is cut off, so that a tune ends on the beat.
        length = round(len(melody) * BEAT_SECONDS * SPEAKING_RATE)
        audio = _rendered(tracks, sound_font)[:length]
        kind = name.partition("_")[0]
        write_sound(name, at_speech_level(audio) * GAINS[kind])


if __name__ == "__main__":
    main()
