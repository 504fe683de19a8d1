"""The data command is run here on small repositories, which stand in for the public ones."""

import csv
import errno
import os
import subprocess
import sys
from unittest.mock import patch

import numpy as np
import pytest
import soundfile

from corpora import __main__ as command
from corpora import benchmark_sets, home, repositories, speech
from corpora.repositories import ESC_10, SPEECH_COMMANDS_FOLDER, WILHELM_SFX, Repository
from skill import UserError

pytestmark = pytest.mark.online  # These need git, though they stay on this computer.

TRAINING_SPEAKER = "03401e93"
BENCHMARK_SPEAKER = "022cd682"
SOURCE_RATE = 48_000
STORIES = "Stories/assets/audio/en/cmu"
SETS = command.DATA / "speech"
TRAIN = command.DATA / "speech" / "train"


class GitHub:
    """This folder of repositories takes GitHub's place, and git can reach nothing else."""

    def __init__(self, folder):
        self.folder = folder

    def publish(self, name, contents):
        """Commits texts and recordings, which are keyed by their paths."""
        folder = self.folder / name
        for path, content in contents.items():
            file = folder / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, str):
                file.write_text(content)
            else:
                soundfile.write(file, content, SOURCE_RATE, format="WAV")
        for arguments in (["init"], ["add", "."], ["commit", "--message=Publish"]):
            subprocess.run(["git", *arguments], cwd=folder, check=True)
        commit = subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=folder, text=True)
        return Repository(name, commit.strip())


