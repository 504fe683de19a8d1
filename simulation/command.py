"""These helpers run the `tractor` command as a real process, and play with it."""

import contextlib
import json
import queue
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, Self

COMMAND = (sys.executable, "-m", "offline_voice")
TIMEOUT_SECONDS = 60  # After this many seconds, whatever was awaited has failed to come.
LONGEST_RUN_SECONDS = 120
POLL_SECONDS = 0.02

JsonReply = dict[str, Any]  # This is a line of `tractor play --json`, parsed.


def run(
    *arguments: object, typed: str = "", command: Sequence[str | Path] = COMMAND, **options: Any
) -> subprocess.CompletedProcess[str]:
    """Runs the command to its end, with `typed` as its input. Options go to `subprocess.run`."""
    return subprocess.run(
        [*command, *map(str, arguments)],
        input=typed,
        capture_output=True,
        encoding="utf-8",
        timeout=LONGEST_RUN_SECONDS,
        **options,
    )


def play(*arguments: object, typed: Iterable[str] = (), **options: Any) -> list[JsonReply]:
    """Types the lines into a game, which must end cleanly, and returns all its replies."""
    lines = "".join(f"{line}\n" for line in typed)
    result = run("play", "--text", "--json", *arguments, typed=lines, **options)
    assert result.returncode == 0, result.stderr
    assert result.stderr == "", result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


def wait_until(condition: Callable[[], object]) -> None:
    """Returns once the condition holds, and fails if that takes too long."""
    deadline = time.monotonic() + TIMEOUT_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(POLL_SECONDS)


def is_open(port: int) -> bool:
    """Says whether anything is listening at that port on loopback."""
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


class TractorProcess:
    """This is a running `tractor` process, which can be typed to and read a line at a time.

    Leaving its `with` block kills it. Options go to `subprocess.Popen`.
    """

    def __init__(
        self, *arguments: object, command: Sequence[str | Path] = COMMAND, **options: Any
    ) -> None:
        self._stderr = tempfile.NamedTemporaryFile("a")  # noqa: SIM115
        self.process = subprocess.Popen(
            [*command, *map(str, arguments)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._stderr,
            encoding="utf-8",
            **options,
        )
        self.arrived: float | None = None  # The line that was last read was printed at this time.
        self._timed_lines: queue.SimpleQueue[tuple[float, str]] = queue.SimpleQueue()
        self._reader = threading.Thread(target=self._collect_lines, daemon=True)
        self._reader.start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()
        with contextlib.suppress(BrokenPipeError), self.process:
            pass  # Leaving the process's own `with` block closes its pipes.
        self._stderr.close()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self._reader.join()

    def _collect_lines(self) -> None:
        assert self.process.stdout
        for line in self.process.stdout:
            self._timed_lines.put((time.monotonic(), line))

    @property
    def stderr(self) -> str:
        """Returns all that it has written to standard error so far."""
        return Path(self._stderr.name).read_text(encoding="utf-8")

    def line(self, timeout: float = TIMEOUT_SECONDS) -> str:
        """Waits for the next line of output, and returns it."""
        self.arrived, line = self._timed_lines.get(timeout=timeout)
        return line

    @property
    def has_printed(self) -> bool:
        """Says whether a line is waiting to be read."""
        return not self._timed_lines.empty()

    def unread_lines(self) -> list[str]:
        return [self.line() for _ in range(self._timed_lines.qsize())]

    def reply(self, timeout: float = TIMEOUT_SECONDS) -> JsonReply:
        """Waits for the next reply of `--json`, and skips any other line before it."""
        while True:
            message = json.loads(self.line(timeout))
            if "say" in message:
                return message

    def await_listening(self) -> None:
        """Waits for the next line, which must say that the game is now listening."""
        message = json.loads(self.line())
        assert message == {"listening": True}, message

    def send(self, text: str) -> None:
        """Types a line, and does not wait for a reply."""
        print(text, file=self.process.stdin, flush=True)

    def type(self, text: str) -> JsonReply:
        """Types a line, and returns the reply."""
        self.send(text)
        return self.reply()


def next_words(reply: JsonReply) -> str:
    """Returns what a family that just wants to play says next."""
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
            return game["die"] or f"I rolled the {_most_useful_face(game)}"
        case "ride":
            last_words = reply["say"][-10:]
            return "done" if "done" in last_words else "drive the tractor"
        case "yes_no":
            is_offering_another_game = game and game["over"]
            return "no" if is_offering_another_game else "yes"
    return "roll the die"


def _most_useful_face(game: dict[str, Any]) -> str:
    """Returns the figure that is furthest behind, or in the race the child's own.

    With those faces on the wooden die, the game is sure to end.
    """
    if game["rules"] == "race":
        return next(figure for figure, owner in game["owners"].items() if owner == game["turn"])
    return min(game["rides"], key=lambda figure: (game["rides"][figure], game["positions"][figure]))
