"""Text in, model out: checks the options and runs the stages in turn."""

import math
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ..arrays.sorting import Array
from ..errors import PredictorError
from ..files.atomic import StrPath, check_not_input, permissions_of
from ..files.reading import Finder, lines_of
from ..ngram.model import MAX_ORDER, Model
from ..ngram.vocabulary import BOS_ID, EOS_ID, FIRST_TEXT_ID
from ..text import units
from . import corpus, executors, tasks, windows
from .corpus import CodedShare
from .counting import TALLIED, Rules, Statistics, tally
from .executors import Executor
from .inputs import FileReport, Input, Source, gather
from .numbering import Numbering
from .packing import Description, QuerySections, build_model, pack_shard, write_model
from .queries import lines
from .queries.indexing import pack_queries
from .sizes import parse_size
from .smoothing import METHODS, STUPID_BACKOFF, Parameters, log10

_TEXT_PER_WORKER = 1 << 20  # bytes; for less, starting a worker costs more than it saves
# These four are peaks of resident memory, measured.
_PROCESS_BYTES = 110_000_000  # one process with NumPy and a block of text, or with loky's helpers
_TOKEN_BYTES = 300  # each distinct token, in the process that numbers them
_WINDOW_BYTES_PER_ORDER = 56  # counting windows that are all distinct
_WORKER_BYTES = 240_000_000  # the least that makes another worker worth its memory
_MIN_BATCH = 1 << 17
_MAX_SPAN = 1 << 21  # longer spans sort no faster, and share out less evenly


def train(
    sources: Source | Iterable[Source],
    order: int = 3,
    unit: str = "char",
    smoothing: str = "kneser-ney",
    min_count: int | Sequence[int] = 1,
    *,
    k: float = 1.0,
    compact: bool = False,
    keep_counts: bool = False,
    vocabulary: Collection[str] | os.PathLike[str] | None = None,
    about: dict[str, Any] | None = None,
    encoding: str | None = None,
    counted: bool | None = None,
    queries: bool | None = None,
    exclude: Iterable[str] = (),
    field: str | None = None,
    output: StrPath | None = None,
    memory: int | str = "2G",
    workers: int | None = None,
    scheduler: str | None = None,
    temp_dir: StrPath | None = None,
    progress: bool = False,
    report: Callable[[FileReport], None] | None = None,
) -> Model:
    """Train on sentences (`str`) and on files or folders of them (`Path`).

    docs/training.md describes the options. With `output`, the model streams to that file and is
    never in memory whole. The options from `memory` on do not change a byte of it.
    `report` is told at the end which files were read and which were skipped.
    """
    _check(order, unit, smoothing, k, workers)
    rules = Rules(_min_counts(min_count, order), smoothing == "kneser-ney", smoothing == "mle")
    description = Description(
        order,
        unit,
        smoothing,
        counted_order=1 if compact and not keep_counts else order,
        compact=compact,
        unseen_weight=math.log10(STUPID_BACKOFF) if smoothing == "backoff" else 0.0,
        about=about or {},
    )
    budget = parse_size(memory)

    with corpus.spill_folder(temp_dir) as spill:
        finder = Finder(spill, encoding, exclude)
        inputs = gather(sources, finder, spill, unit, counted, field)
        input_paths = finder.inputs
        if isinstance(vocabulary, os.PathLike):
            listed = Finder(spill, encoding)
            vocabulary = set(lines_of(listed.find(vocabulary, prefer_utf8=True)))
            input_paths = input_paths + listed.inputs
        check_not_input(output, input_paths)

        def write(file: BinaryIO) -> None:
            if scheduler:
                shared = [spill, *(each.file.path for each in inputs)]
                pool = executors.cluster(scheduler, shared, progress)
            else:
                pool = executors.local(_worker_count(inputs, budget, workers), progress)
            # Without `spilling`, a full --temp-dir would be blamed on the output.
            with corpus.spilling(temp_dir), pool as executor:
                parts, least = corpus.shares(inputs), rules.min_counts[0]
                numbering, shares = corpus.encode(
                    parts, unit, spill, executor, finder.skip, least, vocabulary
                )
                spare = budget - _TOKEN_BYTES * len(numbering.counts)
                job = tasks.Job(
                    description,
                    rules,
                    FIRST_TEXT_ID + len(numbering.tokens),
                    np.min_scalar_type(len(numbering.counts)),
                    _batch(spare, 1 if scheduler else executor.workers, order),
                )
                read = [each for each in inputs if each.file.name not in finder.skipped]
                stored = _queries(read, job, numbering, vocabulary, queries)
                _Run(job, spill, executor).write(file, numbering, shares, k, stored)

        model = build_model(write, output, permissions_of(input_paths))
    if report:
        report(FileReport.of(inputs, finder))
    return model


def _queries(
    inputs: list[Input],
    job: tasks.Job,
    text: Numbering,
    vocabulary: Collection[str] | None,
    wanted: bool | None,
) -> QuerySections | None:
    unit = job.about.unit
    if not (lines.looks_like_queries(inputs, unit, text) if wanted is None else wanted):
        return None
    if (counts := lines.count_lines(inputs, asked=bool(wanted))) is None:
        return None
    # A whole line discloses more than any n-gram of it, so it must meet the highest cut-off.
    ranked = lines.ranked(counts, unit, job.rules.min_counts[-1], vocabulary)
    del counts
    return pack_queries(ranked) if ranked or wanted else None


