"""This benchmark measures how much natural talk does what was meant, both typed and spoken.

Run it with `python -m benchmarks.phrases`. It needs training/requirements.txt.
"""

import argparse
from dataclasses import dataclass
from pathlib import Path

from benchmarks import sentences
from benchmarks.sentences import ListedSentence
from offline_voice.hearing import models
from offline_voice.hearing.listener import Listener
from offline_voice.understanding.meaning import understand
from simulation.speech import in_a_quiet_room
from skill import Command, Intent, Via, questions

NAMES = ("Mia", "Tom")


@dataclass
class SentenceScore:
    """A score counts how a list's sentences were taken, when they were all typed or all heard."""

    via: Via
    requests: int = 0
    requests_understood: int = 0
    coaching: int = 0
    coaching_left_alone: int = 0
    coaching_taken_for_a_figure: int = 0

    def add(self, sentence: ListedSentence, command: Command, transcript: str = "") -> None:
        """Counts that the sentence was taken for the command, and prints it if that is wrong."""
        meaning = sentence.question.read(command).means
        is_right = meaning in sentence.meanings
        if sentence.is_coaching:
            self.coaching += 1
            if is_right:
                self.coaching_left_alone += 1
            if meaning.startswith("figure"):
                self.coaching_taken_for_a_figure += 1
        else:
            self.requests += 1
            if is_right:
                self.requests_understood += 1
        if not is_right:
            question = sentence.question.name
            print(f"  {self.via} at {question}: {sentence.text!r} {transcript!r}: {meaning}")

    def __str__(self) -> str:
        return (
            f"{self.via}: {self.requests_understood} of {self.requests} requests understood, "
            f"{self.coaching_left_alone} of {self.coaching} other sentences left alone, "
            f"{self.coaching_taken_for_a_figure} taken for a figure"
        )


def measure(listed: list[ListedSentence]) -> tuple[SentenceScore, SentenceScore]:
    """Returns the score for typing the sentences, and that for saying them in a quiet room."""
    model = models.load(models.BUILT_IN)
    typed = SentenceScore(Via.TYPED)
    aloud = SentenceScore(Via.HEARD)
    for sentence in listed:
        question = sentence.question
        names = () if question is questions.PLAYERS else NAMES
        typed.add(sentence, understand(sentence.text, question, names, Via.TYPED))

        listener = Listener(model)
        listener.expect(question, names)
        heard = next(listener.hear_all([in_a_quiet_room(sentence.audio)]), None)
        if heard:
            aloud.add(sentence, heard.command, heard.text)
        else:
            aloud.add(sentence, Command(Intent.COACHING))  # The listener left it alone.
    return typed, aloud


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--lists", type=Path, nargs="+", default=sentences.LISTS)
    parser.add_argument("--work", type=Path, default="build/training", help="cache")
    options = parser.parse_args()
    for path in options.lists:
        for score in measure(sentences.read(path, options.work, sentences.PIPER_VOICES)):
            print(f"{path.name}, {score}")


if __name__ == "__main__":
    main()
