"""These handlers count the children, name them, and let them come and go."""

from dataclasses import replace

from game_core import MAX_PLAYERS, ComeBack, Join, SitOut, apply
from skill import Command, Intent, questions
from skill.dialogue import prompts
from skill.dialogue.chat import Chat
from skill.dialogue.handlers import breaks, repairs, setup
from skill.dialogue.overlays import Headcount
from skill.dialogue.routes import answers, request
from skill.dialogue.state import State


@request(Intent.PLAYERS)
@answers(questions.PLAYERS, Intent.NUMBER)
@answers(questions.LAST_TIME, Intent.NUMBER)
def set_players(chat: Chat) -> None:
    """Takes how many children are playing, or their names, at any point of a game."""
    state = chat.state
    children = state.children
    wanted = chat.command.number
    names = chat.command.names
    if wanted is None:
        chat.say("bad_names" if names else "help_players")
    elif wanted > MAX_PLAYERS:
        chat.say("too_many")
    elif names and wanted == children.count:
        state.rename_children(_without_last_colours(chat, names))
        chat.say("okay")
    elif wanted == len(children.present):
        chat.say(f"players_{wanted}")
    elif not state.in_play:
        _seat_for_a_new_game(chat, wanted, names)
    elif wanted <= children.count or chat.confirm_if_unsure("check_join"):
        state.sitting.show(Headcount(wanted))
        _settle_the_headcount(chat)


def _without_last_colours(chat: Chat, names: tuple[str, ...]) -> tuple[str, ...]:
    """The names, less any at the end that are only the colour that a nameless child gets anyway."""
    colours = chat.options.wordings.children()
    while names and names[-1] == colours[len(names) - 1]:
        names = names[:-1]
    return names


def _seat_for_a_new_game(chat: Chat, count: int, names: tuple[str, ...]) -> None:
    if chat.state.has_game:
        setup.shelve_and_reseat(chat)
    setup.seat(chat.state, count, names)
    chat.say(f"players_{count}")
    setup.introduce(chat)


def _settle_the_headcount(chat: Chat) -> None:
    """Seats all who must be playing, and closes the headcount once it needs no more answers."""
    state = chat.state
    wanted = state.sitting.overlay_as(Headcount).wanted
    if wanted >= state.children.count:
        for child in state.children.away:
            _welcome_back(chat, child)
        while state.children.count < wanted:
            _seat_a_newcomer(chat)
    if wanted == len(state.children.present) or state.game.over:
        state.sitting.close_overlay()


@answers(questions.WHO, Intent.NUMBER, Intent.DRIVER)
def take_who(chat: Chat) -> None:
    """Takes the answer to "who is sitting out?" or "who is back?"."""
    state = chat.state
    child = chat.command.named_child
    if child not in prompts.children_to_choose_from(state):
        chat.say("say_again")
    elif not prompts.somebody_has_left(state):
        _welcome_back(chat, child)
    elif not _leaving_ends_the_game(state, child) or chat.confirm("check_ending"):
        _let_leave(chat, child)
    if state.question is questions.WHO:  # Otherwise a check is now waiting for its yes.
        _settle_the_headcount(chat)


@request(Intent.SIT_OUT)
def sit_out(chat: Chat) -> None:
    """Lets a child sit out. If they are the last one playing, the game waits for them instead."""
    child = repairs.child_meant(chat)
    if child is None:
        return
    children = chat.state.children
    if child in children.away:
        chat.say("sits_out", child=child)
    elif len(children.present) == 1:
        breaks.wait(chat)
    elif _leaving_ends_the_game(chat.state, child):
        if chat.confirm("check_ending"):
            _let_leave(chat, child)
    elif chat.confirm_if_unsure("check_out", child=child):
        _let_leave(chat, child)


def _leaving_ends_the_game(state: State, child: int) -> bool:
    """Whether that child's ride is the only one that the game is still waiting for."""
    if not state.in_play:
        return False
    game_after, _ = apply(state.game, SitOut(child))
    return game_after.over


def _let_leave(chat: Chat, child: int) -> None:
    state = chat.state
    chat.say("sits_out", child=child)
    if state.has_game:
        repairs.repair(chat, SitOut(child))
    else:
        _set_away_before_the_start(state, (*state.seats.away, child))
        setup.advance(chat)


def _set_away_before_the_start(state: State, away: tuple[int, ...]) -> None:
    """Changes who sits out of the coming game. The contest of tractor noises then starts again."""
    state.setup.seats = replace(state.seats, away=away, noise_scores=())


def read_hes_back(chat: Chat, command: Command) -> Command:
    """Takes "he's back" to be about a child who is sitting out, unless a driver is on the road."""
    away = chat.state.children.away
    if not away or chat.state.play.driving:
        return command
    return Command(Intent.COME_BACK, command.via, child=away[0], maybe_for_a_child=True)


@request(Intent.COME_BACK)
def come_back(chat: Chat) -> None:
    child = repairs.child_meant(chat)
    if child is None:
        return
    if child in chat.state.children.present:
        chat.say("already_playing", child=child)
    elif chat.confirm_if_unsure("check_back", child=child):
        _welcome_back(chat, child)


def _welcome_back(chat: Chat, child: int) -> None:
    """Lets a child play again, and reminds them of their figure if they have one."""
    state = chat.state
    children = state.children
    chat.say("is_back", child=child)
    if child < len(children.picks):
        chat.say("picked", child=child, figure=children.picks[child])
    if state.has_game:
        repairs.repair(chat, ComeBack(child))
    else:
        _set_away_before_the_start(state, tuple(other for other in children.away if other != child))


@request(Intent.JOIN)
def join(chat: Chat) -> None:
    """Seats one more child. Before the children have been counted, there is nothing to change."""
    count = chat.state.children.count
    if count == 0:
        chat.say("okay")
    elif count == MAX_PLAYERS:
        chat.say("too_many")
    elif not chat.state.has_game:
        _seat_for_a_new_game(chat, count + 1, names=())
    elif chat.confirm_if_unsure("check_join"):
        _seat_a_newcomer(chat)


def _seat_a_newcomer(chat: Chat) -> None:
    """Adds a child to the game under way, and tells them their colour and any figure."""
    repairs.repair(chat, Join())
    children = chat.state.children
    newcomer = children.count - 1
    chat.say("newcomer", child=newcomer)
    if children.picks:
        chat.instruct("picked", child=newcomer, figure=children.picks[newcomer])
