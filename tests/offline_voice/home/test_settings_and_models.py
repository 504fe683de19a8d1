"""Settings, models and downloads survive bad input, and replace nothing of a family's."""

import hashlib
import shutil
from pathlib import Path

import pytest

from offline_voice.hearing import models
from offline_voice.home import settings
from offline_voice.home.downloads import download
from offline_voice.speaking import piper_voices
from simulation.command import run
from skill import UserError
from tests.support.disk import contents_of, write_files
from tests.support.files import serving


def test_settings_are_remembered_and_bad_ones_change_nothing():
    assert run("settings", "--rate", 120, "--volume", 50, "--voice", "en-us+f3").returncode == 0
    for bad in (("--rate", 5), ("--volume", 101), ("--voice", "nobody"), ("--speaker", "tuba")):
        result = run("settings", "--volume", 60, *bad)
        assert result.returncode == 1
        assert len(result.stderr.splitlines()) == 1
    assert settings.load() == settings.Settings(voice="en-us+f3", rate=120, volume=50)


@pytest.mark.parametrize(
    "damage", ["", "[]", '{"format": 2, "volume": 10}', '{"format": 1, "theme": "dark"}']
)
def test_unreadable_newer_or_foreign_settings_give_the_defaults_and_are_kept(home, caplog, damage):
    home.mkdir()
    (home / "settings.json").write_text(damage)
    assert settings.load() == settings.Settings()
    assert "settings.json is unreadable" in caplog.text
    result = run("settings", "--volume", 50)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    assert "a bit louder" in run("play", "--text", typed="louder\n").stdout
    assert (home / "settings.json").read_text() == damage


@pytest.mark.parametrize("name", ["voice", "rate", "volume", "model", "microphone"])
@pytest.mark.parametrize("value", ["1e999", "NaN", "null", "true", "[]", "{}", "-1"])
def test_a_bad_value_costs_only_itself(home, name, value):
    home.mkdir()
    (home / "settings.json").write_text(f'{{"format": 1, "speaker": "Radio", "{name}": {value}}}')
    assert settings.load() == settings.Settings(speaker="Radio")


def test_settings_that_a_family_has_linked_to_stay_linked(home, tmp_path):
    settings.change(volume=50)
    kept_elsewhere = (home / "settings.json").rename(tmp_path / "tractor.json")
    (home / "settings.json").symlink_to(kept_elsewhere)
    settings.change(volume=60)
    assert (home / "settings.json").is_symlink()
    assert settings.load().volume == 60


@pytest.fixture(scope="module")
def zipped(tmp_path_factory):
    """Returns the built-in model as the bytes of a zip."""
    base = tmp_path_factory.mktemp("zip") / "model"
    built_in = models.BUILT_IN
    return Path(shutil.make_archive(base, "zip", built_in.parent, built_in.name)).read_bytes()


def test_a_fetched_model_can_be_chosen(zipped):
    checksum = hashlib.sha256(zipped).hexdigest()
    with serving({"/other.zip": zipped}) as url:
        result = run("models", "get", "--url", f"{url}/other.zip", "--sha256", checksum)
    assert result.returncode == 0
    assert "100%" in result.stderr
    assert run("settings", "--model", "OTHER").returncode == 0
    assert "other (in use)" in run("models").stdout


@pytest.mark.parametrize(
    ("name", "cause"),
    [("cut", "checksum"), ("missing", "Could not fetch"), ("text", "not a zipped")],
)
def test_a_failed_download_installs_nothing(home, zipped, name, cause):
    checksum = hashlib.sha256(b"text" if name == "text" else zipped).hexdigest()
    files = {"/cut.zip": zipped[:1000], "/text.zip": b"text"}
    with serving(files) as url, pytest.raises(UserError, match=cause):
        models.install(f"{url}/{name}.zip", checksum)
    assert list((home / "models").iterdir()) == []


def test_a_familys_folder_is_not_taken_for_the_model(home, zipped):
    theirs = {"models/other/notes.txt": b"mine"}
    write_files(home, theirs)
    checksum = hashlib.sha256(zipped).hexdigest()
    with serving({"/other.zip": zipped}) as url, pytest.raises(UserError, match="already exists"):
        models.install(f"{url}/other.zip", checksum)
    assert contents_of(home) == theirs


def test_a_download_does_not_replace_another_file_of_its_name(tmp_path):
    theirs = {"voice.onnx": b"a voice that the family has tuned"}
    write_files(tmp_path, theirs)
    checksum = hashlib.sha256(b"voice").hexdigest()
    with (
        serving({"/voice.onnx": b"voice"}) as url,
        pytest.raises(UserError, match="already exists"),
    ):
        download(f"{url}/voice.onnx", checksum, tmp_path)
    assert contents_of(tmp_path) == theirs


@pytest.mark.online
def test_a_piper_voice_is_fetched_once_and_then_speaks_offline(monkeypatch):
    from huggingface_hub import hf_hub_download

    place = piper_voices.VOICES["ljspeech"][0]
    files = {
        f"/{name}": Path(hf_hub_download("rhasspy/piper-voices", f"en/{name}")).read_bytes()
        for name in (place, f"{place}.json")
    }
    with serving(files) as url:
        monkeypatch.setattr(piper_voices, "SOURCE", url)
        piper_voices.install("ljspeech")
    piper_voices.install("ljspeech")
    settings.change(voice="ljspeech")
    result = run("doctor")
    assert "ok       Voice: ljspeech" in result.stdout
    assert result.stderr == ""


def test_the_doctor_names_the_fix_for_missing_devices():
    result = run("doctor")
    assert result.returncode == 1
    reports = [line for line in result.stdout.splitlines() if not line.startswith(" ")]
    verdicts = [line.split()[0] for line in reports]
    assert verdicts == ["ok", "ok", "ok", "PROBLEM", "PROBLEM"]
    assert result.stdout.count("offline_voice devices") == 2


def test_a_bad_setting_is_mentioned_once_in_voice_play(home):
    home.mkdir()
    (home / "settings.json").write_text('{"format": 1, "volume": "loud"}')
    assert run("play", typed="stop\n").stderr.count("is unreadable") == 1


def test_the_doctors_trial_write_touches_no_file_of_the_familys(home):
    home.mkdir()
    (home / "trial").write_text("ours")
    assert "ok       Saving" in run("doctor").stdout
    assert {path.name: path.read_text() for path in home.iterdir()} == {"trial": "ours"}


def test_a_file_that_has_been_downloaded_is_not_fetched_again(tmp_path):
    checksum = hashlib.sha256(b"voice").hexdigest()
    with serving({"/voice.onnx": b"voice"}) as url:
        download(f"{url}/voice.onnx", checksum, tmp_path)
    with serving({}) as url:
        download(f"{url}/voice.onnx", checksum, tmp_path)
    assert contents_of(tmp_path) == {"voice.onnx": b"voice"}
