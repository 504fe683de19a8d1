"""The dialogue's one entrance."""

from collections.abc import Sequence
from dataclasses import replace

from game_core import Figure
from skill.command import Command
from skill.dialogue import prompts, routes
from skill.dialogue.conversation import Conversation
from skill.dialogue.state import News, State
from skill.options import Die, Options
from skill.questions import Question
from skill.reply import Reply, Scene, Standing
from skill.words import Cue, Role

# A toddler's echo comes soon after the reply has been spoken.
SECONDS_A_CUE, ECHO_SECONDS = 2, 8


def respond(
    state: State, command: Command, now: int, options: Options, news: Sequence[News] = ()
) -> tuple[State, Reply]:
    """Changes nothing that it is given, so a likely answer can be rehearsed by calling it."""
    chat = Conversation(state, command, now, options)
    for item in news:
        if item in (News.BUSY, News.UNWRITABLE):
            chat.can_save = False
            chat.say_once(item)
        else:
            chat.instruct(item)
    understood = routes.handle(chat)
    asked = [] if chat.leaving else prompts.question(chat) if chat.asked is None else chat.asked
    _remember(chat, asked)
    words, names = options.words, chat.setup.names
    return chat.state, Reply(
        parts=words.render(
            [*chat.said, *(replace(cue, role=Role.QUESTION) for cue in asked)], names
        ),
        question=None if chat.leaving else chat.state.question,
        reprompt=() if chat.leaving else words.render(prompts.reprompt(chat), names),
        nudge_after=prompts.patience(chat) if asked else None,
        understood=understood,
        scene=_scene(chat),
        forget=chat.forgetting,
    )


def _remember(chat: Conversation, asked: list[Cue]) -> None:
    talk = chat.talk
    if not chat.repeating:
        talk.said, talk.left = tuple(chat.said), chat.leaving
        talk.asked = None if chat.asked is None else tuple(chat.asked)
    # A reply that names nobody, such as "I didn't catch that", doesn't end the chance of an echo.
    lingering = talk.named if chat.now <= talk.named_until else ()
    talk.named = tuple({cue.figure: 0 for cue in chat.said if cue.figure}) or lingering
    talk.named_until = chat.now + SECONDS_A_CUE * len([*chat.said, *asked]) + ECHO_SECONDS


def _scene(chat: Conversation) -> Scene:
    return Scene(
        children=tuple(chat.options.words.children(chat.setup.names)[: chat.players]),
        names=chat.setup.names,
        picks=chat.table.picks if chat.state.game else chat.setup.picks,
        current=_current_child(chat),
        rules=chat.rules,
        die=chat.setup.die or Die.VOICE,
        rolled=chat.rolled,
        game=_standing(chat) if chat.state.game else None,
    )


def _current_child(chat: Conversation) -> int | None:
    if chat.state.game and chat.driver is None:
        return chat.game.winner if chat.game.over else chat.table.turn
    if chat.state.game:
        return chat.driver
    if chat.state.question is Question.STARTER and chat.options.can_hear_noises:
        return chat.present[len(chat.setup.noise_scores)]
    return len(chat.setup.picks) if chat.state.question is Question.CHOOSE else None


def _standing(chat: Conversation) -> Standing:
    table = chat.table
    return Standing(
        rules=chat.rules,
        players=table.players,
        turn=table.turn,
        away=sorted(table.away),
        die=table.die,
        driver=chat.driver,
        positions=table.positions._asdict(),
        rides=table.rides._asdict(),
        owners={figure.value: table.owner(figure) for figure in Figure},
        over=table.over,
        winner=chat.game.winner,
    )
