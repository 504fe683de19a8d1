"""The dialogue's one entrance."""

from collections.abc import Sequence
from dataclasses import replace

from skill import Command, Cue, Intent, Options, Reply, Role, Via, questions
from skill.dialogue import prompts, routes
from skill.dialogue.conversation import Conversation
from skill.dialogue.scene import scene
from skill.dialogue.state import News, Over, State
from skill.question import Question, lying_over

# A toddler's echo comes soon after the reply has been spoken.
SECONDS_A_CUE, ECHO_SECONDS = 2, 8
MOST_NUDGES = 2
THROW_SECONDS, RIDE_SECONDS = 3, 5  # To move and throw the wooden die; to park after the story.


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
    asked = prompts.question(chat) if chat.asked is None else chat.asked
    _remember(chat, asked)
    words, names, question = options.words, chat.play.names, chat.question
    nudging = asked and not question.holds and chat.talk.nudges < MOST_NUDGES
    riding = options.on_screen and question is questions.DRIVING
    throwing = question is questions.FACE and chat.rolled is not None
    return chat.state, Reply(
        parts=words.render(
            [*chat.said, *(replace(cue, role=Role.QUESTION) for cue in asked)], names
        ),
        question=_listened_for(chat.talk.over, chat.own_question),
        reprompt=words.render(prompts.reprompt(chat), names),
        nudge_after=question.seconds if nudging else None,
        hands=RIDE_SECONDS if riding else THROW_SECONDS * throwing,
        then=Command(Intent.DONE, Via.TAPPED) if riding else None,
        wants_a_noise=options.can_hear_noises and question is questions.STARTER,
        understood=understood,
        scene=scene(chat),
        forget=chat.forgetting,
    )


def _listened_for(over: Over | None, own: Question) -> Question:
    return lying_over(over.question, _listened_for(over.beneath, own)) if over else own


def _remember(chat: Conversation, asked: list[Cue]) -> None:
    talk = chat.talk
    if not chat.repeating:
        talk.said = tuple(chat.said)
        talk.asked = None if chat.asked is None else tuple(chat.asked)
    # A reply that names nobody, such as "I didn't catch that", doesn't end the chance of an echo.
    lingering = talk.named if chat.now <= talk.named_until else ()
    cues = [*chat.said, *asked]
    talk.named = tuple({cue.figure: 0 for cue in cues if cue.figure}) or lingering
    talk.named_until = chat.now + SECONDS_A_CUE * len(cues) + ECHO_SECONDS
