"""This module keeps an Echo's session alive for slow hands, and takes up one that has closed.

An Echo listens for eight seconds, plays the reprompt, listens for eight more, and closes.
"""

from collections.abc import Sequence
from dataclasses import replace

from skill import Cue, Intent, Role, questions
from skill.dialogue import prompts
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import turns
from skill.dialogue.routes import request
from skill.dialogue.sitting import AnswerTimer, EchoSession
from skill.dialogue.state import Family
from skill.wordings import seconds_on_an_echo

LISTENING_SECONDS = 8
REPROMPT_SECONDS = 20
SLACK_SECONDS = 6  # This allows for a wrong estimate of how long a reply takes to say.
# A pace multiplies the time for hands, so a larger one is slower.
QUICKEST_PACE = 0.75
SLOWEST_PACE = 8
# With these two factors, about one answer in five misses the first listening.
AFTER_A_LATE_ANSWER = 1.7
AFTER_A_PROMPT_ANSWER = 0.88


def learn_the_pace(chat: Chat) -> None:
    """Gives the hands more or less time from now on, by how long they took over their last task.

    A session that had to be reopened shows that they were too slow. An answer shows it only if it
    is the first thing said, since the time that "say that again" takes is not the hands'.
    """
    sitting = chat.state.sitting
    session = sitting.echo
    intent = chat.command.intent
    if session is None or intent in (Intent.RESENT, Intent.HANDS_FREE):
        return
    timer = session.timer
    if _has_moved_on(chat):
        if timer and not timer.disturbed and _is_an_answer(chat):
            is_late = chat.now > timer.due
            _scale_pace(chat, AFTER_A_LATE_ANSWER if is_late else AFTER_A_PROMPT_ANSWER)
        sitting.echo = replace(session, instructions=(), timer=None)
    elif timer and intent is Intent.LAUNCH:
        _scale_pace(chat, AFTER_A_LATE_ANSWER)
        sitting.echo = replace(session, timer=None)
    elif timer:
        sitting.echo = replace(session, timer=replace(timer, disturbed=True))


def _has_moved_on(chat: Chat) -> bool:
    """Whether the command does something, which shows that the hands are free."""
    answer = chat.state.question[chat.command.intent]
    return not (answer.aside or answer.remark)


def _is_an_answer(chat: Chat) -> bool:
    """Whether the command is the next step of play, rather than a grown-up's request."""
    intent = chat.command.intent
    return chat.state.question.takes(intent) or intent is Intent.ROLL


def _scale_pace(chat: Chat, factor: float) -> None:
    """Multiplies the learnt pace. It never takes away time that a grown-up has asked for."""
    family = chat.state.family
    quickest = QUICKEST_PACE if family.pace == 1 else 1
    learnt_pace = max(family.learnt_pace * factor, quickest)
    family.learnt_pace = round(capped(learnt_pace, family), 2)


def capped(learnt_pace: float, family: Family) -> float:
    """That learnt pace, or less if together with the family's own it would pass the slowest."""
    return min(learnt_pace, SLOWEST_PACE / family.pace)


def note_the_reply(chat: Chat, cues: Sequence[Cue]) -> None:
    """Notes when the question was asked. If the reply gives the hands a task, starts the timer."""
    sitting = chat.state.sitting
    if chat.state.question is questions.RESTING:
        sitting.echo = None
        return
    instructions = _new_task(chat, cues)
    if instructions:
        speaking_seconds = seconds_on_an_echo(chat.options.wordings.render(cues))
        due = round(chat.now + speaking_seconds + LISTENING_SECONDS + SLACK_SECONDS)
        sitting.echo = EchoSession(chat.now, instructions, AnswerTimer(due))
    elif sitting.echo:
        sitting.echo = replace(sitting.echo, asked_at=chat.now)
    else:
        sitting.echo = EchoSession(chat.now)


def _new_task(chat: Chat, cues: Sequence[Cue]) -> tuple[Cue, ...]:
    """The words that tell the hands what to do, if the reply gives them time for something new."""
    gives_time = any(cue.seconds for cue in cues)
    if chat.draft.repeats or not gives_time:
        return ()
    tells_a_story = any(cue.role is Role.MUSIC for cue in cues)
    if tells_a_story and chat.state.question is questions.DRIVING:
        return (Cue("help_ride"),)
    return tuple(cue for cue in cues if cue.role is Role.INSTRUCTION)


def reprompt(chat: Chat) -> list[Cue]:
    """What the Echo says if nobody answers: the question again, after more time for busy hands.

    A skill is never told of a silence. So at a clue, the reprompt is the second clue.
    """
    question = chat.state.question
    if question is questions.CLUE:
        return [prompts.second_clue(chat)]
    if not _hands_may_be_busy(chat):
        return prompts.prompt(chat)
    key = "still_driving" if question is questions.DRIVING else "no_hurry"
    return [Cue(key, seconds=REPROMPT_SECONDS), *prompts.prompt(chat)]


def _hands_may_be_busy(chat: Chat) -> bool:
    sitting = chat.state.sitting
    has_a_task = sitting.echo is not None and bool(sitting.echo.instructions)
    was_given_time = any(cue.seconds for cue in sitting.last_reply.remarks)
    return has_a_task or was_given_time or chat.state.question is questions.GUIDE


def reopen(chat: Chat) -> None:
    """Takes the same sitting up again, after the Echo has closed its session."""
    session = chat.state.sitting.echo
    if session is None:  # It had said goodbye, so the question is all that is needed.
        return
    if chat.state.question is questions.CLUE:
        _reopen_at_a_clue(chat, session)
        return
    chat.draft.repeats = not chat.draft.remarks  # So "say that again" still gives the whole reply.
    if session.instructions:
        chat.draft.remarks += [chat.cue("i_said"), *session.instructions]


def _reopen_at_a_clue(chat: Chat, session: EchoSession) -> None:
    """Gives the second clue, or the answer if the child has already had that."""
    sitting = chat.state.sitting
    sat_through_the_reprompt = chat.now - session.asked_at > 2 * LISTENING_SECONDS
    if sitting.gave_second_clue or sat_through_the_reprompt:
        turns.give_the_answer(chat)
    else:
        sitting.gave_second_clue = True  # That makes it the prompt of this reply.


@request(Intent.HANDS_FREE)
def say_the_rest(chat: Chat) -> None:
    """Says what followed the last tune, now that an Echo Show's timer has run out."""
    remarks = chat.state.sitting.last_reply.remarks
    chat.draft.repeats = True
    tunes = [index for index, cue in enumerate(remarks) if cue.role is Role.HANDS]
    if tunes:
        chat.draft.remarks += remarks[tunes[-1] + 1 :]
