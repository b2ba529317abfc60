"""The two tasks run on each partition. Their files are private spill files, never a user's."""

import pickle
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays.sorting import Array
from ..ngram.vocabulary import BOS_ID, UNK_ID
from . import counting
from .counting import Counts, Rules, Statistics
from .packing import Description, Ngrams, PackedShard, pack_shard
from .smoothing import METHODS, Parameters, log10
from .windows import Runs


@dataclass(frozen=True)
class Job:
    """What every task of one training run shares."""

    about: Description
    rules: Rules
    vocabulary: int  # the number of ids in the model; rarer tokens have higher ones
    id_type: np.dtype[np.generic]
    batch: int  # how many windows a task may hold at once


def count_partition(job: Job, runs: Runs, output: Path) -> Statistics:
    orders, statistics = counting.count(_slices(job, runs), job.rules)
    with output.open("wb") as spill:
        pickle.dump(orders, spill, pickle.HIGHEST_PROTOCOL)
    return statistics


def _slices(job: Job, runs: Runs) -> Iterator[tuple[Array, Array]]:
    order = job.about.order
    slices = 1 if order == 2 else len(runs) // job.batch + 1
    for index in range(slices):
        batches = runs.read(order, job.id_type)
        if slices > 1:
            batches = (_slice(batch, index, slices) for batch in batches)
        yield counting.collapse(batches, job.batch)


def _slice(batch: counting.Batch, index: int, slices: int) -> counting.Batch:
    windows, weights = batch
    wanted = windows[2] % np.uint32(slices) == index
    return windows[:, wanted], None if weights is None else weights[wanted]


def estimate_partition(
    job: Job, first: int, counted: Path, unigrams: Path, params: list[Parameters]
) -> PackedShard:
    with counted.open("rb") as spill:
        orders: list[Counts] = pickle.load(spill)
    probs = np.load(unigrams, mmap_mode="r")
    estimated = []
    for order_params in params[1:]:
        counts = orders.pop(0)
        probs, weights = METHODS[job.about.smoothing](counts, probs[counts.suffixes], order_params)
        # Only `mle` keeps contexts without successors, and those may hold a pruned token.
        known = (counts.contexts < job.vocabulary).all(axis=1)
        owners = (np.cumsum(known) - 1)[counts.owners]
        contexts, backoffs = counts.contexts[known], log10(weights[known])
        ngrams = Ngrams(contexts, backoffs, owners, counts.tokens, log10(probs), counts.raw)
        estimated.append(ngrams)
    return pack_shard(first, estimated, job.vocabulary, job.about)


def estimate_unigrams(job: Job, raw: Array, adjusted: Array, params: Parameters) -> Array:
    """Unigrams are one more order: a single context, with the uniform distribution below it."""
    seen = np.flatnonzero(adjusted[: job.vocabulary])
    counts = Counts(
        contexts=np.zeros((1, 0)),
        totals=np.array([adjusted.sum()]),
        distinct=np.array([np.count_nonzero(adjusted)]),
        owners=np.zeros(len(seen), int),
        tokens=seen,
        raw=raw[seen],
        adjusted=adjusted[seen],
        suffixes=seen,
    )
    uniform = 1 / params.vocabulary
    listed, weight = METHODS[job.about.smoothing](counts, np.full(len(seen), uniform), params)
    probs = np.zeros(job.vocabulary)
    probs[UNK_ID], probs[seen], probs[BOS_ID] = weight[0] * uniform, listed, 0
    return probs
