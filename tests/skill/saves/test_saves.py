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


@pytest.fixture
def sql(tmp_path):
    def run(statement, *values):
        with contextlib.closing(sqlite3.connect(tmp_path / "saves.sqlite3")) as database, database:
            return database.execute(statement, values).fetchall()

    return run


@pytest.fixture
def family(echo):
    echo.roll("pig", "pig", "sheep")
    return echo


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(sqlite, "LOCK_SECONDS", 0.05)


def test_a_later_session_offers_the_game_with_its_rules_and_positions(family):
    before = family.game
    family.time_out(hours=3)
    assert "basic game. Farmer Tim is on the start." in family.launch()
    assert "The pig is two steps from the start" in family.text
    assert family.asking == "yes_no"
    family.say("yes")
    assert (family.game, family.asking) == (before, "roll")
    family.say("undo")
    assert family.positions["sheep"] == 0


def test_coming_straight_back_has_no_question_and_no_recap(family):
    asked = family.say("good boy")
    family.time_out(minutes=2)
    assert family.launch().endswith(asked)
    assert (family.asking, "Welcome" in family.text) == ("roll", False)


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
    ("words", "then", "question"),
    [("race", "two", "Red driver, who do you"), ("we have a real die", "one", "your dice")],
)
def test_a_time_out_keeps_a_choice_made_before_the_count(saves, words, then, question):
    family = SimulatedEcho.at(saves)
    family.launch()
    family.say(words)
    family.time_out(minutes=1)
    family.launch()
    assert question in family.say(then)


def test_a_one_shot_goes_straight_on(family):
    family.time_out(days=2)
    assert "blue driver" in family.say("whose turn it is").lower()
    assert (family.asking, family.positions["pig"]) == ("roll", 2)


def test_a_one_shot_with_no_save_starts_with_the_defaults(saves):
    family = SimulatedEcho.at(saves)
    assert "Two children" in family.say("whose turn it is")
    assert family.asking == "roll"


def test_the_old_game_stays_until_the_new_one_has_its_first_roll(offline):
    offline(players=2).roll("pig", "pig")
    assert "remember" not in offline().type("no", "one", "stop")
    assert "remember" not in offline().type("yes", "start again", "yes", "stop")
    assert offline(players=1).positions["pig"] == 2
    assert "remember" in offline(fresh=True, players=3).type("red", "roll", "stop")
    assert (offline().game["players"], offline().positions["pig"]) == (3, 0)


def test_a_race_of_missed_rolls_is_the_game_that_is_remembered(offline):
    family = offline(players=1)
    family.roll("pig", "pig")
    family.say("let's race", "yes", "sheep")
    family.roll("farmer", "pig")
    assert "I'll remember" in family.type("stop")
    assert offline().game == family.game


def test_a_chosen_die_applies_to_the_saved_game(offline):
    offline(players=1).say("roll")
    resumed = offline(die=Die.REAL)
    resumed.say("yes")
    assert (resumed.asking, resumed.game["die"]) == ("figure", None)


def test_a_session_that_is_behind_takes_up_the_save(family, saves):
    kitchen = SimulatedEcho.at(saves)
    kitchen.launch()
    family.roll("sheep")
    assert "has moved on" in kitchen.say("help")
    kitchen.roll("farmer")
    family.say("help")
    assert family.positions == kitchen.positions == {"farmer": 1, "sheep": 2, "pig": 2}


def test_a_session_does_not_write_a_forgotten_game_back(family, saves, sql):
    kitchen = SimulatedEcho.at(saves)
    kitchen.launch()
    family.say("forget our game", "yes")
    assert "has been forgotten" in kitchen.say("help")
    assert (kitchen.game, sql("SELECT * FROM saves")) == (None, [])


def test_two_echos_at_the_same_moment_lose_no_move(family, saves):
    family.say("use the wooden dice")
    echos = [SimulatedEcho.at(saves), SimulatedEcho.at(saves)]
    with ThreadPoolExecutor() as pool:
        for _ in range(2):
            list(pool.map(SimulatedEcho.roll, echos, ["farmer", "pig"]))
    family.launch()
    assert family.positions == {"farmer": 2, "sheep": 1, "pig": 4}


