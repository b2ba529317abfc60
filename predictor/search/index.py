"""Sorted keys, each of which leads to a query. Those with a common prefix are one span."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import cache, lru_cache

from ..ngram.container import Array
from .keys import encoded
from .range_minimum import RangeMinimum

_CACHED_BRANCHES = 1 << 10  # short prefixes have the most branches, and recur


class Index:
    """A sparse suffix array: a key is an offset into `text`, so later words take no more text."""

    def __init__(self, text: Array, arrays: dict[str, Array]) -> None:
        self._text, self._offsets = text, arrays["offsets"]
        if len(self._offsets) != len(arrays["ranks"]):
            raise ValueError("the queries' sections differ in length")
        self.all = range(len(self._offsets))
        self.ranks = RangeMinimum(arrays["ranks"], arrays["minima"], arrays["table"]).ascending
        self._head = cache(self._head_reader)
        self.branches = lru_cache(_CACHED_BRANCHES)(self._branches)

    def find(self, prefix: str, within: range) -> range:
        """The span of the keys that start with `prefix`."""
        wanted, offsets = encoded(prefix), self._offsets
        head = self._head(len(wanted))
        start = bisect_left(offsets, wanted, within.start, within.stop, key=head)
        if start == within.stop or head(offsets[start]) != wanted:
            return range(0)
        return range(start, bisect_right(offsets, wanted, start, within.stop, key=head))

    def _branches(self, prefix: str, span: range, below: str) -> list[tuple[str, range]]:
        """Each character under `below` that follows the prefix of this span, with its own span."""
        offsets, wanted = self._offsets, encoded(prefix)
        size, branches = len(wanted), []
        # Keys that end with the prefix come first, and have no branch.
        at = bisect_left(offsets, wanted + b"\1", span.start, span.stop, key=self._head(size + 1))
        while at < span.stop:
            start = offsets[at] + size
            character = str(self._text[start : start + 4], "utf-8", "ignore")[0]
            if character >= below:
                break
            branch = self.find(prefix + character, range(at, span.stop))
            branches.append((character, branch))
            at = max(branch.stop, at + 1)
        return branches

    def _head_reader(self, size: int) -> Callable[[int], bytes]:
        """A function from a key's offset to its first `size` bytes."""
        text = self._text
        return lambda offset: text[offset : offset + size].tobytes()
