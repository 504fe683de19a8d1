"""A handler says with a decorator which commands it takes, and `dispatch` finds it for each one."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from skill import Intent, Question
from skill.dialogue.chat import Chat

Handler = Callable[[Chat], None]
Decorator = Callable[[Handler], Handler]


class Needs(Enum):
    """A request may need a game. Without one, the family is told, and the handler doesn't run."""

    NOTHING = auto()
    A_GAME = auto()  # It may be over.
    A_GAME_IN_PLAY = auto()


class Moment(Enum):
    """At these moments of a game, a request that was made earlier can take effect."""

    BOARDING = auto()  # A move has just put a figure in the trailer.
    END_OF_RIDE = auto()  # A ride or a lap of honour has just ended.


class RequestRoute(NamedTuple):
    """This is how an intent is handled at any question that it doesn't answer."""

    handler: Handler
    needs: Needs


ANSWERS: dict[tuple[Question, Intent], Handler] = {}
REQUESTS: dict[Intent, RequestRoute] = {}
_STANDING: dict[tuple[Moment, Intent], Handler] = {}


def answers(question: Question, *intents: Intent) -> Decorator:
    """Registers the handler for these intents, at that question only."""

    def register(handler: Handler) -> Handler:
        for intent in intents:
            ANSWERS[question, intent] = handler
        return handler

    return register


def request(*intents: Intent, needs: Needs = Needs.NOTHING) -> Decorator:
    """Registers the handler for these intents, at every question that doesn't take them itself."""

    def register(handler: Handler) -> Handler:
        for intent in intents:
            REQUESTS[intent] = RequestRoute(handler, needs)
        return handler

    return register


def while_standing(intent: Intent, *, at: Moment) -> Decorator:
    """Registers a handler to run at that moment, while the intent is in `standing_requests`."""

    def register(handler: Handler) -> Handler:
        _STANDING[at, intent] = handler
        return handler

    return register


def dispatch(chat: Chat) -> None:
    """Runs the command's handler. With no handler and no remark, only the question comes again."""
    question = chat.state.question
    intent = chat.command.intent
    is_ignored = question.holds and intent is Intent.NOTHING
    if handler := ANSWERS.get((question, intent)):
        handler(chat)
    elif remark := question[intent].remark:
        chat.say(remark)
    elif intent in REQUESTS and not is_ignored:
        _run_if_possible(chat, REQUESTS[intent])


def _run_if_possible(chat: Chat, route: RequestRoute) -> None:
    """Runs a request's handler, or says that the game which it needs is not there."""
    if route.needs is not Needs.NOTHING and not chat.state.has_game:
        chat.say("not_started")
    elif route.needs is Needs.A_GAME_IN_PLAY and not chat.state.in_play:
        chat.say("game_is_over")
    else:
        route.handler(chat)


def run_standing_requests(chat: Chat, moment: Moment) -> None:
    """Lets each request that is still standing do its part at this moment, in order of name."""
    for intent in sorted(chat.state.sitting.standing_requests):
        if handler := _STANDING.get((moment, intent)):
            handler(chat)
