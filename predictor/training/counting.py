"""Stage 4: a partition's windows become counts of every order from 2 up."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from ..arrays.sorting import Array, concatenate_fields, group, run_starts, sort_order, sums
from ..ngram.vocabulary import BOS_ID

TALLIED = 7  # Good-Turing up to 5 needs the number of n-grams seen 6 times
Batch = tuple[Array, Array | None]  # windows, and how often each counts if not once


@dataclass(frozen=True)
class Counts:
    """The n-grams of one order, grouped by context and sorted by token within each."""

    # For each context. The sums include the n-grams that were pruned.
    contexts: Array  # its tokens, newest first
    totals: Array
    distinct: Array
    # For each n-gram that is kept.
    owners: Array  # its context
    tokens: Array
    raw: Array
    adjusted: Array  # for Kneser-Ney, the number of distinct tokens before it; else `raw`
    suffixes: Array  # the same n-gram less its oldest token, in the order below


@dataclass(frozen=True)
class Rules:
    min_counts: tuple[int, ...]  # one for each order
    adjust: bool  # use continuation counts below the top order
    keep_empty: bool = False  # keep a context whose successors were all pruned


@dataclass(frozen=True)
class Statistics:
    """A partition's share of the totals that smoothing needs from the whole text."""

    tallies: Array  # [order - 1, c]: how many n-grams have the adjusted count c
    followers: Array  # the tokens that end a bigram ...
    predecessors: Array  # ... and in how many distinct bigrams


def tally(counts: Array) -> Array:
    return np.bincount(np.minimum(counts, TALLIED), minlength=TALLIED + 1)


def collapse(batches: Iterable[Batch], limit: int) -> tuple[Array, Array]:
    """The distinct windows in sorted order, and their counts, sorting about `limit` at a time."""
    held: list[Batch] = []
    size = distinct = 0
    for batch in batches:
        held.append(batch)
        size += batch[0].shape[1]
        if size > max(limit, 2 * distinct):
            held = [_distinct(held)]
            size = distinct = held[0][0].shape[1]
    return _distinct(held)


def _distinct(batches: list[Batch]) -> tuple[Array, Array]:
    all_windows = [windows for windows, _ in batches]
    rows = [np.concatenate(parts) for parts in zip(*all_windows, strict=True)]
    order = sort_order(rows)
    rows = [row[order] for row in rows]
    starts = np.flatnonzero(run_starts(rows))
    if all(weights is None for _, weights in batches):
        counts = np.diff(starts, append=len(order))
    else:
        parts = [
            np.ones(w.shape[1], np.int64) if weights is None else weights for w, weights in batches
        ]
        counts = np.add.reduceat(np.concatenate(parts)[order], starts)
    return np.stack([row[starts] for row in rows]), counts


@dataclass(frozen=True)
class _Level:
    """The distinct n-grams of one order, in suffix order."""

    starts: Array  # the first window of each
    raw: Array
    adjusted: Array
    suffixes: Array


class _Grouped(NamedTuple):
    counts: Counts
    contexts: Array  # for each n-gram of the level, its context's index in `counts`, or −1
    places: Array  # its own index in `counts`, or −1 if it was pruned


def count(slices: Iterable[tuple[Array, Array]], rules: Rules) -> tuple[list[Counts], Statistics]:
    """Count a partition. Windows that agree in their third token must be in the same slice.

    Then slices share nothing but bigrams, whose counts add up, so that even the partition of a
    very common token need not be in memory whole.
    """
    tallies = np.zeros((len(rules.min_counts), TALLIED + 1), np.int64)
    pairs, raw, adjusted = [], [], []
    longer: list[list[Counts]] = []
    for windows, weights in slices:
        levels = _levels(windows, weights, rules.adjust)
        pairs.append(windows[:2, levels[0].starts])
        raw.append(levels[0].raw)
        adjusted.append(levels[0].adjusted)
        longer.append(list(_longer_orders(windows, levels, rules, tallies)))

    rows = np.concatenate(pairs, axis=1)
    firsts, merged = group(rows)
    level = _Level(
        firsts,
        sums(merged, np.concatenate(raw), len(firsts)),
        sums(merged, np.concatenate(adjusted), len(firsts)),
        rows[0, firsts],
    )
    tallies[1] = tally(level.adjusted)
    everything = np.arange(len(firsts))
    bigrams, _, places = _by_context(rows, level, everything, [rows[1, firsts]], 2, rules)
    orders = [bigrams]
    renumbered = np.split(places[merged], np.cumsum([len(part) for part in raw])[:-1])
    for parts in zip(*longer, strict=True):
        orders.append(_join(parts, renumbered))
        ends = np.cumsum([len(part.tokens) for part in parts])
        renumbered = np.split(np.arange(ends[-1], dtype=np.int32), ends[:-1])
    return orders, Statistics(tallies, *np.unique(rows[0, firsts], return_counts=True))


