"""The judge decides whether a decoded utterance was meant for the game, and as what."""

import math
from dataclasses import replace

from offline_voice.hearing.evidence import Evidence, Features
from offline_voice.hearing.grammar import UNKNOWN, USUAL_WORDINGS
from offline_voice.hearing.heard import DropReason, Heard, nothing_heard
from offline_voice.hearing.interpreter import COACHING, Candidate, Decodings, Interpreter, posterior
from offline_voice.hearing.recogniser import Hypothesis, Word, text_of
from offline_voice.hearing.taught.word_templates import TaughtMatch
from offline_voice.hearing.thresholds import Thresholds
from skill import Answer, Chance, Command, Cost, Intent, Question

# These bounds keep any one feature from outweighing all the others.
WIDEST_SCORE_MARGIN = 10
POSTERIOR_FLOOR = 0.005  # It is added to a posterior before the log is taken.
MOST_LETTERS = 20

LONGEST_NAMING_WORDS = 2  # A child who tries to name a figure uses no more.


class Judge:
    """A judge weighs the hypotheses and the evidence for each utterance at one question."""

    def __init__(self, question: Question, names: tuple[str, ...], thresholds: Thresholds) -> None:
        self._question = question
        self._thresholds = thresholds
        self._interpreter = Interpreter(question, names)

    def listens_for(self, text: str) -> bool:
        """Whether these words have any meaning at this question."""
        return self._interpreter.listens_for(text)

    def is_awaited_phrase(self, hypothesis: Hypothesis, evidence: Evidence) -> bool:
        """Whether the hypothesis is a listed phrase for one of the question's `quick` intents.

        In a paused game, it may be for any of the question's answers instead. Another intent that
        only means the same here doesn't count, because "go" and "ready" start many sentences.
        """
        text = text_of(evidence.spoken_words(hypothesis))
        if not self._interpreter.is_a_listed_phrase(text):
            return False
        awaited = self._question.answers if self._question.holds else self._question.quick
        return self._interpreter.interpret(text).command.intent in awaited

    def verdict(
        self,
        constrained: list[Hypothesis],
        open_vocabulary: list[Hypothesis],
        evidence: Evidence,
        taught: TaughtMatch | None = None,
    ) -> Heard:
        """Judges an utterance by its two N-best lists and the taught word that is nearest to it.

        The likeliest meaning is taken if it reaches its threshold and is not coaching. Otherwise
        the utterance is a try, a near miss, or dropped.
        """
        decodings = self._interpreter.pool(constrained, open_vocabulary, evidence)
        likeliest = self._likeliest(decodings, evidence)
        is_coaching = self._is_coaching(decodings, likeliest)
        words = evidence.spoken_words(open_vocabulary[0]) or evidence.spoken_words(constrained[0])
        if taught and self._taught_word_wins(taught, likeliest):
            likeliest = self._as_taught_word(taught, evidence)
            words = words or [taught.word]
            if taught.probability >= self._thresholds.move_probability:
                is_coaching = False

        if likeliest and likeliest.probability >= likeliest.threshold and not is_coaching:
            return likeliest
        if not words:
            return nothing_heard(DropReason.NO_WORDS)
        unclear = _as_unclear(likeliest, words, evidence)
        if is_coaching:
            unclear = replace(unclear, probability=0, threshold=0, unsure_command=None)
            return replace(unclear, dropped=DropReason.COACHING)
        return self._try_or_near_miss(unclear, words, evidence)

    def _likeliest(self, decodings: Decodings, evidence: Evidence) -> Heard | None:
        """Returns the likeliest meaning with its probability, or None if none is for the game."""
        meaning = decodings.likeliest_meaning()
        if meaning is None:
            return None
        best = max(decodings.candidates_for(meaning), key=lambda candidate: candidate.posterior)
        features = self._features(meaning, best, decodings, evidence)
        heard = _heard_as(best.command, best.words, evidence)
        heard = replace(heard, means=meaning, features=features)
        return self._with_probability(heard, features.probability, evidence)

    def _features(
        self, meaning: str, candidate: Candidate, decodings: Decodings, evidence: Evidence
    ) -> Features:
        """Measures the logistic regression's inputs for a meaning, as that candidate words it."""
        text = text_of(candidate.words)
        matches = self._interpreter.matches(text)
        constrained_posterior = posterior(decodings.constrained, meaning)
        open_posterior = posterior(decodings.open_vocabulary, meaning)
        log_letters = math.log(min(len(text.replace(UNKNOWN, "")), MOST_LETTERS))
        prior = self._question[candidate.command.intent].chance / Chance.EXPECTED
        return Features(
            constrained_rivals=math.log(POSTERIOR_FLOOR + 1 - constrained_posterior),
            open_rivals=math.log(POSTERIOR_FLOOR + 1 - open_posterior),
            open_posterior=math.log(POSTERIOR_FLOOR + open_posterior) * log_letters,
            score_margin=_score_margin(meaning, decodings),
            log_prior=math.log(prior),
            is_usual_wording=float(text in USUAL_WORDINGS),
            is_loose_match=float(not matches or matches[0].is_loose),
            log_match_cost=math.log1p(matches[0].cost) if matches else 0,
            log_letters=log_letters,
            **evidence.acoustic_features(candidate.words)._asdict(),
        )

    def _with_probability(self, heard: Heard, probability: float, evidence: Evidence) -> Heard:
        """Adds the probability, the threshold for this command, and whether it is doubtful.

        A command is doubtful if it is too unsure to show that anybody is playing. In a quiet room,
        one that does no more than any try would do is never doubtful.
        """
        thresholds = self._thresholds
        answer = self._question[heard.command.intent]
        if self._question.holds:
            threshold = thresholds.beyond_doubt_probability
        else:
            threshold = thresholds.needed_to_accept(answer.cost, evidence.talk_seconds)
        is_sure = probability >= thresholds.needed_to_be_sure(answer.cost, evidence.talk_seconds)
        counts_as_a_try = self._is_as_harmless_as_a_try(answer) and not evidence.is_amid_much_talk
        command = replace(heard.command, doubtful=not (is_sure or counts_as_a_try))
        return replace(heard, command=command, probability=probability, threshold=threshold)

    def _is_coaching(self, decodings: Decodings, likeliest: Heard | None) -> bool:
        """Whether coaching passes its threshold, and is as likely as any meaning for the game."""
        coaching = decodings.mean_posterior(COACHING)
        for_the_game = decodings.mean_posterior(likeliest.means) if likeliest else 0
        return coaching >= max(for_the_game, self._thresholds.coaching_posterior)

    def _taught_word_wins(self, taught: TaughtMatch, decoded: Heard | None) -> bool:
        """Whether a taught word is likely enough to take the place of the decoded meaning."""
        if taught.probability <= self._thresholds.harmless_probability:
            return False
        if decoded is None:
            return True
        return taught.probability > decoded.probability and not self._is_a_sure_answer(decoded)

    def _is_a_sure_answer(self, decoded: Heard) -> bool:
        """Whether it answers the question so surely that no taught word may take its place."""
        if decoded.command.figure:
            needed = self._thresholds.move_probability
        else:
            needed = max(decoded.threshold, self._thresholds.check_probability)
        return decoded.probability >= needed and self._question.takes(decoded.command.intent)

    def _as_taught_word(self, taught: TaughtMatch, evidence: Evidence) -> Heard:
        """Returns the verdict as if the child had said the game's word that theirs stands for."""
        command, meaning = self._interpreter.interpret(taught.word.text)
        heard = _heard_as(replace(command, own_word=True), [taught.word], evidence)
        heard = replace(heard, means=meaning, taught_label=taught.label)
        return self._with_probability(heard, taught.probability, evidence)

    def _try_or_near_miss(self, unclear: Heard, words: list[Word], evidence: Evidence) -> Heard:
        """Decides what becomes of words that fell short: a try, a near miss, or nothing.

        Where any try will do, as at a clue, a short loud sound is one. Elsewhere, a near miss of
        an expected answer stays UNCLEAR, so that the game asks again. All else is dropped.
        """
        intent = unclear.unsure_command.intent if unclear.unsure_command else Intent.NOTHING
        answer = self._question[intent]
        is_near_miss = unclear.probability >= self._thresholds.harmless_probability
        is_nearly_expected = is_near_miss and answer.chance >= Chance.EXPECTED
        if self._question.takes(Intent.ATTEMPT):
            # An unsure "done" must not count as a try, which would start the ride.
            may_mean_otherwise = is_nearly_expected and not self._is_as_harmless_as_a_try(answer)
            if not may_mean_otherwise and self._sounds_like_a_try(words, evidence):
                attempt = Command(Intent.ATTEMPT, doubtful=evidence.is_amid_much_talk)
                return replace(unclear, command=attempt)
        elif is_nearly_expected:
            return unclear

        if self._interpreter.is_unfinished(unclear.text):
            return replace(unclear, dropped=DropReason.UNFINISHED)
        reason = DropReason.DOUBTFUL if is_near_miss else DropReason.TABLE_TALK
        return replace(unclear, dropped=reason)

    def _is_as_harmless_as_a_try(self, answer: Answer) -> bool:
        """Whether any try will do here, and this answer costs nothing or does the same as one."""
        attempt = self._question.answers.get(Intent.ATTEMPT)
        if attempt is None:
            return False
        return answer.cost is Cost.NOTHING or answer.means is attempt.means

    def _sounds_like_a_try(self, words: list[Word], evidence: Evidence) -> bool:
        """Whether the words are short, come from the table, and are not a grown-up's talk."""
        duration_seconds = words[-1].end_seconds - words[0].start_seconds
        return (
            duration_seconds <= self._thresholds.longest_try_seconds
            and self._is_at_the_table(words, evidence)
            and not self._is_grown_up_talk(words)
        )

    def _is_at_the_table(self, words: list[Word], evidence: Evidence) -> bool:
        """Whether the words are loud and, amid much talk, not far fainter than the players."""
        level = evidence.peak_level(words)
        surroundings = max(evidence.noise_floor, evidence.background_level)
        is_loud = level > self._thresholds.loud_ratio * surroundings
        is_distant = level * self._thresholds.audible_ratio < evidence.quietest_player_level
        return is_loud and not (is_distant and evidence.is_amid_much_talk)

    def _is_grown_up_talk(self, words: list[Word]) -> bool:
        """Whether the words are coaching, table talk, or a whole remark about a figure."""
        text = text_of(words)
        if self._interpreter.is_babble(text):
            return False
        command = self._interpreter.interpret(text).command
        is_talk = self._question[command.intent].means in (Intent.TABLE_TALK, Intent.COACHING)
        is_about_a_figure = command.figure is not None and len(words) > LONGEST_NAMING_WORDS
        return is_talk or is_about_a_figure


