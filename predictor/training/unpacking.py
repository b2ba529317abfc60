"""A model file back into a `Table`: the inverse of `packing`."""

from dataclasses import fields, replace

import numpy as np

from ..arrays.sorting import Array, concatenate_fields
from ..files.atomic import StrPath
from ..ngram.bulk.shards import flatten, logprobs_of
from ..ngram.model import Model
from ..ngram.shard import Shard, Successors
from ..ngram.vocabulary import BOS_ID, FIRST_TEXT_ID
from .packing import Description
from .table import Rows, Table

ModelSource = Model | StrPath


def as_model(source: ModelSource) -> Model:
    return source if isinstance(source, Model) else Model.load(source)


def unpack(model: Model) -> Table:
    with model.parsing(), np.errstate(invalid="ignore"):
        size = len(model.vocabulary)
        logprobs, counts = logprobs_of(model.unigrams), _counts(model.unigrams)
        parts = [[Rows(np.arange(size)[None], logprobs, np.full(size, np.nan), counts)]]
        parts += [[] for _ in range(model.order - 1)]
        for shard in model.shards:
            for rows in _shard_rows(shard, model.order, size):
                parts[len(rows.grams) - 1].append(rows)
        orders = [concatenate_fields(part, axis=-1) for part in parts]
        about = Description(**{f.name: getattr(model, f.name) for f in fields(Description)})
        tokens = [str(token) for token in model.vocabulary][FIRST_TEXT_ID:]
        table = Table.from_rows(about, tokens, orders)
        return _as_plain_backoff(table) if model.smoothing in ("laplace", "backoff") else table


def _counts(successors: Successors) -> Array:
    arrays = successors.arrays
    if "counts" not in arrays:
        return np.zeros(len(successors.costs), np.int64)
    counts = np.asarray(arrays["counts"]).astype(np.int64)
    counts[np.asarray(arrays["big_count_at"])] = arrays["big_counts"]
    return counts


def _shard_rows(shard: Shard, order: int, vocabulary: int) -> list[Rows]:
    """Its n-grams with their probabilities, and its contexts with their back-off weights."""
    flat, counts = flatten(shard, order, vocabulary), _counts(shard.successors)
    owners = np.repeat(np.arange(len(flat.sizes)), flat.sizes)
    rows = []
    for length in range(1, order):
        contexts = flat.contexts[:length].view(np.uint32)
        at = np.flatnonzero(flat.lengths == length)
        blank = np.full(len(at), np.nan)
        rows.append(Rows(contexts[:, at], blank, flat.backoffs[at], np.zeros(len(at), np.int64)))
        at = np.flatnonzero(flat.lengths[owners] == length)
        grams = np.vstack([contexts[:, owners[at]], flat.tokens[at]])
        rows.append(Rows(grams, flat.logprobs[at], np.full(len(at), np.nan), counts[at]))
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
