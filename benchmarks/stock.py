"""The stock baseline is Vosk and pyttsx3 as their own examples use them, with a plain phrase match.

Run as a program, it is a voice loop that replies to whatever it hears, for `benchmarks.latency`.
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

# The grammar has the question's expected answers, and these commands.
COMMANDS = (Intent.HELP, Intent.REPEAT, Intent.STOP, Intent.UNDO, Intent.WHERE, Intent.WHOSE_TURN)
MOST_WORDS_IN_AN_ANSWER = 3
MOST_WORDS_IN_A_COMMAND = 4

INT16 = np.iinfo(np.int16)


def _short_phrases(question: Question) -> Iterator[str]:
    """Yields the interaction model's short wordings of the expected answers and the commands."""
    slot_wordings = {
        slot_type: [wording.lower() for wording in wordings]
        for slot_type, wordings in slot_values().items()
    }
    for name, templates in samples().items():
        intent = Intent(name)
        is_expected = question[intent].chance >= Chance.EXPECTED and intent is not Intent.COACHING
        if intent in COMMANDS:
            most_words = MOST_WORDS_IN_A_COMMAND
        elif is_expected:
            most_words = MOST_WORDS_IN_AN_ANSWER
        else:
            continue
        for template in templates:
            for phrase in filled(template, slot_wordings):
                if len(phrase.split()) <= most_words:
                    yield phrase


@cache
def _meaning_by_phrase(model: vosk.Model, question: Question) -> dict[str, str]:
    """Returns the meaning of each short phrase whose words the model knows."""
    meanings = {}
    for phrase in _short_phrases(question):
        is_in_vocabulary = all(model.vosk_model_find_word(word) >= 0 for word in phrase.split())
        if is_in_vocabulary:
            command = understand(phrase, question, (), Via.HEARD)
            meanings[phrase] = question.read(command).means
    return meanings


class StockRecogniser:
    """It listens for one question's answers, with a short grammar and Vosk's own endpoint."""

    def __init__(self, model: vosk.Model, question: Question) -> None:
        self._meaning_by_phrase = _meaning_by_phrase(model, question)
        grammar = json.dumps([*self._meaning_by_phrase, "[unk]"])
        self._recogniser = vosk.KaldiRecognizer(model, HEARING_RATE, grammar)

    def hear(self, frame: Audio) -> str | None:
        """Takes the next frame. Once Vosk's endpoint has come, it returns the transcript."""
        pcm = (frame * INT16.max).clip(INT16.min, INT16.max).astype(np.int16)
        has_ended = self._recogniser.AcceptWaveform(pcm.tobytes())
        return json.loads(self._recogniser.Result())["text"] if has_ended else None

    def meanings(self, audio: Audio) -> Iterator[str]:
        """Yields the meaning of each utterance in the recording that matches a phrase."""
        for transcript in self._transcripts(audio):
            meaning = self._match(transcript)
            if meaning:
                yield meaning

    def _transcripts(self, audio: Audio) -> Iterator[str]:
        for frame in frames(audio):
            transcript = self.hear(frame)
            if transcript:
                yield transcript
        yield json.loads(self._recogniser.FinalResult())["text"]

    def _match(self, transcript: str) -> str | None:
        """Returns the meaning of a phrase that has at most one other word before or after it."""
        words = transcript.split()
        for part in (words, words[1:], words[:-1]):
            phrase = " ".join(part)
            if phrase in self._meaning_by_phrase:
                return self._meaning_by_phrase[phrase]
        return None


def main() -> None:
    """Prints "ready", and then each transcript as it begins to reply to it."""
    microphone_frames: queue.SimpleQueue[Audio] = queue.SimpleQueue()
    playback = Playback(Settings(voice="system"))

    def next_block(count: int) -> Audio:
        audio, _ = playback.take(count)
        return audio

    microphone = Microphone(None, microphone_frames.put)
    speaker = Speaker(None, next_block)
    recogniser = StockRecogniser(models.load(models.BUILT_IN), questions.FACE)
    playback.prepare([Line(Cue("ready"), "Ready.")])  # This starts the speech engine.
    assert microphone.opened()
    assert speaker.opened()
    print("ready", flush=True)

    for frame_number in itertools.count():
        transcript = recogniser.hear(microphone_frames.get())
        if transcript:
            print(transcript, flush=True)
            # The spaces make each reply a new text, so that it is never taken from the cache.
            reply = "Yes! Move it one step." + " " * frame_number
            playback.say([Line(Cue("move"), reply)])


if __name__ == "__main__":
    main()
