"""The decoder runs the recognisers on an utterance, and has the judge give a verdict.

Each utterance is decoded twice. Constrained decoding has the open question's grammar, so it finds
even a toddler's answer, but it bends other speech into one. Open-vocabulary decoding knows every
word, so it shows what else the sound may have been.
"""

from collections.abc import Callable, Sequence

import vosk

from interaction_model import samples
from offline_voice.hearing.evidence import Evidence
from offline_voice.hearing.heard import DropReason, Heard, nothing_heard
from offline_voice.hearing.judge import Judge
from offline_voice.hearing.recogniser import Hypothesis, cached_recogniser
from offline_voice.hearing.taught import embedder
from offline_voice.hearing.taught.word_templates import TaughtMatch, WordTemplate, nearest
from offline_voice.hearing.thresholds import Thresholds
from offline_voice.sound.audio import Audio
from skill import Intent, Question

ALREADY_UNDER_WAY_SECONDS = 0.02  # A word that starts this soon after a gap began within the gap.

TemplateSource = Callable[[], Sequence[WordTemplate]]  # It returns the words taught so far.


class UtteranceDecoder:
    """A decoder turns the sound of an utterance into a verdict, at one question."""

    def __init__(
        self,
        model: vosk.Model,
        question: Question,
        names: tuple[str, ...],
        thresholds: Thresholds,
        templates: TemplateSource,
    ) -> None:
        self._question = question
        self._thresholds = thresholds
        self._templates = templates
        self._judge = Judge(question, names, thresholds)
        self._open_vocabulary = cached_recogniser(model, None, names)
        self._constrained = cached_recogniser(model, question, names)
        self._constrained.get_ready()
        self._open_vocabulary.get_ready()

    def verdict(self, audio: Audio, evidence: Evidence, *, early: bool) -> Heard:
        """Decodes and judges an utterance. It is `early` if the speaker may not have finished.

        Early, and in a paused game, the slower open-vocabulary decoding is run only for what
        already seems to be an awaited answer.
        """
        if evidence.levels.max() < self._thresholds.audible_ratio * evidence.noise_floor:
            return nothing_heard(DropReason.FAINT)
        constrained = self._constrained.hypotheses(audio)
        if _was_already_under_way(constrained[0], evidence):
            return nothing_heard(DropReason.UNDER_WAY)
        taught = self._nearest_taught_word(audio, evidence)
        must_be_awaited = early or self._question.holds
        if must_be_awaited and not self._seems_awaited(constrained[0], taught, evidence):
            return nothing_heard(DropReason.TABLE_TALK)

        open_vocabulary = self._open_vocabulary.hypotheses(audio)
        verdict = self._judge.verdict(constrained, open_vocabulary, evidence, taught)
        fell_short = bool(verdict.means) and not verdict.is_understood
        if fell_short and not early and not verdict.taught_label:
            return self._retry_if_drawn_out(verdict, audio, evidence, constrained[0])
        return verdict

    def is_talk(self, audio: Audio) -> bool:
        """Whether the sound is words, with no engine noise such as "brum" among them."""
        best = self._constrained.hypotheses(audio)[0]
        words = {word.text for word in best.words}
        return bool(words) and words.isdisjoint(samples()[Intent.ENGINE_NOISE])

    def _nearest_taught_word(self, audio: Audio, evidence: Evidence) -> TaughtMatch | None:
        """Returns the taught word most like the sound, if the question listens for its meaning.

        There is none in a paused game, or if the sound is not one whole short word.
        """
        if self._question.holds:
            return None
        templates = self._templates()
        if not templates:
            return None
        embedded = embedder.find_word(audio)
        if embedded is None:
            return None
        is_cut_off = evidence.follows_a_gap and embedded.start_seconds == 0
        if is_cut_off:
            return None
        taught = nearest(embedded, templates, evidence)
        return taught if self._judge.listens_for(taught.word.text) else None

    def _seems_awaited(
        self, best: Hypothesis, taught: TaughtMatch | None, evidence: Evidence
    ) -> bool:
        """Whether it is surely a taught word, or the best hypothesis is an awaited phrase."""
        if taught and taught.probability >= self._thresholds.move_probability:
            return True
        return self._judge.is_awaited_phrase(best, evidence)

    def _retry_if_drawn_out(
        self, verdict: Heard, audio: Audio, evidence: Evidence, best: Hypothesis
    ) -> Heard:
        """Decodes drawn-out speech again at a usual pace, after its meaning has fallen short.

        The new verdict replaces the first only if it is understood, and means the same.
        """
        slowness = evidence.slowness(best)
        if slowness < self._thresholds.drawn_out_ratio:
            return verdict
        speed = min(slowness, 2 * self._thresholds.drawn_out_ratio)
        constrained = self._constrained.hypotheses(audio, speed)
        open_vocabulary = self._open_vocabulary.hypotheses(audio, speed)
        retried = self._judge.verdict(constrained, open_vocabulary, evidence)
        return retried if retried.is_understood and retried.means == verdict.means else verdict


def _was_already_under_way(best: Hypothesis, evidence: Evidence) -> bool:
    """Whether a word was sounding as listening resumed. It is the game's own, or half a word."""
    if not evidence.follows_a_gap:
        return False
    words = evidence.spoken_words(best)
    return any(word.start_seconds < ALREADY_UNDER_WAY_SECONDS for word in words)
