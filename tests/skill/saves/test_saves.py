"""A saved game outlasts time-outs, other sessions, repeated requests, damage and locks."""

import contextlib
import json
import sqlite3
from concurrent.futures import ThreadPoolExecutor

import pytest

from offline_voice.table.inputs import End
from simulation.alexa import SimulatedEcho, intent
from skill import Die
from skill.alexa import handlers
from skill.saves import form, sqlite

RETRY_SECONDS = 3  # Within this time, the offline game tries again to save.


@pytest.fixture
def database_file(tmp_path):
    """The `saves` fixture keeps its database here."""
    return tmp_path / "saves.sqlite3"


@pytest.fixture
def sql(database_file):
    """Returns a function that runs a statement on the database, and returns its rows."""

    def run(statement, *values):
        with contextlib.closing(sqlite3.connect(database_file)) as database, database:
            return database.execute(statement, values).fetchall()

    return run


@pytest.fixture
def family(echo):
    """On an Echo, the pig has moved two steps and the sheep one. The blue driver is to roll."""
    echo.roll("pig", "pig", "sheep")
    return echo


@pytest.fixture
def short_wait_for_locks(monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_SECONDS", 0.05)


@pytest.fixture
def locked_database(saves, database_file, short_wait_for_locks):
    """Returns a context manager, within which another program has locked the database."""

    @contextlib.contextmanager
    def lock():
        saves.close()
        with contextlib.closing(sqlite3.connect(database_file)) as other_program:
            other_program.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
            yield

    return lock


def test_a_later_session_offers_the_game_with_its_rules_and_positions(family):
    game_before = family.game
    family.time_out(hours=3)
    greeting = family.launch()
    assert "basic game. Farmer Tim is on the start." in greeting
    assert "The pig is two steps from the start" in greeting
    assert family.asking == "yes_no"

    family.say("yes")
    assert family.game == game_before
    assert family.asking == "roll"
    family.say("undo")
    assert family.positions["sheep"] == 0


def test_coming_straight_back_has_no_offer_and_no_recap(family):
    question = family.say("good boy")  # Coaching gets only the open question.
    family.time_out(minutes=2)
    reply = family.launch()
    assert reply.endswith(question)
    assert "Welcome" not in reply
    assert family.asking == "roll"


def test_coming_back_drops_a_check_that_nobody_remembers(family):
    family.say("forget our game")
    family.time_out(minutes=2)
    family.say("yes")
    assert family.positions["pig"] == 2


@pytest.mark.parametrize(
    ("words", "question"),
    [(("race", "two", "pig"), "Blue driver, who do you"), (("set up", "yes"), "Add four more")],
)
def test_a_time_out_in_the_set_up_loses_nothing(saves, words, question):
    family = SimulatedEcho.at(saves)
    family.say(*words)
    family.time_out(minutes=1)
    assert family.launch().startswith(question)


@pytest.mark.parametrize(
    ("choice", "count", "question"),
    [("race", "two", "Red driver, who do you"), ("we have a real die", "one", "your dice")],
)
def test_a_time_out_keeps_a_choice_made_before_the_count(saves, choice, count, question):
    family = SimulatedEcho.at(saves)
    family.launch()
    family.say(choice)
    family.time_out(minutes=1)
    family.launch()
    assert question in family.say(count)


def test_a_request_with_no_launch_goes_straight_on_with_the_saved_game(family):
    family.time_out(days=2)
    assert "blue driver" in family.say("whose turn it is").lower()
    assert family.asking == "roll"
    assert family.positions["pig"] == 2


def test_a_request_with_no_launch_and_no_save_starts_with_the_defaults(saves):
    family = SimulatedEcho.at(saves)
    assert "Two children" in family.say("whose turn it is")
    assert family.asking == "roll"


def test_the_old_game_stays_until_the_new_one_has_its_first_roll(offline):
    offline(players=2).roll("pig", "pig")
    assert "remember" not in offline().type("no", "one", "stop")
    assert "remember" not in offline().type("yes", "start again", "yes", "stop")
    assert offline(players=1).positions["pig"] == 2

    assert "remember" in offline(fresh=True, players=3).type("red", "roll", "stop")
    assert offline().game["players"] == 3
    assert offline().positions["pig"] == 0


def test_a_race_of_missed_rolls_is_the_game_that_is_remembered(offline):
    family = offline(players=1)
    family.roll("pig", "pig")
    family.say("let's race", "yes", "sheep")
    family.roll("farmer", "pig")
    assert "I'll remember" in family.type("stop")
    assert offline().game == family.game


def test_a_chosen_die_applies_to_the_saved_game(offline):
    offline(players=1).say("roll")
    relaunched = offline(die=Die.REAL)
    relaunched.say("yes")
    assert relaunched.asking == "figure"
    assert relaunched.game["die"] is None


def test_a_session_that_is_behind_takes_up_the_save(family, saves):
    other_echo = SimulatedEcho.at(saves)
    other_echo.launch()
    family.roll("sheep")
    assert "has moved on" in other_echo.say("help")

    other_echo.roll("farmer")
    family.say("help")
    assert other_echo.positions == {"farmer": 1, "sheep": 2, "pig": 2}
    assert family.positions == other_echo.positions


def test_a_session_does_not_write_a_forgotten_game_back(family, saves, sql):
    other_echo = SimulatedEcho.at(saves)
    other_echo.launch()
    family.say("forget our game", "yes")
    assert "has been forgotten" in other_echo.say("help")
    assert other_echo.game is None
    assert sql("SELECT * FROM saves") == []


def test_two_echos_at_the_same_moment_lose_no_move(family, saves):
    family.say("use the wooden dice")
    echos = [SimulatedEcho.at(saves), SimulatedEcho.at(saves)]
    with ThreadPoolExecutor() as pool:
        for _ in range(2):
            rolls = [pool.submit(echos[0].roll, "farmer"), pool.submit(echos[1].roll, "pig")]
            for roll in rolls:
                roll.result()
    family.launch()
    assert family.positions == {"farmer": 2, "sheep": 1, "pig": 4}


def test_a_session_outlives_its_store(family, saves, database_file):
    saves.close()
    database_file.unlink()
    family.roll("pig")
    family.launch()
    assert family.positions["pig"] == 3


@pytest.mark.parametrize("opens_a_session", [True, False], ids=["first request", "later request"])
@pytest.mark.parametrize("words", ["I rolled the pig", "undo", "start again", "stop"])
def test_a_request_sent_again_is_applied_once(family, sql, opens_a_session, words):
    family.say("use the wooden dice")
    if opens_a_session:
        family.time_out(days=1)
    family.say(words)
    response = family.response
    attributes = family.attributes
    rows = sql("SELECT * FROM saves")

    family.resend()
    assert family.response == response
    assert family.attributes == attributes
    assert sql("SELECT * FROM saves") == rows


def test_a_request_that_comes_again_late_changes_nothing(family):
    family.say("use the wooden dice")
    family.time_out(days=1)
    family.say("I rolled the pig")
    earlier_request = family.latest
    family.roll("sheep")
    family.latest = earlier_request
    family.resend()
    assert family.positions == {"farmer": 0, "sheep": 2, "pig": 3}


@pytest.mark.parametrize("damage", ["", "{not json", "[1]", "null", '{"format": 99}', b"\xff\xfe"])
def test_each_damaged_save_is_set_aside(family, sql, damage):
    [(key,)] = sql("SELECT id FROM saves")
    for times_damaged in (1, 2):
        sql("UPDATE saves SET attributes = ? WHERE id = ?", damage, key)
        assert "put it aside" in family.launch()
        family.say("roll")
        set_aside = sql("SELECT id FROM saves WHERE id LIKE '%damaged%'")
        assert len(set_aside) == times_damaged
    assert "couldn't read" not in family.launch()


def test_damage_during_a_session_does_not_cost_its_game(family, sql):
    sql("UPDATE saves SET attributes = 'damaged'")
    family.roll("pig")
    family.launch()
    assert family.positions["pig"] == 3


def test_a_damaged_file_is_set_aside(saves, database_file, tmp_path):
    junk = b"not a database" * 99
    database_file.write_bytes(junk)
    family = SimulatedEcho.at(saves)
    assert "put it aside" in family.launch()
    family.roll("pig")
    family.launch()
    assert family.positions["pig"] == 1
    [set_aside] = tmp_path.glob("damaged-*3")
    assert set_aside.read_bytes() == junk


def put_sitting_in_the_save(sql, sitting):
    """Rewrites the save as another release might have, and returns its session attributes."""
    [(text,)] = sql("SELECT attributes FROM saves")
    saved = json.loads(text)["saved"]
    rest = json.loads(saved["rest"])
    rest["state"]["talk"] = sitting  # The sitting is saved under this key.
    rest["state"]["from_the_future"] = 1
    saved["rest"] = json.dumps(rest)
    checksum = form.checksum(json.dumps(saved, separators=(",", ":")))
    rewritten = {"format": 3, "checksum": checksum, "saved": saved}
    sql("UPDATE saves SET attributes = ?", json.dumps(rewritten))
    return saved


@pytest.mark.parametrize(
    "other_releases_sitting",
    [
        [],
        {"over": {"question": "gone"}},
        {"opened": True, "said": [{"key": "gone"}]},
        {"nudges": "x"},
        {"waiting": {"nudges": "x"}},
        {"overlays": [{"_type": "Gone"}]},
        {"last_reply": {"remarks": [{"key": "gone"}]}},
    ],
)
def test_a_changed_dialogue_never_makes_a_save_look_damaged(family, sql, other_releases_sitting):
    put_sitting_in_the_save(sql, other_releases_sitting)
    assert "couldn't read" not in family.launch()
    assert family.positions["pig"] == 2


@pytest.mark.parametrize("answer", ["yes", "undo"])
def test_an_answer_to_another_releases_question_gets_a_greeting_and_does_nothing(
    family, sql, answer
):
    before = family.game
    at_a_check = {"opened": True, "over": {"question": "check"}}
    family.attributes |= put_sitting_in_the_save(sql, at_a_check)
    assert family.say(answer).startswith("Welcome back!")
    assert family.game == before


def test_a_save_that_was_locked_at_launch_is_offered_once_it_is_free(
    offline, locked_database, caplog
):
    offline(players=1).roll("pig", "pig")
    with locked_database():
        family = offline()
        assert "Another program" in family.text
        assert "can't save" not in family.say("help")
    assert "disk" not in caplog.text
    assert "Now I can read your saved game" in family.roll("farmer")
    family.say("yes")
    family.roll("pig")
    assert offline().positions == {"farmer": 0, "sheep": 0, "pig": 3}


def test_saving_catches_up_after_a_lock_and_the_goodbye_is_true(offline, locked_database):
    family = offline(players=1)
    with locked_database():
        family.roll("pig")
        assert "remember" not in family.type("stop")
    with locked_database():
        family = offline(players=1)
        family.roll("sheep")
    family.roll("sheep")
    assert offline().positions["sheep"] == 2


@pytest.mark.parametrize("says_goodbye", [False, True])
def test_moves_made_under_a_lock_are_saved_once_it_has_gone_with_no_word_said(
    offline, locked_database, says_goodbye
):
    family = offline(players=1)
    with locked_database():
        family.roll("pig", "pig")
        if says_goodbye:
            family.type("stop")
        family.wait(RETRY_SECONDS)
    family.wait(RETRY_SECONDS)
    assert offline().positions["pig"] == 2


def test_moves_made_under_a_lock_are_saved_at_ctrl_c(offline, locked_database):
    family = offline(players=1)
    with locked_database():
        family.roll("pig")
    family.inputs.put(End.QUIT)
    with pytest.raises(KeyboardInterrupt):
        family.host.run(family.inputs)
    assert offline().positions["pig"] == 1


def test_a_save_that_was_never_offered_is_not_written_over_in_silence(offline, locked_database):
    offline(players=1).roll("pig")
    with locked_database():
        family = offline(players=2)
    family.wait(RETRY_SECONDS)
    assert offline().positions["pig"] == 1


@pytest.mark.parametrize("has_a_roll", [True, False])
def test_a_game_begun_under_a_lock_costs_neither_the_saved_game_nor_its_own_names(
    offline, locked_database, has_a_roll
):
    earlier = offline(players=1)
    earlier.roll("pig")
    with locked_database():
        family = offline()
        family.type("Mia and Tom")
        if has_a_roll:
            family.type("roll")
    family.wait(RETRY_SECONDS)
    if has_a_roll:
        assert offline().scene.names == ("Mia", "Tom")
        family.finish()
    else:
        family.type("help")

    relaunched = offline()
    assert relaunched.game == earlier.game
    assert relaunched.asking == "yes_no"
    assert "Mia! Tom!" in relaunched.say("no")


def test_the_session_and_the_save_are_one_encoding(family, sql):
    [(text,)] = sql("SELECT attributes FROM saves")
    saved = json.loads(text)["saved"]
    assert saved.items() < family.attributes.items()


@pytest.mark.parametrize("junk", [None, 7, "text", [], {}, [None], {"format": 1}])
@pytest.mark.parametrize("key", ["game", "rest", "asking"])
def test_damaged_attributes_never_cost_the_game(family, key, junk):
    family.attributes[key] = junk
    family.say("whose turn")
    assert family.positions == {"farmer": 0, "sheep": 1, "pig": 2}


def test_a_fault_gets_an_apology_and_costs_nothing(family, monkeypatch, caplog):
    def broken(request):
        raise ValueError("a secret")

    with monkeypatch.context() as patch:
        patch.setattr(handlers, "to_command", broken)
        assert "hit a bump" in family.say("I rolled the pig")
        assert "hit a bump" in family.launch()
    assert "ValueError" in caplog.text
    assert "ValueError: a secret" not in caplog.text
    family.roll("pig")
    assert family.positions["pig"] == 3


def files_with_a_game(folder):
    """The database's files, and any that were set aside, in which a game can still be read."""
    return [file for file in folder.glob("*saves*") if b"positions" in file.read_bytes()]


def test_forgetting_needs_a_yes_and_leaves_nothing(family, saves, sql, database_file, tmp_path):
    family.say("forget our game", "no")
    assert len(sql("SELECT id FROM saves")) == 1

    # A damaged file is set aside.
    saves.close()
    with open(database_file, "r+b") as file:
        file.write(b"damage")
    family.launch()
    family.say("roll")

    # So is a damaged save, in the new file.
    sql("UPDATE saves SET attributes = 'positions, damaged'")
    family.launch()
    family.say("roll")

    family.say("forget our game", "yes")
    assert family.ended
    assert sql("SELECT id FROM saves") == []
    assert files_with_a_game(tmp_path) == []


@pytest.mark.usefixtures("short_wait_for_locks")
def test_forgetting_says_so_when_a_reader_keeps_the_write_ahead_log(
    family, saves, database_file, tmp_path
):
    saves.close()
    with contextlib.closing(sqlite3.connect(database_file)) as reader:
        reader.executescript("BEGIN; SELECT * FROM saves")
        assert "couldn't delete everything" in family.say("forget our game", "yes")
    assert "I have forgotten" in family.say("forget our game", "yes")
    assert files_with_a_game(tmp_path) == []


def test_disabling_the_skill_deletes_the_save(family, sql):
    assert family.request({"type": "AlexaSkillEvent.SkillDisabled"}) == ""
    assert sql("SELECT id FROM saves") == []


def test_saves_and_logs_hold_no_user_id_or_slot_value(family, tmp_path, caplog):
    caplog.set_level("DEBUG")
    family.request(intent("FigureIntent", figure="secret"))
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("saves*"))
    for private in ("amzn1.ask.account", "secret"):
        assert private.encode() not in stored
        assert private not in caplog.text
