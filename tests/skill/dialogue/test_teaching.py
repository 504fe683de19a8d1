import pytest

from skill import TEACHABLE, Command, Intent, Outcome

LEARNING = (Outcome.GOOD, Outcome.GOOD, Outcome.LEARNT, Outcome.WORKS)


@pytest.fixture
def family(offline):
    family = offline(names=("Mia", "Tom"), has_microphone=True)
    family.type("Mia", "roll")
    return family


def tries(family, *outcomes):
    return [family.send(Command(Intent.OWN_WORD, outcome=outcome)) for outcome in outcomes]


def test_each_child_teaches_five_words_and_then_the_clue_is_still_open(family):
    game, lessons = family.game, []
    family.type("let's teach you some words")
    assert family.text.endswith("Mia! What do you call the pig?") and family.sounds == ["pig"]
    while family.reply.pupil:
        lessons.append(family.reply.pupil[:2])
        said = tries(family, *LEARNING)
    assert lessons == [(word, child) for child in ("Mia", "Tom") for word in TEACHABLE]
    assert said[-1].startswith("Drive the tractor! Now I know your word! That's the end")
    assert (family.asking, family.game) == ("figure", game)


def test_a_request_that_was_only_heard_needs_a_yes(family):
    assert family.say("let's teach you some words").startswith("Grown-ups, shall I learn")
    assert family.reply.pupil is None
    family.say("no")
    assert (family.asking, family.reply.pupil) == ("figure", None)
    family.say("can you learn her words", "yes")
    assert family.reply.pupil[:2] == ("pig", "Mia")


def test_any_word_can_be_skipped_and_the_lesson_left(family):
    family.tap(Intent.TEACH)
    family.say("skip this one")
    family.send(family.scene.offers["skip"])
    assert family.reply.pupil[:2] == ("farmer", "Mia")
    family.say("we're finished")
    assert (family.asking, family.game["turn"]) == ("figure", 0)


def test_a_refused_or_unlike_try_is_asked_for_again(family):
    family.tap(Intent.TEACH)
    unlike, refused = tries(family, Outcome.UNLIKE, Outcome.REFUSED)
    assert unlike.endswith("say it again?") and refused.endswith("What else could you say?")
    assert family.reply.pupil[:2] == ("pig", "Mia")


def test_stop_is_never_learnt_and_still_stops(family):
    family.tap(Intent.TEACH)
    assert family.say("stop").startswith("I can't learn that word")
    family.say("no")
    assert family.reply.pupil[:2] == ("pig", "Mia")
    assert "can't learn" not in family.say("stop", "yes")
    assert family.asking is None


def test_a_lesson_that_nobody_answers_ends_and_moves_nothing(family):
    game = family.game
    family.tap(Intent.TEACH)
    for _ in range(4):
        assert family.reply.pupil and family.reply.nudge_after
        family.keep_silent()
    assert (family.reply.pupil, family.game) == (None, game)


def test_a_lesson_by_itself_ends_in_a_goodbye_and_keeps_the_saved_game(family, offline):
    alone = offline(only_a_lesson=True, has_microphone=True)
    assert alone.reply.pupil[:2] == ("pig", "Mia")
    alone.say("we're finished")
    assert alone.asking is None
    assert offline().game == family.game


def test_it_says_why_it_cannot_learn(echo, offline):
    assert "can't learn new words on an Echo" in echo.say("let's teach you some words")
    assert "need a microphone" in offline().type("let's teach you some words")


def test_the_usual_word_is_said_back(offline):
    family = offline(players=1)
    assert family.send(Command(Intent.ROLL, own_word=True)).startswith("Roll!")
    family.type("the pig is in the trailer")
    assert family.send(Command(Intent.DRIVE, own_word=True)).startswith("Drive the tractor!")


def test_a_lesson_for_one_child_leaves_the_family_as_it_is(family, offline):
    alone = offline(only_a_lesson=True, has_microphone=True, names=("Ava",))
    assert alone.text.endswith("Ava! What do you call the pig?")
    alone.type("we need more time")
    assert alone.reply.pupil[:2] == ("pig", "Ava")
    assert "end of our naming game" in alone.type("roll the dice")
    assert alone.asking is None
    after = offline()
    assert (after.scene.names, after.game) == (("Mia", "Tom"), family.game)


def test_a_pause_or_a_check_keeps_the_tries_and_a_learnt_word_is_not_put_off(family):
    family.tap(Intent.TEACH)
    tries(family, *LEARNING[:3])
    family.type("pause", "let's play")
    family.say("stop", "no")
    assert family.reply.pupil == ("pig", "Mia", True)
    family.keep_silent()
    assert "another day" not in family.keep_silent()


def test_a_lesson_outlasts_a_child_who_leaves_in_its_pause(family):
    family.tap(Intent.TEACH)
    family.type(*["skip this one"] * 8, "pause")
    family.tap(Intent.SIT_OUT, child=1)
    family.type("let's play")
    assert family.reply.pupil[:2] == ("roll", "Mia")
    assert "end of our naming game" in family.type("skip this one")
