"""The one rule by which the cache enters pinyin.

A cached term is a candidate like any word, and its probability adds to what the static models give
the same text. That probability has two parts: the cache's own, and at the start of the input a
fraction of the best candidate's for each time that the user picked the term.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

from .decoder import Site
from .features import Features
from .lexicon import Sounds
from .path import Path
from .scoring import Scorer
from .spellings import Kind

_PICKS_TO_TIE = 2.7  # with the best candidate, so that three overrule it
_MAX_PICKS = 3.0  # for all terms together, so that context still decides between habits
_ABBREVIATION_WEIGHT = 0.5  # of a spelling's cost: initials may stand for much else
_BEAM_PATHS = 2


class CachedTerm(NamedTuple):
    text: str
    reading: str  # with an apostrophe after each syllable
    prob: float
    picks: float


class TermQuery(NamedTuple):
    initials: str
    start: str  # of the reading
    wants_prob: bool  # an initial or unfinished syllable alone is too vague for all but picks
    is_opening: bool  # picks count only at the start of the input


class TermCache(Protocol):
    def terms(
        self, queries: Sequence[TermQuery], static_prob: Callable[[str], float]
    ) -> list[tuple[int, CachedTerm]]: ...

    def has_longer(self, initials: str, start: str) -> bool: ...
    def shortcuts(self, keys: str) -> dict[str, int]: ...
    def has_words(self) -> bool: ...
    def words(self, start: str) -> list[tuple[str, str, float]]: ...
    def form(self, word: str) -> str | None: ...


def static_probs(scorer: Scorer) -> Callable[[str], float]:
    """A text's probability in the word model. Most terms need no more: they are never scored."""

    @lru_cache(1 << 15)
    def static_prob(text: str) -> float:
        if len(words := scorer.lexicon.segment(text)) == 1:
            return float(10 ** -scorer.words.unigrams.costs[words[0][1]])
        return scorer.term(text).prob

    return static_prob


class CacheSource:
    """Of one decoder."""

    def __init__(
        self, scorer: Scorer, cache: TermCache, static_prob: Callable[[str], float]
    ) -> None:
        self._scorer, self._cache, self._static_prob = scorer, cache, static_prob
        self._stems: dict[Sounds, bool] = {}

    def has_longer(self, sounds: Sounds) -> bool:
        if (found := self._stems.get(sounds)) is None:
            initials, start, _, _ = _query(sounds, False)
            found = self._stems[sounds] = self._cache.has_longer(initials, start)
        return found

    def extend(self, site: Site) -> list[Path]:
        if not site.spans:
            return []
        scorer, lexicon = self._scorer, self._scorer.lexicon
        paths: list[Path] = []
        picked: list[tuple[float, Path]] = []
        queries = [_query(span.sounds, not span.cuts[0]) for span in site.spans]
        for at, (text, spelled, prob, picks) in self._cache.terms(queries, self._static_prob):
            span, reading = site.spans[at], tuple(spelled.split("'")[:-1])
            if not lexicon.fits(reading, span.sounds):
                continue
            own, beam = span._replace(is_own=True), site.decoder.columns[span.cuts[0]].beam
            if picks:
                picks *= 10 ** (-span.cost * _ABBREVIATION_WEIGHT)
                picked.append((picks, scorer.extend(beam[0], own, text, reading, Features())))
            for path in beam[:_BEAM_PATHS] if prob else ():
                features = Features(
                    keys=-span.cost - lexicon.fuzziness(reading, span.sounds),
                    cached=math.log10(prob),
                    cached_context=scorer.context_gain(path, scorer.term(text)),
                    cached_terms=1,
                    cached_characters=len(text),
                )
                paths.append(scorer.extend(path, own, text, reading, features))
        if picked:
            best, total = self._best([*site.paths, *paths]), sum([picks for picks, _ in picked])
            for picks, path in picked:
                odds = picks * min(1, _MAX_PICKS / total) / _PICKS_TO_TIE
                path.features = Features(picks=best + math.log10(odds) - scorer.final_score(path))
                path.score += scorer.score(path.features)
                paths.append(path)
        return paths

    def _best(self, paths: list[Path]) -> float:
        """The score of the likeliest text, summed over its cuts into words."""
        probs: defaultdict[str, float] = defaultdict(float)
        for path in paths:
            probs[path.text] += 10 ** self._scorer.final_score(path)
        return math.log10(max(probs.values(), default=0) or 1)


@lru_cache(1 << 12)
def _query(sounds: Sounds, is_opening: bool) -> TermQuery:
    """The initials, and as much of the reading as these sounds leave in no doubt."""
    start = ""
    for sound in sounds:
        start += sound.spelled
        if len(sound.syllables) > 1:
            break
    wants_prob = len(sounds) > 1 or sounds[0].kind is Kind.WHOLE
    return TermQuery("".join([sound.letter for sound in sounds]), start, wants_prob, is_opening)
