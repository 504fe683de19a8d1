"""This module loads Moonshine in a thread of its own, so that nothing has to wait for it."""

import importlib.util
import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache
from typing import TYPE_CHECKING

from offline_voice.hearing.moonshine import files
from offline_voice.home import COMMAND
from skill import UserError

if TYPE_CHECKING:
    from offline_voice.hearing.moonshine.network import Moonshine

PACKAGES = ("onnx", "onnxruntime", "tokenizers")
_HOW_TO_GET_IT = f"Run: {COMMAND} models get {files.NAME}"

MoonshineSource = Callable[[], "Moonshine | None"]  # It returns None if there is none to use yet.

log = logging.getLogger(__name__)


class NotInstalledError(UserError):
    """Moonshine's packages or files are missing, which the game plays on without."""


def check_the_packages() -> None:
    missing = [name for name in PACKAGES if importlib.util.find_spec(name) is None]
    if missing:
        raise NotInstalledError(
            f"Moonshine needs packages that this Python lacks: {', '.join(missing)}. "
            "Set the game up again. If pip has none for this Python, use Python 3.13."
        )


def load() -> "Moonshine":
    """Loads it now, or raises a `UserError` that names the fix."""
    check_the_packages()
    if not files.are_ready():
        raise NotInstalledError(f"Moonshine has not been fetched. {_HOW_TO_GET_IT}")
    try:
        from offline_voice.hearing.moonshine.network import Moonshine

        return Moonshine(files.folder())
    except ImportError as error:
        raise UserError(f"Moonshine can't run on this computer: {error}") from error
    except Exception as error:  # Its libraries raise nothing more specific.
        problem = f"Moonshine is damaged, so delete {files.folder()}. {_HOW_TO_GET_IT}"
        raise UserError(problem) from error


def never() -> None:
    """This source is for a listener that does without Moonshine."""
    return


def once_loaded() -> "Moonshine | None":
    """This source is for a game. The first call starts the loading, and no call waits for it."""
    loading = in_the_background()
    return loading.result() if loading.done() else None


def after_waiting() -> "Moonshine | None":
    """This source is for recordings, which must be heard alike however long the loading takes."""
    return in_the_background().result()


@cache
def in_the_background() -> "Future[Moonshine | None]":
    """Starts the loading, unless it has been started."""
    return ThreadPoolExecutor(max_workers=1).submit(_load_if_possible)


def _load_if_possible() -> "Moonshine | None":
    try:
        return load()
    except NotInstalledError:
        return None
    except UserError as error:
        log.warning("I'll follow grown-ups less well. %s", error)
        return None
