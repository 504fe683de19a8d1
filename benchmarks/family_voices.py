"""This module gathers all that the two children and the parent of `benchmarks.family` can say."""

from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks import clips, sentences
from offline_voice.sound.audio import Audio
from skill import Figure
from training.manners import raised
from training.synthesise import HELD_OUT_VOICES

EAGER_CHILD = "Mia"
SLOW_CHILD = "Tom"
PARENT = "parent"

CALL_OUT = "call out"  # This is the purpose of a noise that a child makes during a ride's story.
CALL_OUTS = ["Moo!", "Quack quack!", "Beep beep!", "Splash!", "Brum brum!", "Hello!"]


class VoicedText(NamedTuple):
    """This is one thing that somebody can say, with its recording."""

    text: str
    audio: Audio


# The key is a speaker and a purpose. A child's purpose is a meaning, such as "figure:pig", or
# CALL_OUT. The parent's is "yes pig", "resume", or the name of the question at which they coach.
Repertoire = dict[tuple[str, str], list[VoicedText]]


def family_repertoire(speech_set: Path, coaching_list: Path, work: Path) -> Repertoire:
    """Returns all that the family can say. `work` is the cache for synthetic speech."""
    return _children(speech_set, work) | _parent(coaching_list, work)


def _children(speech_set: Path, work: Path) -> Repertoire:
    """Gives both children the speech set's answers, and synthetic call-outs.

    For the slow child, any voice that is not a real child's has its pitch raised.
    """
    repertoire: Repertoire = defaultdict(list)
    rng = np.random.default_rng(0)

    def add(purpose: str, text: str, audio: Audio, *, is_a_child: bool) -> None:
        childlike = audio if is_a_child else raised(audio, rng)
        repertoire[EAGER_CHILD, purpose].append(VoicedText(text, audio))
        repertoire[SLOW_CHILD, purpose].append(VoicedText(text, childlike))

    for clip in clips.read(speech_set):
        if clip.means != clips.NOTHING and not clip.is_an_instruction:
            add(clip.means, clip.text, clip.audio, is_a_child=clip.group == "child")

    once_for_each_voice = sorted(CALL_OUTS * len(HELD_OUT_VOICES))
    recordings = sentences.spoken(once_for_each_voice, work)
    for text, audio in zip(once_for_each_voice, recordings, strict=True):
        add(CALL_OUT, text, audio, is_a_child=False)
    return dict(repertoire)


def _parent(coaching_list: Path, work: Path) -> Repertoire:
    """Gives the parent the list's coaching, a cheer for each figure, and "Let's play"."""
    repertoire: Repertoire = defaultdict(list)
    for sentence in sentences.read(coaching_list, work):
        if sentence.is_coaching:
            coaching = VoicedText(sentence.text, sentence.audio)
            repertoire[PARENT, sentence.question.name].append(coaching)

    text_by_purpose = {f"yes {figure}": f"Yes, the {figure}!" for figure in Figure}
    text_by_purpose["resume"] = "Let's play."
    recordings = sentences.spoken(list(text_by_purpose.values()), work)
    for (purpose, text), audio in zip(text_by_purpose.items(), recordings, strict=True):
        repertoire[PARENT, purpose].append(VoicedText(text, audio))
    return dict(repertoire)
