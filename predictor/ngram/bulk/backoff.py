"""The back-off rule for arrays of n-grams. `state.py` has it for one."""

from collections.abc import Iterable

import numpy as np

from ...arrays.hashing import HashTable
from ...arrays.sorting import Array
from ..vocabulary import MAX_TOKENS

ABSENT = -1  # in place of an n-gram's position among those of its order
_TOKEN_BITS = MAX_TOKENS.bit_length()


def back_off(terms: Iterable[tuple[Array, Array | float]]) -> Array:
    """Each token's log10 P: that of the longest listed n-gram, plus the longer contexts' weights.

    For each order from the highest down, `terms` has the n-grams' log10 P, NaN where they are not
    listed, and their contexts' weights. The sums run in `State`'s order, so they round alike.
    The first array of weights is overwritten.
    """
    orders = iter(terms)
    logprobs, weights = next(orders)
    for listed, backoffs in orders:
        logprobs = np.where(np.isnan(logprobs), weights + listed, logprobs)
        weights += backoffs
    return logprobs


def ngram_keys(contexts: Array, tokens: Array) -> Array:
    """An n-gram is known by its context's position in the order below, and its last token."""
    keys: Array = contexts.astype(np.int64, copy=False) << _TOKEN_BITS
    keys |= tokens
    return keys


def locate(ngrams: HashTable, contexts: Array, tokens: Array) -> Array:
    """The position of each n-gram. A negative context stands for none, and is passed on."""
    rows = np.flatnonzero(contexts >= 0)
    if len(rows) == len(contexts):
        return ngrams.find(ngram_keys(contexts, tokens))
    positions = contexts.copy()
    positions[rows] = ngrams.find(ngram_keys(contexts.take(rows), tokens.take(rows)))
    return positions
