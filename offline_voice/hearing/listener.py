"""The listener takes the microphone's frames, and gives a verdict on each utterance as it ends.

The endpointer collects an utterance, and the decoder judges it at each pause. How long a pause must
last to end the utterance depends on that verdict: the surer the answer, the shorter the wait.
"""

import itertools
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import vosk

from offline_voice.hearing.decoder import TemplateSource, UtteranceDecoder
from offline_voice.hearing.endpointer import Endpointer, Utterance
from offline_voice.hearing.evidence import Evidence
from offline_voice.hearing.grammar import as_spoken
from offline_voice.hearing.heard import DropReason, Heard, explain, nothing_heard
from offline_voice.hearing.near_misses import NearMissMemory
from offline_voice.hearing.recogniser import knows
from offline_voice.hearing.taught.lesson import as_a_try
from offline_voice.hearing.thresholds import THRESHOLDS, Thresholds
from offline_voice.sound.audio import FRAME_SECONDS, HEARING_RATE, Audio, framed, in_frames, silence
from offline_voice.sound.high_pass import HighPass
from offline_voice.understanding.classifier import intent_classifier
from skill import Intent, Question

_NOT_SPEECH = (DropReason.FAINT, DropReason.NO_WORDS, DropReason.UNDER_WAY)


def no_taught_words() -> tuple[()]:
    return ()


class _PendingVerdict(NamedTuple):
    """This verdict was given at a pause, and becomes final unless the speaker goes on."""

    verdict: Heard
    frame_count: int  # The utterance had so many frames when it was judged.
    final_pause_seconds: float  # The verdict is final once the pause has lasted this long.


