"""The user's history: learned at once in memory, and written out by a background thread.

Queries read the store through a connection of their own that never waits, and add what is not yet
written. If the store is locked or read-only they go on with what they can get.
"""

import atexit
import os
import sqlite3
import threading
import warnings
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from ...errors import PredictorError
from ..facts import Count, Fact, FactTable, Query, find, heaviest
from . import files, forking
from .tables import Store

K = TypeVar("K")
T = TypeVar("T")
_SAVE_EVERY_SECONDS = 0.25
_WAIT_SECONDS = 5.0  # for another process's write; only the writer waits
_START_WAIT_SECONDS = 0.5  # after this, start without the store and pick it up when it is free
_CACHED = 1 << 13
_READER_CACHE_MB = 16  # holds the inner pages of a large store
_HELD_TOPICS = 20_000  # weeks of typing; beyond this, what is held is dropped
_DIGITS = 6  # so that adding a use and taking it back leaves no trace
_TROUBLE = (sqlite3.Error, OSError)


class History:
    """Safe to share between threads, and its file between processes."""

    def __init__(self, path: Path) -> None:
        self.path = Path(os.path.realpath(path))
        if self._exists() and not self.path.is_file():
            raise PredictorError(f"{path} is not a file; name a file to keep what is learned in")
        self.blocked: frozenset[str] = frozenset()
        # `_reading` guards the next group, and is never held while anything waits or writes.
        self._reading = threading.RLock()
        self._reader: Store | None = None
        self._unsaved, self._saving = FactTable(), FactTable()
        self._held = FactTable()  # counts like the rest, but is never written
        self._found: dict[Query, Sequence[Count]] = {}
        self._topics: dict[str, bool] = {}
        self._totals: dict[str, float] = {}
        self._version: int | None = None
        self._log_is_sensitive = False

        self._writing = threading.RLock()
        self._writer: Store | None = None
        self._identity: files.Identity | None = None
        self._damaged = self._warned = self._failing = False
        self._closed = threading.Event()
        self._saver: threading.Thread | None = None
        forking.watch(self)
        self._start()
        atexit.register(self.close)

    def find_all(self, queries: Sequence[Query]) -> Sequence[Sequence[Count]]:
        with self._reading:
            if len(self._found) >= _CACHED:
                # Those with several facts are the slowest to find, and the likeliest to come again.
                kept = {query: counts for query, counts in self._found.items() if len(counts) > 1}
                self._found = kept if 2 * len(kept) < _CACHED else {}
            found = self._found
            if missing := [query for query in queries if query not in found]:
                matches = self._matching(missing)
                for query in missing:
                    found[query] = _rounded(matches[query]) if query in matches else ()
            return [found[query] for query in queries]

    def has(self, topic: str) -> bool:
        if (has := self._topics.get(topic)) is not None:
            return has
        with self._reading:
            has = any(topic in table for table in self._in_memory())
            return _cache(self._topics, topic, has or self._read(lambda s: s.has(topic), False))

    def has_longer(self, initials: str, start: str) -> bool:
        with self._reading:
            if any(table.has_longer(initials) for table in self._in_memory()):
                return True
            return self._read(lambda store: store.has_longer(initials, start), False)

    def total(self, topic: str) -> float:
        if (total := self._totals.get(topic)) is not None:
            return total
        with self._reading:
            total = self._read(lambda store: store.total(topic), 0.0)
            total += sum(table.total(topic) for table in self._in_memory())
            return _cache(self._totals, topic, max(0.0, round(total, _DIGITS)))

    def refresh(self) -> None:
        """Notice what other processes have written."""
        self._start()
        self._refresh()

    def held(self, topic: str, detail: str) -> dict[Fact, float]:
        with self._reading:
            found = self._held.matching(topic, detail)
        return {Fact(topic, *key): n for key, n in found.items() if key[0] == detail and n > 0}

    def release(self, unwanted: Callable[[Fact], bool]) -> None:
        """Drop some of what is held in memory."""
        with self._reading:
            self._held.add({f: n for f, n in self._held.facts().items() if unwanted(f)}, -1)
            self._clear_cache()

    def learn(
        self, stored: Mapping[Fact, float], held: Mapping[Fact, float], times: int = 1
    ) -> None:
        """Negative `times` take uses back, from the write-ahead log too if they were saved."""
        self._start()
        with self._reading:
            self._check_open()
            if times < 0:
                held = {fact: self._undoable(fact, uses) for fact, uses in held.items()}
            self._unsaved.add(stored, times)
            if len(self._held) > _HELD_TOPICS:
                self._held = FactTable()
            self._held.add(held, times)
            self._log_is_sensitive |= times < 0
            self._clear_cache()
        if forking.is_child() and not self._failing:
            self._try_to_save()

    def edit(self, change: Callable[[Store], T], scrub: bool = False) -> T:
        """Change the store, up to date and in one transaction. This waits for other writers."""

        def commit(store: Store) -> T:
            self._save(store)
            with store.transaction():
                result = change(store)
            if scrub:
                store.scrub()
            return result

        self._check_open()
        with self._explained("save to"):
            return self._with_store(commit)

    def inspect(self, read: Callable[[Store], T]) -> T:
        """Read the store, which need not be writable, without holding up other processes."""
        self._check_open()
        self._try_to_save()
        with self._explained("read"):
            return self._with_store(read)

    def clear(self) -> None:
        """Remove everything, also where the disk has no room to log the deletion."""
        self._check_open()
        with self._writing:
            with self._reading:
                self._unsaved, self._held = FactTable(), FactTable()
                self._clear_cache()
            try:
                self.edit(Store.delete_everything, scrub=True)
            except PredictorError as error:
                if not files.may_be_full_disk(error.__cause__):
                    raise
                self._disconnect()
                with self._explained("clear"):
                    files.replace_with_empty(self.path, _WAIT_SECONDS)
                self._try_to_connect()
        with self._explained("clear"):
            for file in self.set_aside_files():
                file.unlink(missing_ok=True)

    def set_aside_files(self) -> list[Path]:
        return files.set_aside_files(self.path)

    def close(self) -> None:
        with self._reading:
            if self._closed.is_set():
                return
            self._closed.set()
        atexit.unregister(self.close)
        if self._saver:
            self._saver.join()
        with self._writing:
            if self._unsaved or self._damaged or self._log_is_sensitive:
                self._try_to_save()
            self._disconnect()

    def before_fork(self) -> None:
        """Close the store. With an inherited connection, even an unused one, SQLite would think
        that the child holds the parent's locks.
        """
        self._writing.acquire()
        if self._unsaved and not self._failing:
            with suppress(*_TROUBLE):
                self._with_store(self._save)  # so that the child knows it too
        self._reading.acquire()
        self._disconnect()

    def after_fork(self, in_child: bool) -> None:
        try:
            if in_child:
                self._unsaved = FactTable()  # the parent saves it
                self._saver = None
                if not self._closed.is_set():
                    self._closed = threading.Event()  # the parent's saver may hold the old one
            elif self._saver and not self._closed.is_set():
                self._try_to_connect()
        finally:
            self._reading.release()
            self._writing.release()

    def _in_memory(self) -> Iterator[FactTable]:
        return filter(None, (self._saving, self._unsaved, self._held))

    def _matching(self, queries: list[Query]) -> dict[Query, dict[tuple[str, str], float]]:
        matches = self._read(lambda store: store.matching(queries), None) or {}
        for table in self._in_memory():
            for query in {query for query in queries if query[0] in table}:
                weights = matches.setdefault(query, {})
                for key, weight in table.matching(*query).items():
                    weights[key] = weights.get(key, 0) + weight
        return matches

    def _undoable(self, fact: Fact, uses: float) -> float:
        """How much of a change to the held uses still stands: `forget` may have come since."""
        if uses > 0:
            return min(uses, self.held(fact.topic, fact.detail).get(fact, 0))
        is_stored = any(count.text == fact.text for count in find(self, fact.topic, fact.detail))
        return uses if is_stored else 0

    def _start(self) -> None:
        """Open the store and start saving. A forked child does so only when it needs to."""
        if self._saver or self._closed.is_set():
            return
        with self._writing:
            if not self._saver:
                self._try_to_connect()
                saver = threading.Thread(target=self._keep_saving, name="saver", daemon=True)
                saver.start()
                self._saver = saver

    def _try_to_connect(self) -> None:
        with suppress(*_TROUBLE):
            self._connect(_START_WAIT_SECONDS)

    def _refresh(self) -> None:
        with self._reading:
            self._read(self._catch_up, None)

    def _exists(self) -> bool:
        return os.access(self.path, os.F_OK)  # unlike Path.exists, this never raises

    def _check_open(self) -> None:
        if self._closed.is_set():
            raise PredictorError("this predictor is closed; load it again to go on learning")

    def _read(self, query: Callable[[Store], T], nothing: T) -> T:
        try:
            return query(self._reader) if self._reader else nothing
        except (sqlite3.Error, UnicodeError) as error:
            self._version = None  # so that this answer is not kept
            self._damaged |= files.is_damage(error)
            return nothing

    def _catch_up(self, store: Store) -> None:
        if (version := store.version()) != self._version:
            if (blocked := frozenset(store.blocked())) != self.blocked:
                self.blocked = blocked
            self._version = version
            self._clear_cache()

    def _clear_cache(self) -> None:
        self._found.clear()
        self._topics.clear()
        self._totals.clear()

    def _keep_saving(self) -> None:
        while not self._closed.wait(_SAVE_EVERY_SECONDS):
            if self._unsaved or self._exists():
                self._try_to_save()

    def _try_to_save(self) -> None:
        try:
            with self._explained("save to"):
                self._with_store(self._save, _WAIT_SECONDS if self._unsaved else 0)
            self._failing = False
        except PredictorError as error:
            self._failing = bool(self._unsaved)
            if self._unsaved and not self._warned:
                self._warned = True
                warnings.warn(str(error), stacklevel=2)

    def _save(self, store: Store) -> None:
        sensitive, self._log_is_sensitive = self._log_is_sensitive, False
        try:
            if self._unsaved:
                self._write_unsaved(store)
                store.checkpoint()
            if sensitive:
                store.empty_log()
        except BaseException:
            self._log_is_sensitive |= sensitive
            raise

    def _write_unsaved(self, store: Store) -> None:
        saved = False
        try:
            with store.transaction():
                with self._reading:
                    self._saving, self._unsaved = self._unsaved, FactTable()
                store.add(self._saving.facts())
                # Until the batch leaves memory, queries must not see it on disk as well.
                with self._reading:
                    self._read(Store.freeze, None)
            saved = True
        finally:
            with self._reading:
                if self._saving and not saved:
                    self._saving.add(self._unsaved.facts())
                    self._unsaved = self._saving
                self._saving = FactTable()
                self._read(Store.thaw, None)

    def _with_store(self, work: Callable[[Store], T], wait_seconds: float = _WAIT_SECONDS) -> T:
        """Damage may show only now, and then the work is done on a new store."""
        with self._writing:
            try:
                return work(self._connect(wait_seconds))
            except sqlite3.DatabaseError as error:
                if not files.is_damage(error):
                    raise
                self._damaged = True
                return work(self._connect(wait_seconds))
            finally:
                self._refresh()

    def _connect(self, wait_seconds: float) -> Store:
        """The writer, of the file that is at the path now: another process may have replaced it."""
        if (
            self._writer
            and not self._damaged
            and files.identify(self.path) == self._identity
            and not (isinstance(self._writer, files.Snapshot) and self._writer.is_outdated())
        ):
            return self._writer
        damaged = self._identity if self._damaged else None
        self._disconnect()
        writer, identity = files.open_store(self.path, wait_seconds, damaged)
        try:
            reader, _ = files.open_store(self.path, wait_seconds)
        except BaseException:
            writer.close()
            raise
        writer.wait_for_locks(_WAIT_SECONDS)
        reader.set_cache(_READER_CACHE_MB)
        with self._reading:
            self._reader, self._writer, self._identity = reader, writer, identity
            self._damaged = False
            self._refresh()
        return writer

    def _disconnect(self) -> None:
        with self._reading:
            stores = [self._reader, self._writer]
            self._reader = self._writer = self._version = None
        for store in filter(None, stores):
            store.close()

    @contextmanager
    def _explained(self, action: str) -> Iterator[None]:
        try:
            yield
        except _TROUBLE as error:
            cause = getattr(error, "strerror", None) or error
            raise PredictorError(
                f"cannot {action} {self.path}: {cause}; {files.remedy(error)}"
            ) from error


def _rounded(weights: Mapping[tuple[str, str], float]) -> Sequence[Count]:
    return heaviest({key: round(weight, _DIGITS) for key, weight in weights.items()})


def _cache(answers: dict[K, T], key: K, answer: T) -> T:
    if len(answers) >= _CACHED:
        answers.clear()
    answers[key] = answer
    return answer
