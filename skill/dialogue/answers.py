"""Short answers, whose meaning depends on the open question."""

from skill.dialogue import anytime, setting_up, turns
from skill.dialogue.conversation import Conversation
from skill.state import Check, Question


def number(chat: Conversation) -> None:
    question = chat.state.question
    if question is Question.PLAYERS:
        setting_up.set_players(chat)
    elif question is Question.STARTER:
        driver(chat)


def driver(chat: Conversation) -> None:
    if chat.state.question is not Question.STARTER:
        return
    if chat.said.number and chat.said.number <= chat.players:
        setting_up.name_starter(chat, chat.said.number - 1)
    else:
        chat.say(f"we_are_{chat.players}")


def tractor_noise(chat: Conversation) -> None:
    if chat.state.question is Question.STARTER:
        setting_up.judge_noise(chat)


def engine_noise(chat: Conversation) -> None:
    if chat.state.question is Question.STARTER:
        chat.say("noise_praise")


def you_choose(chat: Conversation) -> None:
    match chat.state.question:
        case Question.STARTER:
            setting_up.name_starter(chat, chat.setup.seed % chat.players)
        case Question.CHOOSE:
            free = setting_up.free_figures(chat)
            setting_up.pick(chat, free[chat.setup.seed % len(free)])
        case Question.FIGURE if chat.game.table.die:
            turns.guess(chat, None)
        case _:
            anytime.give_help(chat)


def yes(chat: Conversation) -> None:
    check, chat.talk.check = chat.talk.check, None
    match check:
        case Check.GO_ON:
            chat.say("resume")
        case Check.RESTART if chat.talk.next_rules:
            setting_up.switch_rules(chat, chat.talk.next_rules)
        case Check.RESTART:
            setting_up.play_again(chat)
        case Check.NEW_ROLL if chat.talk.next_face:
            turns.take_face(chat, chat.talk.next_face)
        case Check.UNDO:
            anytime.undo(chat)
        case Check.STOP:
            anytime.stop(chat)
        case Check.FORGET:
            chat.say("forgotten")
            chat.leaving = chat.forgetting = True
        case None if chat.state.game and chat.game.over:
            setting_up.play_again(chat)
        case _:
            chat.say("okay")


def no(chat: Conversation) -> None:
    check, chat.talk.check = chat.talk.check, None
    if check is None and chat.state.game and chat.game.over:
        anytime.stop(chat)
        return
    chat.say("okay")
    if check is Check.GO_ON:
        setting_up.shelve_game(chat, setting_up.new_setup(chat.options))
        setting_up.begin(chat)


def start_again(chat: Conversation) -> None:
    """Said to an open check, this is an answer to it."""
    if chat.talk.check is Check.GO_ON:
        no(chat)
    elif chat.talk.check is Check.RESTART:
        yes(chat)
    else:
        chat.talk.check = None
        anytime.start_again(chat)


def figure(chat: Conversation) -> None:
    """A figure's name is no yes or no, but another face does settle the check for an echo."""
    if chat.talk.check is Check.NEW_ROLL:
        if chat.said.figure is chat.talk.next_face and not chat.said.typed:
            return
        chat.talk.check = None
    turns.name_figure(chat)


def doubtful_stop(chat: Conversation) -> None:
    _check_first(chat, Check.STOP)


def doubtful_undo(chat: Conversation) -> None:
    _check_first(chat, Check.UNDO)


def _check_first(chat: Conversation, check: Check) -> None:
    if chat.talk.check is check:  # Heard twice in a row is sure enough.
        yes(chat)
    else:
        chat.talk.check = check