def _worker_count(inputs: list[Input], memory: int, workers: int | None) -> int:
    worthwhile = sum(each.likely_text_size for each in inputs) // _TEXT_PER_WORKER
    affordable = (memory - _PROCESS_BYTES) // _WORKER_BYTES
    if not workers and worthwhile > 1:
        from loky import cpu_count  # unlike os.cpu_count, it heeds a container's limit

        workers = min(worthwhile, cpu_count())
    return max(1, min(workers or 1, affordable))


class _Run:
    """Stages 3 to 6."""

    def __init__(self, job: tasks.Job, spill: Path, executor: Executor) -> None:
        self.job, self.spill, self.executor = job, spill, executor

    def write(
        self,
        file: BinaryIO,
        text: Numbering,
        shares: list[CodedShare],
        k: float,
        queries: QuerySections | None,
    ) -> None:
        job, raw = self.job, text.counts
        as_context = np.where(np.arange(len(raw)) == EOS_ID, 0, raw)
        starts = windows.partition_starts(as_context)
        sizes = np.add.reduceat(as_context, starts).tolist()
        tallies = np.zeros((job.about.order, TALLIED + 1), np.int64)
        adjusted = np.where(np.arange(len(raw)) == BOS_ID, 0, raw)
        if job.about.order > 1:
            predecessors = np.zeros_like(raw)
            for statistics in self._count(shares, starts, sizes):
                tallies += statistics.tallies
                predecessors[statistics.followers] += statistics.predecessors
            adjusted = predecessors if job.rules.adjust else adjusted
        tallies[0] = tally(adjusted)
        params = [Parameters(counts, job.vocabulary - 1, k) for counts in tallies]
        probs = tasks.estimate_unigrams(job, raw, adjusted, params[0])
        np.save(unigrams := self.spill / "unigrams.npy", probs)

        shards: Iterable[Any] = [pack_shard(0, [], job.vocabulary, job.about)]
        if job.about.order > 1:
            work = [
                (job, first, self.spill / f"counts{index}", unigrams, params)
                for index, first in enumerate(starts.tolist())
                if first < job.vocabulary
            ]
            sizes = sizes[: len(work)]
            shards = self.executor.run("compiling", tasks.estimate_partition, work, sizes)
        counts = raw[: job.vocabulary].copy()
        counts[0] += raw[job.vocabulary :].sum()  # pruned tokens are unknown ones now
        write_model(file, job.about, text.tokens, log10(probs), counts, shards, queries)

    def _count(
        self, shares: list[CodedShare], starts: Array, sizes: list[int]
    ) -> Iterator[Statistics]:
        job = self.job
        length = min(job.batch, _MAX_SPAN)
        spans = [(share, span) for share in shares for span in share.spans(length)]
        paths = [self.spill / f"windows{index}" for index in range(len(spans))]
        scattering = [
            (share.codes, share.ids, span, job.about.order, starts, path)
            for (share, span), path in zip(spans, paths, strict=True)
        ]
        lengths = [len(span) for _, span in spans]
        bounds = np.array(list(self.executor.run("sorting", windows.scatter, scattering, lengths)))
        for share in shares:
            share.codes.unlink()
        counting = [
            (job, windows.Runs(paths, *bounds.T[index : index + 2]), self.spill / f"counts{index}")
            for index in range(len(starts))
        ]
        yield from self.executor.run("counting", tasks.count_partition, counting, sizes)
        for path in paths:
            path.unlink()


def _batch(memory: int, workers: int, order: int) -> int:
    each = (memory - _PROCESS_BYTES * (workers > 1)) // workers - _PROCESS_BYTES
    return max(each // (_WINDOW_BYTES_PER_ORDER * order), _MIN_BATCH)


def _check(order: int, unit: str, smoothing: str, k: float, workers: int | None) -> None:
    units.check_unit(unit)
    if not isinstance(order, int) or not 1 <= order <= MAX_ORDER:
        raise PredictorError(f"the order is {order!r}; choose one from 1 to {MAX_ORDER}")
    if smoothing not in METHODS:
        raise PredictorError(f"unknown smoothing {smoothing!r}; choose one of {', '.join(METHODS)}")
    if not 0 < k < math.inf:
        raise PredictorError(f"Laplace's k is {k}; choose a number above 0")
    if workers is not None and workers < 1:
        raise PredictorError(f"cannot train with {workers} workers; choose 1 or more")


def _min_counts(min_count: int | Sequence[int], order: int) -> tuple[int, ...]:
    counts = list(min_count) if isinstance(min_count, Iterable) else [min_count]
    if not counts or not all(isinstance(count, int) and count >= 1 for count in counts):
        raise PredictorError("--min-count takes whole numbers from 1 up, such as 1,1,2")
    if any(lower > higher for lower, higher in pairwise(counts)):
        raise PredictorError(
            "--min-count must not fall from one order to the next, because an n-gram needs its "
            "shorter forms; try 1,1,2"
        )
    return tuple((counts + counts[-1:] * order)[:order])
