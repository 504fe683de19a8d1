"""AWS Lambda calls `handler` here. Hosts' settings name it, so it must not move.

Only Alexa may trigger the function, so its requests carry no signature to verify.
"""

import os
from typing import Any

from skill.alexa.envelope import invoke
from skill.alexa.handlers import build_skill
from skill.saves.dynamodb import DynamoStore

_skill = build_skill(DynamoStore(os.environ["TRACTOR_TABLE"]))


def handler(event: Any, context: object) -> dict[str, Any]:
    return invoke(_skill, event)
