"""A stand-in for an Echo in one household."""

import re
from datetime import UTC, datetime, timedelta

from offline_voice.echo import NOT_UNDERSTOOD
from offline_voice.matcher import matcher
from skill.envelope import invoke
from skill.handlers import build_skill
from skill.options import Options
from skill.state import from_attributes
from skill.summary import summarise
from tests.support.command import next_words

SKILL_ID = "amzn1.ask.skill.test"


def envelope(request, attributes=None, user="amzn1.ask.account.test", now=None, locale="en-US"):
    who = {"application": {"applicationId": SKILL_ID}, "user": {"userId": user}}
    stamp = (now or datetime.now(UTC)).strftime("%Y-%m-%dT%H:%M:%SZ")
    return {
        "version": "1.0",
        "session": {"new": not attributes, "sessionId": "s", "attributes": attributes, **who},
        "context": {"System": {**who, "device": {"deviceId": "d", "supportedInterfaces": {}}}},
        "request": {"requestId": "r", "timestamp": stamp, "locale": locale, **request},
    }


def intent(name, slot=None, value=None, typed=False):
    """An intent request whose slot is resolved, as Alexa sends it."""
    match = {"status": {"code": "ER_SUCCESS_MATCH"}, "values": [{"value": {"id": value}}]}
    filled = {"name": slot, "value": "words", "resolutions": {"resolutionsPerAuthority": [match]}}
    certainty = "CONFIRMED" if typed else "NONE"
    body = {"name": name, "slots": {slot: filled} if slot else {}, "confirmationStatus": certainty}
    return {"type": "IntentRequest", "intent": body}


class Household:
    """`send` takes an envelope and returns the skill's answer."""

    def __init__(self, send, user="amzn1.ask.account.test", locale="en-US"):
        self._send, self._user, self._locale = send, user, locale
        self._skipped = timedelta()
        self.attributes, self.response = None, {}

    @classmethod
    def at(cls, saves, locale="en-US", **options):
        options = Options(**{"seed": 1, **options})
        return cls(lambda event: invoke(build_skill(saves, options), event), locale=locale)

    def request(self, request):
        now = datetime.now(UTC) + self._skipped
        answer = self._send(envelope(request, self.attributes, self._user, now, self._locale))
        self.response = answer["response"]
        self.attributes = None if self.ended else answer.get("sessionAttributes")
        return self.text

    def launch(self):
        self.attributes = None
        return self.request({"type": "LaunchRequest"})

    def say(self, *utterances, typed=False):
        for words in utterances:
            meaning = matcher().match(words) or NOT_UNDERSTOOD
            self.request(intent(meaning.intent, meaning.slot, meaning.value, typed))
        return self.text

    def roll(self, *figures):
        """Reports rolls of the wooden die, and drives any ride but a last one."""
        for figure in figures:
            if self.asking == "ride":
                self.say("done")
            self.say(f"I rolled the {figure}")
        return self.text

    def play_on(self):
        return self.say(next_words({"asking": self.asking, "game": self.game, "say": self.text}))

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
    def ended(self):
        return self.response.get("shouldEndSession", False)

    @property
    def asking(self):
        return self.attributes and self.attributes["asking"]

    @property
    def game(self):
        return summarise(from_attributes(self.attributes))

    @property
    def positions(self):
        return self.game["positions"]
