"""From "how many children?" to the first roll."""

import secrets
from dataclasses import replace

from game_core import MAX_PLAYERS, Figure, Reseat, Rules, new_game
from skill.dialogue.conversation import Conversation
from skill.dialogue.reports import celebrate
from skill.options import Die, Options
from skill.state import Check, Question, Setup, Talk

DEFAULT_PLAYERS = 2
TIE_MARGIN = 0.1  # Tractor noises within this share of the best are as good.


def new_setup(options: Options) -> Setup:
    seed = secrets.randbits(32) if options.seed is None else options.seed
    return Setup(seed, options.players, list(options.names), options.rules, options.die)


def begin(chat: Conversation) -> None:
    """Skips the questions that the options have answered."""
    if chat.setup.players:
        _say_who_is_who(chat)
        _advance(chat)


def set_players(chat: Conversation) -> None:
    players = chat.said.number
    if players is None or players > MAX_PLAYERS:
        chat.say("too_many" if players else "hint_players")
        return
    before = chat.players
    chat.setup.players, chat.setup.noise_scores = players, []
    del chat.setup.picks[players:]
    if chat.state.game and chat.game.over:
        _restart_set_up(chat, chat.rules, players)
    elif chat.state.game and players != before:
        chat.act(Reseat(players))
    chat.say(f"players_{players}")
    _say_who_is_who(chat)
    if chat.state.game is None:
        _advance(chat)
    elif chat.game.over:
        celebrate(chat)
    else:
        for child, figure in list(enumerate(chat.game.table.picks))[before:]:
            _say_pick(chat, child, figure)


def set_rules(chat: Conversation) -> None:
    rules = chat.said.rules
    if rules is None:
        chat.say("other_rules")
    elif chat.playing and rules is chat.rules:
        chat.say(f"rules_{rules}")
    elif chat.playing and chat.game.table.rolls:
        chat.talk.check, chat.talk.next_rules = Check.RESTART, rules
    else:
        switch_rules(chat, rules)


def switch_rules(chat: Conversation, rules: Rules) -> None:
    chat.say(f"rules_{rules}")
    _restart_set_up(chat, rules, chat.players or None)
    _advance(chat)


def use_real_die(chat: Conversation) -> None:
    chat.setup.die = Die.REAL
    chat.say("die_real")


def use_voice_die(chat: Conversation) -> None:
    chat.setup.die = Die.VOICE
    chat.say("die_voice")


def pick(chat: Conversation, figure: Figure) -> None:
    picks = chat.setup.picks
    if figure in picks:
        chat.say("taken", child=chat.child(picks.index(figure)), figure=chat.line(figure))
        return
    _give(chat, figure)
    if len(picks) == len(Figure) - 1 < chat.players:
        _give(chat, free_figures(chat)[0])
    _advance(chat)


def free_figures(chat: Conversation) -> list[Figure]:
    return [figure for figure in Figure if figure not in chat.setup.picks]


def judge_noise(chat: Conversation) -> None:
    scores = chat.setup.noise_scores
    scores.append(chat.said.score)
    chat.say("noise_praise" if chat.said.score else "noise_shy")
    if len(scores) < chat.players:
        return
    best = [child for child, score in enumerate(scores) if score >= max(scores) * (1 - TIE_MARGIN)]
    starter = best[chat.setup.seed % len(best)]
    if len(best) == 1:
        chat.say("noise_best", child=chat.child(starter))
    else:
        chat.say("noise_tie" if max(scores) else "noise_none")
    name_starter(chat, starter)


def name_starter(chat: Conversation, child: int) -> None:
    chat.say("starts", child=chat.child(child))
    _start(chat, child)


def take_defaults(chat: Conversation) -> None:
    """Settles all that is open from the last set-up, says how, and starts."""
    setup, last = chat.setup, chat.state.shelved
    if setup.players is None:
        setup.players = last.game.table.players if last else DEFAULT_PLAYERS
        setup.names = list(last.setup.names) if last else []
        chat.say(f"players_{setup.players}")
        _say_who_is_who(chat)
    if last:
        setup.rules, setup.die = setup.rules or last.game.rules, setup.die or last.setup.die
    chat.say(f"rules_{chat.rules}")
    favourites = [*(last.game.table.picks if last else ()), *Figure]
    while chat.state.question is Question.CHOOSE:
        _give(chat, next(figure for figure in favourites if figure not in setup.picks))
    if chat.players > 1:
        chat.say("starts", child=chat.child(0))
    _start(chat, 0)


def play_again(chat: Conversation) -> None:
    """The same children, rules and figures. Whoever's turn it is goes first."""
    table = chat.game.table
    _restart_set_up(chat, chat.rules, chat.players)
    chat.setup.picks = list(table.picks)
    _start(chat, table.turn)


def shelve_game(chat: Conversation, setup: Setup) -> None:
    shelved = chat.state.worth_keeping
    chat.state = replace(chat.state, setup=setup, game=None, shelved=shelved, talk=Talk())


def _restart_set_up(chat: Conversation, rules: Rules, players: int | None) -> None:
    if chat.state.game and chat.game.table.rolls:
        chat.say("back_to_start")
    seed = chat.setup.seed + (chat.state.game is not None)
    shelve_game(chat, Setup(seed, players, chat.setup.names, rules, chat.setup.die))


def _say_who_is_who(chat: Conversation) -> None:
    if not chat.setup.names:
        chat.say(f"colors_{chat.players}")
    else:
        for child in range(len(chat.setup.names), chat.players):
            chat.say("newcomer", child=chat.child(child))


def _give(chat: Conversation, figure: Figure) -> None:
    _say_pick(chat, len(chat.setup.picks), figure)
    chat.setup.picks.append(figure)


def _say_pick(chat: Conversation, child: int, figure: Figure) -> None:
    chat.reply.append(chat.to_child("picked", child, figure=chat.line(figure)))


def _advance(chat: Conversation) -> None:
    """Opens the contest once all else is settled. A child alone needs none."""
    if chat.state.question is not Question.STARTER:
        return
    if chat.players == 1:
        _start(chat, 0)
    else:
        chat.say("contest" if chat.options.can_hear_noises else "contest_together")


def _start(chat: Conversation, starter: int) -> None:
    setup = chat.setup
    picks = tuple(setup.picks)
    chat.state.game = new_game(
        chat.rules, chat.players, seed=setup.seed, picks=picks, starter=starter
    )
    setup.picks, setup.noise_scores = [], []
    if not chat.options.local:
        chat.say("how_to_come_back")
