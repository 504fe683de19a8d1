"""Keeping an Echo's session alive while small hands are busy, and taking up one that has closed.

An Echo listens for eight seconds, plays the reprompt, listens for eight more, and closes.
"""

from collections.abc import Sequence

from skill import Cue, Intent, Role, questions
from skill.dialogue import prompts, turns
from skill.dialogue.chat import Chat
from skill.wordings import seconds_of

LISTENING_SECONDS, REPROMPT_SECONDS = 8, 20
SLACK_SECONDS = 6  # For the guess at how long a response takes to say.
QUICKEST, SLOWEST = 0.75, 8
SLOWER, QUICKER = 1.7, 0.88  # So about one answer in five misses the first listening.


def learn_the_pace(chat: Chat) -> None:
    """From whether the hands were free by the time that the microphone first opened."""
    talk, family, intent = chat.talk, chat.family, chat.command.intent
    late, answer = chat.now > talk.due or intent is Intent.LAUNCH, chat.question[intent]
    played_on = not (answer.aside or answer.remark)
    if talk.due and (late or played_on):
        learnt = family.learnt_pace * (SLOWER if late else QUICKER)
        least = QUICKEST if family.pace == 1 else 1  # Never less than a grown-up has asked for.
        family.learnt_pace, talk.due = round(min(max(learnt, least), SLOWEST / family.pace), 2), 0
    if played_on:
        talk.busy_with = ()


def note_the_reply(chat: Chat, cues: Sequence[Cue]) -> None:
    """Its time, and what it sets the hands to do."""
    chat.talk.asked_at = chat.now if chat.question.asking else 0
    orders = [cue for cue in cues if cue.role is Role.INSTRUCTION]
    if chat.question is questions.DRIVING and any(cue.role is Role.MUSIC for cue in cues):
        orders = [Cue("help_ride")]
    if orders and not chat.repeating and any(cue.seconds for cue in cues):
        speaking = seconds_of(chat.options.wordings.render(cues))
        chat.talk.busy_with = tuple(orders)
        chat.talk.due = round(chat.now + speaking + LISTENING_SECONDS + SLACK_SECONDS)


def reprompt(chat: Chat) -> list[Cue]:
    """A skill is told of no silence, so this is also its step up the ladder of clues."""
    if chat.question is questions.CLUE:
        return [prompts.second_clue(chat)]
    giving_time = chat.talk.busy_with or any(cue.seconds for cue in chat.talk.said)
    key = "still_driving" if chat.question is questions.DRIVING else "no_hurry"
    waits = bool(giving_time) or chat.question is questions.GUIDE
    return [*[Cue(key, seconds=REPROMPT_SECONDS)] * waits, *prompts.question(chat)]


def reopen(chat: Chat) -> None:
    """In the same sitting. What was last said is kept, for "say that again"."""
    talk = chat.talk
    if not talk.asked_at:  # It had said goodbye.
        return
    if chat.question is not questions.CLUE:
        chat.repeating = not chat.said
        chat.said += [chat.cue("i_said"), *talk.busy_with] * bool(talk.busy_with)
    elif talk.misses or chat.now - talk.asked_at > 2 * LISTENING_SECONDS:
        turns.name_the_figure(chat)
    else:
        talk.misses = 1


def go_on(chat: Chat) -> None:
    """A screen's timer has given the hands their time. What follows it has yet to be said."""
    said, chat.repeating = chat.talk.said, True
    after = (place + 1 for place, cue in enumerate(said) if cue.role is Role.HANDS)
    chat.said += said[max(after, default=len(said)) :]
