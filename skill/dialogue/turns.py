"""Choosing the die, rolling, naming the figure, and moving it."""

from dataclasses import replace

from game_core import TARGET, Boarded, DropRoll, Figure, Game, Missed, Move, Moved, Roll, Rolled
from skill import Command, Die, Intent, Via, questions
from skill.dialogue import rides, setup
from skill.dialogue.chat import Chat
from skill.dialogue.prompts import clue_key, is_a_riddle


def choose_die(chat: Chat) -> None:
    chat.family.die = Die.REAL if chat.command.intent is Intent.REAL_DIE else Die.VOICE
    chat.say(f"die_{chat.family.die}")
    drop_own_roll(chat)


def drop_own_roll(chat: Chat) -> None:
    """Or the wooden die's face would pass for a wrong guess."""
    if chat.family.die is Die.REAL and chat.own_question is questions.CLUE:
        chat.act(DropRoll())


def roll(chat: Chat) -> None:
    moves_at_once = chat.family.die is Die.VOICE and not chat.family.clues
    if moves_at_once and chat.as_given.doubtful and not _follows_it_up(chat):
        _ask_once_more(chat)
        return
    was_asked_for_a_face = chat.own_question is questions.FACE
    if not _clear_the_way(chat):
        return
    if chat.family.die is not Die.REAL:
        if chat.as_given.own_word:
            chat.say("usual_roll")
        chat.say("rolling")
        _roll(chat, None)
        if chat.table.die and not chat.family.clues:
            name_the_figure(chat)
    elif was_asked_for_a_face:  # They are only repeating the game's own "roll the dice".
        chat.ask("what_does_it_show")


def report_roll(chat: Chat) -> None:
    """A whole sentence, such as "I rolled the pig"."""
    face = chat.command.figure
    if face is None:
        chat.say("say_again")
    elif chat.command.via is Via.HEARD and chat.family.die is not Die.REAL:
        chat.say("not_your_die")  # It may be a child telling of the game's own roll.
    elif _clear_the_way(chat):
        _take_face(chat, face)


def name_face(chat: Chat) -> None:
    if chat.command.figure is None:
        chat.ask("what_does_it_show")
    elif chat.command.intent is Intent.MOVE:  # "Move the pig" is no roll.
        chat.quiet = True
    else:
        _take_face(chat, chat.command.figure)


def read_a_figure(chat: Chat, named: Command) -> Command:
    """A bare name may repeat the figure that was told to walk, or be about an open check."""
    talk, figure = chat.talk, named.figure
    checked = talk.over and talk.over.command
    if checked and checked.intent is Intent.CORRECT:  # "Was it really the pig?"
        if figure is checked.figure and named.via is Via.TYPED:
            return Command(Intent.YES, named.via)
        if figure is chat.table.reported:
            return replace(named, intent=Intent.CORRECT)
    if chat.own_question is questions.ROLL:  # There it can be nothing but a repeat, however late.
        repeats = figure is talk.walking
    else:
        walking = figure is talk.walking and chat.now < talk.walking_until
        heard_face = named.via is Via.HEARD and chat.own_question is questions.FACE
        repeats = heard_face and bool(walking or (checked and checked.figure is figure))
    return Command(Intent.COACHING) if repeats else named


def name_the_figure(chat: Chat) -> None:
    """For a child who gets no clues."""
    chat.say(f"call_{chat.table.die}")
    _move(chat, "answer")


def hand_over(chat: Chat, before: Game | None) -> None:
    """A request that cut the tune short gives the hands their time again."""
    if before is None or chat.play.game is None or chat.talk.over or chat.repeating:
        return
    again = chat.as_given.in_the_tune and chat.game is before
    if again and chat.talk.walking:
        chat.give_time(chat.talk.walking)
        chat.asked = None
    played = again or chat.rolled or sum(chat.table.rides) > sum(before.table.rides)
    if played and chat.question is questions.FACE and len(chat.present) > 1:
        chat.say("pass_die")


def guess(chat: Chat) -> None:
    """Nobody is wrong: any other try, or none, gets a second clue and then the answer."""
    figure, talk, child = chat.table.die, chat.talk, chat.table.turn
    right, silent = chat.command.figure is figure, chat.command.intent is Intent.SILENCE
    if talk.roll_in_doubt and _stays_in_doubt(chat, right=right, silent=silent):
        return
    if not talk.misses:
        chat.use_up(clue_key(chat))
        streaks = list(chat.family.streaks)
        streaks[child] = streaks[child] + 1 if right and not is_a_riddle(chat) else 0
        chat.family.streaks = tuple(streaks)
    if right:
        _move(chat, "right")
    elif talk.misses:
        _move(chat, "answer")
    else:
        talk.misses, chat.guessed_wrong = 1, True
        tried = chat.command.intent in (Intent.FIGURE, Intent.ATTEMPT)
        chat.say("try_again" if tried else "another_clue")


def _stays_in_doubt(chat: Chat, *, right: bool, silent: bool) -> bool:
    """It may be that nobody is playing. Then only a prompt, right answer moves the figure."""
    if right and _follows_it_up(chat):
        return False
    if right:
        _ask_once_more(chat)
    elif not silent:
        chat.keep_quiet()
    elif chat.talk.misses:
        chat.nudge()
    else:
        chat.talk.doubted_at = chat.now  # For the second clue.
        return False
    return True


def _follows_it_up(chat: Chat) -> bool:
    patience = questions.CLUE.seconds * max(chat.pace, 1)
    return chat.talk.roll_in_doubt and chat.now - chat.talk.doubted_at < patience


def _ask_once_more(chat: Chat) -> None:
    chat.talk.roll_in_doubt, chat.talk.doubted_at = True, chat.now
    chat.ask("once_more")


def _clear_the_way(chat: Chat) -> bool:
    """Finishes the set-up or the ride that stands before a roll. False if there is to be none."""
    if chat.play.game is None:
        setup.take_defaults(chat)
    elif chat.own_question in (questions.DRIVE, questions.DRIVING):
        rides.end_for_a_roll(chat)
    elif chat.game.over:
        chat.say("game_is_over")
    return chat.own_question in (questions.ROLL, questions.FACE)


def _take_face(chat: Chat, face: Figure) -> None:
    _roll(chat, face)
    if chat.table.die:
        _move(chat, "face")


def _roll(chat: Chat, face: Figure | None) -> None:
    [event] = chat.act(Roll(face))
    assert isinstance(event, Rolled | Missed)
    chat.rolled, chat.talk.doubted_at = event.face, chat.now
    chat.talk.roll_in_doubt = chat.as_given.doubtful and isinstance(event, Rolled)
    if isinstance(event, Missed):
        chat.missed = True
        chat.say("missed", figure=event.face)


def _move(chat: Chat, cheer: str) -> None:
    first_round = chat.table.rolls <= chat.players
    [event] = chat.act(Move())
    assert isinstance(event, Moved | Boarded)
    chat.talk.roll_in_doubt = False
    chat.say(cheer, figure=event.figure)
    key = "boarded" if isinstance(event, Boarded) else "move_first" if first_round else "move"
    chat.stand(key, event.figure, witnessed=chat.command.intent is not Intent.SILENCE)
    chat.give_time(event.figure)
    if isinstance(event, Boarded) and chat.talk.last_ride:
        chat.say("this_is_the_last")
    elif event == Moved(event.figure, TARGET - 1):
        chat.say("nearly_there")
