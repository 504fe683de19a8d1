"""In a lesson, each child teaches the game their own words. Here the tests judge each try."""

import pytest

from skill import TEACHABLE, Command, Intent, Outcome


@pytest.fixture
def family(offline):
    """Mia and Tom play with a microphone, and Mia has just been given her first clue."""
    family = offline(names=("Mia", "Tom"), has_microphone=True)
    family.type("Mia", "roll")
    return family


def try_the_word(family, *outcomes):
    """Sends a try with each of those outcomes, and returns the reply to the last."""
    for outcome in outcomes:
        family.send(Command(Intent.OWN_WORD, outcome=outcome))
    return family.text


def word_and_child(family):
    """The word that the lesson is asking for, and the name of the child who is asked."""
    pupil = family.reply.pupil
    return pupil.word, pupil.name


def test_each_child_teaches_five_words_and_then_the_clue_is_still_open(family):
    game_before = family.game
    family.type("let's teach you some words")
    assert family.text.endswith("Mia! What do you call the pig?")
    assert family.sounds == ["pig"]

    taught = []
    while family.reply.pupil:
        taught.append(word_and_child(family))
        try_the_word(family, Outcome.GOOD, Outcome.GOOD, Outcome.LEARNT, Outcome.WORKS)
    assert taught == [(word, child) for child in ("Mia", "Tom") for word in TEACHABLE]
    assert family.text.startswith("Drive the tractor! Now I know your word! That's the end")
    assert family.asking == "figure"
    assert family.game == game_before


def test_a_request_for_a_lesson_that_was_only_heard_needs_a_yes(family):
    assert family.say("let's teach you some words").startswith("Grown-ups, shall I learn")
    assert family.reply.pupil is None
    family.say("no")
    assert family.asking == "figure"
    assert family.reply.pupil is None
    family.say("can you learn her words", "yes")
    assert word_and_child(family) == ("pig", "Mia")


def test_any_word_can_be_skipped_and_the_lesson_left(family):
    family.tap(Intent.TEACH)
    family.say("skip this one")
    family.send(family.scene.offers["skip"])
    assert word_and_child(family) == ("farmer", "Mia")
    family.say("we're finished")
    assert family.asking == "figure"
    assert family.game["turn"] == 0


def test_a_refused_or_unlike_try_is_asked_for_again(family):
    family.tap(Intent.TEACH)
    assert try_the_word(family, Outcome.UNLIKE).endswith("say it again?")
    assert try_the_word(family, Outcome.REFUSED).endswith("What else could you say?")
    assert word_and_child(family) == ("pig", "Mia")


def test_stop_is_never_learnt_and_still_stops(family):
    family.tap(Intent.TEACH)
    assert family.say("stop").startswith("I can't learn that word")
    family.say("no")
    assert word_and_child(family) == ("pig", "Mia")
    assert "can't learn" not in family.say("stop", "yes")
    assert family.asking is None


def test_a_lesson_that_nobody_answers_ends_and_moves_nothing(family):
    game_before = family.game
    family.tap(Intent.TEACH)
    for _ in range(4):
        assert family.reply.pupil
        assert family.reply.nudge_after
        family.keep_silent()
    assert family.reply.pupil is None
    assert family.game == game_before


def test_a_lesson_by_itself_ends_in_a_goodbye_and_keeps_the_saved_game(family, offline):
    lesson = offline(only_a_lesson=True, has_microphone=True)
    assert word_and_child(lesson) == ("pig", "Mia")
    lesson.say("we're finished")
    assert lesson.asking is None
    assert offline().game == family.game


def test_the_game_says_why_it_cannot_learn(echo, offline):
    assert "can't learn new words on an Echo" in echo.say("let's teach you some words")
    assert "need a microphone" in offline().type("let's teach you some words")


def test_after_a_childs_own_word_the_usual_word_is_said_back(offline):
    family = offline(players=1)
    assert family.send(Command(Intent.ROLL, own_word=True)).startswith("Roll!")
    family.type("the pig is in the trailer")
    assert family.send(Command(Intent.DRIVE, own_word=True)).startswith("Drive the tractor!")


def test_a_lesson_for_another_child_leaves_the_saved_names_and_game_alone(family, offline):
    lesson = offline(only_a_lesson=True, has_microphone=True, names=("Ava",))
    assert lesson.text.endswith("Ava! What do you call the pig?")
    lesson.type("we need more time")
    assert word_and_child(lesson) == ("pig", "Ava")
    assert "end of our naming game" in lesson.type("roll the dice")
    assert lesson.asking is None

    relaunched = offline()
    assert relaunched.scene.names == ("Mia", "Tom")
    assert relaunched.game == family.game


def test_a_pause_or_a_check_keeps_the_tries_and_a_learnt_word_is_not_put_off(family):
    family.tap(Intent.TEACH)
    try_the_word(family, Outcome.GOOD, Outcome.GOOD, Outcome.LEARNT)
    family.type("pause", "let's play")
    family.say("stop", "no")
    assert word_and_child(family) == ("pig", "Mia")
    assert family.reply.pupil.has_begun
    family.keep_silent()
    assert "another day" not in family.keep_silent()


def test_a_lesson_outlasts_a_child_who_leaves_in_its_pause(family):
    family.tap(Intent.TEACH)
    for _ in range(8):  # This skips Mia's five words, and three of Tom's.
        family.type("skip this one")
    family.type("pause")
    family.tap(Intent.SIT_OUT, child=1)
    family.type("let's play")
    assert word_and_child(family) == ("roll", "Mia")
    assert "end of our naming game" in family.type("skip this one")


def test_a_child_who_takes_over_a_word_starts_it_afresh(offline):
    family = offline(names=("Mia", "Tom"), has_microphone=True)
    family.type("Mia", "let's teach you some words")
    family.send(Command(Intent.OWN_WORD, outcome=Outcome.GOOD))
    family.type("pause")
    family.tap(Intent.SIT_OUT, child=0)
    family.type("let's play")
    assert family.reply.pupil == ("pig", "Tom", False)
    assert family.text.endswith("Tom! What do you call the pig?")
