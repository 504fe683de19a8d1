"""Which handler takes which command."""

from collections.abc import Callable

from skill.command import Command, Intent, Via
from skill.dialogue import (
    anytime,
    contest,
    opening,
    repairs,
    reports,
    rides,
    seats,
    setting_up,
    turns,
)
from skill.dialogue.conversation import Conversation
from skill.questions import Question, read

Handler = Callable[[Conversation], None]


def _says(key: str) -> Handler:
    return lambda chat: chat.say(key)


def _yes(chat: Conversation) -> None:
    check, chat.talk.check = chat.talk.check, None
    if check:
        chat.command, chat.confirmed = check.command, True
        HANDLERS[check.command.intent](chat)
    else:
        _YES.get(chat.state.question, _says("okay"))(chat)


def _no(chat: Conversation) -> None:
    check, chat.talk.check = chat.talk.check, None
    if check is None and chat.state.question is Question.AGAIN:
        anytime.say_goodbye(chat)
        return
    chat.say("okay")
    if check and check.command.intent is Intent.RESUME:
        opening.leave_saved_game(chat)
    elif check is None:
        chat.talk.wanted_children = None
        setting_up.decline_last_time(chat)


def _by_question(handlers: dict[Question, Handler]) -> Handler:
    """A bare number or name answers only the question that asked for one."""
    return lambda chat: handlers.get(chat.state.question, lambda _: None)(chat)


_YES = {
    Question.LAST_TIME: setting_up.accept_last_time,
    Question.GUIDE: anytime.next_guide_step,
    Question.AGAIN: setting_up.play_again,
}
_A_COUNT: dict[Question, Handler] = dict.fromkeys(
    (Question.PLAYERS, Question.LAST_TIME), seats.set_players
)
_A_CHILD: dict[Question, Handler] = {
    Question.STARTER: contest.name_starter,
    Question.WHO: seats.name_who,
}

# These leave open a check or any other question that lies over the game's own, or answer it.
_ASIDES: dict[Intent, Handler] = {
    Intent.LAUNCH: opening.launch,
    Intent.RESENT: anytime.answer_again,
    Intent.YES: _yes,
    Intent.NO: _no,
    Intent.NUMBER: _by_question(_A_COUNT | _A_CHILD),
    Intent.DRIVER: _by_question(_A_CHILD),
    Intent.FIGURE: turns.name_figure,
    Intent.PICK: turns.name_figure,
    Intent.MOVE: turns.name_figure,
    Intent.OTHER_ANIMAL: _says("not_in_this_game"),
    Intent.ATTEMPT: turns.guess,
    Intent.YOU_CHOOSE: turns.you_choose,
    Intent.ENGINE_NOISE: _by_question({Question.STARTER: contest.praise_noise}),
    Intent.TRACTOR_NOISE: _by_question({Question.STARTER: contest.judge_noise}),
    Intent.WHOSE_TURN: reports.whose_turn,
    Intent.WHERE: reports.where,
    Intent.WINNING: reports.who_is_winning,
    Intent.STEPS_LEFT: reports.steps_left,
    Intent.RIDES_LEFT: reports.rides_left,
    Intent.EXPLAIN_RULES: anytime.explain_rules,
    Intent.REPEAT: anytime.repeat,
    Intent.HELP: anytime.give_help,
    Intent.WAIT: anytime.wait,
    Intent.PAUSE: anytime.pause,
    Intent.NOTHING: anytime.not_understood,
    Intent.UNCLEAR: anytime.not_understood,
    Intent.TABLE_TALK: anytime.not_understood,
    Intent.SILENCE: anytime.nudge,
    **{
        intent: _says(intent.name.lower())
        for intent in (Intent.LOUDER, Intent.QUIETER, Intent.SLOWER, Intent.FASTER, Intent.AT_LIMIT)
    },
}
# These change the subject, so such a question lapses.
_COMMANDS: dict[Intent, Handler] = {
    Intent.ROLL: turns.roll,
    Intent.ROLLED: turns.report_roll,
    Intent.GO: _says("okay"),
    Intent.AGAIN: _says("okay"),
    Intent.DRIVE: rides.drive,
    Intent.DONE: rides.done,
    Intent.UNDO: repairs.undo,
    Intent.CORRECT: repairs.correct_roll,
    Intent.PLACE: repairs.place,
    Intent.GIVE_TURN: repairs.give_turn,
    Intent.SKIP: repairs.skip,
    Intent.PLAYERS: seats.set_players,
    Intent.SIT_OUT: seats.sit_out,
    Intent.COME_BACK: seats.come_back,
    Intent.JOIN: seats.join,
    Intent.RULES: setting_up.set_rules,
    Intent.REAL_DIE: turns.use_real_die,
    Intent.VOICE_DIE: turns.use_voice_die,
    Intent.START_OVER: setting_up.start_again,
    Intent.SET_UP: anytime.start_guide,
    Intent.RESUME: anytime.resume,
    Intent.FORGET: anytime.forget,
    Intent.STOP: anytime.stop,
    Intent.LONG_SILENCE: anytime.fall_asleep,
}
HANDLERS = _ASIDES | _COMMANDS
_HEARD_WHILE_PAUSED = (Intent.RESUME, Intent.STOP, Intent.LONG_SILENCE)
_NOBODY_SPOKE = (Intent.SILENCE, Intent.LONG_SILENCE, Intent.RESENT)
_NOT_UNDERSTOOD = (Intent.NOTHING, Intent.UNCLEAR, Intent.TABLE_TALK)
# While the tractor is out, these are the child's part in the story.
_CALLED_OUT = (
    *(Intent.FIGURE, Intent.OTHER_ANIMAL, Intent.ENGINE_NOISE, Intent.GO, Intent.YES, Intent.NO),
    *_NOT_UNDERSTOOD,
)


def handle(chat: Conversation) -> Command:
    """Returns the command as it was understood."""
    said = chat.command
    if not chat.state.opened and said.intent is not Intent.LAUNCH:
        opening.open_without_greeting(chat)
    if said.via is Via.TAPPED and said.intent is not Intent.RESUME:
        chat.talk.paused = False  # A tap is never table talk.
    understood = chat.command = read(said, chat.state.question)
    if chat.talk.paused and understood.intent not in _HEARD_WHILE_PAUSED:
        return understood
    if chat.talk.paused and said.intent in (Intent.ROLL, Intent.ROLLED):
        chat.talk.paused, chat.command = False, said
    if _changes_the_subject(chat):
        talk, lay_over = chat.talk, chat.state.question
        talk.check = talk.guide_step = talk.wanted_children = None
        if chat.state.question is not lay_over:
            understood = chat.command = read(said, chat.state.question)
    intent = chat.command.intent
    if intent not in _NOBODY_SPOKE:
        chat.talk.nudges = 0
        if intent not in _NOT_UNDERSTOOD:
            chat.talk.unclear_tries = 0
        reports.say_unwitnessed_move(chat)
    if chat.state.question is Question.DRIVING and intent in _CALLED_OUT:
        chat.say("called_out")
    else:
        HANDLERS[intent](chat)
    return understood


def _changes_the_subject(chat: Conversation) -> bool:
    answers_the_game = chat.command.intent in (Intent.NUMBER, Intent.DRIVER, Intent.FIGURE)
    skips_the_guide = answers_the_game and chat.state.question is Question.GUIDE
    return skips_the_guide or chat.command.intent in _COMMANDS
