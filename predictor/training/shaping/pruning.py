"""Relative-entropy pruning (Stolcke 1998) to a budget of bytes."""

from dataclasses import replace

import numpy as np

from ...errors import PredictorError
from ...files.atomic import StrPath, check_not_input
from ...ngram.model import Model
from ..sizes import parse_size
from ..sorting import Array, sums
from ..table import Table
from ..unpacking import ModelSource, as_model, unpack
from . import stationary as traffic
from .mixing import check_probabilities

_CONTEXT_BYTES = 4.2  # a trie key, an offset and a back-off weight, measured on the shipped models
_PRICES = (-18.0, 0.0)  # log10 of the nats that a byte can be worth
_PRICE_STEPS = 16
_ATTEMPTS = 6
_CLOSE_ENOUGH = 0.985  # of the budget


def prune(
    model: ModelSource,
    size: int | str,
    *,
    compact: bool = False,
    keep_counts: bool = False,
    output: StrPath | None = None,
) -> Model:
    """The model closest to this one that fits in `size` bytes."""
    budget, source = parse_size(size), as_model(model)
    check_not_input(output, [source.path])
    check_probabilities(source, "prune")
    if source.size > budget or (compact and not source.compact):
        source = prune_table(unpack(source).stored(compact, keep_counts), budget)
    if output is not None:
        source.save(output)
    return source


def prune_table(table: Table, budget: int) -> Model:
    smoothing = table.about.smoothing.removesuffix(", pruned") + ", pruned"
    table = replace(table, about=replace(table.about, smoothing=smoothing))
    unigrams = [np.full(len(level), k == 0) for k, level in enumerate(table.links)]
    smallest = table.subset(unigrams).normalised().compile()
    if smallest.size > budget:
        raise PredictorError(
            f"the vocabulary alone takes {smallest.size:,} bytes, more than the {budget:,} "
            "allowed; raise --size, or train with a higher --min-count"
        )
    if len(table.links) == 1:
        return smallest
    table = table.normalised()
    flows = traffic.stationary(table)
    market = _Market(table, flows)
    best, room = smallest, budget - smallest.size
    allowance = room * (1 + _CLOSE_ENOUGH) / 2
    for _ in range(_ATTEMPTS):
        keep = market.best_within(allowance)
        model = traffic.refit(table, flows, keep).compile()
        if best.size < model.size <= budget:
            best = model
        everything = all(kept.all() for kept in keep)
        if best.size >= _CLOSE_ENOUGH * budget or (everything and best is model):
            break
        spent = max(model.size - smallest.size, 1) / max(market.bytes(keep), 1)
        allowance = min(
            room * (1 + _CLOSE_ENOUGH) / 2 / spent, allowance * (0.98 if model.size > budget else 2)
        )
    return best


class _Market:
    """Keeps each n-gram that is worth its bytes, at a price per byte found by bisection."""

    def __init__(self, table: Table, flows: traffic.Traffic) -> None:
        self._links = table.links
        self._losses = [
            _losses(table, k, flows).astype(np.float32) for k in range(1, len(table.links))
        ]
        about, wide_ids = table.about, len(table.links[0]) > 1 << 16
        value_bytes = (0 if wide_ids else 1) if about.compact else 4
        self._ngram_bytes = (4 if wide_ids else 2) + value_bytes + (about.counted_order > 1) + 0.1
        self._context_bytes = _CONTEXT_BYTES + (0 if about.compact else 3)

    def best_within(self, allowance: float) -> list[Array]:
        cheap, dear = _PRICES
        for _ in range(_PRICE_STEPS):
            middle = (cheap + dear) / 2
            if self.bytes(self._worth_keeping(10**middle)) > allowance:
                cheap = middle
            else:
                dear = middle
        return self._worth_keeping(10**dear)

    def bytes(self, keep: list[Array]) -> float:
        total = 0.0
        for level, kept in zip(self._links[1:], keep[1:], strict=True):
            prefixes = level.prefixes[kept]
            contexts = np.count_nonzero(prefixes[1:] != prefixes[:-1]) + bool(len(prefixes))
            total += len(prefixes) * self._ngram_bytes + int(contexts) * self._context_bytes
        return total

    def _worth_keeping(self, price: float) -> list[Array]:
        """An n-gram's profit includes that of the n-grams which need it as their context."""
        links = self._links
        profitable: list[Array] = []
        as_context: Array | float = 0.0
        for k in reversed(range(1, len(links))):
            profits = self._losses[k - 1] - price * self._ngram_bytes + as_context
            rows = np.flatnonzero(profits > 0)
            total = sums(links[k].prefixes[rows], profits[rows], len(links[k - 1]))
            as_context = (total - price * self._context_bytes).clip(min=0)
            profitable.insert(0, rows[as_context[links[k].prefixes[rows]] > 0])
        keep = [np.full(len(level), k == 0) for k, level in enumerate(links)]
        for k, rows in enumerate(profitable, 1):
            keep[k][rows] = keep[k - 1][links[k].prefixes[rows]]
        for k in reversed(range(2, len(links))):
            rows = np.flatnonzero(keep[k])
            keep[k - 1][links[k].suffixes[rows]] = keep[k - 1][links[k].prefixes[rows]] = True
        return keep


def _losses(table: Table, k: int, flows: traffic.Traffic) -> Array:
    """The relative entropy that dropping each n-gram of order k + 1, alone, would add."""
    level, contexts = table.links[k], len(table.links[k - 1])
    tiny = 1e-30
    probs = (10 ** table.logprobs[k]).clip(min=tiny)
    lower = (10 ** table.logprobs[k - 1]).clip(min=tiny)[level.suffixes]
    left = (1 - sums(level.prefixes, probs, contexts)).clip(min=tiny)[level.prefixes]
    room = (1 - sums(level.prefixes, lower, contexts)).clip(min=tiny)[level.prefixes]
    new_weight = (left + probs) / (room + lower)
    loss = probs * np.log(probs / (new_weight * lower)) + left * np.log(left / room / new_weight)
    return loss * flows.consulted[k - 1][level.prefixes]  # type: ignore[no-any-return]
