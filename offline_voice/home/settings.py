"""The settings are what the family has chosen. They are remembered between games."""

import json
import logging
import os
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path
from typing import Any

from offline_voice.home import data_folder, files
from skill import Intent, UserError

FORMAT = 1
RECORDED_VOICE = "default"
SYSTEM_VOICE = "system"
USUAL_RATE = 145
# The settings that are numbers have a lowest and a highest value.
RANGES = {"rate": (80, 250), "volume": (1, 100)}
# Each of these spoken requests changes one setting by a step.
STEPS = {
    Intent.LOUDER: ("volume", 15),
    Intent.QUIETER: ("volume", -15),
    Intent.FASTER: ("rate", 15),
    Intent.SLOWER: ("rate", -15),
}
# "Quieter" stops here. Otherwise a child could mute the game, with no way to hear what went wrong.
QUIETEST_BY_VOICE = 20

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Settings:
    """These are the family's choices. A bad value raises `UserError`, and None is the default."""

    voice: str = RECORDED_VOICE
    rate: int = USUAL_RATE  # This is in words a minute. Recordings are stretched in proportion.
    volume: int = 80  # This is a percentage.
    model: str | None = None  # This names a speech model.
    microphone: str | None = None
    speaker: str | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if name in RANGES:
                lowest, highest = RANGES[name]
                if not lowest <= value <= highest:
                    raise UserError(f"The {name} is a number from {lowest} to {highest}.")
            elif not isinstance(value, str | None):
                raise UserError(f"The {name} is a name.")

    def stepped(self, intent: Intent) -> "Settings":
        """Returns the settings after a request such as "louder", kept within their range."""
        name, step = STEPS[intent]
        current = getattr(self, name)
        lowest, highest = RANGES[name]
        if name == "volume":
            lowest = min(current, QUIETEST_BY_VOICE)  # It may have been set lower by hand.
        value: Any = min(max(current + step, lowest), highest)
        return replace(self, **{name: value})


_NAMES = [field.name for field in fields(Settings)]


def load() -> Settings:
    """Returns the remembered settings. A bad value gets a warning and its default."""
    chosen = Settings()
    try:
        stored = _read()
    except UserError as error:
        log.warning("%s", error)
        return chosen
    for name in _NAMES:
        value: Any = stored.get(name)
        if value is None:
            continue
        try:
            if name in RANGES:
                value = round(float(str(value)))  # As text, `true` is no number.
            chosen = replace(chosen, **{name: value})
        except (UserError, ValueError, OverflowError) as error:
            log.warning("%s is unreadable in part, so a default applies. %s", _path(), error)
    return chosen


def change(**values: Any) -> None:
    """Remembers these values, and leaves the rest of the file as it is."""
    defaults = {"format": FORMAT, **asdict(Settings())}
    stored = defaults | _read() | values
    # A family may keep the file elsewhere and link to it. The link then stays.
    files.write(Path(os.path.realpath(_path())), json.dumps(stored, indent=1))


def _path() -> Path:
    return data_folder() / "settings.json"


def _read() -> dict[str, Any]:
    """Returns what the file holds. Raises `UserError` for a file that must not be overwritten."""
    try:
        stored = json.loads(_path().read_bytes())
        stored_format = stored["format"]
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, LookupError, TypeError, ValueError, RecursionError) as error:
        raise _unreadable(repr(error), "Mend or delete it.") from error
    if stored_format != FORMAT:
        raise _unreadable("it is from a later release", "Upgrade Tractor Ride, or delete the file.")
    stored_names = stored.keys() - {"format"}
    if stored_names and stored_names.isdisjoint(_NAMES):
        raise _unreadable("it is another program's", "Set TRACTOR_HOME to another folder.")
    return dict(stored)


def _unreadable(cause: str, advice: str) -> UserError:
    return UserError(f"{_path()} is unreadable ({cause}), so the defaults apply. {advice}")