def test_a_session_outlives_its_store(family, saves, tmp_path):
    saves.close()
    (tmp_path / "saves.sqlite3").unlink()
    family.roll("pig")
    family.launch()
    assert family.positions["pig"] == 3


@pytest.mark.parametrize("first", [True, False], ids=["first request", "later request"])
@pytest.mark.parametrize("words", ["I rolled the pig", "undo", "start again", "stop"])
def test_a_request_sent_again_is_applied_once(family, sql, first, words):
    family.say("use the wooden dice")
    if first:
        family.time_out(days=1)
    family.say(words)
    answer, stored = (family.response, family.attributes), sql("SELECT * FROM saves")
    family.resend()
    assert (family.response, family.attributes) == answer
    assert sql("SELECT * FROM saves") == stored


def test_a_request_that_comes_again_late_changes_nothing(family):
    family.say("use the wooden dice")
    family.time_out(days=1)
    family.say("I rolled the pig")
    first = family.latest
    family.roll("sheep")
    family.latest = first
    family.resend()
    assert family.positions == {"farmer": 0, "sheep": 2, "pig": 3}


@pytest.mark.parametrize("damage", ["", "{not json", "[1]", "null", '{"format": 99}', b"\xff\xfe"])
def test_each_damaged_save_is_set_aside(family, sql, damage):
    [(key,)] = sql("SELECT id FROM saves")
    for count in (1, 2):
        sql("UPDATE saves SET attributes = ? WHERE id = ?", damage, key)
        assert "put it aside" in family.launch()
        family.say("roll")
        assert sql("SELECT count(*) FROM saves WHERE id LIKE '%damaged%'") == [(count,)]
    assert "couldn't read" not in family.launch()


def test_damage_under_a_session_does_not_cost_its_game(family, sql):
    sql("UPDATE saves SET attributes = 'damaged'")
    family.roll("pig")
    family.launch()
    assert family.positions["pig"] == 3


def test_a_damaged_file_is_set_aside(tmp_path, saves):
    (tmp_path / "saves.sqlite3").write_bytes(b"not a database" * 99)
    family = SimulatedEcho.at(saves)
    assert "put it aside" in family.launch()
    family.roll("pig")
    family.launch()
    assert family.positions["pig"] == 1
    assert [f.read_bytes() for f in tmp_path.glob("damaged-*3")] == [b"not a database" * 99]


@pytest.mark.parametrize(
    "talk",
    [
        [],
        {"over": {"question": "gone"}},
        {"opened": True, "said": [{"key": "gone"}]},
        {"nudges": "x"},
    ],
)
def test_a_changed_dialogue_never_makes_a_save_look_damaged(family, sql, talk):
    [(text,)] = sql("SELECT attributes FROM saves")
    saved = json.loads(text)["saved"]
    rest = json.loads(saved["rest"])
    rest["state"] |= {"talk": talk, "from_the_future": 1}
    saved["rest"] = json.dumps(rest)
    checksum = form.checksum(json.dumps(saved, separators=(",", ":")))
    rewritten = {"format": 3, "checksum": checksum, "saved": saved}
    sql("UPDATE saves SET attributes = ?", json.dumps(rewritten))
    assert "couldn't read" not in family.launch()
    assert family.positions["pig"] == 2


@contextlib.contextmanager
def locked(saves, path):
    saves.close()
    with contextlib.closing(sqlite3.connect(path / "saves.sqlite3")) as rival:
        rival.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        yield


def test_a_save_that_was_locked_at_launch_is_offered_once_it_is_free(
    offline, saves, tmp_path, impatient, caplog
):
    offline(players=1).roll("pig", "pig")
    with locked(saves, tmp_path):
        family = offline()
        assert "Another program" in family.text
        assert "can't save" not in family.say("help")
    assert "disk" not in caplog.text
    assert "Now I can read your saved game" in family.roll("farmer")
    family.say("yes")
    family.roll("pig")
    assert offline().positions == {"farmer": 0, "sheep": 0, "pig": 3}


