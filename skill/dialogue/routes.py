"""Which handler takes which intent."""

from collections.abc import Callable

from skill.dialogue import answers, anytime, setting_up, turns
from skill.dialogue.conversation import Conversation
from skill.options import LocalIntent

Handler = Callable[[Conversation], None]

# These leave a yes-or-no check open, or answer it themselves.
_ASIDES: dict[str, Handler] = {
    "WhoseTurnIntent": anytime.whose_turn,
    "WhereIntent": anytime.where,
    "ExplainRulesIntent": anytime.explain_rules,
    "SetUpIntent": anytime.explain_set_up,
    "FigureIntent": answers.figure,
    "NumberIntent": answers.number,
    "DriverIntent": answers.driver,
    "YouChooseIntent": answers.you_choose,
    "EngineNoiseIntent": answers.engine_noise,
    "AMAZON.YesIntent": answers.yes,
    "AMAZON.NoIntent": answers.no,
    "AMAZON.StartOverIntent": answers.start_again,
    "AMAZON.RepeatIntent": anytime.repeat,
    "AMAZON.HelpIntent": anytime.give_help,
    "AMAZON.PauseIntent": anytime.pause,
    "AMAZON.FallbackIntent": anytime.not_understood,
    LocalIntent.UNCLEAR: anytime.not_understood,
    LocalIntent.SILENCE: anytime.nudge,
    LocalIntent.TRACTOR_NOISE: answers.tractor_noise,
    LocalIntent.DOUBTFUL_STOP: answers.doubtful_stop,
    LocalIntent.DOUBTFUL_UNDO: answers.doubtful_undo,
}
# These change the subject, so an open check lapses.
_COMMANDS: dict[str, Handler] = {
    "RollIntent": turns.roll,
    "RolledIntent": turns.report_roll,
    "DriveTractorIntent": turns.drive,
    "DoneIntent": turns.done,
    "PlayersIntent": setting_up.set_players,
    "ChooseRulesIntent": setting_up.set_rules,
    "RealDieIntent": setting_up.use_real_die,
    "VoiceDieIntent": setting_up.use_voice_die,
    "UndoIntent": anytime.undo,
    "ForgetIntent": anytime.forget,
    "AMAZON.ResumeIntent": anytime.resume,
    "AMAZON.StopIntent": anytime.stop,
    "AMAZON.CancelIntent": anytime.stop,
    "AMAZON.NavigateHomeIntent": anytime.stop,
    LocalIntent.LONG_SILENCE: anytime.fall_asleep,
}
HANDLERS = _ASIDES | _COMMANDS
_HEARD_WHILE_PAUSED = (anytime.resume, anytime.stop, anytime.fall_asleep)

# As a session's first words with no game to go on with, these start one with the defaults.
NEED_A_GAME = {"WhoseTurnIntent", "WhereIntent", "FigureIntent", "DriveTractorIntent", "DoneIntent"}


def respond(chat: Conversation, intent: str) -> None:
    handler = HANDLERS[intent]
    if chat.talk.paused and handler not in _HEARD_WHILE_PAUSED:
        return
    if handler is not anytime.nudge:
        chat.talk.nudges = 0
        if handler is not anytime.not_understood:
            chat.talk.unclear_tries = 0
    if intent in _COMMANDS:
        chat.talk.check = None
    handler(chat)
