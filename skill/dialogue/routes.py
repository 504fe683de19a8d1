"""Which handler takes which command, and when a question that lies over the game's lapses."""

from collections.abc import Callable

from skill import Command, Intent, Question, Via, questions
from skill.dialogue import (
    anytime,
    choices,
    contest,
    echo,
    opening,
    repairs,
    reports,
    rides,
    seats,
    setup,
    teaching,
    turns,
)
from skill.dialogue.chat import Chat

Routes = dict[Intent, Callable[[Chat], None]]


def _confirm(chat: Chat) -> None:
    assert chat.over.command is not None
    if chat.command.figure not in (None, chat.over.command.figure):  # "Yes, the sheep."
        return
    chat.command, chat.confirmed = chat.over.command, True
    chat.uncover()
    _dispatch(chat)


def _decline(chat: Chat) -> None:
    chat.say("okay")
    chat.uncover()


_NOT_UNDERSTOOD = (Intent.NOTHING, Intent.UNCLEAR, Intent.UNLISTED, Intent.TABLE_TALK)
_NOBODY_SPOKE = (Intent.SILENCE, Intent.LONG_SILENCE, Intent.RESENT, Intent.REST, Intent.HANDS_FREE)
_A_RIDE: Routes = {Intent.DRIVE: rides.drive, Intent.DONE: rides.done}

ANSWERS: dict[Question, Routes] = {
    questions.PLAYERS: {Intent.NUMBER: seats.set_players},
    questions.LAST_TIME: {
        Intent.NUMBER: seats.set_players,
        Intent.YES: setup.accept_last_time,
        Intent.NO: setup.decline_last_time,
    },
    questions.CHOOSE: {Intent.FIGURE: setup.pick, Intent.YOU_CHOOSE: setup.pick_for_them},
    questions.STARTER: {
        **dict.fromkeys((Intent.NUMBER, Intent.DRIVER), contest.name_starter),
        Intent.YOU_CHOOSE: contest.pick_a_starter,
        Intent.TRACTOR_NOISE: contest.judge_noise,
    },
    questions.ROLL: {Intent.DRIVER: Chat.keep_quiet},
    questions.FACE: dict.fromkeys((Intent.FIGURE, Intent.MOVE, Intent.YOU_CHOOSE), turns.name_face),
    questions.CLUE: dict.fromkeys(
        (Intent.FIGURE, Intent.ATTEMPT, Intent.YOU_CHOOSE, Intent.SILENCE), turns.guess
    ),
    questions.DRIVE: _A_RIDE,
    questions.DRIVING: _A_RIDE,
    questions.AGAIN: {
        **dict.fromkeys((Intent.YES, Intent.RESUME), setup.play_again),
        Intent.NO: anytime.say_goodbye,
        Intent.DRIVE: rides.tell_a_story,
    },
    questions.CHECK: {Intent.YES: _confirm, Intent.NO: _decline},
    questions.GO_ON: {Intent.YES: anytime.resume, Intent.NO: opening.leave_saved_game},
    questions.GUIDE: {Intent.YES: anytime.next_guide_step},
    questions.WHO: {
        Intent.NUMBER: seats.name_who,
        Intent.DRIVER: seats.name_who,
        Intent.NO: _decline,
    },
    questions.WORD: {
        Intent.OWN_WORD: teaching.judge_a_try,
        Intent.SKIP: teaching.skip,
        Intent.DONE: teaching.finish,
        Intent.STOP: teaching.stop,
        Intent.SILENCE: teaching.wait_in_vain,
    },
    questions.PAUSED: {Intent.RESUME: anytime.resume},
    questions.RESTING: {Intent.RESUME: opening.wake},
}
ANYTIME: Routes = {
    Intent.LAUNCH: opening.launch,
    Intent.RESENT: anytime.answer_again,
    Intent.HANDS_FREE: echo.go_on,
    Intent.WHOSE_TURN: reports.whose_turn,
    Intent.WHERE: reports.where,
    Intent.WINNING: reports.who_is_winning,
    Intent.STEPS_LEFT: reports.steps_left,
    Intent.RIDES_LEFT: reports.rides_left,
    Intent.EXPLAIN_RULES: anytime.explain_rules,
    Intent.REPEAT: anytime.repeat,
    Intent.WAIT: anytime.wait,
    Intent.SILENCE: Chat.nudge,
    **dict.fromkeys((Intent.HELP, Intent.YOU_CHOOSE), anytime.give_help),
    **dict.fromkeys(_NOT_UNDERSTOOD, anytime.not_understood),
    Intent.COACHING: Chat.keep_quiet,
    Intent.ROLL: turns.roll,
    Intent.ROLLED: turns.report_roll,
    Intent.UNDO: repairs.undo,
    Intent.CORRECT: repairs.correct_roll,
    Intent.PLACE: repairs.place,
    Intent.GIVE_TURN: repairs.give_turn,
    Intent.SKIP: repairs.skip,
    Intent.PLAYERS: seats.set_players,
    Intent.SIT_OUT: seats.sit_out,
    Intent.COME_BACK: seats.come_back,
    Intent.JOIN: seats.join,
    Intent.RULES: setup.set_rules,
    **dict.fromkeys((Intent.REAL_DIE, Intent.VOICE_DIE), turns.choose_die),
    **dict.fromkeys((Intent.MORE_TIME, Intent.LESS_TIME), choices.change_pace),
    **dict.fromkeys((Intent.EASIER, Intent.HARDER), choices.choose_riddles),
    **dict.fromkeys((Intent.NO_CLUES, Intent.CLUES), choices.choose_clues),
    **dict.fromkeys((Intent.LAST_RIDE, Intent.PLAY_ON), choices.choose_the_end),
    Intent.START_OVER: setup.start_again,
    Intent.SET_UP: anytime.start_guide,
    Intent.TEACH: teaching.start,
    Intent.PAUSE: anytime.pause,
    Intent.FORGET: anytime.forget,
    Intent.STOP: anytime.stop,
    Intent.LONG_SILENCE: anytime.fall_asleep,
    Intent.REST: opening.invite,
}
_NEED_PLAY = (Intent.STEPS_LEFT, Intent.PLACE, Intent.GIVE_TURN, Intent.SKIP)
_NEED_A_GAME = (*_NEED_PLAY, Intent.WHOSE_TURN, Intent.WINNING, Intent.RIDES_LEFT)
# After these the family hears where the figures stand anyway.
_SETTLE_THE_TABLE = (Intent.LAUNCH, Intent.RESUME, Intent.WHERE, Intent.UNDO, Intent.PLACE)


