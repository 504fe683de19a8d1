"""Who goes first: the child with the best tractor noise."""

from skill.dialogue.chat import Chat
from skill.dialogue.reports import say_no_such_child
from skill.dialogue.setup import announce_starter

TIE_MARGIN = 0.1  # Tractor noises within this share of the best are as good.


def pick_a_starter(chat: Chat) -> None:
    announce_starter(chat, chat.present[chat.setup.seed % len(chat.present)])


def judge_noise(chat: Chat) -> None:
    chat.setup.noise_scores += (chat.command.number or 0,)
    chat.say("noise_praise" if chat.command.number else "noise_shy")
    scores = dict(zip(chat.present, chat.setup.noise_scores, strict=False))
    if len(scores) < len(chat.present):
        return
    top = max(scores.values())
    best = [child for child, score in scores.items() if score >= top * (1 - TIE_MARGIN)]
    starter = best[chat.setup.seed % len(best)]
    if len(best) == 1:
        chat.say("noise_best", child=starter)
    else:
        chat.say("noise_tie" if top else "noise_none")
    announce_starter(chat, starter)


def name_starter(chat: Chat) -> None:
    child = chat.command.named_child
    if child in chat.present:
        announce_starter(chat, child)
    else:
        say_no_such_child(chat, len(chat.present))