class Listener:
    """A listener hears one microphone. Tell it the question with `expect`, then call `hear`."""

    def __init__(
        self,
        model: vosk.Model,
        thresholds: Thresholds = THRESHOLDS,
        taught: TemplateSource = no_taught_words,
    ) -> None:
        self.thresholds = thresholds
        self._model = model
        self._taught = taught
        self._endpointer = Endpointer(thresholds)
        self._near_misses = NearMissMemory(thresholds.repeat_window_seconds)
        self._pending: _PendingVerdict | None = None
        self._listened_seconds = 0.0

    @property
    def hears_voice(self) -> bool:
        """Whether somebody is speaking who may be a player."""
        return self._endpointer.hears_a_player

    def knows(self, name: str) -> bool:
        """Whether the speech model has the words to hear that name."""
        return knows(self._model, as_spoken(name))

    def expect(self, question: Question, names: tuple[str, ...] = (), teaching: str = "") -> None:
        """Listens for the answers to this question from now on, and drops any utterance under way.

        In a lesson, `teaching` is the game's word, for which the child is to say their own.
        """
        # These two are slow on their first call, which must not come after a child has spoken.
        self._taught()
        intent_classifier()

        self._question = question
        self._teaching = teaching
        templates = no_taught_words if teaching else self._taught
        self._decoder = UtteranceDecoder(self._model, question, names, self.thresholds, templates)
        self._endpointer.abandon_the_utterance()

    def start_afresh(self) -> None:
        """Resumes listening after a gap. Not even the rest of a word under way will count."""
        self._endpointer.resume_after_a_gap()

    def overhear(self, frame: Audio) -> None:
        """Takes a frame in which the game speaks and can't listen, for a first noise floor."""
        self._endpointer.overhear(frame)

    def hear(self, audio: Audio, residual_echo: float = 0) -> Heard | None:
        """Takes the next frame. If that ends an utterance, returns the verdict, dropped or not.

        `residual_echo` is the level of the game's own sound that may be left in the frame.
        """
        self._listened_seconds += FRAME_SECONDS
        utterance = self._endpointer.add(audio, residual_echo)
        if utterance is None or utterance.pause_frames == 0:
            self._pending = None  # If a verdict was pending, the speaker has gone on.
            return None

        pending = self._pending
        if pending is None and utterance.has_paused:
            return self._judge_at_a_pause(utterance)
        if pending and utterance.pause_frames * FRAME_SECONDS >= pending.final_pause_seconds:
            waited_seconds = (len(utterance.frames) - pending.frame_count) * FRAME_SECONDS
            return self._finish(utterance, pending.verdict.aged_by(waited_seconds))
        if self._may_end_early(utterance):
            return self._judge_early(utterance)
        return None

    def hear_all(self, blocks: Iterable[Audio]) -> Iterator[Heard]:
        """Hears a whole recording, explains each utterance, and yields those that are taken."""
        recording = map(HighPass(), framed(blocks))
        # This silence outlasts the longest wait, so that the last utterance ends too.
        ending = framed([silence(3 * self.thresholds.talk_pause_seconds, HEARING_RATE)])
        for frame in itertools.chain(recording, ending):
            heard = self.hear(frame)
            if heard and explain(heard):
                yield heard

    def is_talk(self, audio: Audio) -> bool:
        """Whether the sound is words, with no engine noise such as "brum" among them."""
        return self._decoder.is_talk(audio)

    def _may_end_early(self, utterance: Utterance) -> bool:
        """Whether a short utterance has just gone faint, at a question that has `quick` answers."""
        thresholds = self.thresholds
        has_just_gone_faint = utterance.faint_frames == in_frames(thresholds.quick_pause_seconds)
        most_frames = in_frames(thresholds.pre_roll_seconds + thresholds.longest_try_seconds)
        is_short = len(utterance.frames) <= most_frames
        return bool(self._question.quick) and has_just_gone_faint and is_short

    def _judge_early(self, utterance: Utterance) -> Heard | None:
        """Ends the utterance before its pause is sure, if it is certainly a `quick` answer."""
        verdict = self._verdict(utterance, early=True)
        if self._is_certain(verdict) and verdict.command.intent in self._question.quick:
            return self._finish(utterance, verdict)
        return None

    def _judge_at_a_pause(self, utterance: Utterance) -> Heard | None:
        """Judges the utterance so far, and ends it if it is a certain answer or no speech at all.

        Any other verdict is left pending, in case the speaker goes on.
        """
        verdict = self._verdict(utterance)
        if self._is_certain(verdict) or verdict.dropped in _NOT_SPEECH:
            self._endpointer.keep_only_the_pause(utterance)
            return self._finish(utterance, verdict)
        final_pause_seconds = self.thresholds.talk_pause_seconds
        if verdict.dropped is DropReason.UNFINISHED:
            final_pause_seconds *= 2
        self._pending = _PendingVerdict(verdict, len(utterance.frames), final_pause_seconds)
        return None

    def _verdict(self, utterance: Utterance, *, early: bool = False) -> Heard:
        """Has the utterance decoded and judged as it stands, unless it is too long to bother."""
        if utterance.is_too_long:
            return nothing_heard(DropReason.TOO_LONG)
        audio, evidence = self._evidence(utterance)
        return self._decoder.verdict(audio, evidence, early=early)

    def _evidence(self, utterance: Utterance) -> tuple[Audio, Evidence]:
        """Returns all that a verdict rests on: the utterance's sound, and its measurements."""
        return utterance.audio, self._endpointer.evidence(utterance)

    def _is_certain(self, verdict: Heard) -> bool:
        """Whether a verdict is so sure that there is no need to wait for what may follow."""
        return verdict.is_understood and verdict.probability >= self.thresholds.move_probability

    def _finish(self, utterance: Utterance, verdict: Heard) -> Heard:
        """Ends the utterance, and returns its final verdict.

        A repeated near miss now becomes an answer. In a lesson, a short word becomes a try.
        """
        verdict = self._near_misses.accept_if_repeated(verdict, self._listened_seconds)
        self._endpointer.end_the_utterance(was_taken=verdict.dropped is None)
        if self._shows_a_player(verdict):
            self._endpointer.note_a_command(utterance)
        if self._teaching:
            return as_a_try(verdict, utterance.audio, self._teaching)
        return verdict

    def _shows_a_player(self, verdict: Heard) -> bool:
        """Whether the speaker is taken to be a player: the command is sure, or moves a figure.

        A doubtful roll leaves it open whether anybody is playing, until the clue is answered.
        """
        if not verdict.is_understood:
            return False
        return not verdict.command.doubtful or self._question.moves_a_figure(verdict.command)


def answers(
    model: vosk.Model,
    question: Question,
    blocks: Iterable[Audio],
    taught: TemplateSource = no_taught_words,
) -> Iterator[Heard]:
    """Returns what the game would act on in a recording. Near misses are left out."""
    listener = Listener(model, taught=taught)
    listener.expect(question)
    taken = listener.hear_all(blocks)
    return (heard for heard in taken if heard.command.intent is not Intent.UNCLEAR)
