"""Stage 5: counts become probabilities and back-off weights.

Each method takes one order's counts and each n-gram's probability in the order below. It gives
each n-gram's probability and each context's back-off weight.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..arrays.sorting import Array, sums
from .counting import Counts

STUPID_BACKOFF = 0.4  # Brants et al. 2007
_FALLBACK_DISCOUNTS = (0.5, 1.0, 1.5)  # for text too small or too regular to estimate them
_GOOD_TURING_LIMIT = 5  # Katz 1987: higher counts are reliable as they are
_KATZ_FALLBACK = 0.5


@dataclass(frozen=True)
class Parameters:
    """What a smoothing method needs for one order, besides the counts of one partition."""

    tally: Array  # the counts of counts: how many n-grams of the whole text have each count
    vocabulary: int  # how many tokens can follow a context
    k: float  # Laplace's pseudo-count


Estimate = tuple[Array, Array]


def kneser_ney(counts: Counts, lower: Array, params: Parameters) -> Estimate:
    """Interpolated modified Kneser-Ney (Chen and Goodman 1998)."""
    discounts = np.array([0, *_kneser_ney_discounts(params.tally)])
    discounted = counts.adjusted - discounts[np.minimum(counts.adjusted, 3)]
    return _interpolate(counts, discounted, counts.totals, lower)


def witten_bell(counts: Counts, lower: Array, params: Parameters) -> Estimate:
    return _interpolate(counts, counts.raw, counts.totals + counts.distinct, lower)


def laplace(counts: Counts, lower: Array, params: Parameters) -> Estimate:
    """(c + k) / (c(context) + kV) is an interpolation with the uniform distribution."""
    uniform = np.full(len(lower), 1 / params.vocabulary)
    return _interpolate(counts, counts.raw, counts.totals + params.k * params.vocabulary, uniform)


def mle(counts: Counts, lower: Array, params: Parameters) -> Estimate:
    return counts.raw / counts.totals[counts.owners], np.zeros(len(counts.totals))


def stupid_backoff(counts: Counts, lower: Array, params: Parameters) -> Estimate:
    return mle(counts, lower, params)[0], np.full(len(counts.totals), STUPID_BACKOFF)


def katz(counts: Counts, lower: Array, params: Parameters) -> Estimate:
    contexts, raw = len(counts.totals), counts.raw
    discounted = raw - _good_turing_discounts(params.tally)[np.minimum(raw, _GOOD_TURING_LIMIT + 1)]
    frees_nothing = sums(counts.owners, discounted, contexts) >= counts.totals
    discounted = np.where(frees_nothing[counts.owners], raw - _KATZ_FALLBACK, discounted)
    probs = discounted / counts.totals[counts.owners]
    return normalise(counts.owners, probs, lower, contexts)


def normalise(owners: Array, probs: Array, lower: Array, contexts: int) -> Estimate:
    """Back-off weights that give each context's leftover mass to the tokens it does not list."""
    listed, room = sums(owners, probs, contexts), 1 - sums(owners, lower, contexts)
    # With no token left to back off to, the listed ones share everything.
    full = (room < 1e-12) & (listed > 0)
    scale = np.where(full | (listed > 1), listed, 1)
    weights = np.where(full, 1, np.maximum(1 - listed, 0) / np.maximum(room, 1e-12))
    return probs / scale[owners], weights


def log10(values: Array) -> Array:
    with np.errstate(divide="ignore"):
        return np.log10(values)


METHODS: dict[str, Callable[[Counts, Array, Parameters], Estimate]] = {
    "kneser-ney": kneser_ney,
    "backoff": stupid_backoff,
    "katz": katz,
    "witten-bell": witten_bell,
    "laplace": laplace,
    "mle": mle,
}


def _interpolate(counts: Counts, numerators: Array, denominators: Array, lower: Array) -> Estimate:
    """The lower order gets the mass that the kept n-grams leave, pruned n-grams' included."""
    weights = 1 - sums(counts.owners, numerators, len(denominators)) / denominators
    return numerators / denominators[counts.owners] + weights[counts.owners] * lower, weights


def _kneser_ney_discounts(tally: Array) -> tuple[float, ...]:
    t = tally.tolist()
    if not (t[1] and t[2] and t[3]):
        return _FALLBACK_DISCOUNTS
    y = t[1] / (t[1] + 2 * t[2])
    discounts = tuple(k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3))
    # A discount of 0 could leave a context nothing for the tokens it has not seen.
    usable = all(0 < discount <= k for k, discount in enumerate(discounts, 1))
    return discounts if usable else _FALLBACK_DISCOUNTS


def _good_turing_discounts(tally: Array) -> Array:
    """What to subtract from the counts 0 to 5, and from any higher one."""
    t, limit = tally.tolist(), _GOOD_TURING_LIMIT
    discounts = np.zeros(limit + 2)
    common = (limit + 1) * t[limit + 1] / t[1] if t[1] else 1
    for r in range(1, limit + 1):
        defined = t[r] and common < 1
        ratio = ((r + 1) * t[r + 1] / (r * t[r]) - common) / (1 - common) if defined else 0
        discounts[r] = r * (1 - ratio) if 0 < ratio < 1 else _KATZ_FALLBACK
    return discounts
