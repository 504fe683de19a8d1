"""The board's server answers a paired browser, and refuses strangers and malformed requests."""

import contextlib
import shutil
import socket
import threading

import psutil
import pytest
import requests

from offline_voice.home import pairing
from offline_voice.home.settings import Settings
from offline_voice.screens.board import link_file
from offline_voice.screens.board.access import TICKET_SECONDS, BoardAccess
from offline_voice.screens.board.app import create_app
from offline_voice.screens.board.service import BoardOptions, BoardService
from offline_voice.table.host import Host
from offline_voice.table.household import Household
from offline_voice.table.inputs import End, Inputs
from offline_voice.table.view import Exchange
from simulation.command import free_port, run
from skill import Die, LaunchChoices, Options
from tests.support.released import SAVED

# These addresses are only written into requests that never leave the process.
COMPUTER_ADDRESS = "192.0.2.1"
TABLET_ADDRESS = "192.0.2.7"
OTHER_SITES = [
    {"Host": "elsewhere.example"},
    {"Origin": "http://elsewhere.example"},
    {"Origin": "null"},
]


@pytest.fixture
def inputs():
    return Inputs()


@pytest.fixture
def service(inputs, offline):
    """Gives the board's parts, showing the greeting. They listen on no socket."""
    service = BoardService(inputs, BoardOptions(port=80))
    service.board.show(Exchange(None, offline().reply))
    return service


@pytest.fixture
def secret(service):
    return service.server.access.secret


@pytest.fixture
def app(service):
    return create_app(service.board, service.menu, service.server, how_to_restart="")


@pytest.fixture
def computer(app):
    """Gives a client on the computer itself."""
    return app.test_client()


@pytest.fixture
def tablet(app, service, monkeypatch):
    """Gives a client on the home network, with which the board is shared."""
    monkeypatch.setattr(pairing, "addresses", lambda: [COMPUTER_ADDRESS])
    service.server.is_shared = True
    service.server.refresh_hosts()
    client = app.test_client()
    client.environ_base["REMOTE_ADDR"] = TABLET_ADDRESS
    return client


def step_shown_to(client, secret):
    return client.get(f"/{secret}/state").json["step"]


# Who is let in


@pytest.mark.parametrize("device", ["computer", "tablet"])
@pytest.mark.parametrize(
    ("path", "status_when_paired"),
    [
        ("/", 200),
        ("/state", 200),
        ("/system", 200),
        ("/devices", 200),
        ("/static/board.js", 200),
        ("/tap", 405),
        ("/ticket", 405),
        ("/nothing", 404),
    ],
)
def test_every_request_needs_the_secret(request, secret, device, path, status_when_paired):
    client = request.getfixturevalue(device)
    for wrong_prefix in ("", f"/{secret[:-1]}", f"/{secret}0", "/\u00e9"):
        assert client.get(wrong_prefix + path).status_code == 403
        assert client.post(wrong_prefix + path).status_code == 403

    own_host = {"Host": COMPUTER_ADDRESS if device == "tablet" else "127.0.0.1"}
    with client.get(f"/{secret}{path}", headers=own_host) as paired:
        assert paired.status_code == status_when_paired
    for headers in OTHER_SITES:
        assert client.get(f"/{secret}{path}", headers=headers).status_code in (400, 403)


@pytest.mark.parametrize("headers", OTHER_SITES)
def test_other_sites_cannot_tap(computer, secret, inputs, headers):
    path = f"/{secret}/tap"
    tap = {"step": step_shown_to(computer, secret), "command": "number number=2"}
    assert computer.post(path, json=tap, headers=headers).status_code in (400, 403)
    assert computer.post(path, data=tap).status_code == 415  # So a form on another site sends it.
    assert inputs.empty()
    assert computer.post(path, json=tap, headers={"Origin": "http://localhost"}).status_code == 204


def test_only_the_computer_itself_lets_a_tablet_in_and_only_with_the_secret(
    computer, tablet, service, secret
):
    def set_shared_at_once(shared):
        service.server.is_shared = shared

    def share(client, value):
        return client.post(f"/{secret}/system", json={"action": "tablet", "value": value})

    def tablet_statuses():
        return {
            "plain": tablet.get("/system").status_code,
            "secret": tablet.get(f"/{secret}/system").status_code,
        }

    service.server.set_shared = set_shared_at_once
    service.server.is_shared = False
    assert tablet_statuses() == {"plain": 403, "secret": 403}
    share(computer, "on")
    assert tablet_statuses() == {"plain": 403, "secret": 200}
    assert share(tablet, "off").status_code == 409
    assert tablet_statuses() == {"plain": 403, "secret": 200}
    share(computer, "off")
    assert tablet_statuses() == {"plain": 403, "secret": 403}


