"""A simulated Echo Show draws the skill's document with Amazon's own renderer, in Chromium."""

from pathlib import Path

from simulation.alexa import SimulatedEcho

NODE = Path(__file__).parents[1] / "node"
RENDERER = NODE / "node_modules" / "apl-viewhost-web" / "index.js"
# Each kind of screen has this width and height, in pixels.
SCREENS = {
    "round": (480, 480),
    "small": (960, 480),
    "medium": (960, 600),
    "wide": (1024, 600),
    "large": (1280, 800),
    "television": (960, 540),
}
BOARD_THE_PIG = ("the pig is in the trailer", "yes")
# Saying these words after a launch leads to each state of the screen.
STATES = {
    "players": (),
    "guide": ("how do we set up",),
    "choose": ("two", "race"),
    "starter": ("three",),
    "roll": ("two", "blue"),
    "clue": ("two", "blue", "roll", "cow"),
    "drive": ("two", "red", *BOARD_THE_PIG),
    "driving": ("two", "red", *BOARD_THE_PIG, "drive"),
    "lap": ("two", "race", "pig", "sheep", "red", *BOARD_THE_PIG, "drive", "done"),
    "again": ("one", "race", "pig", *BOARD_THE_PIG, "drive", "done"),
    "check": ("two", "red", "roll", "start again"),
    "who": ("two", "red", "we are one"),
}
DRAWING_MS = 50  # The renderer needs its clock to run this long to draw.
REACTING_MS = 100  # It needs this long to act on a touch or a timer.
BUTTON_SELECTOR = '#view [style*="border-width: 3px"]:visible'

# This script draws a directive, and collects the arguments of the document's events in `sent`.
DRAW = """async ([{document: template, datasources}, width, height, screen]) => {
  await engine;
  window.renderer?.destroy();
  document.body.innerHTML = '<div id="view"></div>';
  const content = AplRenderer.Content.create(JSON.stringify(template));
  content.addData("scene", JSON.stringify(datasources.scene));
  const isRound = screen === "round";
  window.sent = [];
  window.renderer = AplRenderer.default.create({
    content, view, theme: "dark", notLoadFonts: true, utcTime: 0, localTimeAdjustment: 0,
    viewport: {width, height, dpi: 160, isRound, shape: isRound ? "ROUND" : "RECTANGLE"},
    mode: screen === "television" ? "TV" : "HUB",
    environment: {agentName: "test", agentVersion: "1", allowOpenUrl: false, disallowVideo: true},
    onSendEvent: (event) => sent.push(event.arguments),
  });
  await renderer.init();
}"""


class SimulatedEchoShow(SimulatedEcho):
    """This Echo has a screen, which is a browser's page. Its clock runs only when it is told to."""

    def __init__(self, send, page, screen="small"):
        super().__init__(send, has_a_screen=True)
        self.page = page
        self.screen = screen
        page.route("**/*", lambda route: route.abort())  # The renderer asks for a font.
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.set_content('<body style="margin: 0; font-family: sans-serif">')
        # `initEngine` waits for an event, so it goes in the same script, before that can come.
        script = f"{RENDERER.read_text()}\nvar engine = AplRenderer.initEngine()"
        page.add_script_tag(content=script)

    def draw(self):
        """Draws the latest response."""
        width, height = SCREENS[self.screen]
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate(DRAW, [self.directive, width, height, self.screen])
        self.page.clock.run_for(DRAWING_MS)

    def let_pass(self, seconds):
        """Moves on both the screen's clock and the Echo's."""
        self.page.clock.fast_forward(round(1000 * seconds))
        self.page.clock.run_for(REACTING_MS)
        self.wait(seconds=seconds)

    def sent(self):
        """Returns the arguments of each event that the document has sent since the last call."""
        return self.page.evaluate("sent.splice(0)")

    def pass_on(self):
        """Sends the skill the document's one event, and draws the response."""
        [[argument]] = self.sent()
        self.event(argument)
        if not self.ended:
            self.draw()

    def settle(self):
        """Lets every timer run out and passes it on, and then waits until taps count."""
        self.let_pass(self.picture["wait"] / 1000)
        if self.picture["timer"]:
            self.pass_on()
            self.settle()

    def reach(self, state):
        """Launches the skill and brings it to one of the `STATES`, ready for a tap."""
        self.launch()
        self.say(*STATES[state])
        self.draw()
        self.settle()

    @property
    def buttons(self):
        """Returns the bounding box of each visible button, from left to right."""
        frames = self.page.locator(BUTTON_SELECTOR)
        return [frame.bounding_box() for frame in frames.all()]

    def touch(self, box):
        """Taps the middle of the box."""
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.page.clock.run_for(REACTING_MS)
