"""Linear interpolation of models into one back-off model."""

import math
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce
from operator import and_
from pathlib import Path
from typing import Any

import numpy as np

from ...arrays.hashing import HashTable
from ...arrays.sorting import Array
from ...errors import PredictorError
from ...files.atomic import StrPath, check_not_input, permissions_of
from ...files.reading import read_lines
from ...ngram.bulk.backoff import back_off, locate, ngram_keys
from ...ngram.model import Model
from ...ngram.vocabulary import BOS_ID, FIRST_TEXT_ID, UNK_ID
from ...text import units
from ..numbering import check_vocabulary_size
from ..packing import Description
from ..smoothing import log10
from ..table import Links, Table, id_map, link
from ..unpacking import ModelSource, as_model, unpack

_EM_ROUNDS = 500
_EM_TOLERANCE = 1e-6


def mix(
    models: Sequence[ModelSource],
    weights: Sequence[float] | None = None,
    *,
    held_out: Iterable[str] | os.PathLike[str] | None = None,
    encoding: str | None = None,
    compact: bool = False,
    keep_counts: bool = False,
    output: StrPath | None = None,
) -> Model:
    """Interpolate models of one unit. Weights are given, fitted on `held_out`, or else equal."""
    loaded = _load(models)
    files = []
    if isinstance(held_out, os.PathLike):
        files = [Path(held_out), *Path(held_out).rglob("*")]
        held_out = read_lines(held_out, encoding)
    check_not_input(output, [*files, *(model.path for model in loaded)])
    if held_out is not None:
        if weights is not None:
            raise PredictorError("give either weights or held-out text to fit them on, not both")
        weights = fit_weights(loaded, held_out)
    weights = [1.0] * len(loaded) if weights is None else weights
    in_range = all(0 <= weight < math.inf for weight in weights)
    if len(weights) != len(loaded) or not in_range or not any(weights):
        raise PredictorError(f"give {len(loaded)} weights, one a model, none negative, not all 0")
    table = interpolate([unpack(model) for model in loaded], weights)
    about = replace(table.about, permissions=table.about.permissions & permissions_of(files))
    return replace(table, about=about).stored(compact, keep_counts).compile(output)


def fit_weights(models: Sequence[ModelSource], held_out: Iterable[str]) -> list[float]:
    """The weights under which the held-out sentences are likeliest, by EM."""
    loaded = _load(models)
    rows: list[tuple[float, ...]] = []
    for sentence in held_out:
        if sentence.strip():
            rows += zip(*(_known_probs(model, sentence) for model in loaded), strict=True)
    return fit_mixture(np.array(rows).reshape(-1, len(loaded)))


def fit_mixture(probs: Array) -> list[float]:
    """`probs` has a row for each token of some text, and a column for each model."""
    probs = probs[probs.any(axis=1)]
    if not len(probs):
        raise PredictorError("the held-out text is empty; give a few hundred lines of it")
    weights = np.full(probs.shape[1], 1 / probs.shape[1])
    for _ in range(_EM_ROUNDS):
        weights, before = weights * (probs / (probs @ weights)[:, None]).mean(axis=0), weights
        if abs(weights - before).max() < _EM_TOLERANCE:
            break
    return [float(weight) for weight in weights]


def interpolate(
    tables: Sequence[Table],
    weights: Sequence[float],
    trusted: Table | None = None,
    trust: float = 0,
) -> Table:
    """Exact on the n-grams that any table lists. A table gives 0 to a token that it lacks.

    After two tokens or more, the `trusted` table gains up to `trust` in weight: the more, the less
    it backs off there. A small text's stock phrases are then not drowned by the other tables.
    """
    shares = [weight / sum(weights) for weight in weights]
    sources = [(table, share) for table, share in zip(tables, shares, strict=True) if share]
    tables, unit = [table for table, _ in sources], tables[0].about.unit
    tokens = units.typing_order(list({token for table in tables for token in table.tokens}), unit)
    check_vocabulary_size(len(tokens))
    order = max(table.about.order for table in tables)
    renumbered = [(table.links, id_map(table.tokens, tokens)) for table in tables]
    grams = [
        np.hstack([ids[links[k].grams] for links, ids in renumbered if k < len(links)])
        for k in range(order)
    ]
    links, _ = link(grams, FIRST_TEXT_ID + len(tokens))
    del grams

    probs = [np.zeros(len(level)) for level in links]
    counts = [np.zeros(len(level), np.int64) for level in links]
    totals: list[Array | float] = [1.0] * order
    for table, share in sources:
        for k, (own_probs, own_counts, backoffs) in enumerate(_evaluate(table, links, tokens)):
            gain = trust * (1 - 10**backoffs) ** 2 if table is trusted and k > 1 else 0.0
            probs[k] += (share + gain) * own_probs
            counts[k] += own_counts
            totals[k] += gain
    probs = [each / total for each, total in zip(probs, totals, strict=True)]
    probs[0][BOS_ID] = 0
    counted = min((t.about.counted_order for t in tables if t.about.counted_order), default=0)
    permissions = reduce(and_, [table.about.permissions for table in tables])
    about = Description(
        order, unit, "mixed", counted, about=_credits(sources), permissions=permissions
    )
    return Table(about, tokens, links, [*map(log10, probs)], [], counts, []).normalised()


