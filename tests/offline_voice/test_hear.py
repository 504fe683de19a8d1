import itertools
import json

import numpy as np
import soundfile
import soxr

from offline_voice.audio import HEARING_RATE
from tests.support.command import run
from tests.support.speech import in_a_quiet_room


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
