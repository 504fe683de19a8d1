"""`python -m assets.echo_show` writes the Echo Show's document into the skill."""

from assets.echo_show import render
from skill.alexa.screen import DOCUMENT

if __name__ == "__main__":
    DOCUMENT.write_text(render(), encoding="utf-8")