def handle(chat: Chat) -> Command:
    """Returns the command as it was understood."""
    given, before = chat.as_given, chat.play.game
    chat.talk.launch = given.launch or chat.talk.launch
    if not (chat.talk.opened or chat.talk.over or given.intent in (Intent.LAUNCH, Intent.REST)):
        opening.open_without_greeting(chat)
    if given.intent is Intent.FIGURE and given.figure:
        given = turns.read_a_figure(chat, given)
    elif given.intent is Intent.RETURNED and chat.away and not chat.play.driving:
        given = Command(Intent.COME_BACK, given.via, child=chat.away[0], maybe_for_a_child=True)
    while chat.talk.over and _lapses(chat, given.intent):
        if chat.question is questions.WORD:
            teaching.finish(chat)
        else:
            chat.uncover()
    understood = chat.command = chat.question.read(given)
    if understood.intent in (*_NOBODY_SPOKE, Intent.COACHING):
        _dispatch(chat)
        return understood
    echo.learn_the_pace(chat)
    if understood.intent is Intent.UNDO and chat.talk.takes_back and given.via is not Via.TAPPED:
        chat.command = Command(chat.talk.takes_back, given.via)
    if not chat.question[understood.intent].aside:
        chat.talk.takes_back = None
    chat.talk.nudges = 0
    chat.talk.roll_in_doubt &= given.doubtful
    if understood.intent not in _NOT_UNDERSTOOD:
        chat.talk.unclear_tries = 0
    if understood.intent not in _SETTLE_THE_TABLE:
        reports.say_changes(chat)
    _dispatch(chat)
    reports.say_changes(chat)
    turns.hand_over(chat, before)
    return understood


def _lapses(chat: Chat, intent: Intent) -> bool:
    """At anything but its answer or an aside, and when twice running nothing is understood."""
    question = chat.question
    if question.holds or question.takes(intent):
        return False
    return not question[intent].aside or (intent in _NOT_UNDERSTOOD and chat.talk.unclear_tries > 0)


def _dispatch(chat: Chat) -> None:
    """Whatever has no handler and no remark only gets the question again."""
    question, intent = chat.question, chat.command.intent
    if handler := ANSWERS.get(question, {}).get(intent):
        handler(chat)
    elif remark := question[intent].remark:
        chat.say(remark)
    elif intent in _NEED_A_GAME and chat.play.game is None:
        chat.say("not_started")
    elif intent in _NEED_PLAY and chat.game.over:
        chat.say("game_is_over")
    elif intent in ANYTIME and not (question.holds and intent is Intent.NOTHING):
        ANYTIME[intent](chat)
