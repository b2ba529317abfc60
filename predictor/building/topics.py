"""Topic vectors, which tell whether two words tend to occur near each other.

An n-gram model sees only the last two words. These reach further: they come from factorising the
positive pointwise mutual information of nearby words (Levy and Goldberg 2014). Only the sign of
each dimension is kept, so two words are compared by counting the bits in which they differ.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import repeat
from pathlib import Path

import numpy as np
from scipy import sparse

from ..arrays.sorting import Array
from ..files.reading import read_lines
from ..pinyin.lexicon import TOPIC_BITS

_LEAST_COUNT = 5
_FUNCTION_WORD_SHARE = 1 / 1_000  # a commoner word says little of the topic
_WINDOW = 5  # words on either side, not counting function words
_CONTEXT_DAMPING = 0.75  # or rare neighbours would have the highest mutual information
_POWER_ITERATIONS = 2


def topic_vectors(texts: Iterable[Path], words: Sequence[str]) -> tuple[Array, Array]:
    """The places in `words` of those that have a vector, and a row of bytes for each."""
    number = {word: at for at, word in enumerate(words)}.get
    tokens = np.concatenate([np.fromiter(_numbers(text, number), np.int32) for text in texts])
    counts = np.bincount(tokens := tokens[tokens >= 0], minlength=len(words))
    is_kept = (counts >= _LEAST_COUNT) & (counts < _FUNCTION_WORD_SHARE * len(tokens))
    kept = np.flatnonzero(is_kept)
    if len(kept) <= TOPIC_BITS:
        return kept[:0], np.zeros((0, TOPIC_BITS // 8), np.uint8)
    ranks = (np.cumsum(is_kept, dtype=np.int32) - 1)[tokens[is_kept[tokens]]]
    vectors = _unit(_factorised(_mutual_information(ranks, len(kept))))
    vectors -= counts[kept] / counts[kept].sum() @ vectors
    # A rotation spreads the strong dimensions over all the bits.
    rotation = np.linalg.qr(np.random.default_rng(0).standard_normal((TOPIC_BITS,) * 2))[0]
    return kept, np.packbits(vectors @ rotation > 0, axis=1)


def _numbers(text: Path, number: Callable[[str, int], int]) -> Iterator[int]:
    for line in read_lines(text, "utf-8"):
        yield from map(number, line.split(" "), repeat(-1))


def _mutual_information(ranks: Array, size: int) -> sparse.csr_array:
    pairs = sparse.csr_array((size, size), dtype=np.float32)
    for gap in range(1, _WINDOW + 1):
        ones = np.ones(len(ranks) - gap, np.float32)
        pairs += sparse.csr_array((ones, (ranks[:-gap], ranks[gap:])), (size, size))
    pairs = (pairs + pairs.T).tocoo()
    totals, counts = pairs.sum(axis=1), pairs.data
    shares = totals**_CONTEXT_DAMPING / (totals**_CONTEXT_DAMPING).sum()
    information = np.log(counts / (totals[pairs.row] * shares[pairs.col])).clip(min=0)
    pairs.data = information * counts / (counts + 1)  # a pair seen once may be chance
    return pairs.tocsr()


def _factorised(matrix: sparse.csr_array) -> Array:
    """A randomised singular value decomposition: U times the root of the singular values."""
    basis = np.random.default_rng(0).standard_normal((matrix.shape[0], TOPIC_BITS), np.float32)
    transposed = matrix.T.tocsr()
    for _ in range(_POWER_ITERATIONS):
        basis = np.linalg.qr(transposed @ (matrix @ basis))[0]
    vectors = matrix @ basis
    squares, axes = np.linalg.eigh(vectors.T @ vectors)
    return vectors @ axes / squares.clip(min=1e-9) ** 0.25  # type: ignore[no-any-return]


def _unit(vectors: Array) -> Array:
    return vectors / (np.linalg.norm(vectors, axis=1, keepdims=True) + 1e-9)  # type: ignore[no-any-return]
