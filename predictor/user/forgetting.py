"""Hides forgotten texts in counts that still hold them, such as an open document's."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from .facts import TERM, Count, Counts, Fact, Query, holds, mentions, tokens_of, wording


class Forgotten:
    """Indexed by token, so that a query's cost does not grow with all that was ever forgotten."""

    def __init__(self) -> None:
        self._by_token: dict[str, frozenset[str]] = {}  # other threads read it meanwhile

    def add(self, texts: Iterable[str]) -> None:
        for text in texts:
            for token in tokens_of(text):
                self._by_token[token] = self._by_token.get(token, frozenset()) | {text}

    def remove(self, texts: Iterable[str]) -> None:
        for text in texts:
            for token in tokens_of(text):
                if others := self._by_token.get(token, frozenset()) - {text}:
                    self._by_token[token] = others
                else:
                    self._by_token.pop(token, None)

    def clear(self) -> None:
        self._by_token = {}

    def within(self, text: str) -> set[str]:
        tokens = tokens_of(text) if self._by_token else ()
        return {other for other in self._sharing(tokens) if holds(tokens, tokens_of(other))}

    def hides(self, fact: Fact) -> bool:
        """A name's pieces go too, or the decoder could build it from them."""
        return any(
            mentions(fact, text) or (fact.topic.startswith(TERM) and fact.text in text)
            for text in self._sharing((*wording(fact), fact.detail))
        )

    def filtered(self, counts: Counts) -> Counts:
        return _Filtered(counts, self) if self._by_token else counts

    def _sharing(self, tokens: Iterable[str]) -> set[str]:
        return {text for token in tokens for text in self._by_token.get(token, ())}


class _Filtered(NamedTuple):
    counts: Counts
    forgotten: Forgotten

    def find_all(self, queries: Sequence[Query]) -> Sequence[Sequence[Count]]:
        hides = self.forgotten.hides
        return [
            [count for count in found if not hides(Fact(topic, count.detail, count.text))]
            for (topic, _), found in zip(queries, self.counts.find_all(queries), strict=True)
        ]

    def has(self, topic: str) -> bool:
        return self.counts.has(topic)

    def has_longer(self, initials: str, start: str) -> bool:
        return self.counts.has_longer(initials, start)

    def total(self, topic: str) -> float:
        return self.counts.total(topic)