def test_a_page_that_is_unpaired_while_it_waits_gets_no_state(computer, service, secret, home):
    version = computer.get(f"/{secret}/state").json["version"]
    service.board.visited.clear()

    def unpair_during_the_poll():
        service.board.visited.wait()
        pairing.path().unlink()
        service.server.access.reload_secret()
        service.board.show_problem("This ends the poll.")

    threading.Thread(target=unpair_during_the_poll).start()
    assert computer.get(f"/{secret}/state?after={version}").status_code == 403


def test_a_fault_is_logged_without_the_secret(computer, service, secret, monkeypatch, caplog):
    monkeypatch.setattr(service.menu, "status", lambda: 1 / 0)
    assert computer.get(f"/{secret}/system").status_code == 500
    assert "/system" in caplog.text
    assert secret not in caplog.text


# Tickets


def test_a_ticket_leads_to_the_board_once(computer, secret):
    ticket = computer.post(f"/{secret}/ticket").json["ticket"]
    assert computer.get(f"/{ticket}/").location == f"/{secret}/"
    assert computer.get(f"/{ticket}/").status_code == 403


def test_a_ticket_expires():
    now = 0
    access = BoardAccess(clock=lambda: now)
    used_in_time = access.issue_ticket()
    used_too_late = access.issue_ticket()
    now = TICKET_SECONDS - 1
    assert access.redeem_ticket(used_in_time)
    now = TICKET_SECONDS + 1
    assert not access.redeem_ticket(used_too_late)


def test_a_tablet_can_neither_get_nor_use_a_ticket(computer, tablet, secret):
    assert tablet.post(f"/{secret}/ticket").status_code == 409
    ticket = computer.post(f"/{secret}/ticket").json["ticket"]
    assert tablet.get(f"/{ticket}/").status_code == 403


# Taps and the menu


@pytest.mark.parametrize(
    "body",
    [
        [],
        {},
        {"names": []},
        {"names": [["Mia"]]},
        {"step": "x", "command": 5},
        {"step": "x", "command": "silence"},
    ],
)
def test_a_malformed_tap_is_refused(computer, secret, body):
    assert computer.post(f"/{secret}/tap", json=body).status_code == 400


def test_a_deeply_nested_tap_is_refused(computer, secret):
    body = '{"names":' + "[" * 990 + "]" * 990 + "}"
    response = computer.post(f"/{secret}/tap", data=body, content_type="application/json")
    assert response.status_code == 400


def test_only_what_is_on_offer_can_be_tapped(computer, secret, inputs):
    tap = {"step": step_shown_to(computer, secret), "offer": "roll"}
    assert computer.post(f"/{secret}/tap", json=tap).status_code == 409
    assert inputs.empty()


def test_taps_on_one_question_count_once(computer, service, secret, inputs, saves):
    choices = LaunchChoices(players=1, die=Die.REAL)
    host = Host(Household(saves, Options()), [service.board], None, Settings(), choices=choices)
    tap = {"step": step_shown_to(computer, secret), "offer": "pig"}
    for _ in range(2):
        assert computer.post(f"/{secret}/tap", json=tap).status_code == 204
    inputs.put(End.OF_INPUT)
    host.run(inputs)

    assert computer.post(f"/{secret}/tap", json=tap).status_code == 409
    state = computer.get(f"/{secret}/state").json
    assert state["game"]["positions"]["pig"] == 1
    assert "didn't count" in state["problem"]


def test_the_menu_drops_only_a_taught_word(computer, secret, home):
    for name in ("word-1.json", "settings-1.json"):
        shutil.copy(SAVED / name, home)
    assert computer.get(f"/{secret}/system").json["words"] == [["word-1.json", "a word for pig"]]
    for value in ("settings-1.json", "../home/settings-1.json", ["x"], "word-1.json"):
        response = computer.post(f"/{secret}/system", json={"action": "drop", "value": value})
        assert response.status_code == 204
    assert {path.name for path in home.iterdir()} == {"settings-1.json", "pairing"}


# The real socket


@pytest.mark.parametrize(("options", "address"), [((), "127.0.0.1"), (("--lan",), "0.0.0.0")])
def test_only_the_flag_leaves_loopback(start, options, address):
    game = start("play", "--text", "--json", "--board", "--port", free_port(), *options)
    game.reply()
    [listening] = psutil.Process(game.process.pid).net_connections()
    assert listening.laddr.ip == address


def test_a_busy_port_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("play", "--text", "--board", "--port", taken.getsockname()[1])
    assert result.returncode == 1
    assert "--port" in result.stderr


def test_idle_connections_are_closed_and_never_use_up_the_games_files(start):
    port = free_port()
    game = start("play", "--text", "--json", "--board", "--port", port)
    game.reply()
    with contextlib.ExitStack() as stack:
        idle = [
            stack.enter_context(socket.create_connection(("127.0.0.1", port), timeout=60))
            for _ in range(300)
        ]
        assert psutil.Process(game.process.pid).num_fds() < 250
        assert idle[0].recv(1) == b""  # The server has closed the oldest.
        assert requests.get(f"{link_file.read()}state", timeout=60).json()["offers"]
