"""From "how many children?" to the first roll, and from one game to the next."""

from dataclasses import replace

from game_core import Figure, Rules, new_game
from skill import questions
from skill.dialogue.chat import Chat
from skill.dialogue.prompts import free_figures
from skill.dialogue.reports import say_back_to_start
from skill.dialogue.state import Family, Play, Setup

DEFAULT_PLAYERS = 2


def offer_last_time(chat: Chat) -> None:
    chat.setup.offering_last_time = bool(chat.family.players)
    chat.play.names = _fitting(chat.family.names, chat.family.players or 0)


def accept_last_time(chat: Chat) -> None:
    """With no contest, so that a tired parent is soon playing."""
    seat(chat, chat.family.players or DEFAULT_PLAYERS)
    _say_unusual_rules(chat)
    _settle_picks(chat)
    start(chat, chat.family.turn % chat.players)


def decline_last_time(chat: Chat) -> None:
    chat.say("okay")
    chat.setup.offering_last_time, chat.setup.other_children, chat.play.names = False, True, ()


def seat(chat: Chat, players: int, names: tuple[str, ...] = ()) -> None:
    setup, family = chat.setup, chat.family
    known = chat.play.names or (() if setup.other_children else family.names)
    chat.play.names = names or _fitting(known, players)
    if (players, chat.play.names) != (family.players, _fitting(family.names, players)):
        family.streaks = Family().streaks
    setup.players, setup.picks, setup.offering_last_time = players, setup.picks[:players], False
    setup.away = setup.noise_scores = ()
    chat.remember_choices()


def introduce(chat: Chat) -> None:
    """Says who is who, and goes on to the next question."""
    _say_who_is_who(chat)
    _say_unusual_rules(chat)
    advance(chat)


def take_defaults(chat: Chat) -> None:
    """Settles all that is open, says how, and starts."""
    if chat.setup.players is None:
        seat(chat, chat.family.players or DEFAULT_PLAYERS)
        chat.say(f"players_{chat.players}")
        _say_who_is_who(chat)
    chat.say(f"rules_{chat.rules}")
    _settle_picks(chat)
    announce_starter(chat, chat.present[0])


def set_rules(chat: Chat) -> None:
    rules = chat.command.rules
    if rules is None:
        chat.say("other_rules")
    elif chat.play.unfinished and rules is chat.rules:
        chat.say(f"rules_{rules}")
    elif not chat.play.worth_keeping or chat.agreed("check_restart"):
        chat.say(f"rules_{rules}")
        if chat.players:
            restart(chat)
        chat.family.rules = rules
        advance(chat)


def start_again(chat: Chat) -> None:
    if chat.play.game is None:
        chat.setup = Setup(chat.setup.seed)
        chat.say("okay")
    elif chat.game.over or chat.agreed("check_restart"):
        play_again(chat)


def play_again(chat: Chat) -> None:
    """The same children, rules and figures. Whoever's turn it is goes first."""
    table = chat.table
    restart(chat)
    chat.setup.picks = table.picks
    start(chat, table.turn if table.turn in chat.present else chat.present[0])


def pick(chat: Chat) -> None:
    figure = chat.command.figure
    if figure is None:
        chat.say("not_in_this_game")
    elif figure in chat.setup.picks:
        chat.say("taken", figure=figure)
    else:
        _give(chat, figure)
        chat.setup.restarted = False
        advance(chat)


def pick_for_them(chat: Chat) -> None:
    free = free_figures(chat)
    chat.command = replace(chat.command, figure=free[chat.setup.seed % len(free)])
    pick(chat)


def advance(chat: Chat) -> None:
    """Opens the contest once all else is settled. A child alone needs none."""
    while chat.own_question is questions.CHOOSE and len(chat.setup.picks) in chat.away:
        chat.setup.picks += (free_figures(chat)[-1],)  # Kept for their return.
    if chat.own_question is questions.CHOOSE and len(free := free_figures(chat)) == 1:
        _give(chat, free[0])
    if chat.own_question is not questions.STARTER:
        return
    if len(chat.present) == 1:
        start(chat, chat.present[0])
    else:
        chat.say("contest" if chat.options.has_microphone else "contest_together")


def announce_starter(chat: Chat, child: int) -> None:
    start(chat, child)
    chat.setup.restarted = False
    if len(chat.present) > 1:
        chat.say("starts", child=child)


def start(chat: Chat, starter: int) -> None:
    setup, away = chat.setup, frozenset(chat.away)
    chat.play.game = new_game(
        chat.rules, chat.players, seed=setup.seed, picks=setup.picks, starter=starter, away=away
    )
    setup.picks = setup.noise_scores = setup.away = ()
    chat.remember_choices()
    chat.say_once("how_to_come_back")
    chat.say("farm_news")


def restart(chat: Chat) -> None:
    """Keeps the children, and asks the rest again."""
    game, names = chat.play.game, chat.play.names
    chat.remember_choices()
    seed = game.seed + 1 if game else chat.setup.seed
    setup = Setup(seed, chat.players, away=chat.away, restarted=game is not None)
    shelve(chat)
    chat.setup, chat.play.names = setup, names
    say_back_to_start(chat)


def shelve(chat: Chat) -> None:
    """Takes the game off the table. One that is already waiting there is not given up for it."""
    if chat.play.game and not (chat.shelved and chat.shelved.worth_keeping):
        chat.shelved = chat.play
    chat.play = Play()
    chat.talk.misses, chat.talk.roll_turned_aside = 0, False


def unshelve(chat: Chat) -> None:
    assert chat.shelved is not None
    chat.play, chat.shelved, chat.setup = replace(chat.shelved), None, Setup(chat.setup.seed)
    chat.play.passed_over = False
    chat.play.names = chat.play.names or _fitting(chat.family.names, chat.players)


def _fitting(names: tuple[str, ...], players: int) -> tuple[str, ...]:
    """With fewer children, we can't tell whose name to drop."""
    return names if len(names) <= players else ()


def _say_who_is_who(chat: Chat) -> None:
    if not chat.play.names:
        chat.instruct(f"colors_{chat.players}")
        return
    for child in range(len(chat.play.names), chat.players):
        chat.say("newcomer", child=child)


def _say_unusual_rules(chat: Chat) -> None:
    if chat.rules is not Rules.BASIC:
        chat.say(f"rules_{chat.rules}")


def _settle_picks(chat: Chat) -> None:
    favourites = [*chat.family.picks, *Figure]
    while chat.own_question is questions.CHOOSE:
        _give(chat, next(figure for figure in favourites if figure not in chat.setup.picks))


def _give(chat: Chat, figure: Figure) -> None:
    chat.instruct("picked", child=len(chat.setup.picks), figure=figure)
    chat.setup.picks += (figure,)
