"""These tests run the whole product in real time, on a real sound server."""

import json
import re
import shutil
import signal
import sys
import time
from pathlib import Path

import numpy as np
import psutil
import pytest
import requests

from offline_voice.hearing import models
from offline_voice.home import settings
from offline_voice.screens.board import link_file
from offline_voice.sound.audio import HEARING_RATE
from offline_voice.sound.devices import MUTED
from simulation.command import TIMEOUT_SECONDS, free_port, run, wait_until
from simulation.speech import envelope_correlation, in_a_quiet_room, speak

pytestmark = pytest.mark.room

BRISK = 220  # The game speaks this many words a minute, which keeps the tests short.
ONE_CHILD = ("play", "--json", "--players", "1", "--seed", "1")
# Each step is what the family says, what that means, and what the game asks for next.
SHORT_GAME = [
    ("Pig!", "figure:pig", "figure"),
    ("Piggy!", "figure:pig", "figure"),
    ("Sheep!", "figure:sheep", "figure"),
    ("I got the pig.", "figure:pig", "figure"),
    ("I got the pig.", "figure:pig", "figure"),
    ("I got the pig.", "figure:pig", "figure"),
    ("I got the pig.", "figure:pig", "ride"),
    ("Drive the tractor!", "drive", "ride"),
    ("We're done.", "done", "yes_no"),
    ("No, thank you.", "no", None),
]


@pytest.fixture(autouse=True)
def brisk_voice(home):
    settings.change(rate=BRISK, voice="system")


@pytest.fixture
def recorded_voice(brisk_voice):
    settings.change(voice="default", rate=settings.USUAL_RATE)


