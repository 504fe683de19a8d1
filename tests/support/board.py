"""These helpers start a game with the picture board, and play it in Chromium with fingers."""

import time
from typing import NamedTuple

from offline_voice.screens.board import link_file
from simulation.command import free_port

# These are the width and height of each screen, in pixels.
SIZES = {
    "laptop": (1280, 800),
    "pi": (800, 480),
    "tablet": (1024, 768),
    "tablet-upright": (768, 1024),
    "phone": (844, 390),
    "phone-upright": (390, 844),
}
BURST_GAP_SECONDS = 1  # As in touch.js, taps that are closer together than this count once.
REPLY_SECONDS = 0.4  # A tap that counts has been answered after this time.


class Situation(NamedTuple):
    """A situation is reached by starting the game with these options, and typing these lines."""

    options: tuple[str, ...] = ()
    typed: tuple[str, ...] = ()  # "{wrong}" stands for a figure that the die doesn't show.


TWO_CHILDREN = ("--players", "Mia,Tom")
WOODEN_RACE = (*TWO_CHILDREN, "--rules", "race", "--die", "real")
MIA_WINS = ("pig", "sheep", "Mia", "the pig is in the trailer", "done")
SITUATIONS = {
    "players": Situation(),
    "guide": Situation(typed=("how do we set up",)),
    "choose": Situation(WOODEN_RACE),
    "starter": Situation(TWO_CHILDREN),
    "roll": Situation(TWO_CHILDREN, ("Mia",)),
    "clue": Situation(TWO_CHILDREN, ("Mia", "roll")),
    "wrong guess": Situation(TWO_CHILDREN, ("Mia", "roll", "{wrong}")),
    "wooden die": Situation((*TWO_CHILDREN, "--die", "real"), ("Mia",)),
    "race roll": Situation((*TWO_CHILDREN, "--rules", "race"), ("pig", "sheep", "Mia")),
    "missed roll": Situation(WOODEN_RACE, ("pig", "sheep", "Mia", "farmer")),
    "drive": Situation(TWO_CHILDREN, ("Tom", "I rolled the sheep", "the pig is in the trailer")),
    "lap": Situation(WOODEN_RACE, MIA_WINS),
    "again": Situation(WOODEN_RACE, (*MIA_WINS, "done")),
    "who": Situation(TWO_CHILDREN, ("Mia", "we are one")),
    "check": Situation(TWO_CHILDREN, ("Mia", "roll", "start again")),
    "paused": Situation(TWO_CHILDREN, ("Mia", "pause")),
    "resting": Situation(TWO_CHILDREN, ("Mia", "stop")),
}


class BoardPage:
    """A board page is a browser's tab, together with the real game that it shows."""

    def __init__(self, page, start):
        self.page = page
        self.port = free_port()
        self.address = f"http://127.0.0.1:{self.port}/"  # It holds no secret.
        self.game = None
        self.reply = None  # This is the latest line of JSON that was read from the game.
        self._start = start
        self._devtools = page.context.new_cdp_session(page)

    # Starting

    def start_game(self, *options):
        """Starts the game and waits for its greeting. The page stays where it is."""
        usual = ("play", "--json", "--board", "--port", self.port, "--seed", 1)
        self.game = self._start(*usual, *options)
        self.reply = self.game.reply()

    def open(self, *options):
        """Starts the game, and opens its link."""
        self.start_game(*options)
        self.page.goto(self.link)
        self.catch_up()

    def reach(self, situation):
        """Opens a typed game, and plays it as far as one of the `SITUATIONS`."""
        options, typed = SITUATIONS[situation]
        self.open("--text", *options)
        for words in typed:
            game = self.reply["game"]
            rolled_the_sheep = game is not None and game["die"] == "sheep"
            self.type(words.format(wrong="pig" if rolled_the_sheep else "sheep"))

    @property
    def link(self):
        return link_file.read()

    def resize(self, screen):
        width, height = SIZES[screen]
        self.page.set_viewport_size({"width": width, "height": height})

    # Playing, one reply at a time

    def type(self, words):
        self.game.send(words)
        return self.next_reply()

    def tap(self, target):
        """Taps a locator, or the button of that name, and returns the game's reply."""
        control = self.button(target) if isinstance(target, str) else target
        control.tap()
        return self.next_reply()

    def tap_in_menu(self, target):
        self.open_menu()
        return self.tap(target)

    def open_menu(self):
        """Opens the menu if it is closed, and unfolds all of its sections."""
        time.sleep(BURST_GAP_SECONDS)
        if not self.page.get_by_role("dialog").is_visible():
            self.button("Grown-ups").tap()
        self.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")

    def next_reply(self):
        self.reply = self.game.reply()
        self.catch_up()
        return self.reply

    def catch_up(self):
        """Waits until the page shows the latest reply."""
        self.page.get_by_role("status").filter(has_text=self.reply["say"]).wait_for()

    def replies_so_far(self):
        """Returns the lines that the game has printed since the last ones were read."""
        time.sleep(REPLY_SECONDS)
        return self.game.unread_lines()

    # Touching, without waiting for anything

    def poke(self, spot):
        self.fingers("Start", a=spot)
        self.fingers("End")

    def fingers(self, kind, **spots):
        """Sends one touch event, in which each finger is named by a letter.

        A "Start" or a "Move" lists all the fingers that are down. An "End" lists those that lift,
        or none if they all do.
        """
        points = [{"x": x, "y": y, "id": ord(letter)} for letter, (x, y) in spots.items()]
        event = {"type": f"touch{kind}", "touchPoints": points}
        self._devtools.send("Input.dispatchTouchEvent", event)

    # Looking

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    @property
    def answers(self):
        return self.page.locator("#answers button:visible")

    def wait_until_bright(self):
        self.page.locator('#answers [aria-disabled="false"]').first.wait_for()

    def ready_spot(self, index=-1):
        """Waits until the answers can be tapped, and returns the middle of one of them."""
        self.wait_until_bright()
        box = self.answers.nth(index).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    @property
    def path_description(self):
        """This is where the figures stand, as a screen reader is told it."""
        return self.page.locator("#scene").get_attribute("aria-label")

    @property
    def current_child(self):
        return self.page.locator("li[aria-current]").inner_text()

    @property
    def focused_id(self):
        return self.page.evaluate("document.activeElement.id")
