"""These handlers play a turn: the roll, the clue or the wooden die's face, and the move."""

from dataclasses import replace

from game_core import TARGET, Boarded, DropRoll, Figure, Game, Missed, Move, Moved, Roll, Rolled
from skill import Command, Die, Intent, Via, questions
from skill.dialogue import hands, positions, prompts
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import asides, rides, setup
from skill.dialogue.overlays import Check
from skill.dialogue.routes import Moment, answers, request, run_standing_requests
from skill.dialogue.sitting import Doubt
from skill.dialogue.state import State


@request(Intent.REAL_DIE, Intent.VOICE_DIE)
def choose_the_die(chat: Chat) -> None:
    die = Die.REAL if chat.command.intent is Intent.REAL_DIE else Die.VOICE
    chat.state.family.die = die
    chat.say(f"die_{die}")
    drop_the_games_roll(chat.state)


def drop_the_games_roll(state: State) -> None:
    """Forgets a roll of the game's die that is still at its clue, if the wooden die is now in use.

    Otherwise the wooden die's face would pass for a wrong guess at that clue.
    """
    if state.family.die is Die.REAL and state.own_question is questions.CLUE:
        state.act(DropRoll())


@request(Intent.ROLL)
def roll(chat: Chat) -> None:
    """Answers "roll the dice", after finishing any set-up or ride that stands before the roll."""
    state = chat.state
    if _must_be_said_again(chat):
        _ask_once_more(chat)
        return
    was_asked_for_a_face = state.own_question is questions.FACE
    _clear_the_way(chat)
    if not _a_roll_is_due(state):
        return
    if state.family.die is Die.VOICE:
        _roll_the_games_die(chat)
    elif was_asked_for_a_face:  # They are only repeating the game's own "roll the dice".
        chat.ask("what_does_it_show")


def _must_be_said_again(chat: Chat) -> bool:
    """Whether this is a first doubtful roll that would move a figure with no clue to check it."""
    family = chat.state.family
    moves_at_once = family.die is Die.VOICE and not family.clues
    return moves_at_once and chat.as_given.doubtful and not _settles_the_doubt(chat)


def _clear_the_way(chat: Chat) -> None:
    """Finishes the set-up or the ride that stands before a roll, or says why it can't."""
    state = chat.state
    if not state.has_game:
        setup.start_with_defaults(chat)
    elif state.own_question in (questions.DRIVE, questions.DRIVING):
        rides.make_way_for_a_roll(chat)
    elif state.game.over:
        chat.say("game_is_over")


def _a_roll_is_due(state: State) -> bool:
    return state.own_question in (questions.ROLL, questions.FACE)


def _roll_the_games_die(chat: Chat) -> None:
    """Rolls for the child. The clue follows, or with clues turned off, the answer."""
    if chat.as_given.own_word:
        chat.say("usual_roll")
    chat.say("rolling")
    _apply_roll(chat, face=None)
    if chat.state.table.die and not chat.state.family.clues:
        give_the_answer(chat)


@request(Intent.ROLLED)
def take_a_reported_roll(chat: Chat) -> None:
    """Takes a whole sentence about the wooden die, such as "I rolled the pig"."""
    face = chat.command.figure
    if face is None:
        chat.say("say_again")
    elif chat.command.via is Via.HEARD and chat.state.family.die is not Die.REAL:
        chat.say("not_your_die")  # It may be a child telling of the game's own roll.
    else:
        _clear_the_way(chat)
        if _a_roll_is_due(chat.state):
            _roll_and_move(chat, face)


@answers(questions.FACE, Intent.FIGURE, Intent.MOVE, Intent.YOU_CHOOSE)
def take_a_face(chat: Chat) -> None:
    """Takes the answer to "what does your dice show?"."""
    face = chat.command.figure
    if face is None:
        chat.ask("what_does_it_show")
    elif chat.command.intent is Intent.MOVE:  # "Move the pig" is said to a child, and is no roll.
        chat.keep_quiet()
    else:
        _roll_and_move(chat, face)


def read_a_bare_figure(chat: Chat, command: Command) -> Command:
    """What a figure's name alone is meant as: an answer to a check, a mere repeat, or itself."""
    overlay = chat.state.sitting.overlay
    checked = overlay.command if isinstance(overlay, Check) else None
    if checked and checked.intent is Intent.CORRECT:  # The game asked "Was it really the pig?"
        if command.figure is checked.figure and command.via is Via.TYPED:
            return Command(Intent.YES, command.via)
        if command.figure is chat.state.table.reported:
            return replace(command, intent=Intent.CORRECT)
    if _only_repeats_the_game(chat, command, checked):
        return Command(Intent.COACHING)
    return command


def _only_repeats_the_game(chat: Chat, command: Command, checked: Command | None) -> bool:
    """Whether a child is only saying back the figure that the game has just named."""
    own_question = chat.state.own_question
    if own_question is questions.ROLL:  # No figure answers this, so it is a repeat however late.
        return command.figure is hands.last_moved(chat)
    if own_question is questions.FACE and command.via is Via.HEARD:
        is_being_checked = checked is not None and checked.figure is command.figure
        return is_being_checked or hands.are_moving(chat, command.figure)
    return False


