"""Stage 6: n-grams become the arrays of a model file, as `ngram.shard` reads them."""

import io
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, BinaryIO

import marisa_trie
import numpy as np

from ..arrays.sorting import Array, narrow, ranks, sort_order
from ..files.atomic import PUBLIC, StrPath, replacing
from ..ngram.container import Section, Writer
from ..ngram.model import Model
from ..ngram.shard import BIG_COUNT, BLOCK_BITS, WIDE
from ..ngram.vocabulary import BOS_ID, FIRST_SURROGATE, FIRST_TEXT_ID, SURROGATES
from ..text.casing import casing_of

QuerySections = dict[str, dict[str, Section]]  # the list of queries and each of its indexes

_LEVELS = 255
_MAX_QUANTISED_COST = 16.0  # so that an ARPA file's −99 does not use up the 8 bits
_DOUBLE_PRECISION_BELOW = 10_000  # a textbook-sized model keeps every digit
_BEST_SHARE = 8  # a wide context stores the ranking of its likeliest eighth


@dataclass(frozen=True)
class Ngrams:
    """The n-grams of one order in one shard."""

    contexts: Array  # a row of ids for each context, newest first
    backoffs: Array  # log10, for each context
    owners: Array  # for each n-gram, its context
    tokens: Array
    logprobs: Array
    counts: Array | None


@dataclass(frozen=True)
class PackedShard:
    fields: dict[str, Any]
    sections: dict[str, Section]
    ngrams: list[int]


@dataclass(frozen=True)
class Description:
    """The settings in a model file's header."""

    order: int
    unit: str
    smoothing: str
    counted_order: int
    compact: bool = False
    unseen_weight: float = 0.0
    about: dict[str, Any] = field(default_factory=dict)
    permissions: int = PUBLIC  # set on the file itself, not stored in its header


def section(array: Array) -> Section:
    type_code = {"u8": "Q", "i4": "i", "u4": "I"}.get(array.dtype.str[1:], array.dtype.char)
    return Section(type_code, array.astype(array.dtype.newbyteorder("<"), copy=False).tobytes())


def build_trie(keys: list[str], **options: int) -> tuple[Section, Array]:
    """A trie of the keys, and the id that it gave to each."""
    trie = marisa_trie.Trie(keys, **options)
    return Section("B", trie.tobytes()), np.fromiter(map(trie.key_id, keys), np.int64, len(keys))


def pack_shard(
    first: int, orders: list[Ngrams], vocabulary: int, about: Description
) -> PackedShard:
    keys = [key for order in orders for key in _keys(order.contexts)]
    trie, indexes = build_trie(keys, num_tries=2, cache_size=marisa_trie.SMALL_CACHE)
    del keys
    offsets = np.cumsum([0, *(len(order.backoffs) for order in orders)])
    owners = indexes[_join([o.owners + at for o, at in zip(orders, offsets, strict=False)])]
    tokens = _join([order.tokens for order in orders])
    sorting = sort_order([owners, tokens])
    tokens = tokens[sorting].astype(np.uint16 if vocabulary <= 1 << 16 else np.uint32)
    costs = -_join([order.logprobs for order in orders], float)[sorting]
    backoffs = np.empty(len(indexes))
    backoffs[indexes] = _join([order.backoffs for order in orders], float)

    step, backoff_base, backoff_step = 1.0, 0.0, 1.0
    if about.compact:
        costs, step = _quantise(costs.clip(0, _MAX_QUANTISED_COST))
        if about.smoothing == "mle":
            backoffs, backoff_base = np.zeros(len(backoffs), np.uint8), -np.inf
        else:
            backoffs = backoffs.clip(min=-_MAX_QUANTISED_COST)
            backoff_base = float(backoffs.min()) if len(backoffs) else 0.0
            backoffs, backoff_step = _quantise(backoffs - backoff_base)
    else:
        costs, backoffs = _floats(costs), _floats(backoffs)

    sizes = np.bincount(owners, minlength=len(indexes))
    arrays = {"backoffs": backoffs, **_offsets(sizes), **_best_first(sizes, costs)}
    if about.compact and tokens.dtype == np.uint32:
        arrays["ids"] = tokens << 8 | costs
    else:
        arrays |= {"ids": tokens, "costs": costs}
    if about.counted_order > 1:
        arrays |= _counts(_join([o.counts for o in orders if o.counts is not None])[sorting])
    scales = {"step": step, "backoff_base": backoff_base, "backoff_step": backoff_step}
    return PackedShard(
        {"first": first, **{name: repr(scale) for name, scale in scales.items()}},
        {"trie": trie, **_sections(arrays)},
        [len(order.tokens) for order in orders],
    )


