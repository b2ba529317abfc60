"""Works through a long input on every core, and through a short one without starting a process."""

import pickle
from collections.abc import Callable, Generator, Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from time import perf_counter
from typing import TypeVar

from ..predictor import Predictor

Item = TypeVar("Item")
Result = TypeVar("Result")

# A worker takes about half a second to start and warm its caches, and less work does not repay it.
_WORKER_SECONDS = 1.0
_TRIAL_SECONDS = 0.25  # of work in this process, to see how long an item takes
_TASK_SECONDS = 0.1  # long beside the cost of sending a task, and short to wait for at the end
_MAX_WORKERS = 16  # each holds its own caches
_RERANKER_THREADS = 2


def map_in_order(
    function: Callable[[Predictor, Item], Result], predictor: Predictor, items: Iterable[Item]
) -> Generator[Result, None, None]:
    """The function's result for each item. Only a few seconds' worth of items are read ahead.

    A predictor that learns stays in this process, as each item changes it for the next.
    """
    items, done, seconds = iter(items), 0, 0.0
    for item in items:
        start = perf_counter()
        result = function(predictor, item)
        seconds += perf_counter() - start if done else 0  # the first also loads the models
        done += 1
        yield result
        if seconds >= _TRIAL_SECONDS and not predictor.learns:
            break
    else:
        return
    per_worker = max(1, round(done * _WORKER_SECONDS / (seconds or _WORKER_SECONDS)))
    ahead = [*islice(items, per_worker * _MAX_WORKERS)]
    workers, items = len(ahead) // per_worker, chain(ahead, items)
    threads = _RERANKER_THREADS if predictor.reranks else 1
    if workers > 1 and (workers := min(workers, _cores() // threads)) > 1:
        per_task = max(1, round(per_worker * _TASK_SECONDS / _WORKER_SECONDS))
        yield from _in_workers(function, predictor, items, workers, per_task)
    else:
        yield from (function(predictor, item) for item in items)


def _cores() -> int:
    from loky import cpu_count

    return int(cpu_count())


def _in_workers(
    function: Callable[[Predictor, Item], Result],
    predictor: Predictor,
    items: Iterator[Item],
    workers: int,
    per_task: int,
) -> Iterator[Result]:
    from ..training import executors

    setup = pickle.dumps(predictor)
    batches = iter(lambda: [*islice(items, per_task)], [])
    tasks = ((function, setup, batch) for batch in batches)  # lazy, to bound memory
    with executors.local(workers, progress=False) as executor:
        for results in executor.results(_run, tasks):
            yield from results


def _run(
    function: Callable[[Predictor, Item], Result], setup: bytes, batch: list[Item]
) -> list[Result]:
    return [function(_loaded(setup), item) for item in batch]


@lru_cache(1)
def _loaded(setup: bytes) -> Predictor:
    """Once for each worker, so that its caches stay warm."""
    predictor: Predictor = pickle.loads(setup)
    return predictor
