"""A whole back-off model as NumPy arrays: the form that import, export, mix and prune work on."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import BinaryIO

import numpy as np

from ..arrays.sorting import Array, group, narrow, sort_order
from ..files.atomic import StrPath
from ..ngram.model import Model
from ..ngram.vocabulary import FIRST_TEXT_ID
from .packing import Description, Ngrams, PackedShard, build_model, pack_shard, write_model
from .smoothing import log10, normalise
from .windows import partition_starts


@dataclass(frozen=True)
class Links:
    """The n-grams of one order, sorted, each linked to its two shorter forms in the order below."""

    grams: Array  # [k, n-gram]: the k-th token, oldest first
    prefixes: Array  # less its last token: its context
    suffixes: Array  # less its first token: what it falls back on

    def __len__(self) -> int:
        return len(self.prefixes)

    @property
    def tokens(self) -> Array:
        return self.grams[-1]  # type: ignore[no-any-return]


@dataclass(frozen=True)
class Rows:
    """N-grams of one order, as a file lists them. NaN marks a value that it does not give."""

    grams: Array
    logprobs: Array
    backoffs: Array
    counts: Array


@dataclass(frozen=True)
class Table:
    """Every list has an array for each order, unigrams first.

    The shorter forms of every n-gram are present. Those that the model does not list hold the
    probability that backing off gives them.
    """

    about: Description
    tokens: list[str]
    links: list[Links]
    logprobs: list[Array]
    backoffs: list[Array]
    counts: list[Array]
    listed: list[Array]

    @classmethod
    def from_rows(cls, about: Description, tokens: list[str], orders: list[Rows]) -> "Table":
        links, places = link([rows.grams for rows in orders], FIRST_TEXT_ID + len(tokens))
        table = cls(about, tokens, links, [], [], [], [])
        for rows, level, place in zip(orders, links, places, strict=True):
            logprobs = np.full(len(level), -np.inf)
            if table.logprobs:
                logprobs = table.backoffs[-1][level.prefixes] + table.logprobs[-1][level.suffixes]
            backoffs, counts = np.zeros(len(level)), np.zeros(len(level), np.int64)
            listed = np.full(len(level), not table.listed)
            given, weighted = ~np.isnan(rows.logprobs), ~np.isnan(rows.backoffs)
            at = place[given]
            logprobs[at], listed[at] = rows.logprobs[given], True
            if about.counted_order:
                counts[at] = rows.counts[given]
            backoffs[place[weighted]] = rows.backoffs[weighted]
            table.logprobs.append(logprobs)
            table.backoffs.append(backoffs)
            table.counts.append(counts)
            table.listed.append(listed)
        return table

    def stored(self, compact: bool, keep_counts: bool) -> "Table":
        """The table with `--compact` and `--keep-counts` applied to its description."""
        if not compact:
            return self
        counted = self.about.counted_order if keep_counts else min(self.about.counted_order, 1)
        return replace(self, about=replace(self.about, compact=True, counted_order=counted))

    def normalised(self) -> "Table":
        """With back-off weights that make every context sum to 1, and all its n-grams listed."""
        probs = 10 ** self.logprobs[0]
        probs /= probs.sum()
        logprobs, backoffs = [log10(probs)], []
        for level, given in zip(self.links[1:], self.logprobs[1:], strict=True):
            probs, weights = normalise(level.prefixes, 10**given, probs[level.suffixes], len(probs))
            logprobs.append(log10(probs))
            backoffs.append(log10(weights))
        backoffs.append(np.zeros(len(probs)))
        listed = [np.ones(len(level), bool) for level in self.links]
        return replace(self, logprobs=logprobs, backoffs=backoffs, listed=listed)

    def subset(self, keep: list[Array]) -> "Table":
        """`keep` must hold every unigram, and the shorter forms of all that it holds."""
        links = self.links[:1]
        for level, kept, below in zip(self.links[1:], keep[1:], keep, strict=False):
            places = np.cumsum(below, dtype=np.int32) - 1
            prefixes, suffixes = places[level.prefixes[kept]], places[level.suffixes[kept]]
            links.append(Links(level.grams[:, kept], prefixes, suffixes))
        values = [
            [array[kept] for array, kept in zip(arrays, keep, strict=True)]
            for arrays in (self.logprobs, self.backoffs, self.counts, self.listed)
        ]
        return Table(self.about, self.tokens, links, *values)

    def reordered(self, tokens: list[str]) -> "Table":
        """The same model with its tokens numbered in another order."""
        ids = id_map(self.tokens, tokens)
        orders = [
            Rows(ids[level.grams], np.where(listed, logprobs, np.nan), backoffs, counts)
            for level, logprobs, backoffs, counts, listed in zip(
                self.links, self.logprobs, self.backoffs, self.counts, self.listed, strict=True
            )
        ]
        return Table.from_rows(self.about, tokens, orders)

    def compile(self, output: StrPath | None = None) -> Model:
        def write(file: BinaryIO) -> None:
            counts = self.counts[0] if self.about.counted_order else None
            write_model(file, self.about, self.tokens, self.logprobs[0], counts, self._shards())

        return build_model(write, output, self.about.permissions)

    def _shards(self) -> Iterator[PackedShard]:
        size = len(self.links[0])
        weights = sum(
            (np.bincount(level.grams[-2], minlength=size) for level in self.links[1:]),
            np.zeros(size, np.int64),
        )
        starts = partition_starts(weights)
        shard_of = narrow(np.searchsorted(starts, np.arange(size), "right") - 1)
        orders = [self._split(k, shard_of, len(starts)) for k in range(1, len(self.links))]
        for first in starts.tolist():
            yield pack_shard(first, [next(order) for order in orders], size, self.about)

    def _split(self, k: int, shard_of: Array, shards: int) -> Iterator[Ngrams]:
        """The n-grams of order k + 1, shard by shard."""
        level, below = self.links[k], self.links[k - 1]
        needed = self.backoffs[k - 1] != 0
        needed[level.prefixes[self.listed[k]]] = True
        places = np.zeros(len(below), np.int32)

        def by_shard(rows: Array, last_tokens: Array) -> list[Array]:
            owners = shard_of[last_tokens[rows]]
            ends = np.cumsum(np.bincount(owners, minlength=shards))
            return np.split(rows[sort_order([owners])], ends[:-1])

        for contexts, rows in zip(
            by_shard(np.flatnonzero(needed), below.tokens),
            by_shard(np.flatnonzero(self.listed[k]), level.grams[-2]),
            strict=True,
        ):
            # marisa takes sorted keys a third faster.
            contexts = contexts[sort_order(below.grams[::-1, contexts])]
            places[contexts] = np.arange(len(contexts))
            yield Ngrams(
                below.grams[::-1, contexts].T,
                self.backoffs[k - 1][contexts],
                places[level.prefixes[rows]],
                level.tokens[rows],
                self.logprobs[k][rows],
                self.counts[k][rows],
            )


def link(orders: list[Array], vocabulary: int) -> tuple[list[Links], list[Array]]:
    """Add the shorter forms of all the n-grams. Also gives the place of each n-gram passed in."""
    id_type = np.min_scalar_type(vocabulary)
    links: list[Links] = []
    places: list[Array] = []
    longer = np.zeros((len(orders) + 1, 0), id_type)
    for given in reversed(orders):
        rows = np.concatenate([given.astype(id_type, copy=False), longer[:-1], longer[1:]], axis=1)
        if len(given) > 1:
            firsts, groups = group(rows)
            grams = np.stack([row[firsts] for row in rows])
        else:
            grams, groups = np.arange(vocabulary, dtype=id_type)[None], rows[0]
        cuts = [given.shape[1], given.shape[1] + longer.shape[1]]
        place, prefixes, suffixes = np.split(groups.astype(np.int32, copy=False), cuts)
        links.append(Links(longer, prefixes, suffixes))
        places.append(place)
        longer = grams
    root = np.zeros(vocabulary, np.int32)
    return [Links(longer, root, root), *links[:0:-1]], places[::-1]


def id_map(old: list[str], new: list[str]) -> Array:
    """The new id of each old one; the unknown token's where there is none."""
    ids = {token: index for index, token in enumerate(new, FIRST_TEXT_ID)}
    return np.array([*range(FIRST_TEXT_ID), *(ids.get(token, 0) for token in old)], np.uint32)
