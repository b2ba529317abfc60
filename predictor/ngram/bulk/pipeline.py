"""The caller's thread tokenizes and adds up, while other threads look up the n-grams."""

import os
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from ...arrays.sorting import Array
from ..batching import Batch
from ..vocabulary import UNK_ID
from .encoder import Encoder
from .index import Index

if TYPE_CHECKING:
    from ..model import Model

# NumPy releases the interpreter lock, so threads share one index. One tokenizer feeds only so many.
_THREADS = min(os.cpu_count() or 1, 8)
_BLOCKS_AHEAD = 24  # tokenized while the index is built; each holds about 2 MB


class _Block(NamedTuple):
    sentences: list[Any]  # the batch that it is from
    ids: Array
    ends: Array  # the positions of its end markers
    lead: Array  # the ids just before it, if it starts within a sentence


def build_index(model: "Model") -> Index:
    with ThreadPoolExecutor(_THREADS) as threads:
        return Index(model, threads)


def measure(model: "Model", batches: Iterable[list[Any]]) -> Iterator[Batch]:
    logprob, tokens, unknown = 0.0, 0, 0  # of a sentence that began in an earlier block
    for block, logprobs in _scored(model, _blocks(model, batches)):
        lengths = np.diff(block.ends, prepend=-1) if len(block.ends) else np.array([len(logprobs)])
        owners = np.repeat(np.arange(len(lengths)), lengths)
        logprobs[0] += logprob
        totals = np.bincount(owners, logprobs)  # unlike `sum`, it adds in order, as `score` does
        unknowns = np.bincount(owners[block.ids == UNK_ID], minlength=len(lengths))
        lengths[0] += tokens
        unknowns[0] += unknown
        if len(block.ends):
            yield Batch(block.sentences, totals.tolist(), lengths.tolist(), unknowns.tolist())
            logprob, tokens, unknown = 0.0, 0, 0
        else:
            logprob, tokens, unknown = totals[0], lengths[0], unknowns[0]


def _blocks(model: "Model", batches: Iterable[list[Any]]) -> Iterator[_Block]:
    encoder, lead = Encoder(model), np.zeros(0, np.int64)
    for sentences in batches:
        for ids, ends in encoder.encode(sentences):
            if len(ids):
                yield _Block(sentences, ids, ends, lead)
                lead = lead[:0] if len(ends) else np.append(lead, ids)[-model.order :]


def _scored(model: "Model", blocks: Iterable[_Block]) -> Iterator[tuple[_Block, Array]]:
    """Each block with the log10 P of its tokens. Tokenizing goes on while the index is built."""

    def score(block: _Block) -> Array:
        ids, starts = np.append(block.lead, block.ids), np.append(0, block.ends[:-1] + 1)
        return index.result().logprobs(ids, starts)[len(block.lead) :]

    threads = ThreadPoolExecutor(_THREADS)
    running: deque[tuple[_Block, Future[Array]]] = deque()
    try:
        index = threads.submit(lambda: model.bulk_index)
        for block in blocks:
            running.append((block, threads.submit(score, block)))
            # A waiting block keeps its text, so a long sentence is finished before more is read.
            ends_long_sentence = len(block.lead) and len(block.ends)
            while len(running) > (0 if ends_long_sentence else _BLOCKS_AHEAD):
                done, future = running.popleft()
                yield done, future.result()
        yield from ((block, future.result()) for block, future in running)
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
