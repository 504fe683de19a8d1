"""`tractor hear` understands recordings in any usual form, and names the files that it can't."""

import itertools
import json
import re
import sys

import numpy as np
import pytest
import soundfile
import soxr

from offline_voice.sound.audio import HEARING_RATE
from simulation.command import COMMAND, run
from simulation.speech import in_a_quiet_room

# This runs a command, and then prints the most memory that it used.
PRINT_PEAK_MEMORY = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
REPORTING_ITS_PEAK = (sys.executable, "-c", PRINT_PEAK_MEMORY, *COMMAND)


def test_the_answer_is_the_same_in_every_format_rate_layout_and_level(tmp_path, speech):
    spoken = in_a_quiet_room(speech("The sheep!"))
    formats = ("wav", "flac", "mp3", "ogg")
    rates = (16_000, 44_100, 48_000)
    layouts = {"mono": [1], "stereo": [1, 1], "one-sided": [0, 1]}  # Each channel has a gain.
    gains = (1, 0.1)
    files = []
    for suffix, rate, layout, gain in itertools.product(formats, rates, layouts, gains):
        file = tmp_path / f"{rate} {layout} {gain}.{suffix}"
        channels = np.outer(soxr.resample(spoken, HEARING_RATE, rate), layouts[layout])
        soundfile.write(file, channels * gain, rate)
        files.append(str(file))
    result = run("hear", "--json", "--asking", "figure", *files)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["file"] for line in lines] == files
    assert {line["means"] for line in lines} == {"figure:sheep"}


def write_31_minutes_of_silence(file):
    low_rate = 100  # This keeps the file small.
    soundfile.write(file, np.zeros(31 * 60 * low_rate), low_rate)


def test_a_recording_with_one_channel_inverted_is_heard(tmp_path, speech):
    channels = np.outer(in_a_quiet_room(speech("The sheep!")), [1, -1])
    soundfile.write(tmp_path / "inverted.wav", channels, HEARING_RATE)
    assert "figure:sheep" in run("hear", "--asking", "figure", tmp_path / "inverted.wav").stdout


def test_each_bad_file_is_named_and_the_good_one_is_still_heard(tmp_path, speech):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "notes.mp3").write_text("not audio")
    soundfile.write(tmp_path / "no-samples.wav", [], HEARING_RATE)
    write_31_minutes_of_silence(tmp_path / "long.flac")
    soundfile.write(tmp_path / "good.wav", speech("Stop!"), HEARING_RATE)
    bad = ["empty.wav", "notes.mp3", "no-samples.wav", "long.flac", "missing.wav", "."]
    result = run("hear", "--asking", "roll", *bad, "good.wav", cwd=tmp_path)
    assert result.returncode == 1
    assert result.stdout == 'good.wav: stop ("stop")\n'
    for name, line in zip(bad, result.stderr.splitlines(), strict=True):
        assert name in line


def test_a_folder_that_is_no_model_is_named(tmp_path):
    result = run("hear", "--asking", "roll", "--model", tmp_path, "any.wav")
    assert result.returncode == 1
    assert f"{tmp_path} is not a Vosk model" in result.stderr


def test_a_phones_recording_gets_advice_on_converting_it(tmp_path):
    (tmp_path / "mia.m4a").write_bytes(b"\0\0\0\x1cftypM4A " + bytes(2000))
    message = run("hear", "--asking", "roll", "mia.m4a", cwd=tmp_path).stderr
    assert "format that isn't read" in message
    assert 'ffmpeg -i "mia.m4a"' in message


def test_a_long_file_takes_no_more_memory_than_a_short_one(tmp_path, speech, start):
    rate = 48_000
    spoken = soxr.resample(in_a_quiet_room(speech("Sheep!")), HEARING_RATE, rate)

    def peak_memory(silent_minutes):
        with soundfile.SoundFile(tmp_path / "game.flac", "w", rate, channels=2) as file:
            for _ in range(silent_minutes):
                file.write(np.zeros((60 * rate, 2)))
            file.write(np.outer(spoken, [1, 1]))
        hear = start("hear", "--asking", "figure", file.name, command=REPORTING_ITS_PEAK)
        assert "figure:sheep" in hear.line()
        return int(hear.line())

    assert peak_memory(silent_minutes=8) < 1.2 * peak_memory(silent_minutes=0)


