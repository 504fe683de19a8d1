"""The dialogue's one entrance."""

from collections.abc import Sequence
from dataclasses import replace

from skill import Command, Intent, Options, Pupil, Reply, Role, Via, questions
from skill.dialogue import echo, prompts, routes
from skill.dialogue.chat import Chat
from skill.dialogue.scene import scene
from skill.dialogue.state import News, Overlay, State
from skill.question import Question, lying_over

MOST_NUDGES = 2
UNTOLD_SECONDS = 3  # For parking after a lap, or passing the wooden die after a miss.
STORY_SECONDS = 14  # About as long as its words take. The children drive meanwhile.


def respond(
    state: State, command: Command, now: int, options: Options, news: Sequence[News] = ()
) -> tuple[State, Reply]:
    """Changes nothing that it is given, so a likely answer can be rehearsed by calling it."""
    chat = Chat(state, command, now, options)
    for item in news:
        if item in (News.BUSY, News.UNWRITABLE):
            chat.can_save = False
            chat.say_once(item)
        else:
            chat.instruct(item)
    understood = routes.handle(chat)
    asked = prompts.question(chat) if chat.asked is None else chat.asked
    words, names, question, talk = options.wordings, chat.names, chat.question, chat.talk
    if not (chat.repeating or chat.quiet):
        talk.said, talk.asked = tuple(chat.said), None if chat.asked is None else tuple(asked)
    nudging = asked and not question.holds and talk.nudges < MOST_NUDGES
    riding = options.on_screen and question is questions.DRIVING
    # An Echo must end on a question, or it stops listening.
    silent = chat.quiet and not (chat.said or options.on_echo)
    cues = [] if silent else [*chat.said, *(replace(cue, role=Role.QUESTION) for cue in asked)]
    if options.on_echo:
        echo.note_the_reply(chat, cues)
    hands = sum(cue.seconds + STORY_SECONDS * (cue.role is Role.MUSIC) for cue in cues)
    open_ = _listened_for(talk.over, chat.own_question)
    parking, lesson = state.play.driving and not chat.play.driving, None
    if question is questions.WORD:
        word, child = prompts.lesson(chat)
        lesson = Pupil(word, words.children(names)[child], has_begun=bool(chat.over.cue))
        open_ = questions.teaching(word)
    walking = any(cue.role is Role.HANDS for cue in talk.said)
    return chat.state, Reply(
        parts=words.render(cues, names),
        question=lying_over(open_, questions.HANDS) if walking else open_,
        reprompt=words.render(echo.reprompt(chat)) if options.on_echo else (),
        nudge_after=question.seconds * chat.pace if nudging else None,
        hands=hands or UNTOLD_SECONDS * (parking or (chat.missed and question is questions.FACE)),
        then=Command(Intent.DONE, Via.TAPPED) if riding else None,
        wants_a_noise=options.has_microphone and question is questions.STARTER,
        lesson=lesson,
        understood=understood,
        scene=scene(chat),
        forget=chat.forgetting,
    )


def _listened_for(over: Overlay | None, own: Question) -> Question:
    return lying_over(over.question, _listened_for(over.beneath, own)) if over else own
