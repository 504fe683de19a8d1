"""The yardstick: Vosk and pyttsx3 as their own examples use them, with a plain phrase match.

Run as a program, it is a voice loop that answers whatever it matches.
"""

import itertools
import json
import queue
from collections.abc import Iterator
from functools import cache

import numpy as np
import vosk

from interaction_model import samples, slot_values
from offline_voice.hearing import models
from offline_voice.hearing.grammar import filled
from offline_voice.home.settings import Settings
from offline_voice.sound.audio import HEARING_RATE, Audio, frames
from offline_voice.sound.devices import Microphone, Speaker
from offline_voice.speaking.playback import Playback
from offline_voice.understanding.meaning import understand
from skill import Chance, Cue, Intent, Line, Question, Via, questions

LONGEST_PHRASE = 3
COMMANDS = (Intent.HELP, Intent.REPEAT, Intent.STOP, Intent.UNDO, Intent.WHERE, Intent.WHOSE_TURN)


@cache
def _phrases(model: vosk.Model, question: Question) -> dict[str, str]:
    """A short grammar: the awaited answers and six commands, in a few words."""
    wordings = {kind: [said.lower() for said in values] for kind, values in slot_values().items()}
    return {
        phrase: question.read(understand(phrase, question, (), Via.HEARD)).means
        for name, templates in samples().items()
        if question[Intent(name)].chance >= Chance.EXPECTED or name in COMMANDS
        if name != Intent.COACHING
        for sample in templates
        for phrase in filled(sample, wordings)
        if len(phrase.split()) <= LONGEST_PHRASE + (name in COMMANDS)
        and all(model.vosk_model_find_word(word) >= 0 for word in phrase.split())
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


def main() -> None:
    heard: queue.SimpleQueue[Audio] = queue.SimpleQueue()
    playback = Playback(Settings(voice="system"))
    microphone, speaker = Microphone(None, heard.put), Speaker(None, lambda n: playback.take(n)[0])
    stock = Stock(models.load(models.BUILT_IN), questions.FACE)
    playback.prepare([Line(Cue("ready"), "Ready.")])
    assert microphone.opened() and speaker.opened()
    print("ready", flush=True)
    for count in itertools.count():
        if text := stock.hear(heard.get()):
            print(text, flush=True)
            playback.say(
                [Line(Cue("move"), "Yes! Move it one step." + " " * count)]
            )  # Never cached.


if __name__ == "__main__":
    main()