@answers(questions.CLUE, Intent.FIGURE, Intent.ATTEMPT, Intent.YOU_CHOOSE, Intent.SILENCE)
def take_a_guess(chat: Chat) -> None:
    """Takes a try at the clue. Any wrong try, or none, gets a second clue and then the answer."""
    state = chat.state
    is_right = chat.command.figure is state.table.die
    if state.sitting.doubt:
        if not _counts_despite_doubt(chat, is_right=is_right):
            _reply_in_doubt(chat, is_right=is_right)
            return
        state.sitting.doubt = Doubt(asked_at=chat.now)  # A second clue gets its own time.
    is_first_guess = not state.sitting.gave_second_clue
    if is_first_guess:
        chat.advance_wording(prompts.first_clue_key(state))
        _update_streak(state, is_right=is_right)
    if is_right:
        _move(chat, opening_key="right")
    elif is_first_guess:
        state.sitting.gave_second_clue = True
        chat.draft.guessed_wrong = True
        has_tried = chat.command.intent in (Intent.FIGURE, Intent.ATTEMPT)
        chat.say("try_again" if has_tried else "another_clue")
    else:
        _move(chat, opening_key="answer")


def _update_streak(state: State, *, is_right: bool) -> None:
    """Counts the child's right answers in a row. A wrong one, or a riddle, starts it anew."""
    streaks = list(state.family.streaks)
    if is_right and not prompts.is_time_for_a_riddle(state):
        streaks[state.table.turn] += 1
    else:
        streaks[state.table.turn] = 0
    state.family.streaks = tuple(streaks)


def _counts_despite_doubt(chat: Chat, *, is_right: bool) -> bool:
    """Whether a guess counts when perhaps nobody is playing.

    A prompt, right answer does. So does the first silence, which only brings the second clue.
    """
    if is_right:
        return _settles_the_doubt(chat)
    return chat.command.intent is Intent.SILENCE and not chat.state.sitting.gave_second_clue


def _reply_in_doubt(chat: Chat, *, is_right: bool) -> None:
    """Replies to a guess that doesn't count, and moves nothing."""
    if is_right:
        _ask_once_more(chat)
    elif chat.command.intent is Intent.SILENCE:
        asides.nudge(chat)
    else:
        chat.keep_quiet()


def _settles_the_doubt(chat: Chat) -> bool:
    """Whether this command follows a doubtful one promptly enough to show that somebody plays."""
    doubt = chat.state.sitting.doubt
    if doubt is None:
        return False
    prompt_seconds = questions.CLUE.seconds * max(chat.state.pace, 1)
    return chat.seconds_since(doubt.asked_at) < prompt_seconds


def _ask_once_more(chat: Chat) -> None:
    """Asks for the same words again. If they come promptly, they count."""
    chat.state.sitting.doubt = Doubt(asked_at=chat.now)
    chat.ask("once_more")


def give_the_answer(chat: Chat) -> None:
    """Makes the rolled figure's sound, names it and has it moved, with no guess needed."""
    chat.say(f"call_{chat.state.table.die}")
    _move(chat, opening_key="answer")


def _roll_and_move(chat: Chat, face: Figure) -> None:
    """Plays a whole turn with the wooden die. In the race, its face may move nothing."""
    _apply_roll(chat, face)
    if not chat.draft.missed:
        _move(chat, opening_key="face")


def _apply_roll(chat: Chat, face: Figure | None) -> None:
    """Rolls the game's die, or takes the wooden die's face, and says so if it moves nothing."""
    [event] = chat.state.act(Roll(face))
    assert isinstance(event, Rolled | Missed)
    chat.draft.rolled = event.face
    chat.state.sitting.doubt = None
    if isinstance(event, Missed):
        chat.draft.missed = True
        chat.say("missed", figure=event.face)
    elif chat.as_given.doubtful:
        chat.state.sitting.doubt = Doubt(asked_at=chat.now)


def _move(chat: Chat, opening_key: str) -> None:
    """Moves the rolled figure. It says the opening line, the instruction, and then the tune."""
    state = chat.state
    in_first_round = state.table.rolls <= state.children.count  # This roll has been counted.
    [event] = state.act(Move())
    assert isinstance(event, Moved | Boarded)
    state.sitting.doubt = None

    if isinstance(event, Boarded):
        instruction_key = "boarded"
    else:
        instruction_key = "move_first" if in_first_round else "move"
    somebody_spoke = chat.command.intent is not Intent.SILENCE
    chat.say(opening_key, figure=event.figure)
    positions.tell(chat, instruction_key, event.figure, somebody_listens=somebody_spoke)
    hands.give_time(chat, event.figure)

    if isinstance(event, Boarded):
        run_standing_requests(chat, Moment.BOARDING)
    elif event.to == TARGET - 1:
        chat.say("nearly_there")


def hand_over(chat: Chat, game_before: Game | None) -> None:
    """Adds to the reply what must come before the next child is called, if anything."""
    state = chat.state
    if game_before is None or not state.has_game or state.sitting.overlay or chat.draft.repeats:
        return
    # A request such as "louder" has stopped the tune, and with it the hand-over that was to follow.
    was_interrupted = chat.as_given.cut_tune_short and state.game is game_before
    if was_interrupted:
        _restart_the_tune(chat)

    ride_has_ended = sum(state.table.rides) > sum(game_before.table.rides)
    turn_has_ended = ride_has_ended or chat.draft.rolled is not None
    shares_a_wooden_die = state.question is questions.FACE and len(state.children.present) > 1
    if shares_a_wooden_die and (turn_has_ended or was_interrupted):
        chat.say("pass_die")


def _restart_the_tune(chat: Chat) -> None:
    """Gives the hands their whole time again. The question follows it, even after "hang on"."""
    figure = hands.last_moved(chat)
    if figure is None:
        return
    hands.give_time(chat, figure)
    chat.draft.prompt = None
    sitting = chat.state.sitting
    sitting.waiting = replace(sitting.waiting, on_hold=False)
