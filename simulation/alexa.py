"""A simulated Echo sends the skill the requests that Alexa would send for one household."""

import re
import uuid
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any, Self

import game_core
from offline_voice.understanding.matcher import matcher
from offline_voice.understanding.spelling import normalise
from simulation.family import PlayingFamily
from skill import Intent
from skill.alexa.envelope import SCREEN, invoke
from skill.alexa.handlers import build_skill
from skill.saves.store import Store

SKILL_ID = "amzn1.ask.skill.test"
USER_ID = "amzn1.ask.account.test"

JsonObject = dict[str, Any]


def envelope(
    request: JsonObject,
    attributes: JsonObject | None = None,
    user: str = USER_ID,
    now: datetime | None = None,
    locale: str = "en-US",
) -> JsonObject:
    """Wraps the request as Alexa posts it. Without attributes, it begins a new session."""
    ids = {"application": {"applicationId": SKILL_ID}, "user": {"userId": user}}
    timestamp = (now or datetime.now(UTC)).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {
        "version": "1.0",
        "session": {"new": not attributes, "sessionId": "s", "attributes": attributes, **ids},
        "context": {"System": {**ids, "device": {"deviceId": "d", "supportedInterfaces": {}}}},
        "request": {
            "requestId": str(uuid.uuid4()),
            "timestamp": timestamp,
            "locale": locale,
            **request,
        },
    }


def intent(name: str, **ids: str) -> JsonObject:
    """Returns an intent request in which Alexa has resolved each slot to the given value's id."""
    slots = {}
    for slot, value_id in ids.items():
        match = {"status": {"code": "ER_SUCCESS_MATCH"}, "values": [{"value": {"id": value_id}}]}
        slots[slot] = _filled_slot(slot, "words", match)
    return {"type": "IntentRequest", "intent": {"name": name, "slots": slots}}


def unresolved_request(
    name: str, resolved: dict[str, str] | None = None, **words: str
) -> JsonObject:
    """Returns an intent request whose slots hold words that their slot types don't list.

    `resolved` gives the ids of any other slots, which Alexa did resolve.
    """
    request = intent(name, **(resolved or {}))
    no_match = {"status": {"code": "ER_SUCCESS_NO_MATCH"}}
    for slot, heard in words.items():
        request["intent"]["slots"][slot] = _filled_slot(slot, heard, no_match)
    return request


def _filled_slot(name: str, heard: str, resolution: JsonObject) -> JsonObject:
    return {"name": name, "value": heard, "resolutions": {"resolutionsPerAuthority": [resolution]}}


class SimulatedEcho(PlayingFamily):
    """A family plays at an Echo, which carries the session attributes from request to request.

    `send` takes an envelope and returns the skill's answer, in this process or over HTTP. Each
    method that sends a request returns the words of the response.
    """

    def __init__(
        self,
        send: Callable[[JsonObject], JsonObject],
        user: str = USER_ID,
        locale: str = "en-US",
        has_a_screen: bool = False,
    ) -> None:
        self._send = send
        self._user = user
        self._locale = locale
        self._has_a_screen = has_a_screen
        self._time_skipped = timedelta()
        self.attributes: Any = None  # These are the session's. Between sessions, it is None.
        self.latest: JsonObject = {}  # This is the envelope that was last sent.
        self.response: JsonObject = {}

    @classmethod
    def at(cls, saves: Store, locale: str = "en-US", seed: int = 1, **options: Any) -> Self:
        """Returns an Echo whose skill runs in this process, and is built anew for each request."""
        return cls(lambda event: invoke(build_skill(saves, seed), event), locale=locale, **options)

    def request(self, request: JsonObject) -> str:
        now = datetime.now(UTC) + self._time_skipped
        self.latest = envelope(request, self.attributes, self._user, now, self._locale)
        if self._has_a_screen:
            self.latest["context"]["System"]["device"]["supportedInterfaces"] = {SCREEN: {}}
        return self.resend()

    def event(self, argument: str, token: str | None = None) -> str:
        """Sends a tap or a timer from the screen. By default it comes from the latest document."""
        token = token or self.directive["token"]
        user_event = {"type": f"{SCREEN}.UserEvent", "token": token, "arguments": [argument]}
        return self.request(user_event)

    def resend(self) -> str:
        """Sends the latest envelope unchanged, as Alexa does when it retries."""
        answer = self._send(self.latest)
        self.response = answer["response"]
        self.attributes = None if self.ended else answer.get("sessionAttributes")
        return self.text

    def launch(self) -> str:
        self.attributes = None
        return self.request({"type": "LaunchRequest"})

    def say(self, *utterances: str) -> str:
        """Sends the intent that best matches each utterance.

        Like Alexa, it goes by the interaction model alone, whatever the question.
        """
        for words in utterances:
            matches = matcher(()).matches(normalise(words))
            if matches:
                best = matches[0]
                self.request(intent(best.intent.value, **dict(best.slots)))
            else:
                self.request(intent(Intent.NOTHING.value))
        return self.text

    def report(self, figure: str) -> str:
        """Says that the wooden die shows the figure, switching dice for that roll if need be."""
        text = self.say(f"I rolled the {figure}")
        game_holds_the_die = "rolling for you" in text
        if game_holds_the_die:
            text = self.say("use the wooden dice", f"I rolled the {figure}")
            self.say("use your die")
        return text

    def wait(self, **time: float) -> None:
        """Moves the timestamps of later requests on. It takes the keywords of `timedelta`."""
        self._time_skipped += timedelta(**time)

    def time_out(self, **time: float) -> None:
        """Ends the session as Alexa does when nobody answers, and then waits."""
        self.request({"type": "SessionEndedRequest", "reason": "EXCEEDED_MAX_REPROMPTS"})
        self.attributes = None
        self.wait(**time)

    @property
    def ssml(self) -> str:
        return self.response.get("outputSpeech", {}).get("ssml", "")

    @property
    def text(self) -> str:
        without_tags = re.sub("<[^>]*>", "", self.ssml)
        return " ".join(without_tags.split())

    @property
    def reprompt(self) -> str:
        """Returns the SSML that the Echo would speak after a silence."""
        return self.response.get("reprompt", {}).get("outputSpeech", {}).get("ssml", "")

    @property
    def directive(self) -> JsonObject:
        """Returns the response's one directive, which draws the screen."""
        [directive] = self.response["directives"]
        return directive

    @property
    def picture(self) -> JsonObject:
        """Returns the data that the screen's document is to draw."""
        return self.directive["datasources"]["scene"]

    @property
    def ended(self) -> bool:
        return self.response.get("shouldEndSession", False)

    @property
    def asking(self) -> str | None:
        return self.attributes["asking"] if self.attributes else None

    @property
    def game(self) -> Any:
        """Reads the game from its public session attribute, as a client would."""
        stored = self.attributes["game"]
        if stored is None:
            return None
        game = game_core.from_json(stored)
        plain_keys = ("rules", "players", "turn", "die", "positions", "rides")
        return {key: stored[key] for key in plain_keys} | {
            "owners": {figure: game.table.owner(figure) for figure in game_core.Figure},
            "over": game.over,
            "winner": game.winner,
            "driver": game.table.driver,
        }
