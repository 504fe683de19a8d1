import contextlib
import shutil
import socket

import psutil
import pytest
import requests

from offline_voice.home import pairing
from offline_voice.home.settings import Settings
from offline_voice.screens.board.computer import Computer
from offline_voice.screens.board.door import Door
from offline_voice.screens.board.server import create_app
from offline_voice.table.host import Host
from offline_voice.table.household import Household
from offline_voice.table.inputs import End, Inputs
from offline_voice.table.view import Exchange
from simulation.command import free_port, run
from skill import Die, LaunchChoices, Options
from tests.support.released import SAVED


@pytest.fixture
def inputs():
    return Inputs()


@pytest.fixture
def computer(inputs):
    return Computer(inputs, Door(80))


@pytest.fixture
def board(computer):
    return computer.board


@pytest.fixture
def client(computer):
    return create_app(computer, "").test_client()


@pytest.mark.parametrize(
    "headers",
    [{"Host": "elsewhere.example"}, {"Origin": "http://elsewhere.example"}, {"Origin": "null"}],
)
def test_other_sites_can_neither_look_nor_tap(client, board, inputs, offline, headers):
    board.show(Exchange(None, offline().reply))
    tap = {"step": client.get("/state").json["step"], "command": "number number=2"}
    for path in ("/", "/state"):
        assert client.get(path, headers=headers).status_code in (400, 403)
    assert client.post("/tap", json=tap, headers=headers).status_code in (400, 403)
    assert client.post("/tap", data=tap).status_code == 415  # As a form on another site sends it.
    assert inputs.empty()
    assert client.post("/tap", json=tap, headers={"Origin": "http://localhost"}).status_code == 204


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
def test_a_malformed_tap_is_refused(client, body):
    assert client.post("/tap", json=body).status_code == 400


def test_a_deeply_nested_tap_is_refused(client):
    body = '{"names":' + "[" * 990 + "]" * 990 + "}"
    assert client.post("/tap", data=body, content_type="application/json").status_code == 400


def test_the_same_problem_is_news_each_time(client, board, offline):
    board.show(Exchange(None, offline().reply))
    times = set()
    for _ in range(2):
        board.show_problem("Too late.")
        times.add(client.get("/state").json["since"])
    assert len(times) == 2


def test_only_what_is_on_offer_can_be_tapped(client, board, inputs, offline):
    board.show(Exchange(None, offline().reply))
    tap = {"step": client.get("/state").json["step"], "offer": "roll"}
    assert (client.post("/tap", json=tap).status_code, inputs.empty()) == (409, True)


def test_taps_on_one_question_count_once(client, board, inputs, saves):
    choices = LaunchChoices(players=1, die=Die.REAL)
    host = Host(Household(saves, Options()), [board], None, Settings(), choices=choices)
    tap = {"step": client.get("/state").json["step"], "offer": "pig"}
    assert [client.post("/tap", json=tap).status_code for _ in "ab"] == [204, 204]
    inputs.put(End.OF_INPUT)
    host.run(inputs)
    assert client.post("/tap", json=tap).status_code == 409
    state = client.get("/state").json
    assert state["game"]["positions"]["pig"] == 1 and "didn't count" in state["problem"]


@pytest.mark.parametrize(
    ("path", "status"),
    [("/", 200), ("/state", 200), ("/static/board.js", 200), ("/tap", 405), ("/nothing", 404)],
)
def test_on_the_network_every_request_needs_the_secret(board, computer, offline, path, status):
    board.show(Exchange(None, offline().reply))
    vars(computer.door).update(hosts=["192.168.1.9"], secret="s3cret", is_shared=True, lan=True)
    client = create_app(computer, "").test_client()
    for prefix in ("", "/s3cre", "/s3crets", "/\u00e9"):
        assert (
            client.get(prefix + path).status_code == client.post(prefix + path).status_code == 403
        )
    with client.get(f"/s3cret{path}", headers={"Host": "192.168.1.9"}) as allowed:
        assert allowed.status_code == status
    for headers in ({"Host": "elsewhere.example"}, {"Origin": "http://elsewhere.example"}):
        assert client.get(f"/s3cret{path}", headers=headers).status_code in (400, 403)


@pytest.mark.parametrize(("options", "address"), [((), "127.0.0.1"), (("--lan",), "0.0.0.0")])
def test_only_the_flag_leaves_loopback(start, home, options, address):
    game = start("play", "--text", "--json", "--board", "--port", free_port(), *options)
    game.reply()
    [listening] = psutil.Process(game.process.pid).net_connections()
    assert listening.laddr.ip == address
    assert [file.stat().st_mode & 0o777 for file in home.glob("pairing")] == [0o600] * len(options)


def test_only_the_computer_itself_lets_a_tablet_in_and_only_with_the_secret(computer, monkeypatch):
    monkeypatch.setattr(pairing, "addresses", lambda: ["192.0.2.1"])
    door = computer.door
    door.secret, door.share = "s3cret", lambda shared: setattr(door, "is_shared", shared)
    here, tablet = (create_app(computer, "").test_client() for _ in range(2))
    tablet.environ_base["REMOTE_ADDR"] = "192.0.2.7"

    def statuses():
        return [tablet.get(path).status_code for path in ("/computer", "/s3cret/computer")]

    assert statuses() == [403, 403]
    here.post("/computer", json={"chore": "tablet", "value": "on"})
    assert statuses() == [403, 200]
    off = {"chore": "tablet", "value": "off"}
    assert (tablet.post("/s3cret/computer", json=off).status_code, statuses()) == (409, [403, 200])
    here.post("/computer", json=off)
    assert statuses() == [403, 403]


def test_the_menu_drops_only_a_taught_word(client, home):
    home.mkdir()
    for name in ("word-1.json", "settings-1.json"):
        shutil.copy(SAVED / name, home)
    assert client.get("/computer").json["words"] == [["word-1.json", "a word for pig"]]
    for value in ("settings-1.json", "../home/settings-1.json", ["x"], "word-1.json"):
        assert client.post("/computer", json={"chore": "drop", "value": value}).status_code == 204
    assert [path.name for path in home.iterdir()] == ["settings-1.json"]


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
        address = ("127.0.0.1", port)
        idle = [stack.enter_context(socket.create_connection(address, 60)) for _ in range(300)]
        assert psutil.Process(game.process.pid).num_fds() < 250
        assert idle[0].recv(1) == b""
        assert requests.get(f"http://127.0.0.1:{port}/state", timeout=60).json()["offers"]
