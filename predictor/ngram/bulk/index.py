"""A model as one hash table for each order, in which a whole text is looked up at once."""

from collections.abc import Iterator
from concurrent.futures import Executor
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from ...arrays.hashing import HashTable
from ...arrays.sorting import Array
from ..vocabulary import BOS_ID
from .backoff import ABSENT, back_off, locate, ngram_keys
from .shards import FlatShard, flatten, logprobs_of

if TYPE_CHECKING:
    from ..model import Model

_BEFORE_START = -2  # in place of a context that would reach back past the start marker


@dataclass(frozen=True)
class _Order:
    """Values by position. Two more at the end answer for `_BEFORE_START` and `ABSENT`."""

    logprobs: Array  # NaN for an n-gram that is here only as a context, or the start of one
    backoffs: Array


class Index:
    def __init__(self, model: "Model", threads: Executor) -> None:
        self._unseen_weight = model.unseen_weight
        self._laplace = model.smoothing == "laplace" and model.order > 1
        self._tables: list[HashTable] = []  # from the bigrams up; a unigram's position is its id
        unigrams = logprobs_of(model.uniform if self._laplace else model.unigrams)
        self._orders = [self._order([unigrams], len(unigrams))]
        with model.parsing():
            flat = partial(flatten, order=model.order, vocabulary=len(unigrams))
            shards = [*threads.map(flat, model.shards)]
            # For each context, the position of as much of its start as has been indexed.
            prefixes = [shard.contexts[0].astype(np.int64) for shard in shards]
            for _ in range(1, model.order):
                self._add_order(shards, prefixes, threads)

    def logprobs(self, tokens: Array, starts: Array) -> Array:
        """The log10 P of each token of a text, in which sentences begin at `starts`."""
        positions = [tokens]
        contexts: list[Array] = []
        for table in self._tables:
            before = np.concatenate([tokens[:1], positions[-1][:-1]])
            before[starts] = _BEFORE_START if contexts else BOS_ID
            contexts.append(before)
            positions.append(locate(table, before, tokens))
        return back_off(self._terms(positions, contexts))

    def _terms(
        self, positions: list[Array], contexts: list[Array]
    ) -> Iterator[tuple[Array, Array | float]]:
        for k in reversed(range(1, len(positions))):
            listed = self._orders[k].logprobs[positions[k]]
            backoffs = self._orders[k - 1].backoffs[contexts[k - 1]]
            if self._laplace and k < len(contexts):  # it consults the whole context alone
                shortened = contexts[k] != _BEFORE_START
                listed[shortened], backoffs[shortened] = np.nan, 0
            yield listed, backoffs
        yield self._orders[0].logprobs.take(positions[0]), 0.0

    def _add_order(self, shards: list[FlatShard], prefixes: list[Array], threads: Executor) -> None:
        length = len(self._orders)  # of the new n-grams' contexts

        def successors(shard: FlatShard, prefix: Array) -> tuple[Array, Array]:
            own = shard.lengths == length
            contexts = np.flatnonzero(own)
            self._orders[-1].backoffs[prefix[contexts]] = shard.backoffs[contexts]
            rows = np.flatnonzero(np.repeat(own, shard.sizes))
            owners = np.repeat(prefix[contexts], shard.sizes[contexts])
            return ngram_keys(owners, shard.tokens[rows]), shard.logprobs[rows]

        def extend(shard: FlatShard, prefix: Array) -> tuple[Array, Array]:
            """Steps along the longer contexts. Gives those that find no n-gram, and its key."""
            rows = np.flatnonzero(shard.lengths > length)
            wanted = ngram_keys(prefix[rows], shard.contexts[length][rows])
            prefix[rows] = found = table.find(wanted)
            return rows[found == ABSENT], wanted[found == ABSENT]

        keys, logprobs = zip(*threads.map(successors, shards, prefixes), strict=True)
        table = HashTable(np.concatenate(keys))
        highest = length == len(shards[0].contexts)
        missing = [] if highest else [*threads.map(extend, shards, prefixes)]
        # Cut-offs and ARPA files can leave a context whose start is no listed n-gram.
        if unlisted := [wanted for _, wanted in missing if len(wanted)]:
            table = HashTable(np.append(table.keys, np.unique(np.concatenate(unlisted))))
            for prefix, (rows, wanted) in zip(prefixes, missing, strict=True):
                prefix[rows] = table.find(wanted)
        self._tables.append(table)
        self._orders.append(self._order([*logprobs], len(table.keys)))

    def _order(self, logprobs: list[Array], size: int) -> _Order:
        unlisted = np.full(size + 2 - sum(map(len, logprobs)), np.nan)
        # Zeros take no memory until they are written, and the highest order's never are.
        unseen = self._unseen_weight
        backoffs = np.full(size + 2, unseen) if unseen else np.zeros(size + 2)
        backoffs[_BEFORE_START] = 0
        return _Order(np.concatenate([*logprobs, unlisted]), backoffs)
