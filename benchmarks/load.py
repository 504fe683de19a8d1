"""This benchmark has many households play at once, with signed requests and saves in SQLite.

Run it with `python -m benchmarks.load`.
"""

import argparse
import contextlib
import json
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from http import HTTPStatus
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import numpy as np
import psutil

from benchmarks.load_server import CHAIN_FILE, GAME, HELLO_WORLD, ROOT_FILE, SAVES_FILE
from game_core import TARGET
from simulation.alexa import USER_ID, JsonObject, SimulatedEcho
from simulation.authority import fake_amazon_keys
from simulation.command import TractorProcess, free_port, is_open, wait_until
from skill.saves.sqlite import SqliteStore
from skill.saves.transaction import key_of

HOUSEHOLDS = 200
HELLO_REQUESTS = 30  # Each household sends hello world this many, after its launch.
REQUESTS_BEFORE_THE_KILL = 4000
ALEXA_TIMEOUT_SECONDS = 8
RESTART_TIMEOUT_SECONDS = 30


@dataclass(frozen=True)
class LoadResult:
    """This is how the server coped with one run."""

    latencies: list[float]  # Each request took this many seconds.
    seconds: float
    server_cpu_seconds: float | None  # It is unknown if the server was killed.
    households_resumed: int  # This many came back after a kill.

    @property
    def throughput(self) -> float:
        return len(self.latencies) / self.seconds

    def __str__(self) -> str:
        count = len(self.latencies)
        p99_ms = 1000 * np.percentile(self.latencies, 99)
        text = f"{count} requests, {self.throughput:.0f} a second, p99 {p99_ms:.0f} ms"
        if self.server_cpu_seconds is not None:
            text += f", {1000 * self.server_cpu_seconds / count:.2f} ms CPU each"
        return text


class LoadRun:
    """A run starts a server for one skill, and has every household use it from its own thread."""

    def __init__(self, skill_name: str, folder: Path) -> None:
        self._skill_name = skill_name
        self._folder = folder
        self._port = free_port()
        root, self._signer = fake_amazon_keys()
        (folder / ROOT_FILE).write_bytes(root.pem)
        (folder / CHAIN_FILE).write_bytes(self._signer.chain)
        self._latencies: list[float] = []
        self._resumed: list[SimulatedEcho] = []
        self._restarted = threading.Event()

    def measure(self, kill_after: int | None) -> LoadResult:
        """Runs until all have finished. After `kill_after` requests, it kills the server once."""
        with contextlib.ExitStack() as servers, ThreadPoolExecutor(HOUSEHOLDS) as pool:
            server = servers.enter_context(self._start_server())
            began = time.monotonic()
            cpu_before = _cpu_seconds(server)
            visits = [pool.submit(self._visit, number) for number in range(HOUSEHOLDS)]
            if kill_after:
                wait_until(lambda: len(self._latencies) > kill_after)
                server.kill()
                server = servers.enter_context(self._start_server())
                self._restarted.set()
            for visit in visits:
                visit.result()
            seconds = time.monotonic() - began
            cpu_seconds = None if kill_after else _cpu_seconds(server) - cpu_before
            assert server.stderr == "", server.stderr
        return LoadResult(self._latencies, seconds, cpu_seconds, len(self._resumed))

    def _start_server(self) -> TractorProcess:
        command = (sys.executable, "-m", "benchmarks.load_server")
        server = TractorProcess(self._skill_name, self._folder, self._port, command=command)
        wait_until(lambda: is_open(self._port))
        return server

    def _post(self, connection: HTTPConnection, envelope: JsonObject) -> JsonObject:
        """Sends a signed request, notes how long it took, and returns the answer."""
        body = json.dumps(envelope).encode()
        headers = self._signer.headers(body)
        began = time.monotonic()
        connection.request("POST", "/", body, headers)
        response = connection.getresponse()
        answer = json.loads(response.read())
        assert response.status == HTTPStatus.OK, answer
        self._latencies.append(time.monotonic() - began)
        return answer

    def _visit(self, number: int) -> None:
        """Makes all of one household's requests, over one connection."""
        connection = HTTPConnection("127.0.0.1", self._port, timeout=ALEXA_TIMEOUT_SECONDS)
        with contextlib.closing(connection):
            echo = SimulatedEcho(partial(self._post, connection), user=f"household {number}")
            echo.launch()
            if self._skill_name == HELLO_WORLD:
                for _ in range(HELLO_REQUESTS):
                    echo.say("pig")
            else:
                self._play_a_game(echo, connection)

    def _play_a_game(self, echo: SimulatedEcho, connection: HTTPConnection) -> None:
        """Plays to the end, and checks that the finished game is what was saved."""
        while not _is_over(echo.attributes["game"]):
            try:
                echo.play_on()
            except (ConnectionError, HTTPException):
                connection.close()
                self._come_back(echo)
        finished_game = echo.attributes["game"]
        echo.launch()
        assert echo.attributes["game"] == finished_game, "the save is not the finished game"

    def _come_back(self, echo: SimulatedEcho) -> None:
        """Opens a new session after the kill. The save must be this game, at most one step on."""
        before = echo.attributes["game"]
        assert self._restarted.wait(RESTART_TIMEOUT_SECONDS), "a connection broke with no kill"
        echo.launch()
        after = echo.attributes["game"]
        if before:
            assert after["seed"] == before["seed"], "a lost or crossed game"
            assert _progress(after) - _progress(before) in (0, 1)
        self._resumed.append(echo)