def _levels(windows: Array, weights: Array, adjust: bool) -> list[_Level]:
    """Orders 2 and up. Sorted windows put each n-gram's extensions side by side."""
    before = np.concatenate([[0], np.cumsum(weights)])
    levels: list[_Level] = []
    new = run_starts(windows[:1])
    for order in range(2, len(windows) + 1):
        shorter, new = new, new | run_starts(windows[order - 1 : order])
        starts = np.flatnonzero(new)
        raw = np.diff(before[starts], append=before[-1])
        suffixes = np.cumsum(shorter[starts], dtype=np.int32) - 1
        if levels and adjust:
            below = levels[-1]
            opens_line = windows[order - 2][below.starts] == BOS_ID
            predecessors = np.bincount(suffixes, minlength=len(below.raw))
            levels[-1] = replace(below, adjusted=np.where(opens_line, below.raw, predecessors))
        levels.append(_Level(starts, raw, raw, suffixes))
    return levels


def _longer_orders(
    windows: Array, levels: list[_Level], rules: Rules, tallies: Array
) -> Iterator[Counts]:
    contexts = windows[1][levels[0].starts].astype(np.int32)
    places = np.arange(len(contexts), dtype=np.int32)
    for order, level in enumerate(levels[1:], 3):
        real = windows[order - 2][level.starts] != BOS_ID  # not padding
        tallies[order - 1] += tally(level.adjusted[real])
        shorter = contexts[level.suffixes]
        # Where a context kept no successor, no longer context can keep one.
        live = np.flatnonzero(real & (shorter >= 0))
        columns = [shorter[live], windows[order - 1][level.starts[live]]]
        counts, contexts, kept = _by_context(windows, level, live, columns, order, rules)
        yield replace(counts, suffixes=places[counts.suffixes])
        places = kept


def _by_context(
    windows: Array, level: _Level, live: Array, columns: list[Array], order: int, rules: Rules
) -> _Grouped:
    """Group the `live` n-grams by context, and prune those below the minimum count."""
    sorting = sort_order(columns)
    live = live[sorting]
    new = run_starts([column[sorting] for column in columns])
    starts, owners = np.flatnonzero(new), np.cumsum(new, dtype=np.int32) - 1
    keep = np.flatnonzero(level.raw[live] >= rules.min_counts[order - 1])
    kept = live[keep]
    used = np.full(len(starts), rules.keep_empty)
    used[owners[keep]] = True
    owners = np.where(used, np.cumsum(used, dtype=np.int32) - 1, -1)[owners]
    counts = Counts(
        contexts=windows[1:order, level.starts[live[starts[used]]]].T,
        totals=np.add.reduceat(level.adjusted[live], starts)[used],
        distinct=np.diff(starts, append=len(live))[used].astype(np.int32),
        owners=owners[keep],
        tokens=windows[0][level.starts[kept]],
        raw=level.raw[kept],
        adjusted=level.adjusted[kept],
        suffixes=level.suffixes[kept],
    )
    contexts, places = np.full((2, len(level.raw)), -1, np.int32)
    contexts[live], places[kept] = owners, np.arange(len(kept))
    return _Grouped(counts, contexts, places)


def _join(parts: tuple[Counts, ...], renumbered: list[Array]) -> Counts:
    offsets = np.cumsum([0, *(len(part.totals) for part in parts)]).tolist()
    shifted = [
        replace(part, owners=part.owners + offset, suffixes=places[part.suffixes])
        for part, offset, places in zip(parts, offsets, renumbered, strict=False)
    ]
    return concatenate_fields(shifted)
