"""Stage 3: each token, with the tokens before it, is sent to the partition of its context.

A partition is a range of the context's last token. An n-gram, its suffixes down to the bigram,
its continuation counts and its back-off weight then all fall in one partition, which becomes one
shard of the model file.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..arrays.coders import LINE_END
from ..arrays.sorting import Array, run_starts
from ..ngram.vocabulary import BOS_ID, EOS_ID
from .counting import Batch
from .tokenizing import weights_file

_PARTITION_SIZE = 1 << 19  # small enough to sort within the processor's cache
_MAX_PARTITIONS = 4096


def partition_starts(weights: Array) -> Array:
    """The first id of each partition. It depends on the data alone, so that the file does too."""
    size = max(_PARTITION_SIZE, int(weights.sum()) // _MAX_PARTITIONS)
    middles = np.cumsum(weights) - weights // 2
    return np.flatnonzero(run_starts([middles // size]))


def read_windows(codes: Path, ids: Array, start: int, stop: int, order: int) -> Array:
    """Row 0 is each token, row k the k-th before it; start markers pad a line's beginning."""
    lead = min(start, order - 1)
    local = np.fromfile(codes, np.uint32, stop - start + lead, offset=4 * (start - lead))
    stream = ids[np.pad(local, (order - 1 - lead, 0), constant_values=LINE_END)]
    windows = np.stack([stream[order - 1 - back : len(stream) - back] for back in range(order)])
    ended = np.zeros(stop - start, bool)
    for row in windows[1:]:
        ended |= row == EOS_ID
        row[ended] = BOS_ID
    return windows


def scatter(codes: Path, ids: Path, span: range, order: int, starts: Array, output: Path) -> Array:
    """Write a span's windows grouped by partition, and return where each group begins."""
    translation = np.load(ids)
    windows = read_windows(codes, translation, span.start, span.stop, order)
    sizes = np.diff(starts, append=max(int(translation.max()), starts[-1]) + 1)
    partitions = np.repeat(np.arange(len(starts), dtype=np.uint16), sizes)[windows[1]]
    rows = np.argsort(partitions, kind="stable")
    bounds = np.searchsorted(partitions[rows], np.arange(len(starts) + 1, dtype=np.uint16))
    with output.open("wb") as spill:
        spill.write(np.stack([row[rows] for row in windows], axis=1).data)
    weights = _read_weights(codes, span.start, span.stop)
    weights_file(output).write_bytes(b"" if weights is None else weights[rows].tobytes())
    return bounds


def _read_weights(spill: Path, start: int, stop: int) -> Array | None:
    path = weights_file(spill)
    return (
        np.fromfile(path, np.int64, stop - start, offset=8 * start) if path.stat().st_size else None
    )


@dataclass(frozen=True)
class Runs:
    """Where one partition's windows lie in each spill file."""

    paths: list[Path]
    starts: Array
    stops: Array

    def __len__(self) -> int:
        return int((self.stops - self.starts).sum())

    def read(self, order: int, id_type: np.dtype[np.generic]) -> Iterator[Batch]:
        for path, start, stop in zip(self.paths, self.starts, self.stops, strict=True):
            offset = start * order * id_type.itemsize
            run = np.fromfile(path, id_type, (stop - start) * order, offset=offset)
            yield run.reshape(-1, order).T, _read_weights(path, start, stop)
