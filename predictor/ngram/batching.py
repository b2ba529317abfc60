"""Cuts many sentences into batches, and decides whether NumPy is worth its start-up for them."""

import sys
from collections.abc import Iterable, Iterator, Sized
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from ..files.spooling import SpooledLine

if TYPE_CHECKING:
    from .model import Model

_BATCH_TOKENS = 1 << 17  # half as many are a twentieth slower; more only take memory
_CHARACTERS_PER_WORD = 5
# Scoring one token at a time takes about 3 µs a token, and these are break-even points with that.
_TOKENS_PER_IMPORT = 30_000
_TOKENS_PER_CALL = 2_000
_NGRAMS_INDEXED_PER_TOKEN = 32


class Batch(NamedTuple):
    """Sentences, and the fields of their `Measure`s as columns."""

    sentences: list[Any]
    logprobs: list[float]
    tokens: list[int]
    unknown: list[int]


def measure(model: "Model", sentences: Iterable[Any]) -> Iterator[Batch]:
    """If reading the sentences fails, those before the failure are still measured."""
    failures: list[Exception] = []
    scale = _CHARACTERS_PER_WORD if model.spaced else 1
    batches = _batches(sentences, _BATCH_TOKENS * scale, failures)
    left, first = _break_even(model) * scale, []
    for batch in batches:
        first.append(batch)
        if (left := left - sum(map(_size, batch))) < 0:
            from .bulk import pipeline

            yield from pipeline.measure(model, chain(_drained(first), batches))
    for batch in first:
        yield Batch(batch, *map(list, zip(*map(model.measure, batch), strict=True)))
    if failures:
        raise failures[0]


def _break_even(model: "Model") -> int:
    """The number of tokens from which the arrays are faster."""
    if "bulk_index" in vars(model):
        return _TOKENS_PER_CALL + len(model.vocabulary) // _NGRAMS_INDEXED_PER_TOKEN
    return _TOKENS_PER_IMPORT + sum(model.ngrams) // _NGRAMS_INDEXED_PER_TOKEN


def _batches(sentences: Iterable[Any], size: int, failures: list[Exception]) -> Iterator[list[Any]]:
    """Batches of up to `size` characters. A longer sentence has one to itself."""
    batch: list[Any] = []
    room = size
    try:
        for sentence in sentences:
            if type(sentence) is str:
                length = len(sentence) + 1
            else:  # the caller may fill the same list again
                sentence = sentence.copy() if isinstance(sentence, list) else sentence
                length = _size(sentence)
            if room < length and batch:
                yield batch
                batch, room = [], size
            batch.append(sentence)
            room -= length
    except Exception as error:
        failures.append(error)
    if batch:
        yield batch


def _size(sentence: object) -> int:
    if isinstance(sentence, SpooledLine):
        return sys.maxsize  # only the arrays take it, and in a batch of its own
    return len(sentence) + 1 if isinstance(sentence, Sized) else 1


def _drained(batches: list[list[Any]]) -> Iterator[list[Any]]:
    while batches:
        yield batches.pop(0)
