"""The judge decides whether a decoded utterance was meant for the game, and as what."""

from dataclasses import replace

from offline_voice.hearing.evidence import Evidence
from offline_voice.hearing.features import Guess, Guesser
from offline_voice.hearing.heard import DropReason, Heard, nothing_heard
from offline_voice.hearing.interpreter import COACHING, Decodings, Interpreter
from offline_voice.hearing.moonshine.second_opinion import SecondOpinion
from offline_voice.hearing.recogniser import Hypothesis, Word, text_of
from offline_voice.hearing.taught.word_templates import TaughtMatch
from offline_voice.hearing.thresholds import Thresholds
from offline_voice.understanding.meaning import BRIEF_SPEECH_WORDS
from skill import Answer, Chance, Command, Cost, Intent, Question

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

    def is_a_listed_phrase(self, hypothesis: Hypothesis, evidence: Evidence) -> bool:
        return self._interpreter.is_a_listed_phrase(text_of(evidence.spoken_words(hypothesis)))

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
        opinion: SecondOpinion | None = None,
    ) -> Heard:
        """Judges an utterance by Vosk's N-best lists, the nearest taught word, and Moonshine.

        The likeliest meaning is taken if it reaches its threshold and is not coaching. Otherwise
        the utterance is a try, a near miss, or dropped.
        """
        decodings = self._interpreter.pool(constrained, open_vocabulary, evidence)
        guesser = Guesser(self._question, self._interpreter, decodings, evidence)
        by_vosk = guesser.by_vosk()
        guesses = [by_vosk] if by_vosk else []
        likeliest = self._likeliest(guesses, evidence)
        words = evidence.spoken_words(open_vocabulary[0]) or evidence.spoken_words(constrained[0])

        sentence = None
        if opinion and not self._is_a_harmless_answer(likeliest):
            rivals = guesser.with_moonshine(by_vosk, opinion)
            likeliest = self._likeliest(rivals, evidence)
            guesses += rivals
            sentence = opinion.text if opinion.is_a_grown_ups_sentence else None
        is_coaching = self._is_coaching(sentence, decodings, likeliest)

        if taught and self._taught_word_wins(taught, likeliest):
            likeliest = self._as_taught_word(taught, evidence)
            words = words or [taught.word]
            if taught.probability >= self._thresholds.move_probability:
                is_coaching = False

        text = sentence or text_of(words)
        verdict = self._decide(likeliest, text, words, evidence, is_coaching=is_coaching)
        return replace(verdict, guesses=tuple(guesses))

    def _is_a_harmless_answer(self, heard: Heard | None) -> bool:
        """Whether it is understood as something like a clue's answer, where Moonshine has no say.

        Moonshine would object to a toddler's "seep", and would keep the child waiting.
        """
        if heard is None or not heard.is_understood:
            return False
        return self._is_as_harmless_as_a_try(self._question[heard.command.intent])

    def _likeliest(self, guesses: list[Guess], evidence: Evidence) -> Heard | None:
        """Returns the likeliest guess as a verdict, with its probability and its threshold."""
        if not guesses:
            return None
        best = max(guesses, key=lambda guess: guess.probability)
        heard = _heard_as(best.command, best.words, evidence)
        heard = replace(heard, text=best.text, means=best.meaning)
        return self._with_probability(heard, best.probability, evidence)

    def _decide(
        self,
        likeliest: Heard | None,
        text: str,
        words: list[Word],
        evidence: Evidence,
        *,
        is_coaching: bool,
    ) -> Heard:
        """Takes the likeliest meaning, or else says what becomes of the words that were heard."""
        if likeliest and likeliest.is_understood and not is_coaching:
            return likeliest
        if not words:
            return nothing_heard(DropReason.NO_WORDS)
        unclear = replace(_as_unclear(likeliest, words, evidence), text=text)
        if is_coaching:
            unclear = replace(unclear, probability=0, threshold=0, unsure_command=None)
            return replace(unclear, dropped=DropReason.COACHING)
        return self._try_or_near_miss(unclear, words, evidence)

    def _with_probability(self, heard: Heard, probability: float, evidence: Evidence) -> Heard:
        """Adds the probability, the threshold for this command, and whether it is doubtful.

        A command is doubtful if it is too unsure to show that anybody is playing. In a quiet room,
        one that does no more than any try would do is never doubtful.
        """
        thresholds = self._thresholds
        answer = self._question[heard.command.intent]
        needed_to_be_sure = thresholds.needed_to_be_sure(answer.cost, evidence.talk_seconds)
        is_brief = len(heard.text.split()) <= BRIEF_SPEECH_WORDS
        if self._question.holds:
            threshold = thresholds.beyond_doubt_probability
        elif answer.cost is Cost.CHOICE and is_brief:
            threshold = needed_to_be_sure  # Babble or a tractor noise can pass for a word or two.
        else:
            threshold = thresholds.needed_to_accept(answer.cost, evidence.talk_seconds)
        is_sure = probability >= needed_to_be_sure
        counts_as_a_try = self._is_as_harmless_as_a_try(answer) and not evidence.is_amid_much_talk
        command = replace(heard.command, doubtful=not (is_sure or counts_as_a_try))
        return replace(heard, command=command, probability=probability, threshold=threshold)

    def _is_coaching(
        self, sentence: str | None, decodings: Decodings, likeliest: Heard | None
    ) -> bool:
        """Whether it is said to a child.

        Moonshine's sentence settles that, unless Vosk's guess has been accepted in spite of it.
        Otherwise coaching must pass its threshold, and be as likely as any meaning for the game.
        """
        if sentence:
            meaning = self._interpreter.interpret(sentence).meaning
            is_overruled = likeliest and likeliest.is_understood and likeliest.means != meaning
            if not is_overruled:
                return meaning == COACHING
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
            is_a_try = self._sounds_like_a_try(words, evidence) and not may_mean_otherwise
            if is_a_try and not self._is_grown_up_talk(unclear.text):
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
        """Whether the words are short, and come from the table."""
        duration_seconds = words[-1].end_seconds - words[0].start_seconds
        is_short = duration_seconds <= self._thresholds.longest_try_seconds
        return is_short and self._is_at_the_table(words, evidence)

    def _is_at_the_table(self, words: list[Word], evidence: Evidence) -> bool:
        """Whether the words are loud and, amid much talk, not far fainter than the players."""
        level = evidence.peak_level(words)
        surroundings = max(evidence.noise_floor, evidence.background_level)
        is_loud = level > self._thresholds.loud_ratio * surroundings
        is_distant = level * self._thresholds.audible_ratio < evidence.quietest_player_level
        return is_loud and not (is_distant and evidence.is_amid_much_talk)

    def _is_grown_up_talk(self, text: str) -> bool:
        """Whether the words are coaching, table talk, or a whole remark about a figure."""
        if self._interpreter.is_babble(text):
            return False
        command = self._interpreter.interpret(text).command
        is_talk = self._question[command.intent].means in (Intent.TABLE_TALK, Intent.COACHING)
        is_about_a_figure = command.figure is not None and len(text.split()) > LONGEST_NAMING_WORDS
        return is_talk or is_about_a_figure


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
    return replace(likeliest, command=unclear, unsure_command=likeliest.command)
