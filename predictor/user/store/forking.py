"""Tells open stores of a fork, which neither SQLite's connections nor threads survive."""

import os
import sys
import threading
from typing import Protocol
from weakref import WeakSet


class Watcher(Protocol):
    def before_fork(self) -> None: ...
    def after_fork(self, in_child: bool) -> None: ...


_watchers: WeakSet[Watcher] = WeakSet()
_notified: list[Watcher] = []
_lock = threading.RLock()  # held throughout a fork
_first_process = os.getpid()


def watch(watcher: Watcher) -> None:
    with _lock:
        _watchers.add(watcher)


def is_child() -> bool:
    """Whether this process may end with `os._exit`, and so without a chance to save."""
    multiprocessing = sys.modules.get("multiprocessing")
    is_worker = multiprocessing is not None and multiprocessing.parent_process() is not None
    return is_worker or os.getpid() != _first_process


def _before() -> None:
    _lock.acquire()
    for watcher in [*_watchers]:
        watcher.before_fork()
        _notified.append(watcher)


def _after(in_child: bool) -> None:
    try:
        while _notified:
            _notified.pop().after_fork(in_child)
    finally:
        _lock.release()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(
        before=_before, after_in_parent=lambda: _after(False), after_in_child=lambda: _after(True)
    )
