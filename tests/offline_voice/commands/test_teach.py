"""`tractor teach` learns a child's words from recordings, and lists and drops them."""

import json
import shutil
import stat

import numpy as np
import pytest
import soundfile

from offline_voice.home import taught_words
from offline_voice.sound.audio import HEARING_RATE
from simulation.command import play, run
from simulation.speech import in_a_quiet_room
from tests.support.released import SAVED

PACES = (130, 150, 170)  # A word is taught at these paces, in words a minute.
NEW_PACE = 140  # It is then tested at this one.
WORD_FILE = "word-1790000000000000000.json"


@pytest.fixture
def record(tmp_path, speech):
    """Returns a function that writes a recording of the text at each pace, and lists the files."""

    def record(text, paces=PACES):
        paths = [tmp_path / f"{text} {pace}.wav" for pace in paces]
        for path, pace in zip(paths, paces, strict=True):
            soundfile.write(path, in_a_quiet_room(speech(text, rate=pace), 0.8), HEARING_RATE)
        return paths

    return record


def means(asking, *files):
    """Returns what each recording means as an answer to that question."""
    lines = run("hear", "--json", "--asking", asking, *files).stdout.splitlines()
    return [json.loads(line)["means"] for line in lines]


def test_a_taught_word_counts_where_the_plain_one_does_and_nothing_else_changes(record):
    later = []
    for text in ("Schwein", "Hoppla", "Sheep", "Mango"):
        later += record(text, [NEW_PACE])
    assert means("figure", *later) == ["nothing", "nothing", "figure:sheep", "nothing"]
    assert run("teach", " Pig", *record("Schwein")).returncode == 0
    assert run("teach", "roll", "--explain", *record("Hoppla")).returncode == 0
    assert means("figure", *later) == ["figure:pig", "roll", "figure:sheep", "nothing"]
    assert means("roll", *later[:2]) == ["nothing", "roll"]
    assert means("paused", *later[:2]) == ["nothing", "nothing"]
    explained = run("hear", "--asking", "figure", "--explain", later[0]).stderr
    assert "Heard a word for pig (" in explained


def test_one_recording_may_hold_all_the_tries_and_a_stray_word(tmp_path, speech, record):
    said = [speech("Kuku", rate=pace) for pace in PACES]
    pause = 1.2  # This is in seconds.
    audio = in_a_quiet_room(said[0], pause, speech("Daisy"), pause, said[1], pause, said[2])
    soundfile.write(tmp_path / "all.flac", np.outer(audio, [1, 1]), HEARING_RATE)
    assert "from the 3 tries" in run("teach", "farmer", tmp_path / "all.flac").stdout
    later = (*record("Kuku", [NEW_PACE]), *record("Daisy", [150]))
    assert means("figure", *later) == ["figure:farmer", "nothing"]


def test_what_must_not_be_learnt_is_refused_with_the_reason(tmp_path, record):
    rng = np.random.default_rng(0)
    coughs = [tmp_path / f"{number}.wav" for number in range(3)]
    for path in coughs:
        burst = rng.normal(0, 0.2, 4000) * np.exp(-np.arange(4000) / 1200)
        soundfile.write(path, in_a_quiet_room(burst), HEARING_RATE)
    run("teach", "pig", *record("Schwein"))
    refusals = {
        'like "stop"': record("Stop"),
        'like "sheep"': record("Sheep"),
        "like a word for pig": record("Schwein", (135, 145, 160)),
        "no short word": coughs,
        "no short word to learn": record("Can you say piggy, darling?"),
        "found 1 among 3": [record(word, [150])[0] for word in ("Kuku", "Lamp", "Hoppla")],
        "found 2 among 2": record("Kuku", (130, 150)),
        "found 0 among 0": [],
        "Cannot open": [tmp_path / "missing.wav"],
    }
    for reason, files in refusals.items():
        result = run("teach", "farmer", *files)
        assert result.returncode == 1
        assert reason in result.stderr
    assert len(taught_words.paths()) == 1


def test_words_are_private_numbers_that_can_be_listed_dropped_and_forgotten(record):
    for plain, own in (("pig", "Schwein"), ("pig", "Kuku"), ("roll", "Hoppla"), ("drive", "Mango")):
        run("teach", plain, *record(own))
    assert {stat.S_IMODE(path.stat().st_mode) for path in taught_words.paths()} == {0o600}
    assert max(path.stat().st_size for path in taught_words.paths()) < 20_000
    assert run("teach", "--list").stdout.startswith("1. a word for pig\n2. a word for pig\n3. a")
    assert "no word '7'" in run("teach", "--drop", "7").stderr
    run("teach", "--drop", "3")
    assert run("teach", "--drop", "Pig").stdout == "1. a word for drive\n"
    assert "taught me" in play(typed=["forget our game", "yes"])[1]["say"]
    assert run("teach", "--list").stdout == "No words have been taught.\n"


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"ear": "another"}, "another release"),
        ({"format": 2}, "later release"),
        ({"examples": ["AAAA", "?"]}, "damaged"),
        ({"examples": []}, "damaged"),
        ({"examples": None}, "damaged"),
        ({"means": ["pig"]}, "another release"),
    ],
)
def test_a_word_that_cannot_be_read_is_named_kept_and_never_misread(home, record, change, warning):
    home.mkdir()
    text = json.dumps(json.loads((SAVED / "word-1.json").read_bytes()) | change)
    (home / WORD_FILE).write_text(text)
    result = run(
        "hear", "--asking", "figure", *record("Schwein", [NEW_PACE]), *record("Sheep", [NEW_PACE])
    )
    assert ": nothing" in result.stdout
    assert "figure:sheep" in result.stdout
    assert result.stderr.count(warning) == 1
    assert WORD_FILE in result.stderr
    assert (home / WORD_FILE).read_text() == text


def test_a_word_in_format_1_is_still_understood(home, record):
    """This fails if the word embedder has changed, which would cost every family its words."""
    home.mkdir()
    shutil.copy(SAVED / "word-1.json", home)
    assert means("figure", *record("Schwein", [NEW_PACE])) == ["figure:pig"]


def test_a_lesson_with_no_microphone_says_what_else_to_do():
    result = run("teach")
    assert result.returncode == 1
    assert "teach pig FILE" in result.stderr


def test_a_taught_word_never_takes_the_place_of_a_plain_answer(record):
    assert run("teach", "roll", *record("No")).returncode == 0
    assert "sounds too like" in run("teach", "roll", *record("The pig")).stderr
    later = record("No", [NEW_PACE])
    assert means("roll", *later) == ["roll"]
    assert means("yes_no", *later) == ["no"]


def test_a_word_that_cannot_be_read_has_no_meaning_to_be_dropped_by(home):
    home.mkdir()
    (home / WORD_FILE).write_text('{"format": 2}')
    assert "no word 'read'" in run("teach", "--drop", "read").stderr
    assert len(taught_words.paths()) == 1