@pytest.fixture
def github(tmp_path, monkeypatch):
    folder = tmp_path / "github"
    config = tmp_path / "gitconfig"
    config.write_text(
        f'[url "{folder.as_uri()}/"]\ninsteadOf = https://github.com/\n'
        "[uploadpack]\nallowFilter = true\nallowAnySHA1InWant = true\n"
        "[user]\nname = Test\nemail = test@example.com\n"
    )
    for name in list(os.environ):
        if name.startswith("GIT_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(config))
    monkeypatch.setenv("GIT_ALLOW_PROTOCOL", "file")
    return GitHub(folder)


def tone(seconds=1, level=0.1):
    times = np.arange(seconds * SOURCE_RATE) / SOURCE_RATE
    return level * np.sin(2 * np.pi * 440 * times)


def speechocean_half(half, child, adult):
    return {
        f"{half}/text": f"{child}1\tWE CALL IT BEAR\n{adult}1\tIT'S TOO SOON\n",
        f"{half}/utt2spk": f"{child}1 {child}\n{adult}1 {adult}\n",
        f"{half}/spk2age": f"{child}\t12\n{adult}\t13\n",
        f"{half}/wav.scp": f"{child}1\tWAVE/{child}.WAV\n{adult}1\tWAVE/{adult}.WAV\n",
        f"WAVE/{child}.WAV": tone(),
        f"WAVE/{adult}.WAV": tone(),
    }


def two_microphones():
    """Returns two seconds of a room, whose first microphone hears the direct sound at 0.1 s."""
    response = np.zeros((2 * SOURCE_RATE, 2))
    response[SOURCE_RATE // 10, 0] = 0.3
    response[SOURCE_RATE // 20, 1] = 0.9
    return response


@pytest.fixture
def sources(github, tmp_path, monkeypatch):
    """Publishes a little of every source, and points the command at it, in an empty folder."""
    contents = {
        "SPEECHOCEAN": speechocean_half("train", "01", "02") | speechocean_half("test", "03", "04"),
        "SPEECH_COMMANDS": {
            f"{SPEECH_COMMANDS_FOLDER}/yes/{TRAINING_SPEAKER}_nohash_0.wav": tone(),
            f"{SPEECH_COMMANDS_FOLDER}/no/{TRAINING_SPEAKER}_nohash_0.wav": tone(),
            f"{SPEECH_COMMANDS_FOLDER}/yes/{BENCHMARK_SPEAKER}_nohash_0.wav": tone(),
            f"{SPEECH_COMMANDS_FOLDER}/_silence_/1.wav": tone(),
            f"{SPEECH_COMMANDS_FOLDER}/_silence_/2.wav": tone(),
        },
        "IR_LIBRARY": {
            "Rooms/Residential/Villa 10/Villa's Hall.wav": two_microphones(),
            "Rooms/Residential/Old Home/Old Home Fireplace.wav": two_microphones(),
            **dict.fromkeys(benchmark_sets.ROOMS, two_microphones()),
        },
        "ROBOTUTOR": {
            f"{STORIES}/Wow.mp3": tone(level=0.1),
            f"{STORIES}/again/wow.mp3": tone(level=0.1),
            f"{STORIES}/that_wasn_t_hard.mp3": tone(level=0.2),
            f"{STORIES}/8_eight_cats.mp3": tone(level=0.3),
            f"{STORIES}/b.mp3": tone(level=0.4),
            "Tutor/assets/audio/effect/chime.mp3": tone(level=0.5),
        },
        "KATHLEEN": {"data/a1.wav": tone(), "data/a1.txt": "Will we ever forget it.\n"},
        "PICOVOICE": {benchmark_sets.KITCHEN: tone(seconds=2), "order.wav": tone(seconds=3)},
        "WILHELM_SFX": {"Samples/door.wav": tone(seconds=10), "Samples/unlisted.wav": tone()},
        "ESC_10": {"001 - Dog bark/1.wav": np.column_stack([tone(), tone()])},
    }
    for constant, files in contents.items():
        monkeypatch.setattr(command, constant, github.publish(f"owner/{constant}", files))

    household_list = tmp_path / "household.tsv"
    household_list.write_text(
        "repository\tpath\tkind\tauthor\tlicence\n"
        "owner/WILHELM_SFX\tSamples/door.wav\tdoor\tfirst\tCC0\n"
        "owner/ESC_10\t001 - Dog bark/1.wav\tdog bark\tsecond\tCC-BY\n"
    )
    monkeypatch.setattr(home, "HOUSEHOLD_LIST", household_list)
    clip_list = tmp_path / "benchmark_clips.tsv"
    header = benchmark_sets.CLIP_LIST.read_text("utf-8").splitlines()[0]
    clip_list.write_text(
        f"{header}\n"
        "test\tchild\tplayers\tnumber:2\ttwo\tso03\towner/SPEECHOCEAN\tWAVE/03.WAV\t0.25\t0.75\t\t\n"
        "adults\tcoaching\troll\tnothing\ta latte\tpv\towner/PICOVOICE\torder.wav\t\t\t\t\n"
    )
    monkeypatch.setattr(benchmark_sets, "CLIP_LIST", clip_list)
    monkeypatch.setattr(command, "NEVER_TRAINED_ON", [command.PICOVOICE])
    monkeypatch.setattr(sys, "argv", ["corpora"])
    monkeypatch.chdir(tmp_path)


def manifest(folder):
    with open(folder / "manifest.tsv") as table:
        return list(csv.DictReader(table, delimiter="\t"))


def test_the_speakers_of_the_benchmarks_are_left_out(sources):
    command.main()

    assert [(row["speaker"], row["age"], row["text"]) for row in manifest(TRAIN)] == [
        ("so01", "12", "we call it bear"),
        ("so02", "13", "it's too soon"),
        ("so04", "13", "it's too soon"),
        (f"sc{TRAINING_SPEAKER}", "", "no"),
        (f"sc{TRAINING_SPEAKER}", "", "yes"),
        ("robotutor", "", "wow"),
        ("robotutor", "", "that wasn't hard"),
        ("kathleen", "", "will we ever forget it."),
    ]
    assert len({row["file"] for row in manifest(TRAIN)}) == 8
    for row in manifest(TRAIN):
        audio, rate = soundfile.read(TRAIN / row["file"])
        assert (audio.shape, rate) == ((16_000,), 16_000)


def test_the_benchmarks_get_their_listed_clips_with_a_kitchen_and_rooms(sources):
    command.main()

    [answer] = manifest(SETS / "test")
    [remark] = manifest(SETS / "adults")
    assert (answer["group"], answer["asking"], answer["means"]) == ("child", "players", "number:2")
    assert soundfile.info(SETS / "test" / answer["file"]).duration == 0.5
    assert soundfile.info(SETS / "adults" / remark["file"]).duration == 3
    assert soundfile.info(SETS / "test" / "kitchen.flac").duration == 2
    assert len(list((SETS / "wild" / "rooms").iterdir())) == 3


def test_every_benchmark_clip_has_a_pinned_source_and_none_is_trained_on():
    shared_with_training = [repositories.SPEECHOCEAN, repositories.SPEECH_COMMANDS, WILHELM_SFX]
    pinned = [*shared_with_training, *repositories.NEVER_TRAINED_ON]
    listed = benchmark_sets.listed_clips()

    assert {clip.source for clip in listed} == {"kokoro", *(source.name for source in pinned)}
    authors_trained_on = {sound.author for sound in home.listed_sounds()}
    assert authors_trained_on.isdisjoint(clip.speaker for clip in listed)
    for clip in listed:
        corpus, _, person = clip.speaker.partition("-")
        if corpus == "speechcommands":
            assert speech.is_kept_for_benchmarks(person)
        if corpus == "speechocean":
            assert int(person.partition("-age")[2]) <= speech.OLDEST_CHILD_YEARS
    assert not any(room.startswith(home.HOUSES) for room in benchmark_sets.ROOMS)


def test_only_the_listed_sounds_are_copied_with_their_credits_and_at_one_level(sources):
    command.main()

    assert manifest(TRAIN / "household") == [
        {"file": "000.flac", "kind": "door", "author": "first", "licence": "CC0"},
        {"file": "001.flac", "kind": "dog bark", "author": "second", "licence": "CC-BY"},
    ]
    for file, seconds in (("000.flac", 8), ("001.flac", 1)):
        audio, rate = soundfile.read(TRAIN / "household" / file)
        assert audio.shape == (seconds * rate,)
        assert np.abs(audio).max() == pytest.approx(0.5, abs=0.001)
    assert soundfile.info(TRAIN / "noise" / "background.flac").duration == 2


def test_a_room_starts_at_its_direct_sound_and_the_benchmarks_houses_are_left_out(sources):
    command.main()

    [room] = (TRAIN / "rooms").iterdir()
    response, rate = soundfile.read(room)
    assert room.name == "Villa_s_Hall.flac"
    assert len(response) == rate
    assert response[0] == pytest.approx(0.9, abs=0.001)
    assert np.abs(response[100:]).max() < 0.01


@pytest.mark.parametrize(
    ("error", "message"),
    [(OSError(errno.ENOSPC, "No space left"), "No space left"), (KeyboardInterrupt(), "Stopped")],
)
def test_a_build_that_is_cut_short_leaves_no_data_until_it_is_run_again(sources, error, message):
    with patch.object(speech, "write", side_effect=error), pytest.raises(SystemExit, match=message):
        command.main()
    assert list(command.DATA.parent.iterdir()) == [command.DOWNLOADS]

    command.main()
    assert len(manifest(TRAIN)) == 8


def test_a_listed_sound_that_the_repository_lacks_is_named(sources):
    listed = home.HOUSEHOLD_LIST.read_text()
    home.HOUSEHOLD_LIST.write_text(listed.replace("door.wav", "mistyped.wav"))

    with pytest.raises(SystemExit, match=r"mistyped\.wav"):
        command.main()


def test_data_that_is_already_there_is_never_replaced(sources):
    TRAIN.mkdir(parents=True)
    (TRAIN / "manifest.tsv").write_text("mine")

    with pytest.raises(SystemExit, match="already exists"):
        command.main()
    assert (TRAIN / "manifest.tsv").read_text() == "mine"


def test_the_clone_that_a_git_hook_names_is_left_alone(github, tmp_path, monkeypatch):
    corpus = github.publish("owner/corpus", {"wanted.txt": "wanted"})
    github.publish("own/clone", {"mine.txt": "mine"})
    clone = github.folder / "own" / "clone" / ".git"
    before = [(clone / name).read_text() for name in ("HEAD", "config")]
    monkeypatch.setenv("GIT_DIR", str(clone))

    folder = corpus.check_out(["wanted.txt"], tmp_path / "downloads")

    assert (folder / "wanted.txt").read_text() == "wanted"
    assert [(clone / name).read_text() for name in ("HEAD", "config")] == before


def test_only_the_named_files_are_fetched_as_they_were_at_the_pinned_commit(github, tmp_path):
    pinned = github.publish("owner/corpus", {"a/wanted.txt": "old", "b/a/other.txt": "other"})
    github.publish("owner/corpus", {"a/wanted.txt": "new", "a/later.txt": "later"})

    folder = pinned.check_out(["a"], tmp_path / "downloads")

    assert {file.name: file.read_text() for file in folder.rglob("*.txt")} == {"wanted.txt": "old"}


def test_a_repository_that_cannot_be_reached_is_named(github, tmp_path):
    with pytest.raises(UserError, match=r"could not fetch .*owner/gone.*Check the network"):
        Repository("owner/gone", "0" * 40).check_out(["a"], tmp_path)


def test_a_missing_git_is_named(github, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(UserError, match="Git is not installed"):
        ESC_10.check_out(["a"], tmp_path)


def test_every_listed_sound_has_a_pinned_source_and_the_credit_that_its_licence_asks_for(request):
    notices = " ".join((request.config.rootpath / "NOTICES.md").read_text("utf-8").split())
    sounds = home.listed_sounds()

    assert {sound.repository for sound in sounds} == {WILHELM_SFX.name, ESC_10.name}
    for sound in sounds:
        assert sound.licence == "CC0" or sound.author in notices
