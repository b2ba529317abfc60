"""Continuations of several tokens: the best few as phrases, and a sure one as ghost text."""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from ..ngram.distribution import Accept, Ranked
from ..ngram.vocabulary import EOS_ID
from ..suggestion import Suggestion
from ..text import units
from .blend import Blend
from .completion import exact_completions
from .cursor import CLOSING_MARKS, Cursor

GHOST_CONFIDENCE = 0.6  # keeps over 60% of ghosts exactly right on held-out text
_GHOST_RIVALS = 6  # words that fit the letters; the rest are guessed from the last of these
_UNKNOWN_WORD_PROB = 1e-4  # that the letters typed begin a word which no model has
_MAX_TOKENS = 10
_LETTERS_PER_WORD = 6
_SURE_STEP = 0.2  # a phrase of prose goes on while some next token is this likely
_LONGER_WORTH = 3  # such a step saves more keys, so it counts this many times against stopping
_LEAST_STOPPING = 1e-3
_SHORT_LINE = 8  # tokens; a model of lines this short on average is a list of queries or titles
_EXPANSIONS_PER_PHRASE = 8
_GLUE = frozenset("-/")


class Phrase(NamedTuple):
    cost: float  # the probability, negated so that a heap gives the best first
    tokens: tuple[str, ...]
    finished: bool = False


@dataclass(frozen=True)
class Continuer:
    blend: Blend
    cursor: Cursor
    accept_after: Callable[[tuple[str, ...]], Accept]

    def phrases(self, k: int) -> list[tuple[float, str]]:
        """Best-first search. Queries run to their end; prose stops where it turns unsure."""
        main = self.blend.main
        lines = main.unigrams.count(EOS_ID) if main.counted_order else 0
        short = _SHORT_LINE * (1 if main.spaced else _LETTERS_PER_WORD // 2)
        whole_lines = main.total_tokens < short * lines
        heap = [Phrase(-prob, (token,)) for prob, token in self._first(k + 1)]
        found: dict[str, float] = {}
        stretch = _LETTERS_PER_WORD if whole_lines and not main.spaced else 1
        for _ in range(k * _EXPANSIONS_PER_PHRASE * stretch):
            while heap and heap[0].finished and len(found) < k:
                phrase = heapq.heappop(heap)
                found.setdefault(self._written(phrase.tokens), -phrase.cost)
            if not heap or len(found) == k:
                break
            best = heapq.heappop(heap)
            for phrase in self._extensions(best, k, whole_lines, _MAX_TOKENS * stretch):
                heapq.heappush(heap, phrase)
        # If the search ran out of steps, fill up from the heap, finished phrases first.
        heap.sort(key=lambda phrase: (not phrase.finished, len(phrase.tokens) < 2, phrase))
        for phrase in heap[: k - len(found)]:
            found.setdefault(self._written(phrase.tokens), -phrase.cost)
        return sorted(((prob, text) for text, prob in found.items()), key=lambda p: (-p[0], p[1]))

    def ghost(self) -> Suggestion | None:
        """The likeliest continuation, cut where the chance that it is all right gets too low."""
        begun = self.cursor.begun
        ranked = self._first(_GHOST_RIVALS if begun else 1)
        if not ranked:
            return None
        confidence, token = ranked[0]
        if begun:
            unlisted = ranked[-1][0] * 2 if len(ranked) == _GHOST_RIVALS else 0
            confidence /= sum(prob for prob, _ in ranked) + unlisted + _UNKNOWN_WORD_PROB
        tokens: tuple[str, ...] = ()
        sure = 0.0
        while confidence >= GHOST_CONFIDENCE and len(tokens) < _MAX_TOKENS:
            tokens, sure = (*tokens, token), confidence
            if token in units.SENTENCE_ENDS or not (ranked := self._following(tokens, 1)):
                break
            confidence, token = confidence * ranked[0][0], ranked[0][1]
        text = self._written(tokens)
        # Ghost text only adds: it cannot mend a letter, an accent or an apostrophe already typed.
        if len(text) <= len(begun) or text[: len(begun)].lower() != begun.lower():
            return None
        return Suggestion(begun + text[len(begun) :], len(begun), sure)

    def _first(self, k: int) -> Ranked:
        accept = self.accept_after(())
        if self.blend.main.spaced:
            return exact_completions(self.blend, self.cursor, k, accept)
        return self.blend.best(self.cursor.context, "", k, accept)

    def _following(self, tokens: tuple[str, ...], k: int) -> Ranked:
        return self.blend.best([*self.cursor.context, *tokens], "", k, self.accept_after(tokens))

    def _extensions(self, phrase: Phrase, k: int, whole_lines: bool, longest: int) -> list[Phrase]:
        cost, tokens, _ = phrase
        if len(tokens) == longest:
            return [Phrase(cost, tokens, True)]
        following = self._following(tokens, min(k, 3) + 1 if not whole_lines else k)
        if whole_lines:
            ending = self.blend.ending([*self.cursor.context, *tokens])
            longer = [Phrase(cost * prob, (*tokens, token)) for prob, token in following]
            return [Phrase(cost * ending, tokens, True), *longer] if ending else longer
        is_bytes = self.blend.main.unit == "byte"
        words = [(prob, token) for prob, token in following if is_bytes or token[0].isalnum()]
        if len(tokens) > (3 if is_bytes else 1):  # a hanzi has three bytes
            words = [(prob, token) for prob, token in words if prob >= _SURE_STEP]
        longer = [Phrase(cost * prob, (*tokens, token)) for prob, token in words]
        if len(tokens) == 1 and longer:
            return longer
        stopping = max(1 - _LONGER_WORTH * sum(prob for prob, _ in words), _LEAST_STOPPING)
        return [*longer, Phrase(cost * stopping, tokens, True)]

    def _written(self, tokens: tuple[str, ...]) -> str:
        unit = self.blend.main.unit
        if unit == "byte":
            return "".join(tokens).encode("latin-1").decode(errors="replace").partition("\ufffd")[0]
        if unit == "char" or not tokens:
            return "".join(tokens)
        text = self.cursor.cased(tokens[0])
        for before, token in pairwise(tokens):
            joined = unit == "word" and (
                token in CLOSING_MARKS or not _GLUE.isdisjoint((before, token))
            )
            text += token if joined else " " + token
        return text.upper() if len(self.cursor.begun) > 1 and self.cursor.begun.isupper() else text
