"""The Lambda entry. Only Alexa may trigger it, so its requests carry no signature."""

import os
from typing import Any

from ask_sdk_dynamodb.adapter import DynamoDbAdapter

from skill.envelope import invoke
from skill.handlers import build_skill

_skill = build_skill(DynamoDbAdapter(os.environ["TRACTOR_TABLE"]))


def handler(event: Any, context: object) -> dict[str, Any]:
    return invoke(_skill, event)
