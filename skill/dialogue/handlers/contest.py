"""These handlers settle who goes first: the child with the best tractor noise."""

from dataclasses import replace

from skill import Intent, questions
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import reports, setup
from skill.dialogue.routes import answers

TIE_MARGIN = 0.1  # A noise that scores within this share of the best is just as good.


@answers(questions.STARTER, Intent.TRACTOR_NOISE)
def take_a_noise(chat: Chat) -> None:
    """Notes the score that the front end gave one child's noise. After the last, picks a winner."""
    state = chat.state
    score = chat.command.number or 0
    scores = (*state.seats.noise_scores, score)
    state.setup.seats = replace(state.seats, noise_scores=scores)
    chat.say("noise_praise" if score else "noise_shy")
    if len(scores) >= len(state.children.present):
        _announce_the_winner(chat, dict(zip(state.children.present, scores, strict=False)))


def _announce_the_winner(chat: Chat, score_by_child: dict[int, int]) -> None:
    """Starts the game with the best noise's child. In a tie, the seed picks one."""
    top_score = max(score_by_child.values())
    good_enough = top_score * (1 - TIE_MARGIN)
    best = [child for child, score in score_by_child.items() if score >= good_enough]
    starter = best[chat.state.setup.seed % len(best)]
    if len(best) == 1:
        chat.say("noise_best", child=starter)
    else:
        chat.say("noise_tie" if top_score else "noise_none")
    setup.start_and_announce(chat, starter)


@answers(questions.STARTER, Intent.NUMBER, Intent.DRIVER)
def take_the_named_starter(chat: Chat) -> None:
    present = chat.state.children.present
    child = chat.command.named_child
    if child in present:
        setup.start_and_announce(chat, child)
    else:
        reports.say_no_such_child(chat, len(present))


@answers(questions.STARTER, Intent.YOU_CHOOSE)
def choose_a_starter(chat: Chat) -> None:
    present = chat.state.children.present
    setup.start_and_announce(chat, present[chat.state.setup.seed % len(present)])
