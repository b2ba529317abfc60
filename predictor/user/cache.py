"""The cache model (Kuhn and De Mori 1990): what this user wrote lately is likely to come again.

It counts in the history and in the open document. Each has its own total, so that a short
document is not drowned by a long history.
"""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import NamedTuple

from ..ngram.distribution import ListedDistribution
from ..ngram.vocabulary import Token
from ..pinyin.cached import CachedTerm, TermQuery
from .facts import (
    ADDED_USES,
    FORM,
    PICK,
    SHORTCUT,
    TERM,
    WORD,
    Counts,
    after,
    find,
    shortcut_position,
)


class Smoothing(NamedTuple):
    """A token's probability is share × uses / (total + prior)."""

    share: float
    prior: float


# All of these were tuned with `eval --learn`, against the loss on unrelated text.
_WORDS = (Smoothing(0.15, 300), Smoothing(0.3, 10), Smoothing(0.5, 3))  # by the context's length
_TERMS, _CHARACTERS = Smoothing(0.06, 1_000), Smoothing(0.02, 1_000)  # a lone hanzi says less
_DISCOUNT = 0.75  # of a term's first use, which may be chance or a mistake
_EXPECTED = 2.5  # only uses beyond this many times what the word model predicts say anything
_MAX_TOTAL = 100_000  # words, so that a long history does not drown a new name
_MAX_PROB = 0.002  # about that of a common word
_PICKS_PER_MENTION = 1.5  # so that two mentions in the document do what three picks do
_TERMS_PER_READING = 4


class CacheModel:
    def __init__(self, history: Counts | None, document: Counts | None) -> None:
        self._history, self._document = history, document
        self._sources = [source for source in (history, document) if source]

    def following(self, context: list[Token], keys: str) -> ListedDistribution:
        """As `Model.following`. Its mass is small for a context that was seldom seen."""
        recent = [token if isinstance(token, str) else "." for token in context[-2:]]
        probs: dict[str, float] = {}
        mass = 0.0
        for length in range(0 if keys else 1, len(recent) + 1):
            topic = after(recent[-length:]) if length else f"{WORD} {keys[0]}"
            share, prior = _WORDS[length]
            for source in self._sources:
                if not (total := source.total(topic if length else WORD)):
                    continue
                mass += share * total / (total + prior)
                for uses, detail, token in find(source, topic, keys):
                    if source is self._document and detail == keys:
                        uses -= 1  # it may have counted the unfinished word at the cursor
                    if uses > 0:
                        probs[token] = probs.get(token, 0) + share * uses / (total + prior)
        return ListedDistribution(probs, mass)

    def terms(
        self, queries: Sequence[TermQuery], static_prob: Callable[[str], float]
    ) -> list[tuple[int, CachedTerm]]:
        """The runs of hanzi that match, each after its query's index, in that order.

        Each source is asked once: a key has many spans, and few of them match anything.
        """
        written, opening, for_terms, for_picks = [], [], [], []
        for at, (initials, start, wants_prob, is_opening) in enumerate(queries):
            if wants_prob:
                written.append(at)
                for_terms.append((f"{TERM} {initials}", start))
            if is_opening:
                opening.append(at)
                for_picks.append((f"{PICK} {initials}", start))
        terms, picked = [], []
        for source in self._sources:
            is_history = source is self._history
            found = source.find_all(for_terms + for_picks if is_history else for_terms)
            if not any(found):
                continue
            total = source.total(TERM)
            for at, counts in zip(written, found, strict=False):
                for uses, detail, text in counts[:_TERMS_PER_READING]:
                    expected = _EXPECTED * total * static_prob(text)
                    surplus = uses - _DISCOUNT * (uses if uses < 1 else 1) - expected
                    is_mention = not is_history and len(text) > 1 and at in opening
                    if surplus > 0 or is_mention:
                        share, prior = _TERMS if len(text) > 1 else _CHARACTERS
                        prob = share * max(surplus, 0) / (min(total, _MAX_TOTAL) + prior)
                        picks = uses * _PICKS_PER_MENTION if is_mention else 0
                        terms.append((at, CachedTerm(text, detail, min(prob, _MAX_PROB), picks)))
            for at, counts in zip(opening, found[len(written) :], strict=False):
                for uses, detail, text in counts:
                    picked.append((at, CachedTerm(text, detail, 0, uses)))
        return sorted(terms + picked, key=itemgetter(0))

    def has_longer(self, initials: str, start: str) -> bool:
        """Whether a term may go on from these `STEM_SYLLABLES` initials, with such a reading."""
        return any(source.has_longer(initials, start) for source in self._sources)

    def has_words(self) -> bool:
        return bool(self._history and self._history.total(WORD))

    def words(self, start: str) -> list[tuple[str, str, float]]:
        """The user's words that are spelled so at first: spelling, text and probability."""
        assert self._history
        found = find(self._history, f"{WORD} {start[0]}", start)
        worth = _WORDS[0].share / (self._history.total(WORD) + _WORDS[0].prior) if found else 0
        return [(spelling, text, uses * worth) for uses, spelling, text in found]

    def form(self, word: str) -> str | None:
        """The Traditional characters with which a word was added, or picked three times."""
        found = find(self._history, FORM, word) if self._history else ()
        return next((c.text for c in found if c.detail == word and c.uses > ADDED_USES - 1), None)

    def shortcuts(self, keys: str) -> dict[str, int]:
        """Each text that exactly these keys expand to, and its position from 1."""
        if not (self._history and self._history.has(SHORTCUT)):
            return {}
        positions, position = {}, 0
        for weight, _, text in find(self._history, SHORTCUT, keys):
            positions[text] = position = max(position + 1, shortcut_position(weight))
        return positions
