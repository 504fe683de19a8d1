"""The self-hosted endpoint plays games, refuses bad requests, and stays up among idle clients."""

import contextlib
import json
import resource
import socket

import psutil
import pytest
import requests

from simulation.alexa import SKILL_ID, SimulatedEcho, envelope, intent
from simulation.command import run
from skill import serving
from skill.alexa.handlers import build_skill
from skill.alexa.web import MAX_BODY_BYTES, create_app
from tests.support.server import RunningSkillServer

CADDY_IDLE_SECONDS = 120


@pytest.fixture
def client(saves):
    return create_app(lambda: build_skill(saves), skill_id=SKILL_ID, verifier=None).test_client()


@pytest.fixture
def family(client):
    def send(event):
        response = client.post("/", json=event)
        assert response.status_code == 200
        return response.json

    return SimulatedEcho(send)


def test_a_whole_game_with_a_fresh_skill_for_every_request(family):
    family.launch()
    family.finish()
    assert all(family.game["rides"].values())
    goodbye = family.say("no")
    assert "Bye" in goodbye or "See you" in goodbye
    assert family.ended


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{broken",
        b"\xff\xfe\x00",
        b"[]",
        b"null",
        b"[" * 50_000,
        b'{"a":' * 900 + b"1" + b"}" * 900,
        json.dumps(envelope({"type": 7})),
        json.dumps(envelope({"type": "LaunchRequest"}, user=None)),
        json.dumps(envelope({"type": "LaunchRequest", "timestamp": "teatime"})),
        json.dumps(envelope({"type": "IntentRequest", "intent": {"name": "X", "slots": 5}})),
        json.dumps(envelope({"type": "LaunchRequest"}, {"a": json.loads("[" * 600 + "]" * 600)})),
    ],
    ids=lambda body: repr(body[-30:]),
)
def test_a_malformed_request_is_refused(client, body):
    assert client.post("/", data=body).status_code == 400


def test_another_skills_request_is_refused(client):
    body = json.dumps(envelope({"type": "LaunchRequest"})).replace(SKILL_ID, "other")
    assert "another skill" in client.post("/", data=body).json["error"]


@pytest.mark.parametrize("kind", ["SessionEndedRequest", "Invented.NextYear"])
def test_other_request_types_get_json_with_no_speech(family, kind):
    family.request({"type": kind, "reason": "A_NEW_REASON"})
    assert family.response == {}


def test_devices_newer_than_the_sdk_are_served(client):
    event = envelope({"type": "LaunchRequest"})
    event["context"]["Viewports"] = [{"type": "HOLOGRAM"}]
    assert "How many" in client.post("/", json=event).text


NO_MATCH = {"status": {"code": "ER_SUCCESS_NO_MATCH"}}
PIG = {"status": {"code": "ER_SUCCESS_MATCH"}, "values": [{"value": {"id": "pig"}}]}


@pytest.mark.parametrize(
    ("slot", "steps"),
    [
        (None, 0),
        ({"name": "figure"}, 0),
        ({"value": "?"}, 0),
        ({"value": "cow", "resolutions": {"resolutionsPerAuthority": [NO_MATCH]}}, 0),
        ({"value": "oink", "resolutions": {"resolutionsPerAuthority": [NO_MATCH, PIG]}}, 1),
        ({"value": "The Pig"}, 1),
    ],
)
def test_slots_in_every_shape(family, slot, steps):
    family.say("one", "we have a real die")
    request = intent("FigureIntent")
    request["intent"]["slots"] = {"figure": slot}
    family.request(request)
    assert family.positions["pig"] == steps
    assert family.asking == "figure"


@pytest.mark.parametrize("attributes", ["text", [1], 7])
def test_attributes_that_are_no_object_fall_back_on_the_save(family, attributes):
    family.roll("pig")
    family.attributes = attributes
    family.say("whose turn")
    assert family.positions["pig"] == 1


def test_the_real_server_verifies_by_default_and_limits_the_body(start):
    server = RunningSkillServer(start, ["--skill-id", SKILL_ID])
    assert requests.get(f"{server.url}/health").json() == {"status": "ok"}

    unsigned = requests.post(server.url, json=envelope(intent("FigureIntent", figure="secret")))
    assert unsigned.status_code == 400
    assert unsigned.json() == {"error": "the request is not signed"}

    too_long = requests.Request("POST", server.url).prepare()
    too_long.headers["Content-Length"] = str(MAX_BODY_BYTES + 1)
    with requests.Session() as session:
        assert session.send(too_long).status_code == 413

    assert "secret" not in server.command.stderr
    assert "amzn1.ask.account" not in server.command.stderr
    assert "Choose another" in run("serve", "--port", server.port, "--no-verify").stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [((), "--skill-id"), (("--no-verify", "--host", "0.0.0.0"), "127.0.0.1 only")],
)
def test_an_unsafe_server_does_not_start(arguments, advice):
    result = run("serve", *arguments)
    assert result.returncode == 1
    assert advice in result.stderr


@pytest.mark.parametrize(
    "headers",
    [
        {"X-Forwarded-For": "192.0.2.1"},
        {"Forwarded": "for=192.0.2.1"},
        {"Via": "1.1 proxy"},
        {"Host": "tractor.example"},
        {"Origin": "http://elsewhere.example"},
    ],
)
def test_no_verify_is_for_this_computer_alone(start, headers):
    server = RunningSkillServer(start)
    launch = envelope({"type": "LaunchRequest"})
    assert "--no-verify" in requests.post(server.url, json=launch, headers=headers).json()["error"]
    assert "How many" in requests.post(server.url, json=launch).text


def test_idle_connections_and_endless_bodies_do_not_stop_the_server(start):
    server = RunningSkillServer(start)
    process = psutil.Process(server.process.pid)
    launch = envelope({"type": "LaunchRequest"})
    requests.post(server.url, json=launch)
    bytes_before = process.memory_info().rss
    with contextlib.ExitStack() as stack:
        address = ("127.0.0.1", server.port)
        idle = [stack.enter_context(socket.create_connection(address)) for _ in range(500)]
        for connection in idle[1::2]:  # Half of them stop in the middle of a request.
            connection.sendall(b"POST / HTTP/1.1\r\nContent-Length: 99\r\n\r\n{")
        assert "How many" in requests.post(server.url, json=launch, timeout=8).text

        padding = b" " * 10_000
        for padding_count in (20, 30_000):
            chunks = [json.dumps(launch).encode()] + [padding] * padding_count
            with contextlib.suppress(requests.ConnectionError):  # It may hang up mid-body.
                assert requests.post(server.url, data=iter(chunks)).status_code == 413
        assert process.memory_info().rss - bytes_before < 20e6


def test_with_few_files_allowed_idle_connections_give_way_to_a_new_one(start):
    def allow_few_files():
        resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))

    server = RunningSkillServer(start, preexec_fn=allow_few_files)
    with contextlib.ExitStack() as stack:
        address = ("127.0.0.1", server.port)
        idle = [stack.enter_context(socket.create_connection(address, 60)) for _ in range(300)]
        launch = envelope({"type": "LaunchRequest"})
        assert "How many" in requests.post(server.url, json=launch, timeout=60).text
        assert idle[0].recv(1) == b""  # The server has closed the oldest.


def test_an_idle_connection_outlasts_the_proxys():
    assert serving.IDLE_SECONDS > CADDY_IDLE_SECONDS
