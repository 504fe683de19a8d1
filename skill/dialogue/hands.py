"""Small hands need time to move a figure or to drive, and this module decides how much."""

from collections.abc import Sequence

from game_core import Figure
from skill import Command, Cue, FollowUp, Intent, Role, Via, questions
from skill.dialogue.chat import Chat
from skill.dialogue.sitting import Hands
from skill.dialogue.state import State

# These are at the usual pace. A family's own pace multiplies them.
TUNE_SECONDS = 4
DRIVING_ON_SECONDS = 3.0  # The tractor putters for this long, before and after the call-outs.

# These are the same at any pace.
CALL_OUT_SECONDS = 4.0
INSTRUCTION_SECONDS = 1.5  # It takes about this long to say "move the pig".
STORY_SECONDS = 14  # It takes about this long to say a ride's words. The children drive meanwhile.
QUICKEST_LAP_SECONDS = 20  # With the words before it, no lap is driven sooner.
SMALL_TASK_SECONDS = 3  # It takes this long to park after a lap, or to pass the die after a miss.
PARKING_SECONDS = 5  # On a screen, a ride ends by itself this long after its story.


def give_time(chat: Chat, figure: Figure) -> None:
    """Plays the figure's tune, while the hands do what they have just been told."""
    tune_seconds = TUNE_SECONDS * chat.state.pace
    chat.say(f"walk_{figure}", role=Role.HANDS, seconds=tune_seconds)
    # "Done" can cut a long tune short, and the dialogue isn't told. So only the usual time counts.
    busy_seconds = INSTRUCTION_SECONDS + min(tune_seconds, TUNE_SECONDS)
    chat.state.sitting.hands = Hands(figure, chat.now, busy_seconds)


def last_moved(chat: Chat) -> Figure | None:
    """The figure that the hands were last told to move, however long ago."""
    hands = chat.state.sitting.hands
    return hands.figure if hands else None


def are_moving(chat: Chat, figure: Figure | None) -> bool:
    """Whether the hands were told to move that figure only a moment ago."""
    hands = chat.state.sitting.hands
    if hands is None or hands.figure is not figure:
        return False
    return chat.seconds_since(hands.told_at) < hands.busy_seconds


def have_just_loaded_the_trailer(chat: Chat) -> bool:
    """Whether there has been time to put the figure in the trailer, but not yet to drive a lap."""
    hands = chat.state.sitting.hands
    if hands is None:
        return False
    earliest = hands.busy_seconds - TUNE_SECONDS
    latest = hands.busy_seconds + QUICKEST_LAP_SECONDS + TUNE_SECONDS * chat.state.pace
    return earliest < chat.seconds_since(hands.told_at) < latest


def seconds_given(chat: Chat, cues: Sequence[Cue], state_before: State) -> float:
    """The seconds that a reply leaves for moving a figure or driving, for `--json` and the board.

    They are its tunes and gaps, and the words of a ride's story. A reply with none of those may
    still leave a moment to park the tractor, or to pass the wooden die after a miss.
    """
    seconds = sum(cue.seconds for cue in cues)
    seconds += sum(STORY_SECONDS for cue in cues if cue.role is Role.MUSIC)
    if seconds:
        return seconds
    parking = state_before.play.driving and not chat.state.play.driving
    passing_the_die = chat.draft.missed and chat.state.question is questions.FACE
    return SMALL_TASK_SECONDS if parking or passing_the_die else 0


def end_of_ride(chat: Chat) -> FollowUp | None:
    """On the picture board, the "done" that ends a ride for a child who only taps.

    There is none once somebody has said "hang on". An Echo Show offers a button instead.
    """
    on_the_board = chat.options.on_screen and not chat.options.on_echo
    driving = chat.state.question is questions.DRIVING
    if on_the_board and driving and not chat.state.sitting.ride.on_hold:
        return FollowUp(Command(Intent.DONE, Via.TAPPED), PARKING_SECONDS)
    return None
