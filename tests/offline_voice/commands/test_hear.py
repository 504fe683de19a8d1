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

PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:])
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""
REPORTING_ITS_PEAK = (sys.executable, "-c", PEAK, *COMMAND)


def test_the_answer_is_the_same_in_every_format_rate_layout_and_level(tmp_path, speech):
    spoken, files = in_a_quiet_room(speech("The sheep!")), []
    layouts = {"mono": [1], "stereo": [1, 1], "one-sided": [0, 1]}
    for kind, rate, layout, gain in itertools.product(
        ("wav", "flac", "mp3", "ogg"), (16_000, 44_100, 48_000), layouts, (1, 0.1)
    ):
        files.append(tmp_path / f"{rate} {layout} {gain}.{kind}")
        channels = np.outer(soxr.resample(spoken, HEARING_RATE, rate), layouts[layout])
        soundfile.write(files[-1], channels * gain, rate)
    result = run("hear", "--json", "--asking", "figure", *files)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(line["file"], line["means"]) for line in lines] == [
        (str(file), "figure:sheep") for file in files
    ]


def test_a_recording_with_one_channel_inverted_is_heard(tmp_path, speech):
    channels = np.outer(in_a_quiet_room(speech("The sheep!")), [1, -1])
    soundfile.write(tmp_path / "inverted.wav", channels, HEARING_RATE)
    assert "figure:sheep" in run("hear", "--asking", "figure", tmp_path / "inverted.wav").stdout


def test_each_bad_file_is_named_and_the_good_one_is_still_heard(tmp_path, speech):
    (tmp_path / "empty.wav").touch()
    (tmp_path / "notes.mp3").write_text("not audio")
    soundfile.write(tmp_path / "no-samples.wav", [], HEARING_RATE)
    soundfile.write(tmp_path / "long.flac", np.zeros(31 * 60 * 100), 100)
    soundfile.write(tmp_path / "good.wav", speech("Stop!"), HEARING_RATE)
    bad = ["empty.wav", "notes.mp3", "no-samples.wav", "long.flac", "missing.wav", "."]
    result = run("hear", "--asking", "roll", *bad, "good.wav", cwd=tmp_path)
    assert (result.returncode, result.stdout) == (1, 'good.wav: stop ("stop")\n')
    assert all(name in line for name, line in zip(bad, result.stderr.splitlines(), strict=True))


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
    spoken, peaks = soxr.resample(in_a_quiet_room(speech("Sheep!")), HEARING_RATE, 48_000), []
    for minutes in (0, 8):
        with soundfile.SoundFile(tmp_path / "game.flac", "w", 48_000, 2) as file:
            for block in [np.zeros(60 * 48_000)] * minutes + [spoken]:
                file.write(np.outer(block, [1, 1]))
        hear = start("hear", "--asking", "figure", file.name, command=REPORTING_ITS_PEAK)
        assert "figure:sheep" in hear.line()
        peaks.append(int(hear.line()))
    assert peaks[1] < 1.2 * peaks[0]


@pytest.mark.qemu
def test_it_hears_on_a_processor_from_before_avx(tmp_path, speech, monkeypatch):
    monkeypatch.delenv("OPENBLAS_CORETYPE", raising=False)  # It would name the real processor.
    soundfile.write(tmp_path / "pig.wav", in_a_quiet_room(speech("The pig!")), HEARING_RATE)
    old = ("qemu-x86_64", "-cpu", "Nehalem", *COMMAND)
    result = run("hear", "--asking", "figure", tmp_path / "pig.wav", command=old)
    assert "figure:pig" in result.stdout, result.stderr


def with_no_length(flac):
    """As an encoder that writes to a pipe leaves it."""
    return flac[:21] + bytes([flac[21] & 0xF0]) + bytes(20) + flac[42:]


@pytest.mark.parametrize("kind", ["wav", "ogg", "mp3", "flac", "flac of no length"])
@pytest.mark.parametrize("piped", [False, True])
def test_what_comes_through_a_pipe_is_heard(tmp_path, speech, kind, piped):
    file = tmp_path / f"sheep.{kind.split()[0]}"
    soundfile.write(file, in_a_quiet_room(speech("The sheep!")), HEARING_RATE)
    if "no length" in kind:
        file.write_bytes(with_no_length(file.read_bytes()))
    command = ("sh", "-c", f'cat {file} | "$@"', "sh", *COMMAND)
    result = run("hear", "--asking", "figure", "/dev/stdin" if piped else file, command=command)
    assert ("figure:sheep" in result.stdout, result.stderr) == (True, "")


def test_a_recording_of_no_stated_length_has_the_same_limit(tmp_path):
    soundfile.write(file := tmp_path / "long.flac", np.zeros(31 * 60 * 100), 100)
    file.write_bytes(with_no_length(file.read_bytes()))
    assert "over 30 minutes" in run("hear", "--asking", "roll", file).stderr


@pytest.mark.parametrize("good", [0, 1])
def test_hiss_on_one_channel_does_not_deafen_the_other(tmp_path, speech, good):
    spoken = in_a_quiet_room(speech("The sheep!"))
    channels = np.random.default_rng(0).normal(0, 0.3, (len(spoken), 2))
    channels[:, good] = spoken / 3
    soundfile.write(tmp_path / "hiss.wav", channels, HEARING_RATE)
    assert "figure:sheep" in run("hear", "--asking", "figure", tmp_path / "hiss.wav").stdout


def test_explain_gives_each_utterance_a_line_and_changes_no_result(tmp_path, speech):
    talk = ["Has anyone seen my keys?", "Where is the", "The sheep!", "Help!"]
    parts = [part for words in talk for part in (speech(words), 2)]
    soundfile.write(tmp_path / "table.wav", in_a_quiet_room(*parts), HEARING_RATE)
    plain, explained = (
        run("hear", "--asking", "figure", "table.wav", *more, cwd=tmp_path)
        for more in ((), ("--explain",))
    )
    assert (plain.stdout, plain.stderr) == (explained.stdout, "")
    patterns = [
        r"Dropped: it seems to be (said to a child|nothing that the game listens for)",
        r'"where is the".*Dropped: it is at most the start',
        r'"the sheep" \(\d+% sure of figure:sheep, needs 85%\)\. Taken',
        r'"help" \(\d+% sure of help, needs 50%\)\. Taken',
    ]
    for pattern, line in zip(patterns, explained.stderr.splitlines(), strict=True):
        assert re.match(f"table.wav: Heard .*{pattern}", line), line
