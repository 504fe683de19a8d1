"""From "how many children?" to the first roll."""

from game_core import Figure, Rules, new_game
from skill.dialogue.conversation import Conversation
from skill.dialogue.prompts import free_figures
from skill.dialogue.state import Memory, Setup, Talk
from skill.questions import Question

DEFAULT_PLAYERS = 2


def begin(chat: Conversation) -> None:
    """Skips the questions that the options have answered."""
    if chat.setup.players:
        say_who_is_who(chat)
        advance(chat)
    elif last := chat.state.shelved:
        chat.talk.offering_last_time, chat.setup.names = True, last.names


def accept_last_time(chat: Conversation) -> None:
    """With no contest, so that a tired parent is soon playing."""
    _settle_from_last_time(chat)
    if chat.rules is not Rules.BASIC:
        chat.say(f"rules_{chat.rules}")
    _settle_picks(chat)
    assert chat.state.shelved is not None
    start(chat, chat.state.shelved.game.table.turn % chat.players)


def decline_last_time(chat: Conversation) -> None:
    if chat.talk.offering_last_time:
        chat.talk.offering_last_time, chat.setup.names = False, ()


def take_defaults(chat: Conversation) -> None:
    """Settles all that is open, says how, and starts."""
    counted = chat.setup.players is not None
    _settle_from_last_time(chat)
    if not counted:
        chat.say(f"players_{chat.players}")
        say_who_is_who(chat)
    chat.say(f"rules_{chat.rules}")
    _settle_picks(chat)
    announce_starter(chat, chat.present[0])


def set_rules(chat: Conversation) -> None:
    rules = chat.command.rules
    if rules is None:
        chat.say("other_rules")
    elif chat.playing and rules is chat.rules:
        chat.say(f"rules_{rules}")
    elif not (chat.playing and chat.game.begun) or chat.agreed("check_restart"):
        chat.say(f"rules_{rules}")
        if chat.players:
            restart_set_up(chat, rules)
        chat.setup.rules = rules
        advance(chat)


def start_again(chat: Conversation) -> None:
    if chat.state.game is None:
        chat.state.setup = Setup(chat.setup.seed, rules=chat.setup.rules, die=chat.setup.die)
        chat.talk.offering_last_time = False
        chat.say("okay")
    elif chat.game.over or chat.agreed("check_restart"):
        play_again(chat)


def play_again(chat: Conversation) -> None:
    """The same children, rules and figures. Whoever's turn it is goes first."""
    table = chat.table
    restart_set_up(chat, chat.rules)
    chat.setup.picks = table.picks
    start(chat, table.turn if table.turn in chat.present else chat.present[0])


def pick(chat: Conversation, figure: Figure) -> None:
    if figure in chat.setup.picks:
        chat.say("taken", figure=figure)
        return
    _give(chat, figure)
    if len(chat.setup.picks) == len(Figure) - 1 < chat.players:
        _give(chat, free_figures(chat)[0])
    advance(chat)


def choose_for_them(chat: Conversation) -> None:
    seed = chat.setup.seed
    if chat.state.question is Question.CHOOSE:
        pick(chat, free_figures(chat)[seed % len(free_figures(chat))])
    else:
        announce_starter(chat, chat.present[seed % len(chat.present)])


def say_who_is_who(chat: Conversation) -> None:
    if not chat.setup.names:
        chat.instruct(f"colors_{chat.players}")


def advance(chat: Conversation) -> None:
    """Opens the contest once all else is settled. A child alone needs none."""
    if chat.state.question is not Question.STARTER:
        return
    if len(chat.present) == 1:
        start(chat, chat.present[0])
    else:
        chat.say("contest" if chat.options.can_hear_noises else "contest_together")


def start(chat: Conversation, starter: int) -> None:
    setup, last = chat.setup, chat.state.shelved
    if last and (last.names, last.game.table.players) != (setup.names, chat.players):
        chat.state.memory.streaks = Memory().streaks
    away = frozenset(setup.away)
    chat.state.game = new_game(
        chat.rules, chat.players, seed=setup.seed, picks=setup.picks, starter=starter, away=away
    )
    setup.picks = setup.noise_scores = setup.away = ()
    chat.say_once("how_to_come_back")
    chat.say("farm_news")


def restart_set_up(chat: Conversation, rules: Rules) -> None:
    """Keeps the children, and asks the rest again."""
    old, away = chat.setup, tuple(set(range(chat.players)) - set(chat.present))
    if chat.state.game and any(chat.table.positions):
        chat.instruct("back_to_start")
    seed = old.seed + (chat.state.game is not None)
    shelve_game(chat, Setup(seed, chat.players, old.names, rules, old.die, away=away))


def shelve_game(chat: Conversation, setup: Setup) -> None:
    state = chat.state
    state.shelved = state.worth_keeping
    state.setup, state.game, state.talk = setup, None, Talk()


def _settle_from_last_time(chat: Conversation) -> None:
    setup, last = chat.setup, chat.state.shelved
    if setup.players is None:
        setup.players = last.game.table.players if last else DEFAULT_PLAYERS
    if last:
        setup.rules, setup.die = setup.rules or last.game.rules, setup.die or last.die
    chat.talk.offering_last_time = False


def _settle_picks(chat: Conversation) -> None:
    last = chat.state.shelved
    favourites = [*(last.game.table.picks if last else ()), *Figure]
    while chat.state.question is Question.CHOOSE:
        _give(chat, next(figure for figure in favourites if figure not in chat.setup.picks))


def _give(chat: Conversation, figure: Figure) -> None:
    chat.instruct("picked", child=len(chat.setup.picks), figure=figure)
    chat.setup.picks += (figure,)


def announce_starter(chat: Conversation, child: int) -> None:
    start(chat, child)
    if len(chat.present) > 1:
        chat.say("starts", child=child)
