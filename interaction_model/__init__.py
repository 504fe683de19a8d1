"""What people may say, as Alexa's own JSON. `phrases.toml` is the source of both locales."""

import json
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
LOCALES = ("en-US", "en-GB")


def language_model(locale: str = "en-US") -> dict[str, Any]:
    """The invocation name, intents and slot types of one locale."""
    document = json.loads((FOLDER / f"{locale}.json").read_text(encoding="utf-8"))
    return dict(document["interactionModel"]["languageModel"])
