"""Word classes, which judge the pairs of words that the model has never seen together.

Words are clustered twice over: by what follows them, and by what they follow. How much likelier
one class is after another (pointwise mutual information) then stands in for the missing bigram.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from ..arrays.sorting import Array, sums
from ..ngram.vocabulary import FIRST_TEXT_ID
from ..pinyin.lexicon import CLASSES
from ..training.shaping.stationary import stationary
from ..training.table import Table

_ROUNDS = 8
_PAIRS = 1e8  # masses become counts as in a text this long ...
_DAMPING = 0.5  # ... raised to this power, so that a few common pairs do not decide everything
_CHARACTER_PRIOR = 6.0  # counts' worth of belief that words with the same edge character are alike
_CHUNK = 20_000


@dataclass(frozen=True)
class Clustering:
    leading: Array  # each word's class as the first of a pair
    following: Array  # and as the second
    affinity: Array  # [leading, following], log10


def cluster(table: Table, seeds: range) -> list[Clustering]:
    """One clustering for each seed. They differ, and their average is better than any one."""
    flows, pairs, size = stationary(table), table.links[1], len(table.links[0])
    mass = flows.emitted[-1]
    for k in reversed(range(2, len(table.links))):
        mass = flows.emitted[k - 1] + sums(table.links[k].suffixes, mass, len(table.links[k - 1]))
    counts = ((mass * _PAIRS) ** _DAMPING).astype(np.float32)
    forward = sparse.csr_array((counts, (pairs.prefixes, pairs.tokens)), (size, size))
    backward = forward.T.tocsr()
    words = [" "] * FIRST_TEXT_ID + table.tokens
    last, first = (
        np.unique([f"{word[edge]}{min(len(word), 3)}" for word in words], return_inverse=True)[1]
        for edge in (-1, 0)
    )

    clusterings = []
    for seed in seeds:
        leading, following = (_start(matrix, seed) for matrix in (forward, backward))
        for _ in range(_ROUNDS):
            leading = _reassign(forward, leading, following)
            following = _reassign(backward, following, leading)
        joint = (_members(leading).T @ forward @ _members(following)).toarray()
        chance = _independent(joint)
        affinity = np.log10((joint + 0.05 * chance + 3) / (1.05 * chance + 3))
        leading, following = (
            _reassign(forward, leading, following, last),
            _reassign(backward, following, leading, first),
        )
        clusterings.append(Clustering(leading, following, affinity))
    return clusterings


def _start(counts: Any, seed: int) -> Array:
    """Some of the commonest words each found a class; the rest start in the last few."""
    ranked = np.argsort(-counts.sum(axis=1), kind="stable")
    founders = np.random.default_rng(seed).permutation(ranked[: 8 * CLASSES])[: CLASSES - 8]
    classes = np.arange(len(ranked)) % 8 + CLASSES - 8
    classes[founders] = np.arange(len(founders))
    return classes


def _members(classes: Array, size: int = CLASSES) -> Any:
    ones = np.ones(len(classes), np.float32)
    return sparse.csr_array((ones, (np.arange(len(classes)), classes)), (len(classes), size))


def _independent(joint: Array) -> Array:
    return np.outer(joint.sum(axis=1), joint.sum(axis=0)) / joint.sum()  # type: ignore[no-any-return]


def _reassign(counts: Any, own: Array, other: Array, kin: Array | None = None) -> Array:
    """Each word joins the class that best predicts its neighbours' classes, and its kin's."""
    profiles = counts @ _members(other)
    joint = (_members(own).T @ profiles).toarray()
    joint += 0.1 * _independent(joint) + 1e-3
    logprobs = np.ascontiguousarray(np.log(joint / joint.sum(axis=1, keepdims=True)).T, np.float32)
    prior = np.zeros((1, CLASSES), np.float32)
    if kin is None:
        kin = np.zeros(len(own), int)
    else:
        votes = sparse.diags_array(1 / (profiles.sum(axis=1) + 10)) @ profiles
        pooled = _members(kin, kin.max() + 1).T @ votes
        prior = _CHARACTER_PRIOR * (pooled @ logprobs) / (pooled.sum(axis=1)[:, None] + 1e-9)
    chunks = (slice(at, at + _CHUNK) for at in range(0, len(own), _CHUNK))
    return np.concatenate([(profiles[c] @ logprobs + prior[kin[c]]).argmax(axis=1) for c in chunks])
