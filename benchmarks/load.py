"""python -m benchmarks.load: many households at once, verified and saving to SQLite."""

import argparse
import contextlib
import json
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection, HTTPException
from pathlib import Path

import numpy as np
import psutil
from ask_sdk_core.skill import CustomSkill
from ask_sdk_core.skill_builder import SkillBuilder
from cryptography import x509

from simulation.alexa import SKILL_ID, SimulatedEcho
from simulation.authority import amazon
from simulation.command import Tractor, free_port, is_open, wait_until
from skill.alexa.handlers import build_skill
from skill.alexa.verify import Verifier
from skill.alexa.web import create_app
from skill.saves.sqlite import SqliteStore
from skill.saves.transaction import key_of
from skill.serving import listen

HOUSEHOLDS, HELLO_REQUESTS = 200, 30


def hello_world() -> CustomSkill:
    builder = SkillBuilder()

    @builder.request_handler(lambda _: True)
    def hello(handler_input):
        return handler_input.response_builder.speak("Hello, world!").ask("Hello?").response

    return builder.create()


def serve(which: str, folder: Path, port: int) -> None:
    """What `tractor serve` runs, but trusting the benchmark's own certificate authority."""
    skill = hello_world() if which == "hello" else build_skill(SqliteStore(folder / "saves"))
    roots = x509.load_pem_x509_certificates((folder / "root.pem").read_bytes())
    verifier = Verifier(roots, fetch=lambda _: (folder / "chain.pem").read_bytes())
    app = create_app(lambda: skill, skill_id=SKILL_ID, verifier=verifier)
    listen(app, host="127.0.0.1", port=port).run()


class Run:
    def __init__(self, which: str, folder: Path) -> None:
        self._which, self._folder, self._port = which, folder, free_port()
        root, self._alexa = amazon()
        (folder / "root.pem").write_bytes(root.pem)
        (folder / "chain.pem").write_bytes(self._alexa.chain)
        self.latencies, self.resumed = [], []
        self._restarted = threading.Event()

    def start(self) -> Tractor:
        command = (sys.executable, "-m", "benchmarks.load", "--serve")
        server = Tractor(self._which, self._folder, self._port, command=command)
        wait_until(lambda: is_open(self._port))
        return server

    def household(self, number: int, connection: HTTPConnection) -> SimulatedEcho:
        def send(event):
            body = json.dumps(event).encode()
            headers, began = self._alexa.headers(body), time.monotonic()
            connection.request("POST", "/", body, headers)
            response = connection.getresponse()
            answer = json.loads(response.read())
            assert response.status == 200, answer
            self.latencies.append(time.monotonic() - began)
            return answer

        return SimulatedEcho(send, user=f"household {number}")

    def play(self, number: int) -> None:
        with contextlib.closing(HTTPConnection("127.0.0.1", self._port, timeout=8)) as connection:
            family = self.household(number, connection)
            family.launch()
            if self._which == "hello":
                for _ in range(HELLO_REQUESTS):
                    family.say("pig")
                return
            while not (family.attributes["game"] or {}).get("over"):
                try:
                    family.play_on()
                except (ConnectionError, HTTPException):
                    connection.close()
                    self.come_back(family)
            final = family.attributes
            family.launch()
            assert family.attributes["game"] == final["game"], "the save is not the finished game"

    def come_back(self, family: SimulatedEcho) -> None:
        """The session died with the server. The save must be this game, at most one step on."""
        before = family.attributes
        assert self._restarted.wait(30), "a connection broke with no kill"
        family.launch()
        after = family.attributes
        if before["game"]:
            assert after["game"]["seed"] == before["game"]["seed"], "a lost or crossed game"
            assert _progress(after) - _progress(before) in (0, 1)
        self.resumed.append(family)

    def measure(self, kill_after: int | None = None) -> str:
        with contextlib.ExitStack() as stack, ThreadPoolExecutor(HOUSEHOLDS) as pool:
            server = stack.enter_context(self.start())
            began, cpu = time.monotonic(), _cpu(server)
            games = [pool.submit(self.play, number) for number in range(HOUSEHOLDS)]
            if kill_after:
                wait_until(lambda: len(self.latencies) > kill_after)
                server.kill()
                server, cpu = stack.enter_context(self.start()), None
                self._restarted.set()
            for game in games:
                game.result()
            count = len(self.latencies)
            self.throughput = count / (time.monotonic() - began)
            cost = "" if cpu is None else f", {1000 * (_cpu(server) - cpu) / count:.2f} ms CPU each"
            assert server.stderr == "", server.stderr
        slow = 1000 * np.percentile(self.latencies, 99)
        return f"{count} requests, {self.throughput:.0f} a second, p99 {slow:.0f} ms{cost}"


def _cpu(server: Tractor) -> float:
    return sum(psutil.Process(server.process.pid).cpu_times()[:2])


def _progress(attributes: dict) -> int:
    """Rises by one with each roll, move and finished ride."""
    game = attributes["game"]
    return game["rolls"] + sum(game["positions"].values()) + 6 * sum(game["rides"].values())


def fill(folder: Path, count: int) -> None:
    with contextlib.closing(SqliteStore(folder / "saves")) as saves:
        family = SimulatedEcho.at(saves)
        family.roll(*["pig", "sheep", "farmer"] * 4)
        text = saves.get(key_of("amzn1.ask.account.test"))
        for number in range(count):
            saves.put(key_of(f"earlier household {number}"), text, replacing=None)


def report(title: str, which: str, saved: int = 0, kill_after: int | None = None) -> Run:
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder), saved)
        run = Run(which, Path(folder))
        print(f"{title}: {run.measure(kill_after)}", flush=True)
    return run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--serve", nargs=3, help=argparse.SUPPRESS)
    if arguments := parser.parse_args().serve:
        serve(arguments[0], Path(arguments[1]), int(arguments[2]))
        return
    hello = report("Hello world", "hello")
    game = report("The game, 1,000 saves", "game", saved=1000)
    report("The game, 10,000 saves", "game", saved=10_000)
    killed = report("The game, killed midway", "game", saved=1000, kill_after=4000)
    print(
        f"{len(killed.resumed)} households came back after the kill. No game was lost or crossed."
    )
    print(f"Throughput over hello world's: {game.throughput / hello.throughput:.2f}")


if __name__ == "__main__":
    main()
