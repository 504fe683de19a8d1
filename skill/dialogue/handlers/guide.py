"""These handlers take the family through the guide to laying out the table."""

from skill import Intent, questions
from skill.dialogue import positions
from skill.dialogue.chat import Chat
from skill.dialogue.overlays import Guide
from skill.dialogue.routes import answers, request


@request(Intent.SET_UP)
def start_guide(chat: Chat) -> None:
    chat.state.sitting.show(Guide())


@answers(questions.GUIDE, Intent.YES)
def next_step(chat: Chat) -> None:
    """Goes on to the guide's next step. In mid-game, the last one says where each figure goes."""
    sitting = chat.state.sitting
    step = sitting.overlay_as(Guide).step + 1
    if step > Guide.LAST_STEP:
        sitting.close_overlay()
        chat.say("guide_done")
        return
    sitting.show(Guide(step))
    if step == Guide.LAST_STEP and any(chat.state.positions):
        positions.say_all(chat)
