"""What the family has chosen, remembered between games."""

import json
import logging
from dataclasses import asdict, dataclass
from pathlib import Path

import cattrs

from offline_voice import UserError
from offline_voice.home import data_folder

FORMAT = 1
DEFAULT_VOICE = "default"
SLOWEST, FASTEST = 80, 250

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    voice: str = DEFAULT_VOICE
    rate: int = 145  # Words a minute.
    volume: int = 80
    model: str | None = None
    microphone: str | None = None
    speaker: str | None = None

    def __post_init__(self) -> None:
        if not SLOWEST <= self.rate <= FASTEST:
            raise UserError(f"The rate is in words a minute, from {SLOWEST} to {FASTEST}.")
        if not 1 <= self.volume <= 100:
            raise UserError("The volume goes from 1 to 100.")


def _path() -> Path:
    return data_folder() / "settings.json"


def load() -> Settings:
    try:
        stored = json.loads(_path().read_bytes())
        if stored["format"] != FORMAT:
            raise ValueError("written by a later release")
        return cattrs.Converter(detailed_validation=False).structure(stored, Settings)
    except (FileNotFoundError, NotADirectoryError):
        pass
    except (OSError, LookupError, TypeError, ValueError, UserError) as error:
        log.warning(
            "%s is unreadable (%s), so the defaults apply. Mend or delete it.", _path(), error
        )
    return Settings()


def save(settings: Settings) -> None:
    draft = _path().with_suffix(".new")
    try:
        draft.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps({"format": FORMAT, **asdict(settings)}, indent=1) + "\n")
        draft.replace(_path())
    except OSError as error:
        raise UserError(
            f"Cannot save settings in {draft.parent}: {error.strerror}. "
            "Free some space there, or set TRACTOR_HOME to another folder."
        ) from error
