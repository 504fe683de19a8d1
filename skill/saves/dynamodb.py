"""Saves in a DynamoDB table, for AWS Lambda."""

import contextlib
import itertools
import json
import time
from collections.abc import Iterator

import boto3
from boto3.dynamodb.conditions import Attr
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from skill.saves.store import OvertakenError, StoreError

# A request reads and then writes. Both tries at each must fit into Alexa's eight seconds.
PATIENCE = Config(connect_timeout=0.7, read_timeout=1, retries={"total_max_attempts": 2})
IDLE_SECONDS = 2 * 366 * 24 * 3600  # Then the table deletes a save.


@contextlib.contextmanager
def _faults() -> Iterator[None]:
    try:
        yield
    except ClientError as error:
        code = error.response["Error"]["Code"]
        raise (OvertakenError if "ConditionalCheck" in code else StoreError)(code) from error
    except BotoCoreError as error:
        raise StoreError(type(error).__name__) from error


class DynamoStore:
    identity = ""

    def __init__(self, table: str) -> None:
        self._table = boto3.resource("dynamodb", config=PATIENCE).Table(table)

    def get(self, key: str) -> str | None:
        with _faults():
            item = self._table.get_item(Key={"id": key}, ConsistentRead=True).get("Item")
        if item is None:
            return None
        stored = item.get("attributes")  # Format 1 is a map, with decimals for numbers.
        return stored if isinstance(stored, str) else json.dumps(stored, default=int)

    def put(self, key: str, text: str, *, replacing: str | None) -> None:
        stored = Attr("attributes")
        unchanged = stored.eq(replacing) | stored.attribute_type("M")
        with _faults():
            self._table.put_item(
                Item={"id": key, "attributes": text, "expires": int(time.time()) + IDLE_SECONDS},
                ConditionExpression=Attr("id").not_exists() if replacing is None else unchanged,
            )

    def set_aside(self, key: str) -> None:
        free = f"{key}-damaged-{len(self._copies(key)) + 1}"
        self.put(free, self.get(key) or "", replacing=None)
        self._delete(key)

    def erase(self, key: str) -> None:
        for name in (*reversed(self._copies(key)), key):
            self._delete(name)

    def _copies(self, key: str) -> list[str]:
        names = (f"{key}-damaged-{number}" for number in itertools.count(1))
        return list(itertools.takewhile(lambda name: self.get(name) is not None, names))

    def _delete(self, key: str) -> None:
        with _faults():
            self._table.delete_item(Key={"id": key})