def write_model(
    file: BinaryIO,
    about: Description,
    tokens: list[str],
    logprobs: Array,
    counts: Array | None,
    shards: Iterable[PackedShard],
    queries: QuerySections | None = None,
) -> None:
    """`tokens` starts at the first text id; the unigrams' `logprobs` and `counts` start at 0."""
    writer = Writer(file)
    trie, trie_ids = build_trie(tokens)
    ids = np.argsort(trie_ids) + FIRST_TEXT_ID
    vocabulary = {"trie": trie, **_sections({"ids": narrow(ids), "trie_ids": narrow(trie_ids)})}
    costs = _floats(-logprobs)
    unigrams = {"costs": costs, **_best_first(np.array([len(costs)]), costs)}
    header: dict[str, Any] = {
        **{name: value for name, value in vars(about).items() if name != "permissions"},
        "casing": casing_of(tokens).name,
        "tokens": 0 if counts is None else int(counts.sum() - counts[BOS_ID]),
        "vocabulary": writer.add(vocabulary),
        "unigrams": writer.add(_sections(unigrams | ({} if counts is None else _counts(counts)))),
        "shards": [],
    }
    ngrams = np.zeros(about.order - 1, np.int64)
    for shard in shards:
        header["shards"].append(shard.fields | {"arrays": writer.add(shard.sections)})
        ngrams += np.array(shard.ngrams, np.int64)
    if queries:
        header["queries"] = {name: writer.add(sections) for name, sections in queries.items()}
    writer.finish(header | {"ngrams": [len(costs), *ngrams.tolist()]})


def build_model(
    write: Callable[[BinaryIO], None], output: StrPath | None, permissions: int = PUBLIC
) -> Model:
    """The model that `write` produces: saved to `output` and mapped, or else held in memory."""
    if output is None:
        write(buffer := io.BytesIO())
        return Model.from_bytes(buffer.getvalue(), permissions)
    with replacing(output, permissions) as file:
        write(file)
    return Model.load(output)


def _sections(arrays: dict[str, Array]) -> dict[str, Section]:
    return {name: section(array) for name, array in arrays.items()}


def _join(arrays: list[Array], empty: type = int) -> Array:
    return np.concatenate(arrays) if arrays else np.zeros(0, empty)


def _keys(contexts: Array) -> list[str]:
    points = np.ascontiguousarray(contexts, np.uint32) + np.uint32(1)
    points[points >= FIRST_SURROGATE] += SURROGATES
    keys: list[str] = points.view(f"U{contexts.shape[1]}").ravel().tolist()
    return keys


def _floats(values: Array) -> Array:
    return values.astype(np.float64 if len(values) < _DOUBLE_PRECISION_BELOW else np.float32)


def _quantise(values: Array) -> tuple[Array, float]:
    """To 8 bits in equal steps, which need no look-up table and keep the values in order."""
    step = float(np.float32(values.max(initial=0) / _LEVELS)) or 1.0
    return np.rint(values / step).astype(np.uint8), step


def _offsets(sizes: Array) -> dict[str, Array]:
    """Where each context's successors start: a base per block and a one-byte delta each."""
    block = 1 << BLOCK_BITS
    starts = np.concatenate([[0], np.cumsum(np.pad(sizes, (0, -len(sizes) % block)))])
    rows = starts[np.arange(0, len(sizes), block)[:, None] + np.arange(block + 1)]
    deltas = rows - rows[:, :1]
    overflows = deltas[:, -1] > 255
    bases = np.where(overflows, ~((np.cumsum(overflows) - 1) * (block + 1)), rows[:, 0])
    deltas[overflows] = 0
    return {
        "bases": bases.astype(np.int32),
        "deltas": deltas.astype(np.uint8).ravel(),
        "offsets": narrow(rows[overflows].ravel()),
    }


def _best_first(sizes: Array, costs: Array) -> dict[str, Array]:
    wide = sizes > WIDE
    starts, sizes = (np.cumsum(sizes) - sizes)[wide], sizes[wide]
    rank, owners = ranks(sizes), np.repeat(np.arange(len(sizes)), sizes)
    order = np.lexsort((costs[starts[owners] + rank], owners))
    stored = sizes // _BEST_SHARE
    return {
        "wide_at": narrow(starts),
        "best_at": narrow(np.concatenate([[0], np.cumsum(stored)])),
        "best": narrow(rank[order][rank < stored[owners]]),
    }


def _counts(counts: Array) -> dict[str, Array]:
    big = np.flatnonzero(counts >= BIG_COUNT)
    return {
        "counts": np.minimum(counts, BIG_COUNT).astype(np.uint8),
        "big_count_at": narrow(big),
        "big_counts": narrow(counts[big]),
    }
