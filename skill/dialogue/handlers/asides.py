"""These handlers repeat and explain, and deal with silences and words that weren't understood."""

from dataclasses import replace

from skill import Intent, questions
from skill.dialogue.chat import Chat
from skill.dialogue.routes import answers, request

NOT_UNDERSTOOD = (Intent.NOTHING, Intent.UNCLEAR, Intent.UNLISTED, Intent.TABLE_TALK)
TRIES_BEFORE_AN_ECHO_INVITES_HELP = 3


@request(Intent.REPEAT)
def repeat(chat: Chat) -> None:
    """Says the last reply again. "I said:" keeps "move the pig" from sounding like a new move."""
    chat.draft.repeats = True
    remarks = chat.state.sitting.last_reply.remarks
    if remarks:
        chat.draft.remarks += [chat.cue("i_said"), *remarks]


@request(Intent.RESENT)
def give_the_same_reply(chat: Chat) -> None:
    """Answers a request that has arrived twice just as before, without carrying it out again."""
    last_reply = chat.state.sitting.last_reply
    chat.draft.repeats = True
    chat.draft.remarks = list(last_reply.remarks)
    chat.draft.prompt = None if last_reply.prompt is None else list(last_reply.prompt)


@request(Intent.HELP, Intent.YOU_CHOOSE)
def give_help(chat: Chat) -> None:
    """Says what the open question is listening for."""
    chat.say(f"help_{chat.state.question.asking}")


@request(Intent.EXPLAIN_RULES)
def explain_rules(chat: Chat) -> None:
    chat.say(f"explain_{chat.state.rules}")
    chat.say("other_rules")


@request(Intent.COACHING)
@answers(questions.ROLL, Intent.DRIVER)
def ignore_coaching(chat: Chat) -> None:
    """Gives no reply to what was said to a child. A bare name before a roll only calls them."""
    chat.keep_quiet()


@request(Intent.SILENCE)
def nudge(chat: Chat) -> None:
    """Reminds the family that the game is listening."""
    sitting = chat.state.sitting
    sitting.waiting = replace(sitting.waiting, nudges=sitting.waiting.nudges + 1)
    chat.say("nudge")


@request(*NOT_UNDERSTOOD)
def ask_again(chat: Chat) -> None:
    """Says that it didn't understand. If that goes on, it invites a grown-up to help, once."""
    sitting = chat.state.sitting
    tries = sitting.waiting.unclear_tries + 1
    sitting.waiting = replace(sitting.waiting, unclear_tries=tries)
    if chat.options.on_echo:
        # An Echo isn't told the words, and most are praise for a child. So it only asks again.
        invited = tries >= TRIES_BEFORE_AN_ECHO_INVITES_HELP and chat.say_once("grown_up")
        if not invited:
            chat.keep_quiet()
    elif tries == 1 and chat.command.intent is Intent.UNCLEAR:
        chat.ask("once_more")  # The whole question would have the wooden die rolled again.
    else:
        invited = tries > 1 and chat.say_once("grown_up")
        if not invited:
            chat.say("say_again")
