import contextlib
import sqlite3

import pytest

from skill.options import Die
from tests.support.alexa import Household, intent


@pytest.fixture
def sql(tmp_path):
    def run(statement, *values):
        with contextlib.closing(sqlite3.connect(tmp_path / "saves.sqlite3")) as database, database:
            return database.execute(statement, values).fetchall()

    return run


@pytest.fixture
def family(playing):
    playing.roll("pig", "pig", "sheep")
    return playing


def test_a_later_session_offers_the_game_and_says_where_everyone_is(family):
    before = family.game
    family.time_out(hours=3)
    assert "The pig stands two steps from the start" in family.launch()
    assert family.asking == "yes_no"
    family.say("yes")
    assert (family.game, family.asking) == (before, "roll")
    family.say("undo")
    assert family.positions["sheep"] == 0


def test_coming_straight_back_has_no_question_and_no_recap(family):
    clue = family.say("roll")
    family.time_out(minutes=2)
    assert family.launch() == clue


def test_a_time_out_in_the_set_up_loses_nothing(opened):
    family = opened()
    family.say("race", "two", "pig")
    family.time_out(minutes=1)
    assert family.launch().startswith("Blue driver, who do you want?")


def test_a_one_shot_goes_straight_on(family):
    family.time_out(days=2)
    assert "blue driver" in family.say("whose turn it is").lower()
    assert (family.asking, family.positions["pig"]) == ("roll", 2)


def test_a_one_shot_with_no_save_starts_with_the_defaults(saves):
    family = Household.at(saves)
    assert "Two children" in family.say("whose turn it is")
    assert family.asking == "roll"


def test_the_old_game_stays_until_the_new_one_has_its_first_move(family, opened):
    opened(local=True).say("no", "one", "roll")
    opened(local=True, fresh=True, players=3).say("red", "roll")
    assert opened(local=True, players=1).positions["pig"] == 2
    opened(local=True, fresh=True, players=1).roll("farmer")
    assert opened(local=True).positions == {"farmer": 1, "sheep": 0, "pig": 0}


def test_a_chosen_die_applies_to_the_saved_game(family, opened):
    resumed = opened(local=True, die=Die.REAL)
    resumed.say("yes")
    assert resumed.asking == "figure"


@pytest.mark.parametrize("damage", ["{not json", "[1]", "null", '{"format": 99}', b"\xff\xfe"])
def test_each_damaged_save_is_set_aside(family, sql, damage):
    [(key,)] = sql("SELECT id FROM saves")
    for count in (1, 2):
        sql("UPDATE saves SET attributes = ? WHERE id = ?", damage, key)
        assert "We'll start a new one" in family.launch()
        family.say("roll")
        assert sql("SELECT count(*) FROM saves WHERE id LIKE '%damaged%'") == [(count,)]
    assert "couldn't read" not in family.launch()


def test_a_damaged_file_is_set_aside(tmp_path, saves):
    (tmp_path / "saves.sqlite3").write_bytes(b"not a database" * 99)
    family = Household.at(saves)
    assert "We'll start a new one" in family.launch()
    family.roll("pig")
    family.launch()
    assert family.positions["pig"] == 1
    assert [f.read_bytes() for f in tmp_path.glob("damaged-*3")] == [b"not a database" * 99]


def test_a_save_that_could_not_be_read_is_not_overwritten(family, tmp_path, saves):
    saves.close()
    with contextlib.closing(sqlite3.connect(tmp_path / "saves.sqlite3")) as rival:
        rival.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE")
        assert "can't save" in family.launch()
    assert "can't save" not in family.roll("farmer")
    family.launch()
    assert family.positions["pig"] == 2


@pytest.mark.parametrize("junk", [None, 7, "text", [], {}, [None], {"format": 1}])
@pytest.mark.parametrize("key", ["game", "setup", "talk", "asking", "format", "spoke_at"])
def test_damaged_attributes_never_cost_the_game(family, key, junk):
    family.attributes[key] = junk
    family.say("whose turn")
    assert family.positions == {"farmer": 0, "sheep": 1, "pig": 2}


def test_forgetting_needs_a_yes_and_leaves_nothing(family, sql, tmp_path):
    family.say("forget our game", "no")
    assert sql("SELECT count(*) FROM saves") == [(1,)]
    sql("UPDATE saves SET attributes = 'positions, damaged'")
    family.launch()
    family.say("roll", "forget our game", "yes")
    assert family.ended
    assert sql("SELECT count(*) FROM saves") == [(0,)]
    assert not any(b"positions" in file.read_bytes() for file in tmp_path.glob("saves*"))


def test_disabling_the_skill_deletes_the_save(family, sql):
    assert family.request({"type": "AlexaSkillEvent.SkillDisabled"}) == ""
    assert sql("SELECT count(*) FROM saves") == [(0,)]


def test_saves_and_logs_hold_no_user_id_or_slot_value(family, tmp_path, caplog):
    caplog.set_level("DEBUG")
    family.request(intent("FigureIntent", "figure", "secret"))
    stored = b"".join(file.read_bytes() for file in tmp_path.glob("saves*"))
    for private in ("amzn1.ask.account", "secret"):
        assert private.encode() not in stored
        assert private not in caplog.text
