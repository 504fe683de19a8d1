"""A wording table finds known wordings, such as "farmer tim", among the words of a sentence."""

from collections.abc import Callable, Iterator, Mapping

from interaction_model import source
from offline_voice.understanding.spelling import Tokens, normalise

_DENIAL = normalise(source("matching")["denial"])


class WordingTable:
    """This table maps wordings of one or more words to their values, such as "piggy" to "pig"."""

    def __init__(self, values: Mapping[str, str], normaliser: Callable[[str], Tokens]) -> None:
        self._values = {normaliser(wording): value for wording, value in values.items()}
        self._most_words = max(len(wording) for wording in self._values)

    def found_at(self, words: Tokens, start: int) -> Iterator[tuple[int, str]]:
        """Yields the end position and the value of each wording that begins at `words[start]`."""
        furthest_end = min(start + self._most_words, len(words))
        for end in range(start + 1, furthest_end + 1):
            if words[start:end] in self._values:
                yield end, self._values[words[start:end]]

    def occurs_at(self, words: Tokens, start: int) -> bool:
        return next(self.found_at(words, start), None) is not None

    def occurs_in(self, words: Tokens) -> bool:
        return any(self.occurs_at(words, start) for start in range(len(words)))

    def values_in(self, words: Tokens) -> list[str]:
        """Returns the values that a sentence names, in order, without any denied: "not the pig".

        Where several wordings begin at the same word, the longest counts.
        """
        values = []
        position = 0
        while position < len(words):
            found = list(self.found_at(words, position))
            if not found:
                position += 1
                continue
            end, value = found[-1]
            is_denied = position > 0 and (words[position - 1],) == _DENIAL
            if not is_denied:
                values.append(value)
            position = end
        return values

    def has_wording_with_prefix(self, prefix: Tokens) -> bool:
        return any(wording[: len(prefix)] == prefix for wording in self._values)
