"""Choosing the die, rolling, naming the figure, and moving it."""

from game_core import TARGET, Boarded, DropRoll, Figure, Missed, Move, Moved, Roll, Rolled, is_legal
from skill.command import Intent, Via
from skill.dialogue import rides, setting_up
from skill.dialogue.conversation import Conversation
from skill.dialogue.prompts import STREAK_FOR_RIDDLES, clue_key
from skill.options import Die
from skill.questions import Question

COUNTS = {TARGET - 2: "two_to_go", TARGET - 1: "one_to_go"}


def use_real_die(chat: Conversation) -> None:
    choose_die(chat, Die.REAL)
    chat.say("die_real")


def use_voice_die(chat: Conversation) -> None:
    choose_die(chat, Die.VOICE)
    chat.say("die_voice")


def choose_die(chat: Conversation, die: Die) -> None:
    chat.setup.die = die
    if die is Die.REAL and chat.state.game and is_legal(chat.game, DropRoll()):
        chat.act(DropRoll())  # Or the real roll would pass for a wrong guess.


def roll(chat: Conversation) -> None:
    was_asked_for_a_face = chat.state.question is Question.FACE
    if not _clear_the_way(chat):
        return
    if chat.setup.die is not Die.REAL:
        chat.say("rolling")
        _roll(chat, None)
    elif was_asked_for_a_face:  # They are only repeating the game's own "roll the dice".
        chat.ask("what_does_it_show")


def report_roll(chat: Conversation) -> None:
    """A whole sentence such as "I rolled the pig", which is never a toddler's echo."""
    face = chat.command.figure
    if face is None:
        chat.say("say_again")
    elif _clear_the_way(chat):
        _take_face(chat, face)


def name_figure(chat: Conversation) -> None:
    figure = chat.command.figure
    match chat.state.question:
        case Question.ROLL:
            chat.say("roll_first")
        case Question.CLUE:
            guess(chat)
        case Question.CHOOSE if figure:
            setting_up.pick(chat, figure)
        case Question.CHOOSE:
            chat.say("not_in_this_game")
        case Question.FACE if figure and _is_a_report(chat, figure):
            _take_face(chat, figure)
        case Question.FACE:
            chat.talk.looked_again = figure is not None
            chat.ask("look_at_the_die")


def you_choose(chat: Conversation) -> None:
    match chat.state.question:
        case Question.CHOOSE | Question.STARTER:
            setting_up.choose_for_them(chat)
        case Question.CLUE:
            guess(chat)
        case Question.FACE:
            chat.ask("look_at_the_die")
        case other:
            chat.say(f"help_{other.asking}")


def guess(chat: Conversation) -> None:
    """Nobody is wrong: any other try, or none, gets a second clue and then the answer."""
    figure, talk, child = chat.table.die, chat.talk, chat.table.turn
    right = chat.command.figure is figure
    if not talk.misses:
        chat.use_up(clue_key(chat))
        streaks = list(chat.state.memory.streaks)
        streaks[child] = min(streaks[child] + 1, STREAK_FOR_RIDDLES) if right else 0
        chat.state.memory.streaks = tuple(streaks)
    if right:
        _move(chat, "right")
    elif talk.misses:
        _move(chat, "answer")
        talk.unwitnessed = figure if chat.command.intent is Intent.SILENCE else None
    else:
        talk.misses += 1
        tried = chat.command.intent in (Intent.FIGURE, Intent.ATTEMPT)
        chat.say("try_again" if tried else "another_clue")


def _is_a_report(chat: Conversation, figure: Figure) -> bool:
    """ "Move the pig" is no roll, and a "pig!" straight after it may be only an echo."""
    command, talk = chat.command, chat.talk
    echo = command.via is Via.HEARD and figure in talk.named and chat.now <= talk.named_until
    return command.intent is Intent.FIGURE and (talk.looked_again or not echo)


def _clear_the_way(chat: Conversation) -> bool:
    """Finishes the set-up or the ride that stands before a roll. False if there is to be none."""
    if chat.state.game is None:
        setting_up.take_defaults(chat)
    elif chat.state.question in (Question.DRIVE, Question.DRIVING):
        rides.end_for_a_roll(chat)
    elif chat.game.over:
        chat.say("game_is_over")
    return chat.state.question in (Question.ROLL, Question.FACE)


def _take_face(chat: Conversation, face: Figure) -> None:
    _roll(chat, face)
    if chat.table.die:
        _move(chat, "face")


def _roll(chat: Conversation, face: Figure | None) -> None:
    [event] = chat.act(Roll(face))
    assert isinstance(event, Rolled | Missed)
    chat.rolled, chat.talk.misses, chat.talk.looked_again = event.face, 0, False
    if isinstance(event, Missed):
        chat.say("missed", figure=event.face)


def _move(chat: Conversation, cheer: str) -> None:
    first_round = chat.table.rolls <= chat.players
    [event] = chat.act(Move())
    assert isinstance(event, Moved | Boarded)
    chat.talk.misses = 0
    count = COUNTS.get(event.to) if isinstance(event, Moved) else None
    if cheer == "answer" or not count:  # Counting is cheer enough, and the turn stays short.
        chat.say(cheer, figure=event.figure)
    if isinstance(event, Boarded):
        chat.talk.driving = chat.talk.roll_turned_aside = False
        chat.instruct("boarded", figure=event.figure)
        return
    chat.instruct("move_first" if first_round else "move", figure=event.figure)
    if count:
        chat.say(count)