def test_saving_catches_up_after_a_lock_and_the_goodbye_is_true(
    offline, saves, tmp_path, impatient
):
    family = offline(players=1)
    with locked(saves, tmp_path):
        family.roll("pig")
        assert "remember" not in family.type("stop")
    with locked(saves, tmp_path):
        family = offline(players=1)
        family.roll("sheep")
    family.roll("sheep")
    assert offline().positions["sheep"] == 2


@pytest.mark.parametrize("goodbye", [False, True])
def test_moves_made_under_a_lock_are_saved_once_it_has_gone_with_no_word_said(
    offline, saves, tmp_path, impatient, goodbye
):
    family = offline(players=1)
    with locked(saves, tmp_path):
        family.roll("pig", "pig")
        family.type(*["stop"] * goodbye)
        family.wait(3)
    family.wait(3)
    assert offline().positions["pig"] == 2


def test_they_are_saved_at_ctrl_c_too(offline, saves, tmp_path, impatient):
    family = offline(players=1)
    with locked(saves, tmp_path):
        family.roll("pig")
    family.inputs.put(End.QUIT)
    with pytest.raises(KeyboardInterrupt):
        family.host.run(family.inputs)
    assert offline().positions["pig"] == 1


def test_a_save_that_was_never_offered_is_not_written_over_in_silence(
    offline, saves, tmp_path, impatient
):
    offline(players=1).roll("pig")
    with locked(saves, tmp_path):
        family = offline(players=2)
    family.wait(3)
    assert offline().positions["pig"] == 1


@pytest.mark.parametrize("rolled", [True, False])
def test_a_game_begun_under_a_lock_costs_neither_the_saved_game_nor_its_own_names(
    offline, saves, tmp_path, impatient, rolled
):
    old = offline(players=1)
    old.roll("pig")
    with locked(saves, tmp_path):
        family = offline()
        family.type("Mia and Tom", *["roll"] * rolled)
    family.wait(3)
    if rolled:
        assert offline().scene.names == ("Mia", "Tom")
        family.finish()
    else:
        family.type("help")
    family = offline()
    assert (family.game, family.asking) == (old.game, "yes_no")
    assert "Mia! Tom!" in family.say("no")


def test_the_session_and_the_save_are_one_encoding(family, sql):
    [(text,)] = sql("SELECT attributes FROM saves")
    assert json.loads(text)["saved"].items() < family.attributes.items()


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
    assert ("ValueError" in caplog.text, "ValueError: a secret" in caplog.text) == (True, False)
    family.roll("pig")
    assert family.positions["pig"] == 3


def test_forgetting_needs_a_yes_and_leaves_nothing(family, saves, sql, tmp_path):
    family.say("forget our game", "no")
    assert sql("SELECT count(*) FROM saves") == [(1,)]
    saves.close()
    with open(tmp_path / "saves.sqlite3", "r+b") as file:
        file.write(b"damage")
    family.launch()
    family.say("roll")
    sql("UPDATE saves SET attributes = 'positions, damaged'")
    family.launch()
    family.say("roll", "forget our game", "yes")
    assert family.ended
    assert sql("SELECT count(*) FROM saves") == [(0,)]
    assert not any(b"positions" in file.read_bytes() for file in tmp_path.glob("*saves*"))


def test_forgetting_says_so_when_a_reader_keeps_the_log(family, saves, tmp_path, impatient):
    saves.close()
    with contextlib.closing(sqlite3.connect(tmp_path / "saves.sqlite3")) as reader:
        reader.executescript("BEGIN; SELECT * FROM saves")
        assert "couldn't delete everything" in family.say("forget our game", "yes")
    assert "I have forgotten" in family.say("forget our game", "yes")
    assert not any(b"positions" in file.read_bytes() for file in tmp_path.glob("*saves*"))


def test_disabling_the_skill_deletes_the_save(family, sql):
    assert family.request({"type": "AlexaSkillEvent.SkillDisabled"}) == ""
    assert sql("SELECT count(*) FROM saves") == [(0,)]


def test_saves_and_logs_hold_no_user_id_or_slot_value(family, tmp_path, caplog):
    caplog.set_level("DEBUG")
    family.request(intent("FigureIntent", figure="secret"))
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("saves*"))
    for private in ("amzn1.ask.account", "secret"):
        assert private.encode() not in stored
        assert private not in caplog.text
