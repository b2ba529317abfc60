"""Relative-entropy pruning (Stolcke 1998) to a budget of bytes."""

from dataclasses import replace

import numpy as np

from ...arrays.sorting import Array, sums
from ...errors import PredictorError
from ...files.atomic import StrPath, check_not_input
from ...ngram.model import Model
from ..sizes import parse_size
from ..table import Table
from ..unpacking import ModelSource, as_model, unpack
from .mixing import check_probabilities
from .stationary import StationaryDistribution, refit, stationary

_CONTEXT_BYTES = 4.2  # a trie key, an offset and a back-off weight, measured on the shipped models
_THRESHOLDS = (-18.0, 0.0)  # the range searched, in log10 of nats per byte
_BISECTION_STEPS = 16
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
    distribution = stationary(table)
    selector = _Selector(table, distribution)
    best, room = smallest, budget - smallest.size
    allowance = target = room * (1 + _CLOSE_ENOUGH) / 2
    for _ in range(_ATTEMPTS):
        keep = selector.best_within(allowance)
        model = refit(table, distribution, keep).compile()
        if best.size < model.size <= budget:
            best = model
        everything = all(kept.all() for kept in keep)
        if best.size >= _CLOSE_ENOUGH * budget or (everything and best is model):
            break
        spent = max(model.size - smallest.size, 1) / max(selector.bytes(keep), 1)
        allowance = min(target / spent, allowance * (0.98 if model.size > budget else 2))
    return best


class _Selector:
    """Keeps the n-grams whose relative entropy per byte exceeds a threshold, found by bisection."""

    def __init__(self, table: Table, distribution: StationaryDistribution) -> None:
        self._links = table.links
        self._losses = [_losses(table, k, distribution) for k in range(1, len(table.links))]
        about, wide_ids = table.about, len(table.links[0]) > 1 << 16
        value_bytes = (0 if wide_ids else 1) if about.compact else 4
        self._ngram_bytes = (4 if wide_ids else 2) + value_bytes + (about.counted_order > 1) + 0.1
        self._context_bytes = _CONTEXT_BYTES + (0 if about.compact else 3)

    def best_within(self, allowance: float) -> list[Array]:
        low, high = _THRESHOLDS
        for _ in range(_BISECTION_STEPS):
            middle = (low + high) / 2
            if self.bytes(self._above(10**middle)) > allowance:
                low = middle
            else:
                high = middle
        return self._above(10**high)

    def bytes(self, keep: list[Array]) -> float:
        total = 0.0
        for level, kept in zip(self._links[1:], keep[1:], strict=True):
            prefixes = level.prefixes[kept]
            contexts = np.count_nonzero(prefixes[1:] != prefixes[:-1]) + bool(len(prefixes))
            total += len(prefixes) * self._ngram_bytes + int(contexts) * self._context_bytes
        return total

    def _above(self, threshold: float) -> list[Array]:
        """Masks of the n-grams to keep. A context is credited with its successors' gains."""
        links = self._links
        gaining: list[Array] = []
        as_context: Array | float = 0.0
        for k in reversed(range(1, len(links))):
            gains = self._losses[k - 1] - threshold * self._ngram_bytes + as_context
            rows = np.flatnonzero(gains > 0)
            total = sums(links[k].prefixes[rows], gains[rows], len(links[k - 1]))
            as_context = (total - threshold * self._context_bytes).clip(min=0)
            gaining.insert(0, rows[as_context[links[k].prefixes[rows]] > 0])
        keep = [np.full(len(level), k == 0) for k, level in enumerate(links)]
        for k, rows in enumerate(gaining, 1):
            keep[k][rows] = keep[k - 1][links[k].prefixes[rows]]
        for k in reversed(range(2, len(links))):
            rows = np.flatnonzero(keep[k])
            keep[k - 1][links[k].suffixes[rows]] = keep[k - 1][links[k].prefixes[rows]] = True
        return keep


def _losses(table: Table, k: int, distribution: StationaryDistribution) -> Array:
    """The relative entropy that dropping each n-gram of order k + 1, alone, would add."""
    level, contexts = table.links[k], len(table.links[k - 1])
    tiny = 1e-30
    probs = (10 ** table.logprobs[k]).clip(min=tiny)
    lower = (10 ** table.logprobs[k - 1]).clip(min=tiny)[level.suffixes]
    left = (1 - sums(level.prefixes, probs, contexts)).clip(min=tiny)[level.prefixes]
    room = (1 - sums(level.prefixes, lower, contexts)).clip(min=tiny)[level.prefixes]
    new_weight = (left + probs) / (room + lower)
    loss = probs * np.log(probs / (new_weight * lower)) + left * np.log(left / room / new_weight)
    return np.asarray(loss * distribution.consulted[k - 1][level.prefixes], np.float32)
