"""A candidate source for Latin words in pinyin: listed ones, the user's, and any with a capital.

The word model gives the chance of something that is not Chinese, and this says which word it is.
"""

import math
import re
from itertools import pairwise

from ..ngram.vocabulary import UNK_ID
from .cached import TermCache
from .decoder import Site
from .features import Features
from .key_table import COST_STEP
from .path import Path, Span
from .scoring import Scorer
from .splitting import WordEdge

LETTERS = 27  # with one for a word's edge
_COMMON_LETTERS = 3  # shorter words are mostly syllables
_COMMON_COST = 5.2  # about the 5,000 commonest words cost less
_LONGEST = 24
_UNLISTED = re.compile(r"(?:[A-Z][a-z]*|(?<=[-a-zA-Z][0-9])[a-z]|v[0-9])\Z")  # Bob, K8s, v2
_UNLISTED_COST = 2.0  # before that of its letters
_LETTER_COST = 1.15  # for a set with no model of letters
_OTHER_CAPITALS_COST = 1.0
_LONE_CAPITAL_COST = 2.0  # 选A, K线
_LEAST_CONTEXT_COST = 0.7  # no context makes something that is not Chinese any likelier
_BEAM_PATHS = 2


def letter_index(letter: str) -> int:
    return ord(letter) & 31


class LatinSource:
    """Of one decoder."""

    def __init__(self, scorer: Scorer, cache: TermCache | None, context: str) -> None:
        self._scorer, self._table = scorer, scorer.lexicon.tables["latin"]
        self._cache = cache if cache and cache.has_words() else None
        self._context = {word.lower() for word in re.findall("[A-Za-z]+", context)}
        self._begun: dict[int, list[int]] = {0: []}  # by end: where a word of the user's may start

    def find(self, keys: str, end: int) -> list[WordEdge]:
        typed = keys[max(0, end - _LONGEST) : end]
        backwards = typed[::-1].lower() if typed.isascii() else ""
        starts = [end - len(found) for found, _ in self._table.ending(backwards)]
        if not (typed.islower() and typed.isalpha()) and (unlisted := _UNLISTED.search(typed)):
            starts.append(end - len(unlisted[0]))
        if cache := self._cache:
            begun = self._begun[end] = []
            for start in (*self._begun[end - 1], end - 2) if end > 1 and backwards else ():
                if words := cache.words(letters := keys[start:end].lower()):
                    begun.append(start)
                    starts += [start] * any(spelling == letters for spelling, _, _ in words)
        return [(start, self, -1) for start in dict.fromkeys(starts)] if starts else []

    def extend(self, site: Site) -> list[Path]:
        decoder, scorer, paths = site.decoder, self._scorer, []
        positions = decoder.positions
        for start, source, _ in positions[site.end].words:
            if source is not self:
                continue
            typed, beam = decoder.keys[start : site.end], decoder.column(start).beam
            for text, cost in self._forms(typed):
                # A common word that is all the input is always offered.
                is_common = cost < _COMMON_COST and len(typed) >= _COMMON_LETTERS
                is_offered = is_common and len(typed) == len(decoder.keys)
                for path in beam[:_BEAM_PATHS]:
                    if (
                        path.score - cost - _LEAST_CONTEXT_COST > site.floor
                        or is_offered
                        or not typed.islower()
                    ):
                        # After a capital too: Bba is as well B吧.
                        is_pinyin = (typed.islower() or typed[1:].islower()) and (
                            positions[site.end].penalty == positions[start].penalty
                        )
                        features = self._features(path, typed, text, cost, is_pinyin)
                        span = Span(
                            (start,), (), 0.0, None, is_guess=True, is_common_latin=is_common
                        )
                        paths.append(scorer.extend(path, span, text, (), features))
        return paths

    def _forms(self, typed: str) -> list[tuple[str, float]]:
        """The texts that the keys may be, with their costs. Typed capitals are kept."""
        keys = typed.lower()
        forms = [*self._table.texts(keys)]
        if self._cache:
            own = [
                (text, -math.log10(p))
                for spelling, text, p in self._cache.words(keys)
                if spelling == keys
            ]
            forms += own
        if typed == keys:
            return forms or [(typed, 0.0)]  # a letter beside a digit
        capitals = re.sub("[a-z]", "", typed)
        mixed = [form for form in forms if not form[0].isascii() and capitals in form[0]]
        costs = [cost for text, cost in forms if text == typed]
        if typed[0].isupper():
            costs += [cost + _OTHER_CAPITALS_COST for text, cost in forms if text.isascii()]
            costs.append(self._unlisted_cost(keys))
        return [(typed, min(costs)), *mixed] if costs else mixed

    def _unlisted_cost(self, keys: str) -> float:
        if len(keys) == 1:
            return _LONE_CAPITAL_COST
        if (costs := self._scorer.lexicon.letter_costs) is None:
            return _UNLISTED_COST + _LETTER_COST * len(keys)
        letters, total = [0, 0, *map(letter_index, keys), 0], 0
        for first, (second, third) in zip(letters, pairwise(letters[1:]), strict=False):
            total += costs[(first * LETTERS + second) * LETTERS + third]
        return _UNLISTED_COST + COST_STEP * total

    def _features(
        self, path: Path, typed: str, text: str, cost: float, is_pinyin: bool
    ) -> Features:
        if typed[0].isupper() and path.text[-1:].isascii() and path.text[-1:].isalpha():
            return Features(latin=-cost)  # it goes on with the word before: Web, View
        words = self._scorer.words
        state = words.state(path.word_key)
        prob = 10 ** (state.logprob(UNK_ID) - cost)
        if (word_id := words.vocabulary.id(text.lower())) != UNK_ID:
            prob += 10 ** state.logprob(word_id)
        return Features(
            latin=math.log10(prob or 1e-99),
            latin_words=1,
            latin_letters=len(typed),
            latin_pinyin=is_pinyin,
            latin_after=typed.lower() in self._context,
        )