def _cpu_seconds(server: TractorProcess) -> float:
    times = psutil.Process(server.process.pid).cpu_times()
    return times.user + times.system


def _is_over(stored_game: JsonObject | None) -> bool:
    """Says whether the game has ended. It doesn't decode it, which would slow the clients."""
    return stored_game is not None and stored_game.get("over", False)


def _progress(stored_game: JsonObject) -> int:
    """Returns a count that rises by one with each roll, each move and each finished ride."""
    steps_on_the_path = sum(stored_game["positions"].values())
    rides = sum(stored_game["rides"].values())
    # The end of a ride takes its passenger's steps off the path, so it has to make up for them.
    return stored_game["rolls"] + steps_on_the_path + (TARGET + 1) * rides


def fill_with_saves(folder: Path, count: int) -> None:
    """Saves copies of a game in mid-play, for that many other households."""
    with contextlib.closing(SqliteStore(folder / SAVES_FILE)) as saves:
        faces = ["pig", "sheep", "farmer"] * 4
        SimulatedEcho.at(saves).roll(*faces)
        saved_game = saves.get(key_of(USER_ID))
        assert saved_game is not None
        for number in range(count):
            saves.put(key_of(f"earlier household {number}"), saved_game, replacing=None)


def measure_and_print(
    title: str, skill_name: str, other_saves: int = 0, kill_after: int | None = None
) -> LoadResult:
    with tempfile.TemporaryDirectory() as folder:
        fill_with_saves(Path(folder), other_saves)
        result = LoadRun(skill_name, Path(folder)).measure(kill_after)
    print(f"{title}: {result}", flush=True)
    return result


def main() -> None:
    argparse.ArgumentParser(description=__doc__).parse_args()
    hello = measure_and_print("Hello world", HELLO_WORLD)
    game = measure_and_print("The game, 1,000 saves", GAME, other_saves=1000)
    measure_and_print("The game, 10,000 saves", GAME, other_saves=10_000)
    killed = measure_and_print(
        "The game, killed midway", GAME, other_saves=1000, kill_after=REQUESTS_BEFORE_THE_KILL
    )
    resumed = killed.households_resumed
    print(f"{resumed} households came back after the kill. No game was lost or crossed.")
    print(f"Throughput over hello world's: {game.throughput / hello.throughput:.2f}")


if __name__ == "__main__":
    main()
