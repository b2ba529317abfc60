"""Adds to a model the bigrams that its word classes predict and its text never had.

Completion ranks thousands of words at once, so unlike pinyin it cannot ask the classes about each.
Their opinion is stored as ordinary bigrams instead, and pruning keeps those worth their bytes.
"""

import numpy as np

from ..arrays.sorting import Array
from ..ngram.vocabulary import FIRST_TEXT_ID
from ..training.shaping.stationary import stationary
from ..training.table import Rows, Table
from .classes import Clustering

_FOLLOWERS = 16_000  # the commonest words; a rarer one is seldom worth a bigram
_LEAST_GAIN = 3e-8  # nats per token
_CHUNK = 1_000


def filled(table: Table, clusterings: list[Clustering]) -> Table:
    size, pairs = len(table.links[0]), table.links[1]
    unigrams = 10 ** table.logprobs[0]
    followers = np.sort(np.argsort(-unigrams, kind="stable")[:_FOLLOWERS])
    columns = np.full(size, -1)
    columns[followers] = np.arange(len(followers))
    weights = 10 ** table.backoffs[0]
    falling_back = stationary(table).consulted[0] * weights
    factors = [
        (10 ** (c.affinity / len(clusterings)))[:, c.following[followers]].astype("f4")
        for c in clusterings
    ]

    grams, logprobs = [pairs.grams], [table.logprobs[1]]
    for start in range(FIRST_TEXT_ID, size, _CHUNK):
        words = np.arange(start, min(start + _CHUNK, size))
        plain = np.tile(unigrams[followers].astype("f4"), (len(words), 1))
        seen = slice(*np.searchsorted(pairs.prefixes, [start, start + _CHUNK]))
        rows, places = pairs.prefixes[seen] - start, columns[pairs.tokens[seen]]
        plain[rows[places >= 0], places[places >= 0]] = 0
        odds: Array = np.prod(
            [f[c.leading[words]] for f, c in zip(factors, clusterings, strict=True)], axis=0
        )
        odds *= (
            plain.sum(axis=1, keepdims=True) / ((plain * odds).sum(axis=1, keepdims=True) + 1e-30)
            + 1e-30
        )
        gains = falling_back[words, None] * plain * (odds * np.log(odds) - odds + 1)
        rows, places = np.nonzero(gains > _LEAST_GAIN)
        grams.append(np.stack([words[rows], followers[places]]))
        logprobs.append(np.log10(weights[words[rows]] * plain[rows, places] * odds[rows, places]))

    orders = [
        Rows(level.grams, *values)
        for level, *values in zip(
            table.links, table.logprobs, table.backoffs, table.counts, strict=True
        )
    ]
    added = (0, sum(map(len, logprobs[1:])))
    backoffs, counts = np.pad(table.backoffs[1], added), np.pad(table.counts[1], added)
    orders[1] = Rows(np.hstack(grams), np.concatenate(logprobs), backoffs, counts)
    return Table.from_rows(table.about, table.tokens, orders).normalised()
