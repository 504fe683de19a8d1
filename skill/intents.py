"""This is generated from interaction_model/phrases.toml, which explains each intent.

To change it, edit that file and run: python -m interaction_model.build
"""

from enum import StrEnum


class Intent(StrEnum):
    """An intent is one thing that somebody can mean. Its value is its name on Alexa."""

    ROLL = "RollIntent"
    GO = "GoIntent"
    AGAIN = "AgainIntent"
    FIGURE = "FigureIntent"
    ROLLED = "RolledIntent"
    GOT = "GotIntent"
    PICK = "PickIntent"
    MOVE = "MoveIntent"
    OTHER_ANIMAL = "OtherAnimalIntent"
    CORRECT = "CorrectIntent"
    NUMBER = "NumberIntent"
    PLAYERS = "PlayersIntent"
    DRIVER = "DriverIntent"
    YOU_CHOOSE = "YouChooseIntent"
    DRIVE = "DriveTractorIntent"
    ENGINE_NOISE = "EngineNoiseIntent"
    DONE = "DoneIntent"
    BACK = "BackIntent"
    RETURNED = "ReturnedIntent"
    FINISHED = "FinishedIntent"
    ENOUGH = "EnoughIntent"
    WHOSE_TURN = "WhoseTurnIntent"
    WHERE = "WhereIntent"
    WINNING = "WinningIntent"
    STEPS_LEFT = "StepsLeftIntent"
    RIDES_LEFT = "RidesLeftIntent"
    UNDO = "UndoIntent"
    PLACE = "PlaceIntent"
    GIVE_TURN = "GiveTurnIntent"
    SKIP = "SkipIntent"
    SIT_OUT = "SitOutIntent"
    COME_BACK = "ComeBackIntent"
    JOIN = "JoinIntent"
    EXPLAIN_RULES = "ExplainRulesIntent"
    SET_UP = "SetUpIntent"
    NO_PIECES = "NoPiecesIntent"
    SOUND_CHECK = "SoundCheckIntent"
    RULES = "ChooseRulesIntent"
    REAL_DIE = "RealDieIntent"
    VOICE_DIE = "VoiceDieIntent"
    WAIT = "WaitIntent"
    MORE_TIME = "MoreTimeIntent"
    LESS_TIME = "LessTimeIntent"
    EASIER = "EasierIntent"
    HARDER = "HarderIntent"
    NO_CLUES = "NoCluesIntent"
    CLUES = "CluesIntent"
    LAST_RIDE = "LastRideIntent"
    PLAY_ON = "PlayOnIntent"
    LOUDER = "LouderIntent"
    QUIETER = "QuieterIntent"
    SLOWER = "SlowerIntent"
    FASTER = "FasterIntent"
    TEACH = "TeachIntent"
    OPEN = "OpenIntent"
    FORGET = "ForgetIntent"
    COACHING = "CoachingIntent"
    START_OVER = "AMAZON.StartOverIntent"
    REPEAT = "AMAZON.RepeatIntent"
    HELP = "AMAZON.HelpIntent"
    YES = "AMAZON.YesIntent"
    NO = "AMAZON.NoIntent"
    PAUSE = "AMAZON.PauseIntent"
    RESUME = "AMAZON.ResumeIntent"
    STOP = "AMAZON.StopIntent"
    CANCEL = "AMAZON.CancelIntent"
    HOME = "AMAZON.NavigateHomeIntent"
    NOTHING = "AMAZON.FallbackIntent"
    LAUNCH = "Event.Launch"
    REST = "Event.Rest"
    RESENT = "Event.Resent"
    HANDS_FREE = "Event.HandsFree"
    ATTEMPT = "Event.Attempt"
    UNCLEAR = "Event.Unclear"
    UNLISTED = "Event.Unlisted"
    TABLE_TALK = "Event.TableTalk"
    SILENCE = "Event.Silence"
    LONG_SILENCE = "Event.LongSilence"
    TRACTOR_NOISE = "Event.TractorNoise"
    OWN_WORD = "Event.OwnWord"
    AT_LIMIT = "Event.AtLimit"

    @property
    def short_name(self) -> str:
        """Its name in `--json` and on the board's buttons."""
        return self.name.lower()

    @property
    def is_event(self) -> bool:
        """Whether the game or a device sends it, so that no phrase stands for it."""
        return self.startswith("Event.")


# How likely each intent is at a question that it doesn't answer.
ANYTIME_CHANCES = {
    Intent.ROLL: "usual",
    Intent.PLAYERS: "rare",
    Intent.ENOUGH: "rare",
    Intent.WHOSE_TURN: "usual",
    Intent.WHERE: "usual",
    Intent.WINNING: "usual",
    Intent.STEPS_LEFT: "usual",
    Intent.RIDES_LEFT: "usual",
    Intent.UNDO: "usual",
    Intent.PLACE: "usual",
    Intent.GIVE_TURN: "usual",
    Intent.SKIP: "usual",
    Intent.SIT_OUT: "usual",
    Intent.COME_BACK: "usual",
    Intent.JOIN: "rare",
    Intent.EXPLAIN_RULES: "rare",
    Intent.SET_UP: "rare",
    Intent.NO_PIECES: "rare",
    Intent.RULES: "rare",
    Intent.REAL_DIE: "rare",
    Intent.VOICE_DIE: "rare",
    Intent.WAIT: "likely",
    Intent.MORE_TIME: "rare",
    Intent.LESS_TIME: "rare",
    Intent.EASIER: "rare",
    Intent.HARDER: "rare",
    Intent.NO_CLUES: "rare",
    Intent.CLUES: "rare",
    Intent.LAST_RIDE: "rare",
    Intent.PLAY_ON: "rare",
    Intent.LOUDER: "usual",
    Intent.QUIETER: "usual",
    Intent.SLOWER: "usual",
    Intent.FASTER: "rare",
    Intent.TEACH: "rare",
    Intent.FORGET: "rare",
    Intent.START_OVER: "rare",
    Intent.REPEAT: "usual",
    Intent.HELP: "usual",
    Intent.PAUSE: "usual",
    Intent.RESUME: "rare",
    Intent.STOP: "likely",
}

# These change nothing in the game.
ASIDES = {
    Intent.WHOSE_TURN,
    Intent.WHERE,
    Intent.WINNING,
    Intent.STEPS_LEFT,
    Intent.RIDES_LEFT,
    Intent.EXPLAIN_RULES,
    Intent.NO_PIECES,
    Intent.SOUND_CHECK,
    Intent.WAIT,
    Intent.LOUDER,
    Intent.QUIETER,
    Intent.SLOWER,
    Intent.FASTER,
    Intent.OPEN,
    Intent.COACHING,
    Intent.REPEAT,
    Intent.HELP,
    Intent.NOTHING,
    Intent.LAUNCH,
    Intent.RESENT,
    Intent.HANDS_FREE,
    Intent.UNCLEAR,
    Intent.UNLISTED,
    Intent.TABLE_TALK,
    Intent.SILENCE,
    Intent.AT_LIMIT,
}
