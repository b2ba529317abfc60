"""Continuations of several tokens: the best few as phrases, and a sure one as ghost text."""

import heapq
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise, takewhile
from operator import eq
from typing import NamedTuple

from ..ngram.distribution import Accept, Ranked
from ..ngram.model import Model
from ..ngram.vocabulary import EOS
from ..suggestion import Suggestion
from ..text import units
from ..text.hanzi import keys_to_type
from ..text.unicode import is_word_part
from .blend import Blend
from .completion import exact_completions
from .cursor import CLOSING_MARKS, Cursor

# A right ghost is worth the keys that it saves and a little more, and a wrong one costs some.
# Within a word it costs more, as it stays for several keys. These make seven ghosts in ten right.
_RIGHT_GHOST_KEYS, _WRONG_GHOST_KEYS, _WRONG_ENDING_KEYS = 2.4, 6.0, 11.0
_LEAST_GHOST = 0.2
_GHOST_RIVALS = 6  # words that fit the letters; the rest are guessed from the last of these
_UNKNOWN_WORD_PROB = 1e-5  # that the letters typed begin a word which no model has
_MAX_TOKENS = 10
_LETTERS_PER_WORD = 6
_LEAST_STEP = 0.03  # a phrase goes on only with tokens that are so likely
_BRANCHES = 3
_ENDINGS = ".,?!，。？！। "
_GOOD_ENDING = 0.1  # a phrase counts in full if such a mark is so likely; after "of the" it is not
_BAD_ENDING = 0.02  # of the best ending's chance; a phrase of words with less is left out
_LONE_WORD = 0.1  # what a phrase of one token counts, unless a mark is very likely to follow
_SHORT_LINE = 8  # tokens; a model of lines this short on average is a list of queries or titles
_EXPANSIONS_PER_PHRASE = 8
_UNSPACED_MARKS = ".,?!:-)।"
_GLUE = frozenset("-/")

Tokens = tuple[str, ...]


class Phrase(NamedTuple):
    tokens: Tokens
    prob: float
    ending: float  # the probability that it ends here


