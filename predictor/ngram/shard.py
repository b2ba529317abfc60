"""The arrays of a model file: a trie of contexts, and each context's successors."""

from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

import marisa_trie

from .container import Array

BLOCK_BITS = 4  # 16 contexts share one 32-bit base offset
WIDE = 128  # a context with more successors than this stores its best ones in order
BIG_COUNT = 255  # this count and all above it stand in a side table


class Successors:
    """The tokens that follow each context, in id order, with cost (−log10 P) and raw count."""

    __slots__ = ("arrays", "costs", "ids", "shift", "step")

    def __init__(self, arrays: dict[str, Array], step: float = 1.0) -> None:
        self.arrays = arrays
        self.step = step  # a stored cost times this is −log10 P
        if "costs" in arrays:
            self.shift, self.costs = 0, arrays["costs"]
            self.ids = arrays.get("ids", range(len(self.costs)))
        else:  # a 24-bit id and an 8-bit cost share a word, which still sorts by id
            self.ids = arrays["ids"]
            self.shift, self.costs = 8, self.ids.cast("B")[::4]
        if len(self.ids) != len(self.costs):
            raise ValueError("successors and costs differ in number")
        if len(arrays["best_at"]) != len(arrays["wide_at"]) + 1:
            raise ValueError("wide contexts and their orders differ in number")
        if arrays["best_at"][-1] != len(arrays["best"]):
            raise ValueError("the best-first orders are cut short")
        if "counts" in arrays and (
            len(arrays["counts"]) != len(self.ids)
            or len(arrays["big_counts"]) != len(arrays["big_count_at"])
        ):
            raise ValueError("successors and counts differ in number")

    def find(self, token_id: int, start: int, stop: int) -> int:
        """The token's position among a context's successors, or −1."""
        at = bisect_left(self.ids, token_id << self.shift, start, stop)
        return at if at < stop and self.ids[at] >> self.shift == token_id else -1

    def count(self, at: int) -> int:
        count: int = self.arrays["counts"][at]
        if count == BIG_COUNT:
            count = self.arrays["big_counts"][bisect_left(self.arrays["big_count_at"], at)]
        return count

    def best_first(self, start: int, stop: int, ids: range) -> Iterator[int]:
        """The positions of a context's successors within `ids`, cheapest first."""
        if isinstance(self.ids, range):  # the unigrams, which lack no token
            low, high = ids.start, min(ids.stop, stop)
        else:
            low = bisect_left(self.ids, ids.start << self.shift, start, stop)
            high = bisect_left(self.ids, ids.stop << self.shift, low, stop)
        # Filtering the stored order pays only if the range holds enough of the context.
        if high - low > WIDE and (high - low) ** 2 > 4 * (stop - start):
            return self._presorted(start, low, high)
        return iter(sorted(range(low, high), key=self.costs.__getitem__))

    def _presorted(self, start: int, low: int, high: int) -> Iterator[int]:
        arrays = self.arrays
        wide = bisect_left(arrays["wide_at"], start)
        first, last = arrays["best_at"][wide], arrays["best_at"][wide + 1]
        given = 0
        for offset in arrays["best"][first:last]:
            if low <= start + offset < high:
                given += 1
                yield start + offset
        yield from sorted(range(low, high), key=self.costs.__getitem__)[given:]


class Shard:
    """The contexts whose last token is in one range of ids. Backing off never leaves a shard."""

    __slots__ = (
        "backoff_base",
        "backoff_step",
        "backoffs",
        "bases",
        "deltas",
        "offsets",
        "successors",
        "trie",
        "trie_bytes",
    )

    def __init__(self, arrays: dict[str, Array], scales: dict[str, Any]) -> None:
        self.successors = Successors(arrays, float(scales["step"]))
        self.trie_bytes = arrays["trie"]
        self.trie = marisa_trie.Trie().map(self.trie_bytes)
        self.bases, self.deltas, self.offsets = arrays["bases"], arrays["deltas"], arrays["offsets"]
        self.backoffs = arrays["backoffs"]
        self.backoff_base = float(scales["backoff_base"])
        self.backoff_step = float(scales["backoff_step"])
        if not len(self.trie) == len(self.backoffs) <= len(self.bases) << BLOCK_BITS:
            raise ValueError("contexts and back-off weights differ in number")
        if len(self.deltas) != (len(self.bases) << BLOCK_BITS) + len(self.bases):
            raise ValueError("bases and deltas differ in number")
