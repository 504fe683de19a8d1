"""The lesson in which the game learns each child's own words. The front end judges the tries."""

from dataclasses import replace

from skill import TEACHABLE, Cue, Outcome, questions
from skill.dialogue import anytime, prompts
from skill.dialogue.chat import Chat
from skill.dialogue.state import Overlay

_THEN_ASKED = {
    Outcome.GOOD: "ask_word_again",
    Outcome.UNLIKE: "ask_word_again",
    Outcome.REFUSED: "ask_other_word",
    Outcome.LEARNT: "ask_to_try_it",
}
MOST_SILENCES = 4  # Two words' worth. A lesson that has been left must not learn the television.


def start(chat: Chat) -> None:
    if not chat.options.has_microphone:
        chat.say("cannot_teach")
    elif chat.may_act("check_teach"):
        begin(chat)


def begin(chat: Chat) -> None:
    chat.instruct("lesson")
    chat.talk.over, chat.talk.silences = Overlay(questions.WORD, chat.talk.over), 0


def judge_a_try(chat: Chat) -> None:
    outcome, chat.talk.silences = chat.command.outcome or Outcome.UNLIKE, 0
    if outcome is Outcome.WORKS:
        chat.say(f"usual_{prompts.lesson(chat)[0]}")
    chat.say(f"try_{outcome}")
    if outcome in _THEN_ASKED:
        chat.talk.over = replace(chat.over, cue=Cue(_THEN_ASKED[outcome]))
    elif outcome is Outcome.UNSAVED:
        finish(chat)
    else:
        _next_word(chat)


def skip(chat: Chat) -> None:
    chat.say("okay")
    _next_word(chat)


def wait_in_vain(chat: Chat) -> None:
    chat.talk.silences += 1
    if chat.talk.silences == MOST_SILENCES:
        finish(chat)
    elif chat.talk.silences % 2:
        chat.say("nudge")
    else:
        learnt = chat.over.cue == Cue(_THEN_ASKED[Outcome.LEARNT])
        chat.say("okay" if learnt else f"try_{Outcome.GIVEN_UP}")
        _next_word(chat)


def stop(chat: Chat) -> None:
    """It may be the child's word, or a grown-up who wants to."""
    if chat.command.maybe_for_a_child and not chat.confirmed:
        chat.say("not_that_word")
    anytime.stop(chat)


def finish(chat: Chat) -> None:
    chat.uncover()
    chat.say("lesson_over")
    if chat.options.only_a_lesson:
        anytime.say_goodbye(chat)


def _next_word(chat: Chat) -> None:
    chat.talk.over = replace(chat.over, count=chat.over.count + 1, cue=None)
    if chat.over.count >= len(prompts.pupils(chat)) * len(TEACHABLE):
        finish(chat)