def check_probabilities(model: Model, job: str) -> None:
    if model.smoothing == "backoff":
        raise PredictorError(
            f"cannot {job} a model with `backoff` smoothing, whose scores are not probabilities; "
            "train it with kneser-ney"
        )


def _load(models: Sequence[ModelSource]) -> list[Model]:
    loaded = [as_model(model) for model in models]
    if not loaded:
        raise PredictorError("there is nothing to mix; give at least one model")
    for model in loaded:
        check_probabilities(model, "mix")
        if model.unit != loaded[0].unit:
            raise PredictorError(
                f"cannot mix a {loaded[0].unit} model with a {model.unit} model; "
                f"train them all with --unit {loaded[0].unit}"
            )
    return loaded


def _known_probs(model: Model, sentence: str) -> list[float]:
    scored = model.scored(sentence)
    return [0.0 if token_id == UNK_ID else 10**logprob for token_id, logprob in scored]


def _evaluate(
    table: Table, links: list[Links], tokens: list[str]
) -> Iterator[tuple[Array, Array, Array]]:
    """By order, for each n-gram in `links`: its probability, count and context's back-off."""
    ids = id_map(tokens, table.tokens).astype(np.int64)
    known = (ids != UNK_ID) | (np.arange(len(ids)) == UNK_ID)
    literal = known
    yield 10 ** table.logprobs[0][ids] * known, table.counts[0][ids] * known, np.zeros(len(ids))
    places = [ids]  # for each order that the table has: where it has each n-gram of `links`
    for k, level in enumerate(links[1:], 1):
        counts, backoffs = np.zeros(len(level), np.int64), np.zeros(len(level), np.float32)
        if k < len(table.links):
            own, contexts = table.links[k], places[-1][level.prefixes]
            ngrams = HashTable(ngram_keys(own.prefixes, own.tokens))
            places.append(locate(ngrams, contexts, ids[level.tokens]))
            counts = _at(table.counts[k], places[k], 0)
            backoffs[:] = _at(table.backoffs[k - 1], contexts, 0)
        logprobs = back_off(_terms(table, links[: k + 1], places))
        literal = literal[level.prefixes] & known[level.tokens]
        yield 10**logprobs * known[level.tokens], counts * literal, backoffs


def _terms(
    table: Table, links: list[Links], places: list[Array]
) -> Iterator[tuple[Array, Array | float]]:
    """What `back_off` needs for the longest n-grams of `links`."""
    rows = np.arange(len(links[-1]))
    for k in reversed(range(1, len(links))):
        if k < len(places):
            contexts = places[k - 1][links[k].prefixes[rows]]
            listed = _at(table.logprobs[k], places[k][rows], np.nan)
            yield listed, _at(table.backoffs[k - 1], contexts, 0)
        rows = links[k].suffixes[rows]
    yield table.logprobs[0][places[0][rows]], 0.0


def _at(values: Array, places: Array, if_absent: float) -> Array:
    return np.append(values, if_absent).take(places)  # an absent n-gram's place is −1


def _credits(sources: list[tuple[Table, float]]) -> dict[str, Any]:
    """The mixture's weights, with the licences and sources of all its parts."""
    abouts = [table.about.about for table, _ in sources]
    about: dict[str, Any] = {"weights": [round(share, 6) for _, share in sources]}
    if licences := dict.fromkeys(a["licence"] for a in abouts if "licence" in a):
        about["licence"] = " AND ".join(licences)
    if names := dict.fromkeys(name for a in abouts for name in a.get("sources", ())):
        about["sources"] = list(names)
    return about
