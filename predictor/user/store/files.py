"""The store as files that many processes share: creating it, opening it and setting it aside."""

import errno
import os
import sqlite3
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path, PurePath
from typing import NamedTuple, NoReturn, TypeVar
from urllib.parse import quote

from .tables import Store

T = TypeVar("T")
_NO_LOG = "immutable=1"  # or SQLite would try to make a log, even for a reader
_PARTS = ("-wal", "-shm", "-journal", "")  # the main file last, or a new one could use an old log
_PRIVATE = 0o600
_RETRY_SECONDS = 0.005
# A quota, a limit on file size, or no room for the log's index shows as one of the last two.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN)


class InUseError(OSError):
    """Windows neither renames nor deletes a file that is open."""


class Snapshot(Store):
    """A copy in memory, for reading a store on a disk that has no room for SQLite's own files."""

    def __init__(self, path: Path, cause: Exception) -> None:
        self._cause = str(cause)
        copy = _memory_copy(path)
        self._modified = _modified(path)
        super().__init__(path, copy)

    def transaction(self) -> NoReturn:
        raise OSError(errno.ENOSPC, self._cause)

    def is_outdated(self) -> bool:
        """Whether the store has changed, or can be opened again."""
        try:
            with _open_lock(self.path):
                _connect(self.path)[0].close()
        except (sqlite3.Error, OSError):
            return _modified(self.path) != self._modified
        return True


class Identity(NamedTuple):
    """Which file is at the path. When this changes, the store must be opened again."""

    inode: int | None
    writable: bool


def identify(path: Path) -> Identity:
    try:
        return Identity(path.stat().st_ino, all(os.access(p, os.W_OK) for p in (path, path.parent)))
    except FileNotFoundError:
        return Identity(None, True)


def is_damage(error: Exception) -> bool:
    return _code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def may_be_full_disk(error: BaseException | None) -> bool:
    if isinstance(error, OSError):
        return error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
    return _code(error) in _NO_ROOM


def remedy(error: Exception) -> str:
    if isinstance(error, InUseError) or _code(error) == sqlite3.SQLITE_BUSY:
        return "close the editors and other programs that use it, and try again"
    if may_be_full_disk(error):
        return "check that its disk has room, and that its folder is writable"
    return "check its permissions, and that no other program holds it"


def uri(path: PurePath, options: str) -> str:
    """Unlike `as_uri`, this makes no host of a UNC path's server, which SQLite would refuse."""
    return f"file:{quote(os.fsencode(path), safe='')}?{options}"


def open_store(
    path: Path, wait_seconds: float, damaged: Identity | None = None
) -> tuple[Store, Identity]:
    """Creates a missing file. Renames one that proves damaged, or that the caller found so."""
    return _retry_while_busy(lambda: _open(path, damaged), wait_seconds)


def replace_with_empty(path: Path, wait_seconds: float) -> None:
    """Unlike deleting rows, this needs no room. Other processes notice the new file."""

    def replace() -> None:
        with _open_lock(path), _in_use_errors("it cannot be deleted"):
            for suffix in _PARTS:
                Path(f"{path}{suffix}").unlink(missing_ok=True)
            _create(path)

    _retry_while_busy(replace, wait_seconds)


def set_aside_files(path: Path) -> list[Path]:
    return sorted(f for f in path.parent.iterdir() if f.name.startswith(f"{path.name}.damaged-"))


def _retry_while_busy(attempt: Callable[[], T], wait_seconds: float) -> T:
    deadline = time.monotonic() + wait_seconds
    while True:
        try:
            return attempt()
        except sqlite3.OperationalError as error:
            if _code(error) != sqlite3.SQLITE_BUSY or time.monotonic() >= deadline:
                raise
        time.sleep(_RETRY_SECONDS)


def _open(path: Path, damaged: Identity | None) -> tuple[Store, Identity]:
    if not (identity := identify(path)).writable:
        return Store(path, _database(path, "mode=ro" if _has_log(path) else _NO_LOG)), identity
    path.parent.mkdir(0o700, parents=True, exist_ok=True)
    with _open_lock(path):
        if identify(path) != damaged:
            try:
                return _connect_or_copy(path)
            except sqlite3.DatabaseError as error:
                if not is_damage(error):
                    raise
        _set_aside(path)
        return _connect_or_copy(path)


@contextmanager
def _open_lock(path: Path) -> Iterator[None]:
    """One process at a time opens the store, or one could set aside what another just made.

    An empty database serves as a lock that works on every system and dies with its holder.
    """
    _create(lock := Path(f"{path}-lock"))
    with closing(sqlite3.connect(lock, timeout=0, isolation_level=None)) as db:
        try:
            db.execute("PRAGMA journal_mode = MEMORY")
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.DatabaseError as error:
            if not is_damage(error):
                raise
            os.truncate(lock, 0)
            db.execute("BEGIN IMMEDIATE")
        yield


def _connect(path: Path) -> tuple[Store, Identity]:
    _create(path)
    if not path.stat().st_size:
        path.chmod(_PRIVATE)
    return Store(path, _database(path, "mode=rw")), identify(path)


def _connect_or_copy(path: Path) -> tuple[Store, Identity]:
    try:
        return _connect(path)
    except (sqlite3.Error, OSError) as error:
        if not may_be_full_disk(error):
            raise
        return Snapshot(path, error), identify(path)


def _database(path: Path, options: str) -> sqlite3.Connection:
    return sqlite3.connect(
        uri(path, options), timeout=0, isolation_level=None, check_same_thread=False, uri=True
    )


def _memory_copy(path: Path) -> sqlite3.Connection:
    copy = _database(path, "mode=memory")
    if path.exists() and path.stat().st_size:
        with closing(_database(path, "mode=rw" if _has_log(path) else _NO_LOG)) as db:
            db.execute("PRAGMA locking_mode = EXCLUSIVE")  # keeps the log's index in memory
            # This read fails if the store is locked, where `backup` would wait for ever.
            db.execute("SELECT count(*) FROM sqlite_master")
            db.backup(copy)
    return copy


def _has_log(path: Path) -> bool:
    return Path(f"{path}-wal").exists()


def _modified(path: Path) -> int | None:
    return path.stat().st_mtime_ns if path.exists() else None


def _create(path: Path) -> None:
    """Never opens a file that exists: closing it would drop this process's locks on it."""
    with suppress(FileExistsError):
        path.touch(_PRIVATE, exist_ok=False)


def _set_aside(path: Path) -> None:
    aside = path.with_name(f"{path.name}.damaged-{os.urandom(3).hex()}")
    for suffix in _PARTS:
        with suppress(FileNotFoundError), _in_use_errors("it is damaged, and cannot be renamed"):
            Path(f"{path}{suffix}").replace(f"{aside}{suffix}").chmod(_PRIVATE)
    warnings.warn(
        f"{path} was damaged; it is kept as {aside.name}, and learning starts afresh", stacklevel=2
    )


@contextmanager
def _in_use_errors(failure: str) -> Iterator[None]:
    try:
        yield
    except PermissionError as error:
        if getattr(error, "winerror", None) is None:
            raise
        raise InUseError(f"{failure} while another program has it open") from error


def _code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF
