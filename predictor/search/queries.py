"""The stored list of queries. A query's rank is its place in order of count, commonest first."""

from collections.abc import Iterator
from heapq import merge

from ..ngram.container import Array
from .index import Index
from .slips import corrected_spans, doubtful_places


class QueryList:
    def __init__(self, arrays: dict[str, dict[str, Array]]) -> None:
        own = arrays["list"]
        self._text, self._offsets, self._sizes = own["text"], own["offsets"], own["sizes"]
        self.counts, self._sums = own["counts"], own["sums"]
        self._spellings, self._readings, self._others = (
            Index(self._text, arrays[name]) for name in ("spellings", "readings", "others")
        )
        sized = (self._offsets, self._sizes, self.counts, self._sums[1:], self._spellings.all)
        if len(set(map(len, sized))) > 1:
            raise ValueError("the queries' sections differ in length")
        self.total: int = self._sums[-1]

    def query(self, rank: int) -> str:
        offset = self._offsets[rank]
        return str(self._text[offset : offset + self._sizes[rank]], "utf-8")

    def commonest(self, key: str) -> tuple[int, float] | None:
        """The rank of the best query that starts with the key, and its share of all that do."""
        if not (span := self._spellings.find(key, self._spellings.all)):
            return None
        rank = next(self._spellings.ranks(span))
        return rank, self.counts[rank] / (self._sums[span.stop] - self._sums[span.start])

    def matches(self, key: str) -> Iterator[int]:
        """Ranks, best first and perhaps repeated. A kind of match is sought only when reached."""
        unspaced = key.replace(" ", "")  # pinyin may be typed with spaces or without
        matched = False
        for index, typed in [
            (self._spellings, key),
            (self._readings, unspaced),
            (self._others, key),
        ]:
            if span := index.find(typed, index.all):
                matched = True
                yield from index.ranks(span)
        places = doubtful_places(key, matched, self._others)
        spans = {
            (index, span)
            for index in (self._spellings, self._readings)
            for span in corrected_spans(index, key, places)
            if span
        }
        yield from merge(*(index.ranks(span) for index, span in spans))
