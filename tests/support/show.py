"""An Echo Show: Amazon's own renderer in Chromium, in front of a household's Echo."""

from pathlib import Path

from simulation.alexa import SimulatedEcho

NODE = Path(__file__).parents[1] / "node"
RENDERER = NODE / "node_modules" / "apl-viewhost-web" / "index.js"
SCREENS = {
    "round": (480, 480),
    "small": (960, 480),
    "medium": (960, 600),
    "wide": (1024, 600),
    "large": (1280, 800),
    "television": (960, 540),
}
RIDE = ("red", "the pig is in the trailer", "yes")
STATES = {
    "players": (),
    "guide": ("how do we set up",),
    "choose": ("two", "race"),
    "starter": ("three",),
    "roll": ("two", "blue"),
    "clue": ("two", "blue", "roll", "cow"),
    "drive": ("two", *RIDE),
    "driving": ("two", *RIDE, "drive"),
    "lap": ("two", "race", "pig", "sheep", *RIDE, "drive", "done"),
    "again": ("one", "race", "pig", *RIDE[1:], "drive", "done"),
    "check": ("two", "red", "roll", "start again"),
    "who": ("two", "red", "we are one"),
}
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


class Show(SimulatedEcho):
    """Its clock runs only when it is told to."""

    def __init__(self, send, page, screen="small"):
        super().__init__(send, has_a_screen=True)
        self.page, self.screen = page, screen
        page.route("**/*", lambda route: route.abort())  # The renderer asks for a font.
        page.clock.install(time=0)
        page.clock.pause_at(1000)
        page.set_content('<body style="margin: 0; font-family: sans-serif">')
        # It waits for an event, so it must be called before that can come.
        page.add_script_tag(
            content=f"{RENDERER.read_text()}\nvar engine = AplRenderer.initEngine()"
        )

    def draw(self):
        width, height = SCREENS[self.screen]
        self.page.set_viewport_size({"width": width, "height": height})
        self.page.evaluate(DRAW, [self.directive, width, height, self.screen])
        self.page.clock.run_for(50)

    def let_pass(self, seconds):
        self.page.clock.fast_forward(round(1000 * seconds))
        self.page.clock.run_for(100)
        self.wait(seconds=seconds)

    def sent(self):
        return self.page.evaluate("sent.splice(0)")

    def pass_on(self):
        """Sends the skill the document's one event, and draws the response."""
        [[argument]] = self.sent()
        self.event(argument)
        if not self.ended:
            self.draw()

    def settle(self):
        """Waits for any timer, and until taps count."""
        self.let_pass(self.picture["wait"] / 1000)
        if self.picture["timer"]:
            self.pass_on()
            self.settle()

    def reach(self, state):
        self.launch()
        self.say(*STATES[state])
        self.draw()
        self.settle()

    @property
    def buttons(self):
        """Their boxes, from left to right."""
        frames = self.page.locator('#view [style*="border-width: 3px"]:visible')
        return [one.bounding_box() for one in frames.all()]

    def touch(self, box):
        self.page.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        self.page.clock.run_for(100)
