"""The bundle holds all that `ask deploy` needs, and plays a game as Lambda would run it."""

import contextlib
import json
import subprocess
import sys
import time
import venv

import pytest

from simulation.alexa import SimulatedEcho
from simulation.command import free_port, is_open, run, wait_until
from skill.alexa.envelope import SKILL_DISABLED
from tests.support.aws import aws_environment
from tests.support.released import SKILL_SAVES, check_opens_whole

YEAR_SECONDS = 365 * 24 * 3600
# This stands in for Lambda. It calls the named handler with each line of JSON.
RUNTIME = """
import importlib, json, sys
module, _, name = sys.argv[1].rpartition(".")
handler = getattr(importlib.import_module(module), name)
for line in sys.stdin:
    print(json.dumps(handler(json.loads(line), None)), flush=True)
"""


def read_json(path):
    return json.loads(path.read_bytes())


@pytest.fixture
def project(tmp_path):
    assert run("bundle", tmp_path / "project").returncode == 0
    return tmp_path / "project"


@pytest.fixture
def profile(project):
    return read_json(project / "ask-resources.json")["profiles"]["default"]


@pytest.fixture
def config(profile):
    return profile["skillInfrastructure"]["userConfig"]


@pytest.fixture
def stack(project, config):
    return read_json(project / config["templatePath"])


def test_everything_that_ask_deploy_looks_for_is_there(project, profile, config, stack):
    assert "SkillEndpoint" in stack["Outputs"]
    assert config["skillEvents"] == {"subscriptions": ["SKILL_DISABLED"]}
    code = project / profile["code"]["default"]["src"]
    assert {path.name for path in code.iterdir()} == {"game_core", "requirements.txt", "skill"}

    package = project / profile["skillMetadata"]["src"]
    listings = read_json(package / "skill.json")["manifest"]["publishingInformation"]["locales"]
    assert len(listings) == 5
    for locale, listing in listings.items():
        assert (package / "interactionModels" / "custom" / f"{locale}.json").is_file()
        assert (package / listing["largeIconUri"].removeprefix("file://")).is_file()


@pytest.fixture
def aws_port(start):
    """Returns the port of a simulated AWS on loopback."""
    port = free_port()
    start("-H", "127.0.0.1", "-p", port, command=(sys.executable, "-m", "moto.server"))
    wait_until(lambda: is_open(port))
    return port


@pytest.fixture
def dynamodb(aws_port, stack):
    """Yields a client, with the table that the bundle's stack describes."""
    import boto3

    session = boto3.Session("test", "test", region_name="us-east-1")
    client = session.client("dynamodb", endpoint_url=f"http://127.0.0.1:{aws_port}")
    table = dict(stack["Resources"]["Saves"]["Properties"])
    expiry = table.pop("TimeToLiveSpecification")
    with contextlib.closing(client):
        client.create_table(TableName="saves", **table)
        client.update_time_to_live(TableName="saves", TimeToLiveSpecification=expiry)
        yield client


@pytest.fixture
def send_to_lambda(project, config, aws_port, tmp_path, start):
    """Builds the code as `ask deploy` does, and runs it in a Python that has nothing else."""
    code = project / "lambda"
    install = ("install", "--quiet", "--no-compile", "-r", "requirements.txt", "--target", ".")
    subprocess.run([sys.executable, "-m", "pip", *install], cwd=code, check=True)
    for unwanted in ("**/*.so", "**/*.pyd", "vosk*"):
        assert list(code.glob(unwanted)) == []
    venv.create(tmp_path / "bare", symlinks=True)
    function = start(
        config["handler"],
        command=(tmp_path / "bare" / "bin" / "python", "-c", RUNTIME),
        cwd=code,
        env=aws_environment(aws_port) | {"TRACTOR_TABLE": "saves"},
    )

    def send(event):
        function.send(json.dumps(event))
        return json.loads(function.line())

    return send


def items_in(dynamodb):
    return dynamodb.scan(TableName="saves")["Items"]


def put_item(dynamodb, key, attributes):
    from boto3.dynamodb.types import TypeSerializer

    item = {"id": {"S": key}, "attributes": TypeSerializer().serialize(attributes)}
    dynamodb.put_item(TableName="saves", Item=item)


def finish_with_a_time_out_after_every_move(family):
    family.launch()
    while not (family.game and family.game["over"]):
        family.play_on()
        before = family.game
        family.time_out(seconds=10)
        family.launch()
        assert family.game == before


@pytest.mark.online
def test_the_bundle_plays_on_dynamodb_in_a_clean_environment(send_to_lambda, dynamodb, stack):
    family = SimulatedEcho(send_to_lambda)
    finish_with_a_time_out_after_every_move(family)

    # The save holds no user id, expires in two years, and goes when the skill is disabled.
    [item] = items_in(dynamodb)
    assert "amzn1" not in str(item)
    expiry = stack["Resources"]["Saves"]["Properties"]["TimeToLiveSpecification"]
    expires_at = int(item[expiry["AttributeName"]]["N"])
    assert round((expires_at - time.time()) / YEAR_SECONDS) == 2
    family.request({"type": SKILL_DISABLED})
    assert items_in(dynamodb) == []

    # The saves of earlier releases open.
    for released in SKILL_SAVES.values():
        put_item(dynamodb, released["id"], released["attributes"])
        check_opens_whole(SimulatedEcho(send_to_lambda), released)

    # A damaged save is set aside, and forgotten with the game.
    put_item(dynamodb, item["id"]["S"], "damaged")
    assert "put it aside" in family.launch()
    family.say("roll")
    assert len(items_in(dynamodb)) == 2
    family.say("forget our game", "yes")
    assert items_in(dynamodb) == []
