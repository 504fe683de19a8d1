"""Choosing the die, rolling, naming the figure, and moving it."""

from dataclasses import replace

from game_core import TARGET, Boarded, DropRoll, Figure, Missed, Move, Moved, Roll, Rolled
from skill import Die, Intent, Via, questions
from skill.dialogue import rides, setup
from skill.dialogue.conversation import Conversation
from skill.dialogue.prompts import STREAK_FOR_RIDDLES, clue_key

COUNTS = {TARGET - 2: "two_to_go", TARGET - 1: "one_to_go"}


def choose_die(chat: Conversation) -> None:
    chat.family.die = Die.REAL if chat.command.intent is Intent.REAL_DIE else Die.VOICE
    chat.say(f"die_{chat.family.die}")
    drop_own_roll(chat)


def drop_own_roll(chat: Conversation) -> None:
    """Or the wooden die's face would pass for a wrong guess. Undo never brings the roll back."""
    if chat.family.die is Die.REAL and chat.own_question is questions.CLUE:
        history = chat.game.history
        chat.act(DropRoll())
        only_rolled = history and history[-1].rolls < chat.table.rolls
        chat.play.game = replace(chat.game, history=history[:-1] if only_rolled else history)


def roll(chat: Conversation) -> None:
    was_asked_for_a_face = chat.own_question is questions.FACE
    if not _clear_the_way(chat):
        return
    if chat.family.die is not Die.REAL:
        chat.say("rolling")
        _roll(chat, None)
    elif was_asked_for_a_face:  # They are only repeating the game's own "roll the dice".
        chat.ask("what_does_it_show")


def report_roll(chat: Conversation) -> None:
    """A whole sentence, such as "I rolled the pig"."""
    face = chat.command.figure
    if face is None:
        chat.say("say_again")
    elif chat.command.via is Via.HEARD and chat.family.die is not Die.REAL:
        chat.say("not_your_die")  # It may be a child telling of the game's own roll.
    elif _clear_the_way(chat):
        _take_face(chat, face)


def name_face(chat: Conversation) -> None:
    figure = chat.command.figure
    if figure and _is_a_report(chat, figure):
        _take_face(chat, figure)
    else:
        chat.talk.looked_again = figure is not None
        chat.ask("look_at_the_die")


def guess(chat: Conversation) -> None:
    """Nobody is wrong: any other try, or none, gets a second clue and then the answer."""
    figure, talk, child = chat.table.die, chat.talk, chat.table.turn
    right = chat.command.figure is figure
    if not talk.misses:
        chat.use_up(clue_key(chat))
        streaks = list(chat.family.streaks)
        streaks[child] = min(streaks[child] + 1, STREAK_FOR_RIDDLES) if right else 0
        chat.family.streaks = tuple(streaks)
    if right:
        _move(chat, "right")
    elif talk.misses:
        _move(chat, "answer")
    else:
        talk.misses, chat.guessed_wrong = 1, True
        tried = chat.command.intent in (Intent.FIGURE, Intent.ATTEMPT)
        chat.say("try_again" if tried else "another_clue")


def _is_a_report(chat: Conversation, figure: Figure) -> bool:
    """ "Move the pig" is no roll, and a "pig!" straight after it may be only an echo."""
    command, talk = chat.command, chat.talk
    echo = command.via is Via.HEARD and figure in talk.named and chat.now <= talk.named_until
    return command.intent is Intent.FIGURE and (talk.looked_again or not echo)


def _clear_the_way(chat: Conversation) -> bool:
    """Finishes the set-up or the ride that stands before a roll. False if there is to be none."""
    if chat.play.game is None:
        setup.take_defaults(chat)
    elif chat.own_question in (questions.DRIVE, questions.DRIVING):
        rides.end_for_a_roll(chat)
    elif chat.game.over:
        chat.say("game_is_over")
    return chat.own_question in (questions.ROLL, questions.FACE)


def _take_face(chat: Conversation, face: Figure) -> None:
    _roll(chat, face)
    if chat.table.die:
        _move(chat, "face")


def _roll(chat: Conversation, face: Figure | None) -> None:
    [event] = chat.act(Roll(face))
    assert isinstance(event, Rolled | Missed)
    chat.rolled, chat.talk.misses, chat.talk.looked_again = event.face, 0, False
    if isinstance(event, Missed):
        chat.missed = True
        chat.say("missed", figure=event.face)


def _move(chat: Conversation, cheer: str) -> None:
    first_round = chat.table.rolls <= chat.players
    [event] = chat.act(Move())
    assert isinstance(event, Moved | Boarded)
    chat.talk.misses = 0
    count = COUNTS.get(event.to) if isinstance(event, Moved) else None
    if cheer == "answer" or not count:  # Counting is cheer enough, and the turn stays short.
        chat.say(cheer, figure=event.figure)
    key = "move_first" if first_round else "move"
    if isinstance(event, Boarded):
        key, chat.play.driving, chat.talk.roll_turned_aside = "boarded", False, False
    chat.stand(key, event.figure, witnessed=chat.command.intent is not Intent.SILENCE)
    if count:
        chat.say(count)
