"""This helper starts `tractor serve` for a test, and talks to it as a household would."""

import requests

from simulation.alexa import SimulatedEcho
from simulation.command import free_port, is_open, wait_until


class RunningSkillServer:
    """This is a real server on loopback. `start` is the fixture of that name, which stops it."""

    def __init__(self, start, arguments=("--no-verify",), **options):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.command = start("serve", "--port", self.port, *arguments, **options)
        self.process = self.command.process
        wait_until(lambda: is_open(self.port))

    def send(self, event):
        response = requests.post(self.url, json=event)
        response.raise_for_status()
        return response.json()

    def household(self, user):
        return SimulatedEcho(self.send, user=user)
