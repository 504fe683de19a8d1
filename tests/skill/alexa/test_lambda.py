import json
import socket
import subprocess
import sys
import time
import venv

import pytest

from simulation.alexa import SimulatedEcho
from simulation.command import Tractor, free_port, is_open, run, wait_until
from tests.support.released import SKILL_SAVES, check_opens_whole

RUNTIME = """
import importlib, json, sys
module, _, name = sys.argv[1].rpartition(".")
handler = getattr(importlib.import_module(module), name)
for line in sys.stdin:
    print(json.dumps(handler(json.loads(line), None)), flush=True)
"""


@pytest.fixture
def project(tmp_path):
    assert run("bundle", tmp_path / "project").returncode == 0
    return tmp_path / "project"


def profile(project):
    return json.loads((project / "ask-resources.json").read_bytes())["profiles"]["default"]


def test_everything_that_ask_deploy_looks_for_is_there(project):
    config = profile(project)["skillInfrastructure"]["userConfig"]
    package = project / profile(project)["skillMetadata"]["src"]
    code = project / profile(project)["code"]["default"]["src"]
    assert "SkillEndpoint" in json.loads((project / config["templatePath"]).read_bytes())["Outputs"]
    assert config["skillEvents"] == {"subscriptions": ["SKILL_DISABLED"]}
    assert sorted(p.name for p in code.iterdir()) == ["game_core", "requirements.txt", "skill"]
    manifest = json.loads((package / "skill.json").read_bytes())["manifest"]
    assert len(manifest["publishingInformation"]["locales"]) == 5
    for locale, listing in manifest["publishingInformation"]["locales"].items():
        assert (package / "interactionModels" / "custom" / f"{locale}.json").is_file()
        assert (package / listing["largeIconUri"].removeprefix("file://")).is_file()


def test_bundling_again_updates_the_code_and_keeps_the_hosts_edits(project, tmp_path):
    (project / "skill-package" / "skill.json").write_text("edited")
    (project / "lambda" / "skill" / "stale.py").touch()
    assert run("bundle", project).returncode == 0
    assert (project / "skill-package" / "skill.json").read_text() == "edited"
    assert not (project / "lambda" / "skill" / "stale.py").exists()
    assert "holds other files" in run("bundle", tmp_path).stderr


@pytest.mark.online
def test_the_bundle_plays_on_dynamodb_in_a_clean_environment(project, tmp_path, start):
    import boto3
    from boto3.dynamodb.types import TypeSerializer

    code, config = project / "lambda", profile(project)["skillInfrastructure"]["userConfig"]
    install = ("install", "--quiet", "--no-compile", "-r", "requirements.txt", "--target", ".")
    subprocess.run([sys.executable, "-m", "pip", *install], cwd=code, check=True)
    assert [*code.rglob("*.so"), *code.rglob("*.pyd"), *code.glob("vosk*")] == []
    venv.create(tmp_path / "bare", symlinks=True)

    port = free_port()
    start("-H", "127.0.0.1", "-p", port, command=(sys.executable, "-m", "moto.server"))
    wait_until(lambda: is_open(port))
    url = f"http://127.0.0.1:{port}"
    database = boto3.Session("test", "test", region_name="us-east-1").client(
        "dynamodb", endpoint_url=url
    )
    stack = json.loads((project / config["templatePath"]).read_bytes())
    table = stack["Resources"]["Saves"]["Properties"]
    expiry = table.pop("TimeToLiveSpecification")
    database.create_table(TableName="saves", **table)
    database.update_time_to_live(TableName="saves", TimeToLiveSpecification=expiry)
    environment = {
        "TRACTOR_TABLE": "saves",
        "AWS_ENDPOINT_URL": url,
        "AWS_DEFAULT_REGION": "us-east-1",
        "AWS_ACCESS_KEY_ID": "test",
        "AWS_SECRET_ACCESS_KEY": "test",
        "AWS_EC2_METADATA_DISABLED": "true",
    }
    python = (tmp_path / "bare" / "bin" / "python", "-c", RUNTIME)

    with Tractor(config["handler"], command=python, cwd=code, env=environment) as function:

        def send(event):
            function.send(json.dumps(event))
            return json.loads(function.line())

        family = SimulatedEcho(send)
        family.launch()
        while not (family.game and family.game["over"]):
            family.play_on()
            before = family.game
            family.time_out(seconds=10)
            family.launch()
            assert family.game == before
        [item] = database.scan(TableName="saves")["Items"]
        assert "amzn1" not in str(item)
        assert round((int(item[expiry["AttributeName"]]["N"]) - time.time()) / 86400 / 365) == 2
        family.request({"type": "AlexaSkillEvent.SkillDisabled"})
        assert database.scan(TableName="saves")["Items"] == []

        for released in SKILL_SAVES.values():
            stored = {
                key: TypeSerializer().serialize(released[key]) for key in ("id", "attributes")
            }
            database.put_item(TableName="saves", Item=stored)
            check_opens_whole(SimulatedEcho(send), released)

        database.put_item(TableName="saves", Item=stored | {"attributes": {"S": "damaged"}})
        assert "put it aside" in family.launch()
        family.say("roll")
        assert database.scan(TableName="saves")["Count"] == 2
        family.say("forget our game", "yes")
        assert database.scan(TableName="saves")["Items"] == []
    database.close()


@pytest.mark.online
def test_a_table_that_never_answers_costs_only_the_saving(monkeypatch):
    from skill.saves.dynamodb import PATIENCE, DynamoStore

    with socket.create_server(("127.0.0.1", 0)) as silent:
        monkeypatch.setenv("AWS_ENDPOINT_URL", f"http://127.0.0.1:{silent.getsockname()[1]}")
        monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
        monkeypatch.setenv("AWS_DEFAULT_REGION", "us-east-1")
        for name in ("AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
            monkeypatch.setenv(name, "test")
        assert "We can still play" in SimulatedEcho.at(DynamoStore("saves")).launch()
    tries = 2 * PATIENCE.retries["total_max_attempts"]  # At reading, and at writing.
    assert tries * (PATIENCE.connect_timeout + PATIENCE.read_timeout) < 7
