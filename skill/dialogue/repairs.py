"""When the table and the game disagree, the table is right."""

from game_core import TARGET, Action, CorrectRoll, GiveTurn, Place, Skip, Undo, is_legal
from skill.dialogue import rides, setup, turns
from skill.dialogue.chat import Chat
from skill.dialogue.reports import say_no_such_child
from skill.dialogue.state import Setup


def repair(chat: Chat, action: Action) -> None:
    before, play = chat.table, chat.play
    chat.act(action)
    turns.drop_own_roll(chat)
    laps = tuple(child for child in play.laps if child in chat.present and chat.game.over)
    if (chat.table.passenger, laps[:1]) != (before.passenger, play.laps[:1]):
        play.driving = chat.talk.roll_turned_aside = False
    play.laps = laps
    if chat.game.over and not before.over:
        rides.celebrate(chat)


def seated_child(chat: Chat) -> int | None:
    """The child who was named, or else whose turn it is. If there is none, says so."""
    child = chat.command.child
    if child is None and chat.playing:
        return chat.table.turn
    if child in range(chat.players):
        return child
    if chat.players:
        say_no_such_child(chat, chat.players)
    else:
        chat.say("not_started")
    return None


def undo(chat: Chat) -> None:
    if chat.command.maybe_for_a_child and not chat.agreed("check_undo"):
        return
    game, shelved = chat.play.game, chat.shelved
    answered = chat.players and not (game and game.begun)
    if game and game.history:
        chat.say("undone")
        repair(chat, Undo())
        if len(chat.present) != len(game.table.present):
            chat.say(f"players_{len(chat.present)}")
    elif shelved and (chat.setup.restarted or (shelved.worth_keeping and not answered)):
        chat.say("undone")
        setup.unshelve(chat)
        turns.drop_own_roll(chat)
        chat.remember_choices()
        chat.say(f"were_playing_{chat.rules}")
    elif answered:
        chat.say("undone")
        _take_back_an_answer(chat)
    else:
        chat.say("nothing_to_undo")


def correct_roll(chat: Chat) -> None:
    face = chat.command.figure
    if face is None:
        chat.say("say_again")
    elif not (chat.play.game and is_legal(chat.game, CorrectRoll(face))):
        chat.say("nothing_to_correct")
    elif face is chat.table.reported:
        chat.say("answer", figure=face)
    elif chat.may_act("check_face", figure=face):
        repair(chat, CorrectRoll(face))
        chat.say("answer", figure=face)


def place(chat: Chat) -> None:
    figure, piece = chat.command.figure, chat.command.place
    if figure is None or piece is None:
        chat.say("say_again")
    elif piece == chat.table.positions.of(figure):
        chat.stand("stands", figure)
    elif piece == TARGET and not is_legal(chat.game, Place(figure, piece)):
        chat.say("cannot_board", figure=figure)
    elif chat.may_act("check_place", figure=figure, place=piece):
        repair(chat, Place(figure, piece))
        chat.say("okay")
        chat.stand("stands", figure)


def give_turn(chat: Chat) -> None:
    if (child := seated_child(chat)) is None:
        return
    if chat.table.passenger:
        chat.say("ride_first", figure=chat.table.passenger)
    elif child == chat.table.turn:
        chat.say("okay")
    elif chat.may_act("check_turn", child=child):
        repair(chat, GiveTurn(child))
        chat.say("turn_given", child=child)


def skip(chat: Chat) -> None:
    if (child := seated_child(chat)) is None:
        return
    if child not in chat.present:
        chat.say("sits_out", child=child)
    elif chat.may_act("check_skip", child=child):
        repair(chat, Skip(child))
        chat.say("skipped", child=child)


def _take_back_an_answer(chat: Chat) -> None:
    """Before the first roll: the starter, then the figures, then the count."""
    setup = chat.setup
    if chat.play.game:
        chat.remember_choices()
        setup.players, setup.picks, setup.away = chat.players, chat.table.picks, chat.away
        chat.play.game = None
        if len(chat.present) > 1:
            return
    if setup.noise_scores:
        setup.noise_scores = ()
    elif setup.picks:
        setup.picks = ()
    else:
        chat.setup, chat.play.names = Setup(setup.seed), ()
