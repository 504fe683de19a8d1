"""The picture board in Chromium, with fingers."""

import re
import time

from simulation.command import free_port, wait_until

SIZES = {
    "laptop": (1280, 800),
    "pi": (800, 480),
    "tablet": (1024, 768),
    "tablet-upright": (768, 1024),
    "phone": (844, 390),
    "phone-upright": (390, 844),
}
# The options, and what is typed, to reach each state.
TWO = ("--players", "Mia,Tom")
RACE = (*TWO, "--rules", "race", "--die", "real")
WON = ("pig", "sheep", "Mia", "the pig is in the trailer", "done")
STATES = {
    "players": ((), ()),
    "guide": ((), ("how do we set up",)),
    "choose": (RACE, ()),
    "starter": (TWO, ()),
    "roll": (TWO, ("Mia",)),
    "clue": (TWO, ("Mia", "roll")),
    "wrong guess": (TWO, ("Mia", "roll", "{wrong}")),
    "wooden die": ((*TWO, "--die", "real"), ("Mia",)),
    "race roll": ((*TWO, "--rules", "race"), ("pig", "sheep", "Mia")),
    "missed roll": (RACE, ("pig", "sheep", "Mia", "farmer")),
    "drive": (TWO, ("Tom", "I rolled the sheep", "the pig is in the trailer")),
    "lap": (RACE, WON),
    "again": (RACE, (*WON, "done")),
    "who": (TWO, ("Mia", "we are one")),
    "check": (TWO, ("Mia", "roll", "start again")),
    "paused": (TWO, ("Mia", "pause")),
    "resting": (TWO, ("Mia", "stop")),
}


class BoardPage:
    def __init__(self, page, start):
        self.page, self._start, self.port = page, start, free_port()
        self._touch = page.context.new_cdp_session(page)

    def run(self, *options):
        arguments = ("play", "--json", "--board", "--port", self.port, "--seed", 1, *options)
        self.game = self._start(*arguments)
        self.reply = self.game.reply()

    def open(self, *options):
        self.run(*options)
        self.page.goto(self.link())
        self.catch_up()

    def reach(self, state):
        options, typed = STATES[state]
        self.open("--text", *options)
        for words in typed:
            rolled = self.reply["game"] and self.reply["game"]["die"]
            self.type(words.format(wrong="pig" if rolled == "sheep" else "sheep"))

    def link(self):
        """The latest that the game has printed, on loopback."""
        wait_until(lambda: "http://" in self.game.stderr)
        return re.sub("//[^:]*", "//127.0.0.1", re.findall(r"http://\S+", self.game.stderr)[-1])

    def catch_up(self):
        self.page.get_by_role("status").filter(has_text=self.reply["say"]).wait_for()

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def tap(self, target):
        (self.button(target) if isinstance(target, str) else target).tap()
        return self.next_reply()

    def type(self, words):
        self.game.send(words)
        return self.next_reply()

    def next_reply(self):
        self.reply = self.game.reply()
        self.catch_up()
        return self.reply

    def open_menu(self):
        time.sleep(1)  # Or the next tap may pass for part of a burst.
        if not self.page.get_by_role("dialog").is_visible():
            self.button("Grown-ups").tap()
        self.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")

    @property
    def answers(self):
        return self.page.locator("#answers button:visible")

    def ready_spot(self, index=-1):
        self.page.locator('#answers [aria-disabled="false"]').first.wait_for()
        box = self.answers.nth(index).bounding_box()
        return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2

    def fingers(self, kind, **spots):
        """ "Start" and "Move" list all that are down, and "End" those that lift."""
        points = [{"x": x, "y": y, "id": ord(name)} for name, (x, y) in spots.items()]
        self._touch.send(
            "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": points}
        )

    def poke(self, spot):
        self.fingers("Start", a=spot)
        self.fingers("End")

    def replies_so_far(self):
        time.sleep(0.4)
        return self.game.unread_lines()

    @property
    def path(self):
        return self.page.locator("#scene").get_attribute("aria-label")
