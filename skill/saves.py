"""The checkpoint of each household's game, on any ask-sdk persistence adapter."""

import hashlib
import itertools
from collections.abc import Iterator
from typing import Any

from ask_sdk_core.attributes_manager import AbstractPersistenceAdapter
from ask_sdk_core.serialize import DefaultSerializer
from ask_sdk_model import Context, RequestEnvelope, User
from ask_sdk_model.interfaces.system import SystemState

from skill.state import State, UnreadableStateError, from_attributes


class DamagedSaveError(Exception):
    """The save could not be read, and has been set aside."""


class Nowhere(AbstractPersistenceAdapter):
    """An adapter that keeps nothing."""

    def get_attributes(self, request_envelope: RequestEnvelope) -> dict[str, object]:
        return {}

    def save_attributes(self, request_envelope: RequestEnvelope, attributes: Any) -> None:
        pass

    def delete_attributes(self, request_envelope: RequestEnvelope) -> None:
        pass


def _addressed_to(key: str) -> RequestEnvelope:
    """Adapters take their key from an envelope's user id. They never get to see the real one."""
    return RequestEnvelope(context=Context(system=SystemState(user=User(user_id=key))))


class Save:
    """One household's save. Each method may raise the SDK's `PersistenceException`."""

    def __init__(self, adapter: AbstractPersistenceAdapter, user_id: str) -> None:
        self._adapter = adapter
        self._key = hashlib.sha256(user_id.encode(errors="replace")).hexdigest()

    def load(self) -> State | None:
        stored = self._adapter.get_attributes(_addressed_to(self._key))
        if stored == {}:
            return None
        try:
            # The serialiser turns DynamoDB's decimals back into whole numbers.
            return from_attributes(DefaultSerializer().serialize(stored))
        except UnreadableStateError as error:
            free = next(p for p in self._places_aside() if self._adapter.get_attributes(p) == {})
            self._adapter.save_attributes(free, stored)
            self._adapter.delete_attributes(_addressed_to(self._key))
            raise DamagedSaveError from error

    def store(self, attributes: dict[str, Any]) -> None:
        self._adapter.save_attributes(_addressed_to(self._key), attributes)

    def delete(self) -> None:
        for place in self._places_aside():
            if self._adapter.get_attributes(place) == {}:
                break
            self._adapter.delete_attributes(place)
        self._adapter.delete_attributes(_addressed_to(self._key))

    def _places_aside(self) -> Iterator[RequestEnvelope]:
        return (_addressed_to(f"{self._key}-damaged-{number}") for number in itertools.count(1))
