"""The sentences that end in a column, with their probabilities: the decoder's, or reranked."""

import math
from collections.abc import Iterator
from itertools import chain, islice, repeat
from operator import attrgetter, sub
from typing import NamedTuple

from .decoder import Column, Decoder
from .features import Features
from .path import Path, Rival, Word, steps_of
from .reranking import Contender, Reranker, Verdict
from .spellings import Kind

_RERANKED = 16  # sentences
_ENDING_MARGIN = 0.7  # log10; a better ending hardly ever makes up for more
_RIVALS = 27  # of a word that is being mended: three pages


class Hypothesis(NamedTuple):
    prob: float
    text: str
    path: Path
    rival: Rival | None
    ngram_prob: float  # before reranking


class Ranker:
    """Of one decoder. `context` is the text before its keys."""

    def __init__(self, decoder: Decoder, reranker: Reranker | None, context: str) -> None:
        self._decoder, self.reranker, self.context = decoder, reranker, context

    def ranked(self, column: Column, rivals: int) -> list[Hypothesis]:
        """Best first, with so many of each path's rivals."""
        if not (reranker := self.reranker):
            return self.decoded(column, rivals)
        judged = self.judged(column)
        scores = [reranker.score(features) for _, features in judged]
        top = max(scores)
        total = sum([10 ** (score - top) for score in scores])
        found = [
            each._replace(prob=10 ** (score - top) / total)
            for (each, _), score in zip(judged, scores, strict=True)
        ]
        return sorted(found, key=attrgetter("prob"), reverse=True)

    def judged(self, column: Column) -> list[tuple[Hypothesis, Features]]:
        """Each with its features, less those of the decoder's best."""
        found = self.decoded(column, _RERANKED)[:_RERANKED]
        verdict, judged = self._verdict(found), []
        for each in found:
            features = Features()
            if verdict and verdict.opinions:
                features = self._difference(each, found[0])._replace(
                    **verdict.of(each.text)._asdict()
                )
            judged.append((each, features._replace(ngrams=_log(each.prob))))
        return judged

    def rivals(self, word: Word, found: Iterator[tuple[Word, float]], after: str) -> Iterator[Word]:
        """The reranker reorders those of the first few that have the word's keys and length.

        The user's own words, and those that it does not know, keep their places.
        """
        if not (reranker := self.reranker):
            return (each for each, _ in found)
        first, own = [*islice(found, _RIVALS)], self._own_first_words()
        alike = {
            at: (each.modelled, prob)
            for at, (each, prob) in enumerate(first)
            if (each.stop, len(each.text)) == (word.stop, len(word.text))
            and each.modelled not in own
            and reranker.knows(each.modelled)
        }
        options = (word.modelled, *(text for text, _ in alike.values()))
        opinions = reranker.compare(self.context, options, after)[1:]
        scores = {
            at: reranker.score(Features(ngrams=_log(prob), **opinion._asdict()))
            for (at, (_, prob)), opinion in zip(alike.items(), opinions, strict=True)
        }
        order = iter(sorted(scores, key=scores.__getitem__, reverse=True))
        reordered = [first[next(order) if at in alike else at] for at in range(len(first))]
        return (each for each, _ in chain(reordered, found))

    def decoded(self, column: Column, rivals: int) -> list[Hypothesis]:
        beam, final_score = column.beam, self._decoder.scorer.final_score
        top, found = beam[0].score, dict[str, tuple[float, Path, Rival | None]]()
        # For a page, only sentences that could come first are asked how well they end.
        close = [path for path in beam if rivals > 1 or path.score > top - _ENDING_MARGIN]
        endings = [final_score(path) - path.score for path in close] if close[1:] else [0.0]
        for path, ending in zip(beam, chain(endings, repeat(endings[0])), strict=False):
            own = 10 ** (path.score + ending - top)
            found[path.text] = (own, path, None)
            for rival in path.rivals[:rivals]:
                text = rival.path.text + path.text[rival.length :]
                found.setdefault(text, (own * 10**-rival.gap, path, rival))
        total = sum([odds for odds, _, _ in found.values()])
        ranked = [
            tuple.__new__(Hypothesis, (odds / total, text, path, rival, odds / total))
            for text, (odds, path, rival) in found.items()
        ]
        ranked.sort(key=attrgetter("prob"), reverse=True)
        return ranked

    def _own_first_words(self) -> set[str]:
        columns = [self._decoder.last_column(), *dict(self._decoder.first_word_columns()).values()]
        return {path.text for column in columns for path in column.first_words if path.span.is_own}

    def _difference(self, one: Hypothesis, other: Hypothesis) -> Features:
        """The user's own words have other features, which no test set could fit weights for."""
        ones, others = (steps_of(each.path, each.rival) for each in (one, other))
        totals, shared = [0.0] * len(Features._fields), {*ones} & {*others}
        for sign, steps in ((1, ones), (-1, others)):
            for step in steps:
                if step not in shared:
                    if step.span.is_own:
                        return Features()
                    for at, value in enumerate(step.features):
                        totals[at] += sign * value
        word, characters = map(sub, *map(self._decoder.scorer.endings, (one.path, other.path)))
        return Features(*totals)._replace(ending=word, character_ending=characters)

    def _verdict(self, found: list[Hypothesis]) -> Verdict | None:
        """In mid-syllable, that on the syllables before still holds. Initials get none."""
        assert self.reranker
        if not _is_spelled_out(last := found[0].path):
            start = last.span.cuts[-1]
            column = self._decoder.columns.get(start) if start else None
            if not (column and _is_spelled_out((found := self.decoded(column, _RERANKED))[0].path)):
                return None
        best = _log(found[0].prob)
        contenders = {
            h.text: Contender(_log(h.prob) - best, _own_places(h)) for h in found[:_RERANKED]
        }
        return self.reranker.judge(self.context, contenders)


def _is_spelled_out(path: Path) -> bool:
    return not path.span.sounds or path.span.sounds[-1].kind is Kind.WHOLE


def _own_places(hypothesis: Hypothesis) -> frozenset[int]:
    places, start = set[int](), 0
    for step in steps_of(hypothesis.path, hypothesis.rival):
        stop = start + len(step.last_word)
        places.update(range(start, stop) if step.span.is_own else ())
        start = stop
    return frozenset(places)


def _log(prob: float) -> float:
    return math.log10(prob or 1e-99)
