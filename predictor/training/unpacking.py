"""A model file back into a `Table`: the inverse of `packing`."""

from dataclasses import fields, replace

import numpy as np

from ..files.atomic import StrPath
from ..ngram.model import Model
from ..ngram.shard import BLOCK_BITS, Shard, Successors
from ..ngram.vocabulary import BOS_ID, FIRST_SURROGATE, FIRST_TEXT_ID, SURROGATES
from .packing import Description
from .sorting import Array, concatenate_fields
from .table import Rows, Table

ModelSource = Model | StrPath


def as_model(source: ModelSource) -> Model:
    return source if isinstance(source, Model) else Model.load(source)


def unpack(model: Model) -> Table:
    with model.parsing(), np.errstate(invalid="ignore"):
        size = len(model.vocabulary)
        logprobs, counts = _values(model.unigrams)
        parts = [[Rows(np.arange(size)[None], logprobs, np.full(size, np.nan), counts)]]
        parts += [[] for _ in range(model.order - 1)]
        for shard in model.shards:
            for rows in _shard_rows(shard, model.order):
                parts[len(rows.grams) - 1].append(rows)
        orders = [concatenate_fields(part, axis=-1) for part in parts]
        if any(rows.grams.max(initial=0) >= size for rows in orders):
            raise ValueError("a token is outside the vocabulary")
        about = Description(**{f.name: getattr(model, f.name) for f in fields(Description)})
        tokens = [str(token) for token in model.vocabulary][FIRST_TEXT_ID:]
        table = Table.from_rows(about, tokens, orders)
        return _as_plain_backoff(table) if model.smoothing in ("laplace", "backoff") else table


def _values(successors: Successors) -> tuple[Array, Array]:
    logprobs = np.asarray(successors.costs).astype(float) * -successors.step
    arrays = successors.arrays
    if "counts" not in arrays:
        return logprobs, np.zeros(len(logprobs), np.int64)
    counts = np.asarray(arrays["counts"]).astype(np.int64)
    counts[np.asarray(arrays["big_count_at"])] = arrays["big_counts"]
    return logprobs, counts


def _shard_rows(shard: Shard, order: int) -> list[Rows]:
    """Its n-grams with their probabilities, and its contexts with their back-off weights."""
    size = len(shard.trie)
    keys = [""] * size
    for key, index in shard.trie.iteritems():
        keys[index] = key
    width = max(order - 1, 1)
    points = np.array(keys, f"U{width}").view(np.uint32).reshape(size, width).T
    lengths = np.count_nonzero(points, axis=0)
    contexts = np.where(points >= FIRST_SURROGATE, points - SURROGATES, points) - 1

    block = 1 << BLOCK_BITS
    bases = np.asarray(shard.bases)
    starts = np.asarray(shard.deltas).reshape(-1, block + 1).astype(np.int64)
    starts[bases < 0] = np.asarray(shard.offsets).reshape(-1, block + 1)
    sizes = np.diff(starts).ravel()[:size]
    if sizes.sum() != len(shard.successors.ids):
        raise ValueError("the offsets do not cover the successors")
    owners = np.repeat(np.arange(size), sizes)
    tokens = np.asarray(shard.successors.ids) >> shard.successors.shift
    logprobs, counts = _values(shard.successors)
    backoffs = shard.backoff_base + shard.backoff_step * np.asarray(shard.backoffs).astype(float)

    rows = []
    for length in range(1, order):
        oldest_first = contexts[length - 1 :: -1]
        at = np.flatnonzero(lengths == length)
        blank = np.full(len(at), np.nan)
        rows.append(Rows(oldest_first[:, at], blank, backoffs[at], np.zeros(len(at), np.int64)))
        at = np.flatnonzero(lengths[owners] == length)
        grams = np.vstack([oldest_first[:, owners[at]], tokens[at]])
        rows.append(Rows(grams, logprobs[at], np.full(len(at), np.nan), counts[at]))
    return rows


def _as_plain_backoff(table: Table) -> Table:
    """Fold what these two smoothings do in an unseen context into the lower orders.

    Sentences then score the same by the plain back-off rule, which is all that ARPA knows. The
    exception is `backoff` after an unseen opening shorter than a context: no line can list that.
    """
    about, size = table.about, len(table.links[0])
    logprobs, backoffs = [], []
    for order, level in enumerate(table.links, 1):
        opens = level.grams[0] == BOS_ID
        whole = opens | (order == about.order)  # a sentence is scored by these without falling back
        if about.smoothing == "laplace":
            lower = np.full(len(level), -np.log10(size - 1))
            weights = np.where(opens | (order == about.order - 1), table.backoffs[order - 1], 0)
        else:
            lower = table.logprobs[order - 1] + about.unseen_weight * (about.order - order)
            weights = np.where(opens, about.unseen_weight * min(0, order + 1 - about.order), 0)
        logprobs.append(np.where(whole, table.logprobs[order - 1], lower))
        backoffs.append(weights)
    about = replace(about, smoothing=f"{about.smoothing}, as plain back-off", unseen_weight=0.0)
    return replace(table, about=about, logprobs=logprobs, backoffs=backoffs)
