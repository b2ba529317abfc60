"""The one query path: a context's fallback chain, and the back-off rule over it."""

from bisect import bisect_left
from collections.abc import Callable, Sequence

from .shard import BLOCK_BITS, Shard, Successors

Level = tuple[int, int, float, int]  # successors' start and stop, log10 weight, context length
# An ARPA file's back-off weights may each be 100, and a float holds no more than 10 ** 308.
_MAX_WEIGHT = 300.0


class State:
    """The distribution of the next token.

    A token takes its probability from the longest context that lists it, times the back-off
    weights of all the longer ones. `levels` runs from the longest context to the shortest; the
    unigrams come last, with the weight `floor`.
    """

    __slots__ = ("floor", "levels", "successors", "unigrams")

    def __init__(self, shard: Shard, unigrams: Successors, key: str, unseen: float) -> None:
        """`key` is the context's codes, newest first; each length not stored weighs `unseen`."""
        self.successors, self.unigrams = shard.successors, unigrams
        self.levels: list[Level] = []
        weight, expected = 0.0, len(key)
        for context, index in reversed([*shard.trie.iter_prefixes_with_ids(key)]):
            block = index >> BLOCK_BITS
            base = shard.bases[block]
            if base >= 0:
                start = base + shard.deltas[index + block]
                stop = base + shard.deltas[index + block + 1]
            else:  # this block has too many successors for one-byte deltas
                at = ~base + index - (block << BLOCK_BITS)
                start, stop = shard.offsets[at], shard.offsets[at + 1]
            length = len(context)
            weight += unseen * (expected - length)
            self.levels.append((start, stop, weight, length))
            weight += shard.backoff_base + shard.backoff_step * shard.backoffs[index]
            if weight > _MAX_WEIGHT:
                weight = _MAX_WEIGHT
            expected = length - 1
        self.floor: float = weight + unseen * expected

    def logprob(self, token_id: int) -> float:
        successors = self.successors
        ids, shift = successors.ids, successors.shift
        needle = token_id << shift
        for start, stop, weight, _ in self.levels:
            at = bisect_left(ids, needle, start, stop)
            if at < stop and ids[at] >> shift == token_id:
                return weight - successors.costs[at] * successors.step  # type: ignore[no-any-return]
        return self.floor - self.unigrams.costs[token_id]  # type: ignore[no-any-return]

    def matched(self, token_id: int) -> int:
        """The order of the n-gram that gives the token its probability."""
        for start, stop, _, length in self.levels:
            if self.successors.find(token_id, start, stop) >= 0:
                return length + 1
        return 1

    def listed(self, ids: range, limit: int) -> dict[int, float]:
        """The log10 P of tokens within `ids` that a context lists: the best few of each context."""
        successors = self.successors
        tokens, costs, shift = successors.ids, successors.costs, successors.shift
        first, last = ids.start << shift, ids.stop << shift
        found: dict[int, float] = {}
        for start, stop, weight, _ in self.levels:
            low = bisect_left(tokens, first, start, stop)
            if low < stop and tokens[low] < last:
                places: Sequence[int] = range(low, bisect_left(tokens, last, low, stop))
                if len(places) > limit:
                    places = sorted(places, key=costs.__getitem__)[:limit]
                for at in places:
                    found.setdefault(tokens[at] >> shift, weight - costs[at] * successors.step)
        return found

    def best(
        self, k: int, ids: range, accept: Callable[[int], bool] | None = None
    ) -> list[tuple[float, int]]:
        """The k likeliest tokens within `ids`, as (−log10 P, id), best first."""
        found: list[tuple[float, int]] = []
        if k <= 0:
            return found
        limit = 1e300  # leaves out what has probability 0
        longer: list[tuple[int, int]] = []
        seen: set[int] = set()
        find = self.successors.find
        shortest = (0, len(self.unigrams.ids), self.floor, 0)
        for start, stop, weight, length in (*self.levels, shortest):
            table = self.successors if length else self.unigrams
            tokens, costs, shift, step = table.ids, table.costs, table.shift, table.step
            room = k
            for at in table.best_first(start, stop, ids):
                cost = costs[at] * step - weight
                if cost > limit or not room:
                    longer.append((start, stop))  # not all in `seen`, so it must be searched
                    break
                token_id = tokens[at] >> shift
                if token_id in seen or (accept and not accept(token_id)):
                    continue
                for span in longer:
                    if find(token_id, *span) >= 0:
                        break
                else:
                    seen.add(token_id)
                    found.append((cost, token_id))
                    room -= 1
            if len(found) >= k:
                found.sort()
                limit = found[k - 1][0]
        found.sort()
        return found[:k]