@dataclass(frozen=True)
class Continuer:
    blend: Blend
    cursor: Cursor
    accept_after: Callable[[Tokens], Accept]

    def phrases(self, k: int) -> list[tuple[float, str]]:
        """Each in turn is the one that is expected to save the most keys beyond those before it."""
        if _is_of_queries(main := self.blend.main):
            return self._whole_lines(k)
        phrases = [*self._search(k, 1, _ENDINGS, _LEAST_STEP)]
        least = main.spaced * _BAD_ENDING * max([phrase.ending for phrase in phrases], default=0)
        heap = [(-self._gain(p, []), p) for p in phrases if p.ending >= least or not p.tokens[1:]]
        heapq.heapify(heap)
        chosen: dict[str, float] = {}
        by_first_token: defaultdict[str, list[Tokens]] = defaultdict(list)
        while heap and len(chosen) < k:
            earlier_gain, phrase = heapq.heappop(heap)
            alike = by_first_token[phrase.tokens[0]]
            if (gain := self._gain(phrase, alike)) >= -earlier_gain:
                chosen.setdefault(self._written(phrase.tokens), phrase.prob)
                alike.append(phrase.tokens)
            elif gain >= 0:  # gains only fall, so it waits its turn again
                heapq.heappush(heap, (-gain, phrase))
        return [(prob, text) for text, prob in chosen.items()]

    def ghost(self) -> Suggestion | None:
        """The likeliest continuation, cut where it is worth the most, if it is worth anything."""
        begun = self.cursor.begun
        ranked = self._first(_GHOST_RIVALS if begun else 1)
        if not ranked:
            return None
        confidence, token = ranked[0]
        if begun:
            unlisted = ranked[-1][0] * 2 if len(ranked) == _GHOST_RIVALS else 0
            confidence /= sum(prob for prob, _ in ranked) + unlisted + _UNKNOWN_WORD_PROB
        wrong = _WRONG_ENDING_KEYS if begun else _WRONG_GHOST_KEYS
        worth, sure, text = 0.0, 0.0, ""
        for prob, longer in self._ghosts(token, confidence):
            right = keys_to_type(longer[len(begun) :]) - 1 + _RIGHT_GHOST_KEYS
            worth, sure, text = max(
                (worth, sure, text), (prob * right - (1 - prob) * wrong, prob, longer)
            )
        if worth <= 0:
            return None
        # Ghost text only adds: it cannot mend a letter, an accent or an apostrophe already typed.
        if text[: len(begun)].lower() != begun.lower():
            return None
        return Suggestion(begun + text[len(begun) :], len(begun), sure)

    def sure_run(self, token: str, prob: float, least: float) -> Iterator[tuple[Tokens, float]]:
        """The token, and ever more of what is likeliest after it, while all that is so likely."""
        tokens: Tokens = ()
        while prob >= least and len(tokens) < _MAX_TOKENS:
            yield (tokens := (*tokens, token)), prob
            if token in units.SENTENCE_ENDS or not (ranked := self._following(tokens, 1)):
                break
            prob, token = prob * ranked[0][0], ranked[0][1]

    def _gain(self, phrase: Phrase, chosen: list[Tokens]) -> float:
        """The keys that it should save beyond those; −1 if it starts one, or one starts it."""
        offered = len(self.cursor.begun)
        for other in chosen:
            if (shared := _shared_start(phrase.tokens, other)) in (phrase.tokens, other):
                return -1
            offered = max(offered, len(self._written(shared)))
        return _worth(phrase) * max(0, len(self._written(phrase.tokens)) + 1 - offered)

    def _ghosts(self, token: str, prob: float) -> Iterator[tuple[float, str]]:
        """Each likely text; and in prose, that text with the space before a further word."""
        for tokens, sure in self.sure_run(token, prob, _LEAST_GHOST):
            if len(text := self._written(tokens)) > len(self.cursor.begun):
                yield sure, text
                if self.blend.main.unit == "word" and text[-1].isalpha():
                    ending = self.blend.ending([*self.cursor.context, *tokens], _UNSPACED_MARKS)
                    yield sure * (1 - ending), text + self.cursor.separator

    def _whole_lines(self, k: int) -> list[tuple[float, str]]:
        """For a model of queries that holds no list of them."""
        stretch = 1 if self.blend.main.spaced else _LETTERS_PER_WORD
        lines = [
            (p.prob * p.ending, self._written(p.tokens)) for p in self._search(k, stretch, "", 0)
        ]
        return sorted([line for line in lines if line[0]], key=lambda p: (-p[0], p[1]))[:k]

    def _search(self, k: int, stretch: int, marks: str, least: float) -> Iterator[Phrase]:
        """Best first, by probability times length. With `stretch`, it goes so many times as far."""
        heap: list[tuple[float, float, Tokens]]
        heap = [(-prob, prob, (token,)) for prob, token in self._first(k + 1)]
        is_prose = bool(marks) and self.blend.main.unit != "byte"
        for _ in range(k * _EXPANSIONS_PER_PHRASE * stretch):
            if not heap:
                return
            _, prob, tokens = heapq.heappop(heap)
            yield Phrase(tokens, prob, self.blend.ending([*self.cursor.context, *tokens], marks))
            if len(tokens) < _MAX_TOKENS * stretch:
                for step, token in self._following(tokens, _BRANCHES + 1 if marks else k):
                    if step >= least and (is_word_part(token[0]) or not is_prose):
                        longer = (*tokens, token)
                        heapq.heappush(heap, (-prob * step * len(longer), prob * step, longer))

    def _first(self, k: int) -> Ranked:
        accept = self.accept_after(())
        if self.blend.main.spaced:
            return exact_completions(self.blend, self.cursor, k, accept)
        return self.blend.best(self.cursor.context, "", k, accept)

    def _following(self, tokens: Tokens, k: int) -> Ranked:
        return self.blend.best([*self.cursor.context, *tokens], "", k, self.accept_after(tokens))

    def _written(self, tokens: Tokens) -> str:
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
            text += token if joined else self.cursor.separator + token
        shouted = len(self.cursor.begun) > 1 and self.cursor.begun.isupper()
        return self.cursor.casing.upper(text) if shouted else text


def _is_of_queries(model: Model) -> bool:
    """Whether its lines were short, and mostly no sentences."""
    if not model.counted_order:
        return False
    lines, stops = model.count([EOS]), sum([model.count([stop]) for stop in ".!。！।"])
    short = _SHORT_LINE * (1 if model.spaced else _LETTERS_PER_WORD // 2)
    return model.total_tokens < short * lines and 2 * stops < lines


def _worth(phrase: Phrase) -> float:
    """Its probability, lowered where no phrase ends, and for a lone word, which `complete` has."""
    worth = phrase.prob * min(1, (phrase.ending + 1e-4) / _GOOD_ENDING)
    return worth * (max(phrase.ending**3, _LONE_WORD) if len(phrase.tokens) == 1 else 1)


def _shared_start(one: Tokens, other: Tokens) -> Tokens:
    return one[: len([*takewhile(bool, map(eq, one, other))])]
