"""Moonshine is fetched once and checked, and the game plays on without it."""

import json
import shutil
import sys

import pytest
import soundfile

from offline_voice.hearing.moonshine import files, loading
from offline_voice.sound.audio import HEARING_RATE
from simulation.command import COMMAND, run
from simulation.speech import in_a_quiet_room
from skill import UserError
from tests.support.files import serving

pytestmark = pytest.mark.online

WITHOUT_ONNXRUNTIME = (
    sys.executable,
    "-c",
    "import sys; sys.modules['onnxruntime'] = None\n"
    "from offline_voice.cli import main; sys.exit(main())",
)


@pytest.fixture
def published(moonshine, tmp_path, monkeypatch):
    """Returns a folder with the published files, and gives the test an empty cache."""
    folder = files.folder()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    assert not files.are_ready()
    return folder


@pytest.fixture
def roll(tmp_path, speech):
    path = tmp_path / "roll.wav"
    soundfile.write(path, in_a_quiet_room(speech("Roll the dice!")), HEARING_RATE)
    return path


def as_on_the_hub(folder):
    return {f"/{file.place}": (folder / file.name).read_bytes() for file in files.FILES}


def hear(path, **options):
    result = run("hear", "--json", "--asking", "roll", path, **options)
    return json.loads(result.stdout)["means"], result.stderr


def test_it_is_fetched_once_with_a_progress_bar(published, monkeypatch, capsys):
    with serving(as_on_the_hub(published)) as url:
        monkeypatch.setattr(files, "SOURCE", url)
        files.fetch()
    assert "100%" in capsys.readouterr().err
    files.fetch()  # The server has gone.
    assert "ok       Grown-ups' sentences" in run("doctor").stdout


def test_a_download_that_is_cut_short_is_refused_and_can_be_finished(published, monkeypatch):
    hub = as_on_the_hub(published)
    with serving(hub | {f"/{files.DECODER.place}": b"half"}) as url:
        monkeypatch.setattr(files, "SOURCE", url)
        with pytest.raises(UserError, match="checksum"):
            files.fetch()
    with pytest.raises(loading.NotInstalledError, match="models get moonshine"):
        loading.load()

    with serving(hub) as url:
        monkeypatch.setattr(files, "SOURCE", url)
        files.fetch()
    assert loading.load()


def test_it_is_taken_from_a_folder_and_serves_every_data_folder(published, tmp_path, monkeypatch):
    assert run("models", "get", "Moonshine", "--from", published).returncode == 0
    monkeypatch.setenv("TRACTOR_HOME", str(tmp_path / "another"))
    assert "moonshine (for grown-ups' sentences)" in run("models").stdout


def test_a_folder_with_a_wrong_file_installs_nothing(published, tmp_path):
    folder = shutil.copytree(published, tmp_path / "stick")
    (folder / files.TOKENIZER.name).write_text("{}")
    result = run("models", "get", "moonshine", "--from", folder)
    assert result.returncode == 1
    assert "no readable tokenizer.json with the right checksum" in result.stderr
    assert not files.folder().exists()


def test_without_its_files_the_game_hears_and_the_doctor_names_the_fix(published, roll):
    assert hear(roll) == ("roll", "")
    [line] = [line for line in run("doctor").stdout.splitlines() if "Moonshine" in line]
    assert line.startswith("missing")
    assert line.endswith("models get moonshine")


def test_without_onnxruntime_the_game_hears_and_the_doctor_names_it(moonshine, roll):
    assert hear(roll, command=WITHOUT_ONNXRUNTIME) == ("roll", "")
    assert "lacks: onnxruntime" in run("doctor", command=WITHOUT_ONNXRUNTIME).stdout


def test_a_damaged_copy_gets_a_warning_and_is_mended_by_getting_it_again(published, roll):
    files.copy_from(published)
    (files.folder() / files.FAST_DECODER).write_bytes(b"damaged")
    means, warning = hear(roll)
    assert means == "roll"
    assert "Moonshine is damaged" in warning
    assert "Traceback" not in warning

    files.copy_from(published)
    assert hear(roll) == ("roll", "")


@pytest.mark.strace
def test_hearing_with_it_opens_no_connection_and_writes_no_telemetry(
    published, roll, tmp_path, monkeypatch
):
    files.copy_from(published)
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.delenv("ORT_DISABLE_TELEMETRY")
    trace = tmp_path / "trace"
    strace = ("strace", "--follow-forks", "-e", "trace=connect,openat", "-o", trace)

    assert hear(roll, command=strace + COMMAND)[0] == "roll"
    calls = trace.read_text()
    assert files.FAST_DECODER in calls
    assert "AF_INET" not in calls
    assert "Microsoft" not in calls
