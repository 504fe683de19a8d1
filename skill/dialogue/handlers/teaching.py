"""These handlers run the lesson in which the game learns each child's own words.

The dialogue owns the lesson: which child, which word, and how far they have got. The front end only
judges the sound of each try, and sends the outcome.
"""

from dataclasses import replace

from skill import Intent, LaunchChoices, Outcome, questions
from skill.dialogue import lessons
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import breaks
from skill.dialogue.overlays import LastTry, Lesson
from skill.dialogue.prompts import PROMPTS_AFTER_A_TRY
from skill.dialogue.routes import answers, request

SILENCES_A_WORD = 2
# A lesson that the family has walked away from must not learn the television.
MOST_SILENCES = 2 * SILENCES_A_WORD


@request(Intent.TEACH)
def ask_to_teach(chat: Chat) -> None:
    if not chat.options.has_microphone:
        chat.say("cannot_teach")
    elif chat.confirm_if_unsure("check_teach"):
        begin(chat)


def begin(chat: Chat, launch: LaunchChoices | None = None) -> None:
    """Starts a lesson from its first word, in place of any that is paused."""
    chat.instruct("lesson")
    chat.state.sitting.show(Lesson(launch))


@answers(questions.WORD, Intent.OWN_WORD)
def take_a_try(chat: Chat) -> None:
    """Says how a try turned out. Then it asks for another, or goes on to the next word."""
    step = lessons.current_step(chat.state)
    outcome = chat.command.outcome or Outcome.UNLIKE
    sitting = chat.state.sitting
    lesson = replace(sitting.overlay_as(Lesson), silences=0)
    sitting.show(lesson)
    if outcome is Outcome.WORKS:
        chat.say(f"usual_{step.word}")
    chat.say(f"try_{outcome}")
    if outcome in PROMPTS_AFTER_A_TRY:
        sitting.show(replace(lesson, last_try=LastTry(step.child, outcome)))
    elif outcome is Outcome.UNSAVED:
        finish(chat)
    else:
        _next_word(chat)


@answers(questions.WORD, Intent.SKIP)
def skip_the_word(chat: Chat) -> None:
    chat.say("okay")
    _next_word(chat)


@answers(questions.WORD, Intent.SILENCE)
def take_a_silence(chat: Chat) -> None:
    """Nudges once for each word, and then moves on. Two words with no answer end the lesson."""
    sitting = chat.state.sitting
    lesson = sitting.overlay_as(Lesson)
    silences = lesson.silences + 1
    sitting.show(replace(lesson, silences=silences))
    if silences == MOST_SILENCES:
        finish(chat)
    elif silences % SILENCES_A_WORD:
        chat.say("nudge")
    else:
        is_learnt = lessons.current_step(chat.state).last_outcome is Outcome.LEARNT
        chat.say("okay" if is_learnt else "try_given_up")
        _next_word(chat)


@answers(questions.WORD, Intent.STOP)
def take_stop(chat: Chat) -> None:
    """Stops the game. A bare "stop" may be the child's word, so it says why it isn't learnt."""
    if chat.command.maybe_for_a_child and not chat.confirmed:
        chat.say("not_that_word")
    breaks.stop(chat)


@answers(questions.WORD, Intent.DONE, Intent.UNDO)
def finish(chat: Chat) -> None:
    """Ends the lesson, and goes back to the game. A sitting that was only for it ends too."""
    chat.state.sitting.close_overlay()
    chat.say("lesson_over")
    if chat.options.only_a_lesson:
        breaks.say_goodbye(chat)


def _next_word(chat: Chat) -> None:
    """Goes on to the next word or the next child, or finishes if there is none."""
    sitting = chat.state.sitting
    lesson = sitting.overlay_as(Lesson)
    step = lesson.step + 1
    if step < lessons.step_count(chat.state):
        sitting.show(replace(lesson, step=step, last_try=None))
    else:
        finish(chat)
