"""Each store writes by compare-and-swap, and a failure of DynamoDB's is never taken for success."""

import contextlib
import socket
import sys

import pytest

from simulation.alexa import SimulatedEcho
from simulation.command import free_port, is_open, wait_until
from skill.alexa.envelope import SKILL_DISABLED
from skill.saves.store import OvertakenError, StoreError
from tests.support.aws import aws_environment

ALEXA_WAITS_SECONDS = 8


def dynamo_store_at(port, monkeypatch):
    from skill.saves.dynamodb import DynamoStore

    for name, value in aws_environment(port).items():
        monkeypatch.setenv(name, value)
    return DynamoStore("saves")


@pytest.fixture
def dynamodb(start, monkeypatch):
    """Yields a store whose table is simulated on loopback."""
    port = free_port()
    start("-H", "127.0.0.1", "-p", port, command=(sys.executable, "-m", "moto.server"))
    wait_until(lambda: is_open(port))
    store = dynamo_store_at(port, monkeypatch)
    with contextlib.closing(store._table.meta.client) as client:
        client.create_table(
            TableName="saves",
            BillingMode="PAY_PER_REQUEST",
            AttributeDefinitions=[{"AttributeName": "id", "AttributeType": "S"}],
            KeySchema=[{"AttributeName": "id", "KeyType": "HASH"}],
        )
        yield store


@pytest.fixture(params=["saves", pytest.param("dynamodb", marks=pytest.mark.online)])
def store(request):
    return request.getfixturevalue(request.param)


def test_a_first_save_does_not_replace_one_that_has_appeared(store):
    store.put("key", "theirs", replacing=None)
    with pytest.raises(OvertakenError):
        store.put("key", "ours", replacing=None)
    assert store.get("key") == "theirs"


def test_a_write_does_not_replace_a_save_that_has_changed_or_gone(store):
    store.put("key", "what both read", replacing=None)
    store.put("key", "theirs", replacing="what both read")
    with pytest.raises(OvertakenError):
        store.put("key", "ours", replacing="what both read")
    assert store.get("key") == "theirs"

    store.erase("key")
    with pytest.raises(OvertakenError):
        store.put("key", "ours", replacing="theirs")
    assert store.get("key") is None


@pytest.fixture
def silent_table(monkeypatch):
    """Yields a store whose server takes connections, and never answers."""
    with socket.create_server(("127.0.0.1", 0)) as server:
        yield dynamo_store_at(server.getsockname()[1], monkeypatch)


@pytest.mark.online
def test_a_table_that_never_answers_costs_only_the_saving(silent_table):
    from skill.saves.dynamodb import TIMEOUTS

    assert "We can still play" in SimulatedEcho.at(silent_table).launch()
    tries = 2 * TIMEOUTS.retries["total_max_attempts"]  # A request reads, and then writes.
    seconds_per_try = TIMEOUTS.connect_timeout + TIMEOUTS.read_timeout
    assert tries * seconds_per_try < ALEXA_WAITS_SECONDS - 1


@pytest.mark.online
def test_a_disabled_skills_event_fails_if_the_table_does(silent_table):
    with pytest.raises(StoreError):
        SimulatedEcho.at(silent_table).request({"type": SKILL_DISABLED})
