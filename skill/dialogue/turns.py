"""Rolling, naming the figure, and the ride."""

from game_core import TARGET, Boarded, EndRide, Figure, Missed, Move, Moved, Roll, Rolled
from skill.dialogue import setting_up
from skill.dialogue.conversation import Conversation
from skill.dialogue.reports import celebrate
from skill.state import Check, Question

# An echo comes soon after the reply and its question have been spoken.
SECONDS_A_WORD, QUESTION_AND_ECHO_SECONDS = 0.5, 8


def roll(chat: Conversation) -> None:
    if chat.playing and chat.game.table.die:
        chat.say("already_rolled")
    elif _clear_the_way(chat):
        chat.say("rolling")
        _roll(chat, None)


def report_roll(chat: Conversation) -> None:
    """A whole sentence such as "I rolled the pig", which is never a toddler's echo."""
    face = chat.said.figure
    if face is None or chat.state.question is Question.CHOOSE or _awaits_guess(chat):
        name_figure(chat)
    elif _clear_the_way(chat):
        take_face(chat, face)


def name_figure(chat: Conversation) -> None:
    figure, question = chat.said.figure, chat.state.question
    if question is Question.ROLL:
        chat.say("roll_first")
    elif figure is None:
        chat.say("say_again")
    elif question is Question.CHOOSE:
        setting_up.pick(chat, figure)
    elif _awaits_guess(chat):
        guess(chat, figure)
    elif question is Question.FIGURE and _may_be_echo(chat, figure):
        chat.talk.check, chat.talk.next_face = Check.NEW_ROLL, figure
    elif question is Question.FIGURE:
        take_face(chat, figure)


def guess(chat: Conversation, figure: Figure | None) -> None:
    """Nobody is wrong: a miss gets another clue, and a second miss gets the answer."""
    if figure is chat.game.table.die:
        _move(chat, "right")
    elif chat.talk.wrong_figures:
        _move(chat, "answer")
    else:
        chat.talk.wrong_figures += 1
        chat.say("try_again" if figure else "another_clue")


def take_face(chat: Conversation, face: Figure) -> None:
    _roll(chat, face)
    if chat.game.table.die:
        _move(chat, "face")


def drive(chat: Conversation) -> None:
    if chat.state.question is Question.RIDE:
        chat.talk.driving = True
        chat.say("drive" if chat.options.local else "drive_echo")
    else:
        chat.say("lap" if chat.state.game and chat.game.over else "not_riding")


def done(chat: Conversation) -> None:
    if chat.state.question is Question.RIDE:
        _end_ride(chat)
    else:
        chat.say("okay")


def _awaits_guess(chat: Conversation) -> bool:
    return chat.state.question is Question.FIGURE and chat.game.table.die is not None


def _may_be_echo(chat: Conversation, figure: Figure) -> bool:
    reply = chat.talk.last_reply.lower()
    window = len(reply.split()) * SECONDS_A_WORD + QUESTION_AND_ECHO_SECONDS
    recent = chat.now - chat.state.spoke_at <= window
    return recent and chat.line(figure).lower() in reply and not chat.said.typed


def _clear_the_way(chat: Conversation) -> bool:
    """Finishes the set-up or the ride that stands before a roll. False if there is to be none."""
    if chat.state.game is None:
        setting_up.take_defaults(chat)
    elif chat.game.over:
        chat.say("game_is_over")
    elif passenger := chat.game.table.passenger:
        if not (chat.talk.driving or chat.talk.roll_turned_aside):
            chat.talk.roll_turned_aside = True
            chat.say("ride_first", figure=chat.line(passenger))
            return False
        _end_ride(chat)
    return chat.playing


def _roll(chat: Conversation, face: Figure | None) -> None:
    chat.talk.wrong_figures = 0
    [event] = chat.act(Roll(face))
    assert isinstance(event, Rolled | Missed)
    chat.talk.last_face = event.face
    if isinstance(event, Missed):
        chat.say("missed", figure=chat.line(event.face))


def _move(chat: Conversation, cheer: str) -> None:
    explain = chat.game.table.rolls <= chat.players
    [event] = chat.act(Move())
    assert isinstance(event, Moved | Boarded)
    name = chat.line(event.figure)
    chat.say(cheer, figure=name)
    if isinstance(event, Boarded):
        chat.talk.driving = chat.talk.roll_turned_aside = False
        chat.say("boarded", figure=name)
    else:
        chat.say("move_first" if explain else "move", figure=name)
        if event.to == TARGET - 1:
            chat.say("nearly_there")
    chat.state.shelved, chat.talk.wrong_figures = None, 0


def _end_ride(chat: Conversation) -> None:
    passenger = chat.game.table.passenger
    assert passenger is not None
    chat.act(EndRide())
    chat.say("ride_over")
    if chat.game.over:
        celebrate(chat)
    else:
        chat.say("tidy_up", figure=chat.line(passenger))
