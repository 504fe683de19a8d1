import json

import pytest
import requests

from skill.alexa.handlers import build_skill
from skill.alexa.web import MOST_BODY_BYTES, create_app
from tests.support.alexa import SKILL_ID, Household, envelope, intent
from tests.support.command import free_port, is_open, run, wait_until


@pytest.fixture
def client(saves):
    return create_app(lambda: build_skill(saves), skill_id=SKILL_ID, verifier=None).test_client()


@pytest.fixture
def family(client):
    def send(event):
        response = client.post("/", json=event)
        assert response.status_code == 200
        return response.json

    return Household(send)


def test_a_whole_game_with_a_fresh_skill_for_every_request(family):
    family.launch()
    family.finish()
    assert all(family.game["rides"].values())
    assert "Bye" in family.say("no") or "See you" in family.text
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
    assert (family.positions["pig"], family.asking) == (steps, "figure")


@pytest.mark.parametrize("attributes", ["text", [1], 7])
def test_attributes_that_are_no_object_fall_back_on_the_save(family, attributes):
    family.roll("pig")
    family.attributes = attributes
    family.say("whose turn")
    assert family.positions["pig"] == 1


def test_the_real_server_verifies_by_default_and_limits_the_body(start):
    port = free_port()
    server = start("serve", "--port", port, "--skill-id", SKILL_ID)
    wait_until(lambda: is_open(port))
    url = f"http://127.0.0.1:{port}"
    assert requests.get(f"{url}/health").headers["Server"].startswith("Cheroot")
    unsigned = requests.post(url, json=envelope(intent("FigureIntent", figure="secret")))
    assert (unsigned.status_code, unsigned.json()) == (400, {"error": "the request is not signed"})
    too_long = {"Content-Length": str(MOST_BODY_BYTES + 1)}
    request = requests.Request("POST", url).prepare()
    request.headers.update(too_long)
    with requests.Session() as session:
        assert session.send(request).status_code == 413
    assert "secret" not in server.stderr
    assert "amzn1.ask.account" not in server.stderr
    assert "Choose another" in run("serve", "--port", port, "--no-verify").stderr


@pytest.mark.parametrize(
    ("arguments", "advice"),
    [((), "--skill-id"), (("--no-verify", "--host", "0.0.0.0"), "127.0.0.1 only")],
)
def test_an_unsafe_server_does_not_start(arguments, advice):
    result = run("serve", *arguments)
    assert result.returncode == 1
    assert advice in result.stderr
