"""The `tractor` command as a real process."""

import contextlib
import json
import queue
import socket
import subprocess
import sys
import tempfile
import threading
import time

COMMAND = (sys.executable, "-m", "offline_voice")
PATIENCE = 60


def run(*arguments, typed="", command=COMMAND, **options):
    return subprocess.run(
        [*command, *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=120,
        **options,
    )


def play(*arguments, typed=(), **options):
    """The replies to a typed game that must end cleanly."""
    lines = "".join(f"{line}\n" for line in typed)
    result = run("play", "--text", "--json", *arguments, typed=lines, **options)
    assert (result.returncode, result.stderr) == (0, "")
    return [json.loads(line) for line in result.stdout.splitlines()]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def is_open(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class Tractor:
    def __init__(self, *arguments, command=COMMAND, **options):
        self._stderr = tempfile.NamedTemporaryFile("a")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            encoding="utf-8",
            **options,
        )
        self._lines = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        self.arrived = None  # When the latest line that was taken had been printed.

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.kill()
        with contextlib.suppress(BrokenPipeError), self.process:
            pass  # Leaving closes its pipes.
        self._stderr.close()

    def kill(self):
        self.process.kill()
        self.process.wait()
        self._reader.join()

    def _read(self):
        for line in self.process.stdout:
            self._lines.put((time.monotonic(), line))

    @property
    def stderr(self):
        with open(self._stderr.name, encoding="utf-8") as file:
            return file.read()

    def line(self, timeout=PATIENCE):
        self.arrived, line = self._lines.get(timeout=timeout)
        return line

    @property
    def has_printed(self):
        return not self._lines.empty()

    def unread_lines(self):
        return [self.line() for _ in range(self._lines.qsize())]

    def reply(self, timeout=PATIENCE):
        while "say" not in (line := json.loads(self.line(timeout))):
            pass
        return line

    def await_listening(self):
        assert json.loads(self.line()) == {"listening": True}

    def send(self, text):
        print(text, file=self.process.stdin, flush=True)

    def type(self, text):
        self.send(text)
        return self.reply()


def next_words(reply):
    """What a family that just wants to play says next."""
    game = reply["game"]
    match reply["asking"]:
        case "players" | "starter":
            return "two"
        case "who":
            return "no"
        case "paused":
            return "let's play"
        case "choose":
            return "you choose"
        case "figure":
            return game["die"] or f"I rolled the {_furthest_behind(game)}"
        case "ride":
            return "done" if "done" in reply["say"][-10:] else "drive the tractor"
        case "yes_no":
            return "no" if game and game["over"] else "yes"
    return "roll the die"


def _furthest_behind(game):
    """Or in the race, the child's own figure."""
    if game["rules"] == "race":
        return next(figure for figure, owner in game["owners"].items() if owner == game["turn"])
    return min(game["rides"], key=lambda figure: (game["rides"][figure], game["positions"][figure]))
