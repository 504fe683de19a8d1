"""A stand-in for an Echo in one household."""

import re
import uuid
from datetime import UTC, datetime, timedelta

import game_core
from offline_voice.understanding.matcher import matcher
from offline_voice.understanding.spelling import plain
from simulation.family import Talking
from skill import Intent
from skill.alexa.envelope import SCREEN, invoke
from skill.alexa.handlers import build_skill

SKILL_ID = "amzn1.ask.skill.test"


def envelope(request, attributes=None, user="amzn1.ask.account.test", now=None, locale="en-US"):
    who = {"application": {"applicationId": SKILL_ID}, "user": {"userId": user}}
    stamp = (now or datetime.now(UTC)).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {
        "version": "1.0",
        "session": {"new": not attributes, "sessionId": "s", "attributes": attributes, **who},
        "context": {"System": {**who, "device": {"deviceId": "d", "supportedInterfaces": {}}}},
        "request": {
            "requestId": str(uuid.uuid4()),
            "timestamp": stamp,
            "locale": locale,
            **request,
        },
    }


def intent(name, **ids):
    """An intent request whose slots are resolved, as Alexa sends it."""

    def resolved(slot, value):
        match = {"status": {"code": "ER_SUCCESS_MATCH"}, "values": [{"value": {"id": value}}]}
        return {"name": slot, "value": "words", "resolutions": {"resolutionsPerAuthority": [match]}}

    slots = {slot: resolved(slot, value) for slot, value in ids.items()}
    return {"type": "IntentRequest", "intent": {"name": name, "slots": slots}}


def unlisted(name, resolved=(), **words):
    """An intent request with words in its slots that they don't list."""
    no_match = {"resolutionsPerAuthority": [{"status": {"code": "ER_SUCCESS_NO_MATCH"}}]}
    request = intent(name, **dict(resolved))
    for slot, value in words.items():
        request["intent"]["slots"][slot] = {"name": slot, "value": value, "resolutions": no_match}
    return request


class SimulatedEcho(Talking):
    """`send` takes an envelope and returns the skill's answer."""

    def __init__(self, send, user="amzn1.ask.account.test", locale="en-US", has_a_screen=False):
        self._send, self._user, self._locale = send, user, locale
        self._skipped, self._has_a_screen = timedelta(), has_a_screen
        self.attributes, self.response = None, {}

    @classmethod
    def at(cls, saves, locale="en-US", seed=1, **options):
        return cls(lambda event: invoke(build_skill(saves, seed), event), locale=locale, **options)

    def request(self, request):
        now = datetime.now(UTC) + self._skipped
        self.latest = envelope(request, self.attributes, self._user, now, self._locale)
        if self._has_a_screen:
            self.latest["context"]["System"]["device"]["supportedInterfaces"] = {SCREEN: {}}
        return self.resend()

    def event(self, argument, token=None):
        token = token or self.directive["token"]
        return self.request(
            {"type": f"{SCREEN}.UserEvent", "token": token, "arguments": [argument]}
        )

    def resend(self):
        answer = self._send(self.latest)
        self.response = answer["response"]
        self.attributes = None if self.ended else answer.get("sessionAttributes")
        return self.text

    def launch(self):
        self.attributes = None
        return self.request({"type": "LaunchRequest"})

    def say(self, *utterances):
        """Like Alexa, it goes by the interaction model alone, whatever the question."""
        for words in utterances:
            matches = matcher(()).matches(plain(words))
            _, name, slots, *_ = matches[0] if matches else (0, Intent.NOTHING, ())
            self.request(intent(name.value, **dict(slots)))
        return self.text

    def report(self, figure):
        """The wooden die is borrowed for it, if the game is holding its own."""
        if "rolling for you" not in (text := self.say(f"I rolled the {figure}")):
            return text
        text = self.say("use the wooden dice", f"I rolled the {figure}")
        self.say("use your die")
        return text

    def wait(self, **time):
        self._skipped += timedelta(**time)

    def time_out(self, **time):
        self.request({"type": "SessionEndedRequest", "reason": "EXCEEDED_MAX_REPROMPTS"})
        self.attributes = None
        self.wait(**time)

    @property
    def ssml(self):
        return self.response.get("outputSpeech", {}).get("ssml", "")

    @property
    def text(self):
        return " ".join(re.sub("<[^>]*>", "", self.ssml).split())

    @property
    def reprompt(self):
        return self.response.get("reprompt", {}).get("outputSpeech", {}).get("ssml", "")

    @property
    def directive(self):
        [directive] = self.response["directives"]
        return directive

    @property
    def picture(self):
        return self.directive["datasources"]["scene"]

    @property
    def ended(self):
        return self.response.get("shouldEndSession", False)

    @property
    def asking(self):
        return self.attributes and self.attributes["asking"]

    @property
    def game(self):
        """Read from the public attribute, as a client would."""
        if (stored := self.attributes["game"]) is None:
            return None
        game = game_core.from_json(stored)
        owners = {figure: game.table.owner(figure) for figure in game_core.Figure}
        known = {
            key: stored[key] for key in ("rules", "players", "turn", "die", "positions", "rides")
        }
        return known | {
            "owners": owners,
            "over": game.over,
            "winner": game.winner,
            "driver": game.table.driver,
        }
