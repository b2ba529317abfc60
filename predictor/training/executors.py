"""Where training's tasks run: in this process, in worker processes, or on a Dask cluster."""

import logging
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent import futures
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from operator import methodcaller
from pathlib import Path
from typing import Any, TypeVar

from ..errors import PredictorError, missing_extra
from .progress import bar

T = TypeVar("T")
Task = tuple[Any, ...]  # a function's arguments
_CONNECT_SECONDS = 4
_WORKER_WAIT_SECONDS = 10
# glibc would hand each large array back to the system, and fault it in again for the next task.
_WORKER_ENVIRONMENT = {
    "MALLOC_MMAP_THRESHOLD_": str(1 << 25),
    "MALLOC_TRIM_THRESHOLD_": str(1 << 27),
    "OPENBLAS_NUM_THREADS": "1",
}


@dataclass(frozen=True)
class Executor:
    submit: Callable[..., Any] | None = None  # None runs each task here
    workers: int = 1
    progress: bool = False
    wait: Callable[[Any], Any] = methodcaller("result")  # for what `submit` returned

    def run(
        self, stage: str, function: Callable[..., T], tasks: Sequence[Task], sizes: Sequence[int]
    ) -> Iterator[T]:
        """The tasks' results, under a progress bar. `sizes` is how many tokens each handles."""
        done = 0
        with bar(stage, sum(sizes), " tokens", lambda: done, self.progress):
            for size, result in zip(sizes, self.results(function, tasks), strict=True):
                done += size
                yield result

    def results(self, function: Callable[..., T], tasks: Iterable[Task]) -> Iterator[T]:
        """The tasks' results in order. Few are under way at once, so that few wait in memory."""
        if self.submit is None:
            yield from (function(*task) for task in tasks)
            return
        running: deque[Any] = deque()
        for task in tasks:
            running.append(self.submit(function, *task))
            if len(running) > 4 * self.workers:
                yield self.wait(running.popleft())
        while running:
            yield self.wait(running.popleft())


@contextmanager
def local(workers: int, progress: bool) -> Iterator[Executor]:
    """Processes, not threads: marisa and the word dictionary hold the interpreter lock."""
    if workers == 1:
        yield Executor(progress=progress)
        return
    from multiprocessing import Pipe

    import loky

    parent_pipe, held = Pipe(duplex=False)
    with _signals_held():
        pool = loky.ProcessPoolExecutor(
            workers, initializer=_exit_with_parent, initargs=(parent_pipe,), env=_WORKER_ENVIRONMENT
        )
    try:
        with _interrupts_deferred(), _signals_held():
            pool.submit(int)  # starts the workers
        yield Executor(pool.submit, workers, progress)
    except loky.BrokenProcessPool as error:
        raise PredictorError(
            "a worker process was killed, most likely for lack of memory; "
            "free some, or in training lower --memory"
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
        held.close()
        parent_pipe.close()


@contextmanager
def _signals_held() -> Iterator[None]:
    """Block signals. New workers inherit the block, so Ctrl-C cannot hit them mid-start."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    from multiprocessing import resource_tracker

    held = {signal.SIGINT, signal.SIGHUP}
    before = signal.pthread_sigmask(signal.SIG_BLOCK, held)
    try:
        resource_tracker.ensure_running()  # its first call lifts the block
        signal.pthread_sigmask(signal.SIG_BLOCK, held)
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


@contextmanager
def _interrupts_deferred() -> Iterator[None]:
    """Postpone Ctrl-C. Blocking is not enough: Python raises it here if any thread gets it."""
    handler = signal.getsignal(signal.SIGINT)
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    caught = []
    signal.signal(signal.SIGINT, lambda *arguments: caught.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if caught:
            handler(*caught[0])


def _exit_with_parent(parent_pipe: Any) -> None:
    """Leave Ctrl-C to the parent, which cleans up; and never outlive it.

    The pipe closes when the parent dies, on every system. A parent's id never changes on Windows.
    """
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        with suppress(EOFError, OSError):
            parent_pipe.recv()
        os._exit(1)

    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(address: str, shared: list[Path], progress: bool) -> Iterator[Executor]:
    """`shared` are the paths that every worker must see."""
    try:
        import distributed
    except ImportError as error:
        raise missing_extra("--scheduler", "dask") from error
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    dask: Any = distributed
    try:
        dask.comm.get_address_host_port(address)  # the client is slow to give up on nonsense
        client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise PredictorError(
            f"cannot reach a Dask scheduler at {address}; start one with `dask scheduler`, "
            "and pass the address that it prints"
        ) from error

    def count_threads() -> int:
        with suppress(TimeoutError):
            client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
        if not (threads := sum(client.nthreads().values())):
            raise PredictorError(f"the cluster has no workers; run `dask worker {address}`")
        return int(threads)

    def wait(future: Any) -> Any:
        """Dask itself would wait for ever once the last worker is gone."""
        fetching = fetcher.submit(future.result)  # its own timeout logs tracebacks later
        while futures.wait([fetching], _WORKER_WAIT_SECONDS).not_done:
            count_threads()
        return fetching.result()

    # Closing the client ends a fetch that is still waiting.
    with futures.ThreadPoolExecutor(1) as fetcher, client:
        threads = count_threads()
        # A worker that dies meanwhile answers nothing, which is no reason to stop.
        for worker, missing in client.run(_missing, shared, on_error="ignore").items():
            if missing:
                raise PredictorError(
                    f"worker {worker} cannot see {missing[0]}; put the text and --temp-dir on "
                    "storage that every worker mounts at the same path"
                )
        try:
            yield Executor(partial(client.submit, pure=False), threads, progress, wait)
        except (
            dask.KilledWorker,
            dask.CancelledError,
            dask.client.ClosedClientError,
            dask.comm.CommClosedError,
        ) as error:
            raise PredictorError(
                f"the cluster at {address} lost its scheduler, or a task killed every worker that "
                "tried it; check their logs, and lower --memory if they ran out"
            ) from error


def _missing(paths: list[Path]) -> list[Path]:
    return [path for path in paths if not path.exists()]
