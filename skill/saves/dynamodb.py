"""On AWS Lambda, the saves are kept in a DynamoDB table."""

import contextlib
import json
import time
from collections.abc import Iterator

import boto3
from boto3.dynamodb.conditions import Attr
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError

from skill.saves.store import OvertakenError, StoreError

# A request reads and then writes. Both tries at each must fit into Alexa's eight seconds.
TIMEOUTS = Config(connect_timeout=0.7, read_timeout=1, retries={"total_max_attempts": 2})
EXPIRY_SECONDS = 2 * 366 * 24 * 3600  # The table deletes a save that is not written for this long.


class DynamoStore:
    """This `Store` keeps each household's save as one item of a table."""

    identity = ""  # The table is never replaced.

    def __init__(self, table: str) -> None:
        self._table = boto3.resource("dynamodb", config=TIMEOUTS).Table(table)

    def get(self, key: str) -> str | None:
        with _translating_errors():
            item = self._table.get_item(Key={"id": key}, ConsistentRead=True).get("Item")
        if item is None:
            return None
        stored = item.get("attributes")
        if isinstance(stored, str):
            return stored
        return json.dumps(stored, default=int)  # Format 1 is a map, with decimals for numbers.

    def put(self, key: str, text: str, *, replacing: str | None) -> None:
        if replacing is None:
            condition = Attr("id").not_exists()
        else:
            # A map can't be compared with text. But no map is written now, so it is unchanged.
            is_in_format_1 = Attr("attributes").attribute_type("M")
            condition = Attr("attributes").eq(replacing) | is_in_format_1
        item = {"id": key, "attributes": text, "expires": int(time.time()) + EXPIRY_SECONDS}
        with _translating_errors():
            self._table.put_item(Item=item, ConditionExpression=condition)

    def set_aside(self, key: str) -> None:
        number = len(self._damaged_keys(key)) + 1
        self.put(_damaged_key(key, number), self.get(key) or "", replacing=None)
        self._delete(key)

    def erase(self, key: str) -> None:
        # The last copy goes first, so that a failure leaves no gap in the numbers.
        for damaged_key in reversed(self._damaged_keys(key)):
            self._delete(damaged_key)
        self._delete(key)

    def _damaged_keys(self, key: str) -> list[str]:
        """Returns the keys of the copies that were set aside, which are numbered from 1."""
        found: list[str] = []
        while True:
            candidate = _damaged_key(key, len(found) + 1)
            if self.get(candidate) is None:
                return found
            found.append(candidate)

    def _delete(self, key: str) -> None:
        with _translating_errors():
            self._table.delete_item(Key={"id": key})


def _damaged_key(key: str, number: int) -> str:
    return f"{key}-damaged-{number}"


@contextlib.contextmanager
def _translating_errors() -> Iterator[None]:
    """Turns an error of Boto's into a `StoreError`."""
    try:
        yield
    except ClientError as error:
        code = error.response["Error"]["Code"]
        if "ConditionalCheck" in code:
            raise OvertakenError(code) from error
        raise StoreError(code) from error
    except BotoCoreError as error:
        raise StoreError(type(error).__name__) from error