def _score_margin(meaning: str, decodings: Decodings) -> float:
    """Returns a meaning's best score, less its best open-vocabulary rival's, within bounds."""
    own_score = max(candidate.score for candidate in decodings.candidates_for(meaning))
    rival_score = max(
        rival.score
        for rival_meaning, rival in decodings.open_vocabulary.items()
        if rival_meaning != meaning
    )
    return max(-WIDEST_SCORE_MARGIN, min(own_score - rival_score, WIDEST_SCORE_MARGIN))


def _heard_as(command: Command, words: list[Word], evidence: Evidence) -> Heard:
    """Starts a verdict with the words' text, their times and their level over the echo."""
    return Heard(
        text_of(words),
        command,
        began_seconds_ago=evidence.duration_seconds - words[0].start_seconds,
        ended_seconds_ago=evidence.duration_seconds - words[-1].end_seconds,
        signal_to_echo=evidence.signal_to_echo(words),
    )


def _as_unclear(likeliest: Heard | None, words: list[Word], evidence: Evidence) -> Heard:
    """Returns an UNCLEAR verdict on these words, which remembers any meaning that fell short."""
    unclear = Command(Intent.UNCLEAR, doubtful=True)
    if likeliest is None:
        return _heard_as(unclear, words, evidence)
    return replace(
        likeliest, text=text_of(words), command=unclear, unsure_command=likeliest.command
    )