@pytest.mark.qemu
def test_it_hears_on_a_processor_from_before_avx(tmp_path, speech, monkeypatch):
    monkeypatch.delenv("OPENBLAS_CORETYPE", raising=False)  # It would name the real processor.
    soundfile.write(tmp_path / "pig.wav", in_a_quiet_room(speech("The pig!")), HEARING_RATE)
    emulated = ("qemu-x86_64", "-cpu", "Nehalem", *COMMAND)
    result = run("hear", "--asking", "figure", tmp_path / "pig.wav", command=emulated)
    assert "figure:pig" in result.stdout, result.stderr


def with_no_length(flac):
    """Returns a FLAC file as an encoder that writes to a pipe leaves it."""
    changed = bytearray(flac)
    changed[21] &= 0xF0  # The count of samples starts in the low half of this byte.
    changed[22:42] = bytes(20)  # These are the rest of the count, and the audio's MD5.
    return bytes(changed)


@pytest.mark.parametrize("kind", ["wav", "ogg", "mp3", "flac", "flac of no length"])
@pytest.mark.parametrize("piped", [False, True])
def test_what_comes_through_a_pipe_is_heard(tmp_path, speech, kind, piped):
    file = tmp_path / f"sheep.{kind.split()[0]}"
    soundfile.write(file, in_a_quiet_room(speech("The sheep!")), HEARING_RATE)
    if "no length" in kind:
        file.write_bytes(with_no_length(file.read_bytes()))
    command = ("sh", "-c", f'cat {file} | "$@"', "sh", *COMMAND)
    result = run("hear", "--asking", "figure", "/dev/stdin" if piped else file, command=command)
    assert "figure:sheep" in result.stdout
    assert result.stderr == ""


def test_a_recording_of_no_stated_length_has_the_same_limit(tmp_path):
    file = tmp_path / "long.flac"
    write_31_minutes_of_silence(file)
    file.write_bytes(with_no_length(file.read_bytes()))
    assert "over 30 minutes" in run("hear", "--asking", "roll", file).stderr


@pytest.mark.parametrize("good_channel", [0, 1])
def test_hiss_on_one_channel_does_not_deafen_the_other(tmp_path, speech, good_channel):
    spoken = in_a_quiet_room(speech("The sheep!"))
    channels = np.random.default_rng(0).normal(0, 0.3, (len(spoken), 2))
    channels[:, good_channel] = spoken / 3
    soundfile.write(tmp_path / "hiss.wav", channels, HEARING_RATE)
    assert "figure:sheep" in run("hear", "--asking", "figure", tmp_path / "hiss.wav").stdout


def test_explain_gives_each_utterance_a_line_and_changes_no_result(tmp_path, speech):
    talk = ["Has anyone seen my keys?", "Where is the", "The sheep!", "Help!"]
    pause_seconds = 2
    parts = []
    for words in talk:
        parts += [speech(words), pause_seconds]
    soundfile.write(tmp_path / "table.wav", in_a_quiet_room(*parts), HEARING_RATE)
    plain = run("hear", "--asking", "figure", "table.wav", cwd=tmp_path)
    explained = run("hear", "--asking", "figure", "table.wav", "--explain", cwd=tmp_path)
    assert plain.stdout == explained.stdout
    assert plain.stderr == ""
    patterns = [
        r"Dropped: it seems to be (said to a child|nothing that the game listens for)",
        r'"where is the".*Dropped: it is at most the start',
        r'"the sheep" \(\d+% sure of figure:sheep, needs 85%\)\. Taken',
        r'"help" \(\d+% sure of help, needs 50%\)\. Taken',
    ]
    for pattern, line in zip(patterns, explained.stderr.splitlines(), strict=True):
        assert re.match(f"table.wav: Heard .*{pattern}", line), line
