"""A computer's clock can be set back in mid-game, as a Pi's is when it finds the network."""

from skill import Command, Die, Figure, Intent

HOUR = 3600


def test_the_figure_that_moved_last_can_still_be_rolled(offline):
    family = offline(players=1, die=Die.REAL)
    family.say("pig")
    family.wait(-HOUR)
    family.say("pig")
    assert family.positions["pig"] == 2


def test_a_late_doubtful_answer_does_not_pass_for_a_prompt_one(offline):
    family = offline(players=1)
    family.send(Command(Intent.ROLL, doubtful=True))
    figure = Figure(family.game["die"])
    family.wait(-HOUR)
    family.send(Command(Intent.FIGURE, figure=figure, doubtful=True))
    assert family.positions[figure] == 0
