"""How many children there are, and who comes and goes."""

from game_core import MAX_PLAYERS, ComeBack, Join, SitOut, apply
from skill import questions
from skill.dialogue import anytime, prompts, setup
from skill.dialogue.chat import Chat
from skill.dialogue.repairs import repair, seated_child
from skill.dialogue.state import Overlay


def set_players(chat: Chat) -> None:
    wanted, names = chat.command.number, chat.command.names
    if wanted is None:
        chat.say("help_players" if chat.command.names == () else "bad_names")
    elif wanted > MAX_PLAYERS:
        chat.say("too_many")
    elif names and wanted == chat.players:
        while names and names[-1] == chat.options.wordings.children()[len(names) - 1]:
            names = names[:-1]  # A colour is what a child with no name is called anyway.
        chat.play.names = names
        chat.remember_choices()
        chat.say("okay")
    elif wanted == len(chat.present):
        chat.say(f"players_{wanted}")
    elif not chat.playing:
        _count_for_a_new_game(chat, wanted, names)
    elif wanted <= chat.players or chat.may_act("check_join"):
        chat.talk.over = Overlay(questions.WHO, chat.talk.over, count=wanted)
        _fill_seats(chat)


def name_who(chat: Chat) -> None:
    """The answer to "who is sitting out?" or "who is back?", which needs no further check."""
    child = chat.command.named_child
    if child not in prompts.choices(chat):
        chat.say("say_again")
    elif prompts.too_many(chat):
        _leave(chat, child, sure=True)
    else:
        _return(chat, child)
    if chat.question is questions.WHO:
        _fill_seats(chat)


def sit_out(chat: Chat) -> None:
    child = seated_child(chat)
    if child is None:
        return
    if child not in chat.present:
        chat.say("sits_out", child=child)
    elif len(chat.present) == 1:
        anytime.wait(chat)
    elif chat.play.game:
        _leave(chat, child, sure=False)
    elif chat.may_act("check_out", child=child):
        chat.setup.away, chat.setup.noise_scores = (*chat.setup.away, child), ()
        chat.say("sits_out", child=child)
        setup.advance(chat)


def come_back(chat: Chat) -> None:
    child = seated_child(chat)
    if child in chat.present:
        chat.say("already_playing", child=child)
    elif child is not None and chat.may_act("check_back", child=child):
        _return(chat, child)


def join(chat: Chat) -> None:
    if not chat.players:
        chat.say("okay")
    elif chat.players == MAX_PLAYERS:
        chat.say("too_many")
    elif chat.play.game is None:
        _count_for_a_new_game(chat, chat.players + 1, ())
    elif chat.may_act("check_join"):
        _seat_newcomer(chat)


def _count_for_a_new_game(chat: Chat, players: int, names: tuple[str, ...]) -> None:
    if chat.play.game:
        setup.restart(chat)
    setup.seat(chat, players, names)
    chat.say(f"players_{players}")
    setup.introduce(chat)


def _fill_seats(chat: Chat) -> None:
    """Does what is beyond doubt. Whatever is left is a question."""
    wanted = chat.over.count
    if wanted >= chat.players:
        for child in chat.away:
            _return(chat, child)
        while chat.players < wanted:
            _seat_newcomer(chat)
    if wanted == len(chat.present) or chat.game.over:
        chat.uncover()


def _leave(chat: Chat, child: int, *, sure: bool) -> None:
    action = SitOut(child)
    if chat.playing and apply(chat.game, action)[0].over:
        sure = chat.agreed("check_ending")
    elif not sure:
        sure = chat.may_act("check_out", child=child)
    if sure:
        chat.say("sits_out", child=child)
        repair(chat, action)


def _return(chat: Chat, child: int) -> None:
    chat.say("is_back", child=child)
    if child < len(chat.picks):
        chat.say("picked", child=child, figure=chat.picks[child])
    if chat.play.game:
        repair(chat, ComeBack(child))
    else:
        chat.setup.away = tuple(other for other in chat.setup.away if other != child)
        chat.setup.noise_scores = ()


def _seat_newcomer(chat: Chat) -> None:
    repair(chat, Join())
    child = chat.players - 1
    chat.say("newcomer", child=child)
    if chat.table.picks:
        chat.instruct("picked", child=child, figure=chat.table.picks[child])