@pytest.fixture
def answer(room, speech):
    """Waits until the game listens, says the words aloud, and returns the game's reply."""

    def say(game, words, **voice):
        game.await_listening()
        audio = in_a_quiet_room(speech(words, **voice))
        room.say(audio[HEARING_RATE // 4 :])  # A shorter silence before the words is enough.
        return game.reply()

    return say


def longest_sentence(text):
    return max(re.split("(?<=[.!?]) ", text), key=len)


def was_said(sentence, recording):
    """Tells whether the brisk voice says this sentence anywhere in the recording."""
    return envelope_correlation(speak(sentence, "system", BRISK), recording) > 0.8


@pytest.mark.parametrize("feedback", [False, True], ids=["plain", "speaker feeds microphone"])
def test_a_short_game_by_voice(start, room, answer, feedback):
    if feedback:
        room.feed_speaker_into_microphone()
    with room.record() as recording:
        game = start(*ONE_CHILD, "--rules", "race", "--die", "real")
        replies = [game.reply()]
        for words, means, asking in SHORT_GAME:
            replies.append(answer(game, words))
            if replies[-1]["means"] in (None, "unclear"):  # A busy machine drops audio.
                replies.append(answer(game, words))
            assert replies[-1]["means"] == means, replies
            assert replies[-1]["asking"] == asking, replies
        assert game.process.wait() == 0
    assert replies[-1]["game"]["over"] is True
    assert replies[-1]["game"]["winner"] == 0
    played = recording.audio
    sentences = [longest_sentence(reply["say"]) for reply in replies]
    unheard = [sentence for sentence in sentences if not was_said(sentence, played)]
    assert len(unheard) <= 2, unheard  # A dropout in the recording can spoil a sentence.


@pytest.mark.parametrize("late_ms", [40, 900, 1500])
@pytest.mark.usefixtures("recorded_voice")
def test_it_does_not_answer_its_own_questions(start, room, late_ms):
    room.feed_speaker_into_microphone(late_ms)
    game = start(*ONE_CHILD)
    game.reply()
    for words in ["roll", "I don't know", "I don't know"] * 2:
        game.await_listening()
        time.sleep(1.5)
        assert game.type(words)["heard"] == words


@pytest.mark.parametrize("late_ms", [None, 40, 600])
@pytest.mark.usefixtures("recorded_voice")
def test_an_early_answer_cuts_an_explanation_and_a_clue_short(start, room, speech, late_ms):
    if late_ms:
        room.feed_speaker_into_microphone(late_ms)
    game = start(*ONE_CHILD)
    game.reply()
    game.await_listening()
    figure = game.type("roll")["game"]["die"]
    game.type("what are the rules")
    for _ in range(3):  # A dropout on a busy machine makes it take turns for a few seconds.
        time.sleep(1)
        room.say(in_a_quiet_room(speech(f"It's the {figure}!"), 0.8))
        if game.has_printed:
            break
    next_line = json.loads(game.line())  # Had the game finished speaking, this would say so.
    assert next_line.get("means") == f"figure:{figure}"


@pytest.mark.usefixtures("recorded_voice")
@pytest.mark.parametrize(("frozen_seconds", "late_ms"), [(1, 40), (4, 900)])
def test_after_a_freeze_in_mid_clue_it_hears_the_child_and_not_itself(
    start, room, speech, frozen_seconds, late_ms
):
    room.feed_speaker_into_microphone(late_ms)
    game = start(*ONE_CHILD, "--explain")
    game.reply()
    game.await_listening()
    assert game.type("roll")["say"].endswith("Who says baa?")
    time.sleep(1.2)  # The die has rattled, and the words are about to begin.

    game.process.send_signal(signal.SIGSTOP)
    time.sleep(frozen_seconds)
    game.process.send_signal(signal.SIGCONT)

    game.await_listening()
    time.sleep(2)
    assert game.unread_lines() == []
    assert "baa" not in game.stderr  # `--explain` names all that is heard, even if it is dropped.
    room.say(in_a_quiet_room(speech("The sheep!")))
    assert game.reply()["means"] == "figure:sheep"


def test_a_frozen_sound_server_does_not_block_typed_play(start, room):
    game = start(*ONE_CHILD, "--die", "real")
    game.reply()
    room.freeze()
    for steps in (1, 2, 3):
        time.sleep(2)
        assert game.type("pig")["game"]["positions"]["pig"] == steps
    game.type("stop")
    assert game.process.wait(TIMEOUT_SECONDS) == 0
    again = start(*ONE_CHILD)
    assert again.reply()["game"]["positions"]["pig"] == 3


def test_the_speaker_never_gets_digital_silence(start, room):
    game = start(*ONE_CHILD)
    game.reply()
    game.await_listening()
    time.sleep(0.5)
    with room.record() as recording:
        time.sleep(2)
    peaks = [np.abs(block).max() for _, block in recording.blocks]
    assert np.median(peaks) > 0
    assert max(peaks) < 0.001


@pytest.mark.usefixtures("recorded_voice")
def test_the_doctor_reports_the_delay_and_that_interrupting_works(room):
    room.feed_speaker_into_microphone(600)
    report = run("doctor").stdout
    delay_ms = int(re.search(r"delay is (\d+) ms", report)[1])
    assert 500 < delay_ms < 1000, report
    assert "Interrupting: works" in report


def test_play_goes_on_when_the_sound_server_dies_and_returns(start, room, answer):
    game = start(*ONE_CHILD, "--die", "real")
    game.reply()
    answer(game, "Pig!")
    room.stop()
    wait_until(lambda: "microphone has gone" in game.stderr)
    wait_until(lambda: "speaker has gone" in game.stderr)
    assert game.type("farmer")["game"]["positions"]["farmer"] == 1
    room.start()
    wait_until(lambda: game.stderr.count("works now") == 2)
    with room.record() as recording:
        assert answer(game, "Sheep!")["game"]["positions"] == {"farmer": 1, "sheep": 1, "pig": 1}
        game.await_listening()
    assert len(recording.times_with_sound(since=0)) > 100


def test_a_reply_is_still_spoken_when_the_speech_engine_hangs(start, room, answer):
    game = start(*ONE_CHILD)
    game.reply()
    game.await_listening()
    [engine] = psutil.Process(game.process.pid).children()
    engine.suspend()
    with room.record() as recording:
        game.type("where is everyone")
        assert answer(game, "Roll the die!")["asking"] == "figure"
    assert was_said("Everyone is on the start.", recording.audio)


def test_the_doctor_tells_a_muted_microphone_from_a_working_one(start, room, speech):
    muted = run("doctor")
    assert muted.returncode == 1
    assert muted.stdout.count("PROBLEM") == 1
    assert "Unmute" in muted.stdout

    doctor = start("doctor")
    while "Say something" not in doctor.line():
        pass
    room.say(in_a_quiet_room(speech("Hello, tractor!")))
    assert doctor.process.wait() == 0


def test_a_chosen_speaker_is_used(start, room):
    assert "Radio" in run("devices").stdout
    assert "speaker: Table" in run("settings", "--speaker", "table").stdout
    with room.record("room") as chosen, room.record("speaker") as default:
        game = start(*ONE_CHILD)
        game.reply()
        game.await_listening()
    assert chosen.times_with_sound(since=0)
    assert not default.times_with_sound(since=0)


def test_the_voice_check_remembers_the_better_model_and_no_audio(start, room, speech, home):
    deaf = shutil.copytree(models.BUILT_IN, home / "models" / "deaf")
    with open(deaf / "conf" / "fbank.conf", "a") as options:
        options.write("--low-freq=3000\n")
    settings.change(model="deaf")
    files_before = set(home.rglob("*"))

    check = start("voice-check")
    line = check.line()
    while "understood" not in line:
        if line.startswith("Can you say: "):
            words = line.removeprefix("Can you say: ").replace("?", "!")
            time.sleep(0.2)
            room.say(in_a_quiet_room(speech(words)))
        line = check.line()

    best_score = int(line.split()[2])
    worst_score = int(check.line().split()[2])
    assert best_score >= 5
    assert worst_score <= 2
    assert check.process.wait() == 0
    assert settings.load().model == "farm-en"
    assert set(home.rglob("*")) == files_before


def test_taps_mix_with_speech_and_the_resting_board_lets_go_of_the_microphone(room, board, answer):
    board.open("--players", "1")
    figure = board.tap("Roll the die")["game"]["die"]
    assert answer(board.game, f"The {figure}!")["game"]["positions"][figure] == 1
    board.page.locator("#listening", has_text="Time to move").wait_for()
    assert board.answers.count() == 0
    figure = answer(board.game, "Roll the dice!")["game"]["die"]
    board.tap(board.page.locator(f'.answer[data-offer="{figure}"]'))
    assert answer(board.game, "Stop the game.")["asking"] is None
    wait_until(lambda: not room.is_recorded())
    assert board.tap("Let's play")["asking"] == "yes_no"
    assert answer(board.game, "Yes!")["asking"] == "roll"


@pytest.fixture
def boot_command(tmp_path):
    """Returns the command of the manual's service, once systemd has found no fault in that."""
    manual = (Path(__file__).parents[2] / "docs" / "playing.md").read_text("utf-8")
    service = re.search(r"<<'END'\n(.*)END", manual, re.DOTALL)[1].replace("%h", str(tmp_path))
    (tmp_path / "tractor.service").write_text(service)
    (tmp_path / "tractor-ride").mkdir()
    (tmp_path / "tractor-ride" / ".venv").symlink_to(sys.prefix)
    check = run("verify", tmp_path / "tractor.service", command=["systemd-analyze"])
    assert check.stderr == ""
    assert check.returncode == 0
    return re.search("ExecStart=(.*)", service)[1].split()


def test_a_toy_with_no_screen_waits_for_lets_play_and_rests_after_a_goodbye(
    start, room, speech, answer, boot_command
):
    room.stop()  # At boot, the game may be up before the sound server.
    options = ONE_CHILD[1:]  # The service's command already says "play".
    game = start(*options, command=boot_command, cwd="/", start_new_session=True)
    wait_until(lambda: "No microphone" in game.stderr)
    room.start()
    room.feed_speaker_into_microphone()
    game.process.stdin.close()
    assert game.reply()["asking"] is None
    for asking in ("roll", "yes_no"):
        game.await_listening()
        room.say(in_a_quiet_room(speech("Roll the dice!"), 1.5, speech("Let's play!")))
        woken = game.reply()
        assert woken["heard"] == "let's play"
        assert woken["asking"] == asking
        assert answer(game, "Stop the game.")["asking"] is None


def test_a_cheap_stereo_microphone_is_heard_and_an_unknown_name_is_pointed_out(start, room, speech):
    game = start("play", "--json", "--players", "Zoë,Xqzzy", "--seed", "1")
    game.reply()
    assert game.type("you choose")["asking"] == "roll"
    game.await_listening()
    faint = in_a_quiet_room(1, speech("Roll the dice!"), 1) / 5
    one_channel_inverted = np.column_stack([faint, -faint])
    offset = 0.05
    room.say(one_channel_inverted + offset)
    assert game.reply()["means"] == "roll"
    # Until somebody speaks, this room is as silent as a muted microphone.
    [advice] = [line for line in game.stderr.splitlines() if MUTED not in line]
    assert "Xqzzy" in advice
    assert "blue" in advice


def test_a_made_up_word_is_taught_and_after_a_restart_finishes_a_turn(start, answer):
    lesson = start("teach", "--json", "--players", "Mia")
    assert lesson.reply()["say"].endswith("Mia! What do you call the pig?")
    said = [answer(lesson, "Kuku", rate=rate)["say"] for rate in (130, 150, 170, 140)]
    assert "Now I know your word" in said[-1], said
    assert lesson.type("we're finished")["asking"] is None
    assert lesson.process.wait() == 0

    game = start(*ONE_CHILD, "--die", "real", "--explain")
    game.reply()
    reply = answer(game, "Kuku", rate=160)
    assert reply["means"] == "figure:pig"
    assert reply["game"]["positions"]["pig"] == 1
    assert "Heard Mia's word for pig" in game.stderr


def test_the_menu_shows_the_level_and_what_was_heard_and_changes_the_speaker(start, room, speech):
    def status():
        return requests.get(f"{link}system").json()

    game = start(*ONE_CHILD, "--board", "--port", free_port())
    game.reply()
    game.await_listening()
    link = link_file.read()
    quiet = status()["level"]
    room.say(speech("Whose turn is it?"))
    assert status()["level"] > quiet + 0.2
    game.reply()
    assert "whose turn" in status()["heard"]
    assert status()["notes"].startswith("Both work")

    assert "Table" in requests.get(f"{link}devices").json()["speaker"]["names"]
    requests.post(f"{link}system", json={"action": "speaker", "value": "Table"})
    with room.record("room") as recording:
        assert "keep quiet" in game.type("sound check")["say"]
        wait_until(lambda: len(recording.times_with_sound(since=0)) > 100)
    assert settings.load().speaker == "Table"
