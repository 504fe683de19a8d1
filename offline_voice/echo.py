"""Talks to the skill as an Echo would: request envelopes in, SSML and session attributes out."""

from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any
from xml.etree import ElementTree

from ask_sdk_core.attributes_manager import AbstractPersistenceAdapter
from ask_sdk_core.skill import CustomSkill

from offline_voice.matcher import Meaning, matcher
from skill.envelope import invoke
from skill.handlers import build_skill
from skill.options import Options
from skill.saves import Nowhere
from skill.state import Question, State, UnreadableStateError, from_attributes
from skill.summary import summarise
from skill.words import LOCAL_SOUND

NOT_UNDERSTOOD = Meaning("AMAZON.FallbackIntent")


@dataclass(frozen=True)
class Sound:
    name: str


@dataclass(frozen=True)
class Reply:
    parts: list[str | Sound]
    state: State
    asking: Question | None  # None after a goodbye.

    @property
    def text(self) -> str:
        return " ".join(part for part in self.parts if isinstance(part, str))

    @property
    def game(self) -> dict[str, Any] | None:
        return summarise(self.state)

    @property
    def names_to_hear(self) -> tuple[str, ...]:
        return tuple(self.state.setup.names) if self.asking is Question.STARTER else ()

    def understand(self, text: str) -> Meaning | None:
        """What a typed or tapped answer to this reply means."""
        return matcher(self.names_to_hear).match(text)


def _parts(ssml: str) -> list[str | Sound]:
    speech = ElementTree.fromstring(ssml)
    parts: list[str | Sound] = [(speech.text or "").strip()]
    for audio in speech:
        parts += [Sound(audio.attrib["src"].removeprefix(LOCAL_SOUND)), (audio.tail or "").strip()]
    return [part for part in parts if part]


class Echo:
    def __init__(self, adapter: AbstractPersistenceAdapter, options: Options) -> None:
        self._skill = build_skill(adapter, options)
        self._understudy = build_skill(Nowhere(), options)
        self._attributes: dict[str, Any] = {}

    def launch(self) -> Reply:
        return self._take(self._ask(self._skill, {"type": "LaunchRequest"}))

    def send(self, meaning: Meaning, *, typed: bool = False) -> Reply:
        return self._take(self._ask(self._skill, _intent_request(meaning, typed)))

    def rehearse(self, meaning: Meaning) -> list[str | Sound]:
        """What the skill would say. A twin with no real saves answers, so nothing happens."""
        answer = self._ask(self._understudy, _intent_request(meaning, typed=True))
        return _parts(answer["response"]["outputSpeech"]["ssml"])

    def _ask(self, skill: CustomSkill, request: dict[str, Any]) -> dict[str, Any]:
        envelope = {
            "session": {"user": {"userId": "this computer"}, "attributes": self._attributes},
            "request": {**request, "locale": "en-US", "timestamp": datetime.now(UTC).isoformat()},
        }
        return invoke(skill, envelope)

    def _take(self, answer: dict[str, Any]) -> Reply:
        try:
            state = from_attributes(answer["sessionAttributes"])
            self._attributes = answer["sessionAttributes"]
        except UnreadableStateError:  # The skill hit a fault, so the game stays as it was.
            state = from_attributes(self._attributes)
        response = answer["response"]
        asking = None if response["shouldEndSession"] else state.question
        return Reply(_parts(response["outputSpeech"]["ssml"]), state, asking)


def _intent_request(meaning: Meaning, typed: bool) -> dict[str, Any]:
    slots = {meaning.slot: {"name": meaning.slot, "value": meaning.value}} if meaning.slot else {}
    certainty = "CONFIRMED" if typed else "NONE"
    intent = {"name": meaning.intent, "slots": slots, "confirmationStatus": certainty}
    return {"type": "IntentRequest", "intent": intent}
