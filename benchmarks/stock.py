"""The yardstick: Vosk and pyttsx3 as their own examples use them, with a plain phrase match.

Run as a program, it is a voice loop that answers whatever it matches.
"""

import json
import queue
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

import numpy as np
import vosk

from offline_voice.audio import HEARING_RATE, Audio, frames
from offline_voice.devices import Microphone, Speaker
from offline_voice.hearing import models
from offline_voice.hearing.expectations import Chance, chance
from offline_voice.matcher import phrases
from offline_voice.speaking.voice import Voice
from skill.state import Question


@cache
def _phrases(model: vosk.Model, question: Question) -> dict[str, str]:
    return {
        phrase.text: phrase.meaning.means
        for phrase in phrases()
        if chance(question, phrase.meaning.intent) >= Chance.USUAL
        and all(model.vosk_model_find_word(word) >= 0 for word in phrase.text.split())
    }


class Stock:
    def __init__(self, model: vosk.Model, question: Question) -> None:
        self._phrases = _phrases(model, question)
        grammar = json.dumps([*self._phrases, "[unk]"])
        self._recogniser = vosk.KaldiRecognizer(model, HEARING_RATE, grammar)

    def hear(self, frame: Audio) -> str | None:
        """The text, once Vosk's own endpoint has come."""
        samples = (frame * 32767).clip(-32768, 32767).astype(np.int16)
        ended = self._recogniser.AcceptWaveform(samples.tobytes())
        return json.loads(self._recogniser.Result())["text"] if ended else None

    def match(self, text: str) -> str | None:
        """A phrase with at most one other word around it."""
        words = text.split()
        options = (" ".join(part) for part in (words, words[1:], words[:-1]))
        return next((self._phrases[option] for option in options if option in self._phrases), None)

    def actions(self, audio: Audio) -> Iterator[str]:
        yield from filter(None, map(self.match, filter(None, map(self.hear, frames(audio)))))
        if means := self.match(json.loads(self._recogniser.FinalResult())["text"]):
            yield means


def main(model: Path) -> None:
    heard: queue.SimpleQueue[Audio] = queue.SimpleQueue()
    microphone, speaker, voice = Microphone(None, heard.put), Speaker(None), Voice("default", 145)
    stock = Stock(models.load(model), Question.FIGURE)
    voice.render("Ready.")
    assert microphone.open() and speaker.open()
    print("ready", flush=True)
    while True:
        if text := stock.hear(heard.get()):
            print(text, flush=True)
            voice.render.cache_clear()
            speaker.play(voice.render("Yes! Move it one step."))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
