"""The stationary distribution of a model run as a Markov chain: how often each n-gram is used.

Kneser-Ney's lower orders are not frequencies, so the chain rule misjudges how common a context
is, and they fit badly once the n-grams above them are pruned. Following the probability mass
through the model repairs both (after Roark, Allauzen and Riley 2013).
"""

from dataclasses import dataclass, replace

import numpy as np

from ...arrays.sorting import Array, sums
from ...ngram.vocabulary import BOS_ID, EOS_ID
from ..smoothing import log10
from ..table import Links, Table

_SETTLING_STEPS = 3  # beyond the order, which is how long the longest contexts take to fill
_REFITTING_ROUNDS = 3  # twelve give the same held-out perplexity, to 0.01%
_TINY = 1e-15  # keeps the ratio of two masses defined where both are 0


@dataclass(frozen=True)
class StationaryDistribution:
    """The share of all tokens at which each n-gram plays each role. One array for each order."""

    visits: list[Array]  # where the n-gram is the longest context that the model has
    consulted: list[Array]  # where it is the context, directly or after backing off
    emitted: list[Array]  # where it supplies the token's probability


def stationary(table: Table) -> StationaryDistribution:
    probs, weights = _linear(table)
    visits = [np.zeros(len(level)) for level in table.links]
    visits[0] = probs[0] / probs[0].sum()
    ends = [np.flatnonzero(level.tokens == EOS_ID) for level in table.links]
    for _ in range(len(visits) + _SETTLING_STEPS):
        visits = _step(table.links, probs, weights, visits).emitted
        visits[-2] += sums(table.links[-1].suffixes, visits[-1], len(visits[-2]))
        visits[-1][:] = 0
        for mass, ended in zip(visits, ends, strict=True):
            visits[0][BOS_ID] += mass[ended].sum()
            mass[ended] = 0
    return _step(table.links, probs, weights, visits)


def refit(table: Table, distribution: StationaryDistribution, keep: list[Array]) -> Table:
    """The kept n-grams, with probabilities that also cover the mass of the dropped ones."""
    visits = _moved_to_suffixes(table.links, distribution.visits, keep)
    wanted = _moved_to_suffixes(table.links, distribution.emitted, keep)
    table = table.subset(keep).normalised()
    links = table.links
    wanted_passed = _backoff_mass(links, visits, wanted)
    for _ in range(_REFITTING_ROUNDS):
        probs, weights = _linear(table)
        emitted = _step(links, probs, weights, visits).emitted
        passed = _backoff_mass(links, visits, emitted)
        logprobs = []
        for k, level in enumerate(links):
            scaled = probs[k] * _ratio(wanted[k], emitted[k])
            if k:
                contexts = len(links[k - 1])
                left = (1 - sums(level.prefixes, probs[k], contexts)).clip(min=0)
                left *= _ratio(wanted_passed[k - 1], passed[k - 1])
                scaled /= (left + sums(level.prefixes, scaled, contexts))[level.prefixes]
            logprobs.append(log10(scaled))
        table = replace(table, logprobs=logprobs).normalised()
    return table


def _ratio(wanted: Array, actual: Array) -> Array:
    """Bounded, because all the orders move at once and would overshoot together."""
    return ((wanted + _TINY) / (actual + _TINY)).clip(0.5, 2)


def _linear(table: Table) -> tuple[list[Array], list[Array]]:
    return [10**logs for logs in table.logprobs], [10**logs for logs in table.backoffs]


def _step(
    links: list[Links], probs: list[Array], weights: list[Array], visits: list[Array]
) -> StationaryDistribution:
    consulted = [visits[-1]]
    emitted: list[Array] = []
    shadowed: Array | float = 0.0  # mass that reaches a context, but found the token further up
    for k in reversed(range(1, len(links))):
        level, below = links[k], len(links[k - 1])
        falling = consulted[0] * weights[k] if k < len(links) - 1 else consulted[0]
        consulted.insert(0, visits[k - 1] + sums(level.suffixes, falling, below))
        emitted.insert(0, probs[k] * (consulted[0][level.prefixes] - shadowed).clip(min=0))
        shadowed = sums(level.suffixes, (consulted[0] * weights[k - 1])[level.prefixes], below)
    emitted.insert(0, probs[0] * np.maximum(consulted[0] @ weights[0] - shadowed, 0))
    return StationaryDistribution(visits, consulted, emitted)


def _moved_to_suffixes(links: list[Links], masses: list[Array], keep: list[Array]) -> list[Array]:
    """Each dropped n-gram's mass goes to its longest kept suffix."""
    masses = [*masses]
    for k in reversed(range(1, len(links))):
        dropped = masses[k] * ~keep[k]
        masses[k - 1] = masses[k - 1] + sums(links[k].suffixes, dropped, len(keep[k - 1]))
    return [mass[kept] for mass, kept in zip(masses, keep, strict=True)]


def _backoff_mass(links: list[Links], visits: list[Array], emitted: list[Array]) -> list[Array]:
    """For each context, the mass that it leaves to shorter ones."""
    passed = [visits[-1]]
    for k in reversed(range(1, len(links))):
        level, below = links[k], len(links[k - 1])
        arriving = visits[k - 1] + sums(level.suffixes, passed[0], below)
        passed.insert(0, (arriving - sums(level.prefixes, emitted[k], below)).clip(min=0))
    return passed
