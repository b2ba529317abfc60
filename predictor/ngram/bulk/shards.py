"""A shard's contexts and successors as flat arrays."""

from dataclasses import dataclass

import numpy as np

from ...arrays import marisa
from ...arrays.sorting import Array
from ..shard import BLOCK_BITS, Shard, Successors
from ..vocabulary import FIRST_SURROGATE, SURROGATES, code


@dataclass(frozen=True)
class FlatShard:
    """The first four arrays have an entry for each context, and the rest for each successor."""

    contexts: Array  # [k, context]: the k-th token, oldest first; meaningless past its length
    lengths: Array
    backoffs: Array
    sizes: Array  # how many of the successors, which are in the same order, are its own
    tokens: Array
    logprobs: Array


def flatten(shard: Shard, order: int, vocabulary: int) -> FlatShard:
    width = max(order - 1, 1)
    points = marisa.code_points(shard.trie_bytes, width * len(code(vocabulary).encode()))
    ends = np.flatnonzero(points == 0)
    lengths = np.diff(ends, prepend=-1) - 1
    ids = points.astype(np.int32) - 1
    ids[ids >= FIRST_SURROGATE] -= SURROGATES
    contexts = ids.take(ends - np.arange(1, width + 1)[:, None], mode="clip")

    block = 1 << BLOCK_BITS
    starts = np.asarray(shard.deltas).reshape(-1, block + 1).astype(np.int64)
    starts[np.asarray(shard.bases) < 0] = np.asarray(shard.offsets).reshape(-1, block + 1)
    sizes = np.diff(starts).ravel()[: len(ends)]
    tokens = np.asarray(shard.successors.ids) >> shard.successors.shift
    if sizes.sum() != len(tokens):
        raise ValueError("the offsets do not cover the successors")
    if max(ids.max(initial=0), tokens.max(initial=0)) >= vocabulary:
        raise ValueError("a token is outside the vocabulary")
    with np.errstate(invalid="ignore"):
        backoffs = shard.backoff_base + shard.backoff_step * np.asarray(shard.backoffs, float)
    lengths = lengths.astype(np.uint8)
    return FlatShard(contexts, lengths, backoffs, sizes, tokens, logprobs_of(shard.successors))


def logprobs_of(successors: Successors) -> Array:
    logprobs: Array = np.asarray(successors.costs, float) * -successors.step
    return logprobs
