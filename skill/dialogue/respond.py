"""`respond` is the dialogue's one entrance."""

from collections.abc import Sequence
from dataclasses import replace

from skill import Command, Cue, Options, Pupil, Question, Reply, Role, questions
from skill.dialogue import handling, hands, lessons, prompts
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import echo
from skill.dialogue.news import News
from skill.dialogue.scene import scene
from skill.dialogue.sitting import LastReply
from skill.dialogue.state import State
from skill.question import lying_over

MOST_NUDGES = 2


def respond(
    state: State, command: Command, now: int, options: Options, news: Sequence[News] = ()
) -> tuple[State, Reply]:
    """Returns the state after the command, and the reply to it.

    It changes nothing that it is given, so a likely answer can be rehearsed by calling it.
    """
    chat = Chat(state, command, now, options)
    _tell_the_news(chat, news)
    understood = handling.handle(chat)

    prompt = prompts.prompt(chat) if chat.draft.prompt is None else chat.draft.prompt
    cues = _cues_to_say(chat, prompt)
    _keep_for_repeating(chat)
    reprompt: list[Cue] = []
    if options.on_echo:
        echo.note_the_reply(chat, cues)
        reprompt = echo.reprompt(chat)

    return chat.state, Reply(
        parts=options.wordings.render(cues, _names_to_say(chat.state)),
        question=_listened_for(chat.state),
        reprompt=options.wordings.render(reprompt),
        nudge_after=_seconds_before_a_nudge(chat.state) if prompt else None,
        hands=hands.seconds_given(chat, cues, state_before=state),
        follow_up=hands.end_of_ride(chat),
        wants_a_noise=options.has_microphone and chat.state.question is questions.STARTER,
        pupil=_pupil(chat),
        understood=understood,
        scene=scene(chat, state_before=state),
        forget=chat.draft.forget,
    )


def _tell_the_news(chat: Chat, news: Sequence[News]) -> None:
    """Says what has become of the save. Trouble that lasts is mentioned only once."""
    for item in news:
        if item.prevents_saving:
            chat.can_save = False
            chat.say_once(item)
        else:
            chat.instruct(item)


def _cues_to_say(chat: Chat, prompt: Sequence[Cue]) -> list[Cue]:
    """The remarks and then the prompt. A quiet reply with no remarks leaves the prompt out too."""
    draft = chat.draft
    # An Echo must end on a question, or it stops listening.
    if draft.quiet and not draft.remarks and not chat.options.on_echo:
        return []
    return [*draft.remarks, *(replace(cue, role=Role.QUESTION) for cue in prompt)]


def _keep_for_repeating(chat: Chat) -> None:
    """Keeps the reply for "say that again", unless it has nothing new in it."""
    draft = chat.draft
    if not (draft.repeats or draft.quiet):
        prompt = None if draft.prompt is None else tuple(draft.prompt)
        chat.state.sitting.last_reply = LastReply(tuple(draft.remarks), prompt)


def _names_to_say(state: State) -> tuple[str, ...]:
    """The names of the children who are spoken to: a lesson's pupils, or else the players."""
    children = lessons.pupils(state) if state.question is questions.WORD else state.children
    return children.names


def _listened_for(state: State) -> Question:
    """The open question, with the answers added that still count from beneath it."""
    if state.question is questions.WORD:
        question = questions.teaching(lessons.current_step(state).word)
    else:
        question = state.own_question
        for overlay in state.sitting.overlays:
            question = lying_over(overlay.question, question)
    has_a_tune = any(cue.role is Role.HANDS for cue in state.sitting.last_reply.remarks)
    return lying_over(question, questions.HANDS) if has_a_tune else question


def _seconds_before_a_nudge(state: State) -> float | None:
    """How long a silence may last, or None if the game is to wait quietly."""
    waiting = state.sitting.waiting
    if state.question.holds or waiting.on_hold or waiting.nudges >= MOST_NUDGES:
        return None
    return state.question.seconds * state.pace


def _pupil(chat: Chat) -> Pupil | None:
    """In a lesson, who is to say which word. The front end needs that to judge and keep a try."""
    state = chat.state
    if state.question is not questions.WORD:
        return None
    step = lessons.current_step(state)
    name = chat.options.wordings.children(_names_to_say(state))[step.child]
    return Pupil(step.word, name, has_begun=step.last_outcome is not None)
