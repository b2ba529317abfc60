"""A private copy of the unsaved text, which outlives a crash.

Each demo logs its edits in a SQLite file of its own, so a key costs one small row however long
the text is. The demo holds that file's lock, and so a log that can be locked was left by a crash.
"""

import os
import sqlite3
import time
import warnings
from contextlib import closing, suppress
from pathlib import Path

from platformdirs import user_data_path

from predictor import PredictorError
from predictor.files.atomic import PRIVATE, replacing
from predictor.text.edits import Edit

from .sheet import Sheet

_LOG = ".edits"
_MAX_ROWS = 1_000  # then the log restarts from the whole text, which bounds the time to replay it
_RETRY_KEYS = 50  # between attempts on a full disk, since each one writes the whole text
_LOCK_SECONDS = 1.0  # another demo that is starting may hold a new log for a moment
_NAME_LENGTH = 40  # at four bytes each, these characters still fit a file's name


def recovery_folder() -> Path:
    return user_data_path("predictor", appauthor=False) / "recovery"


class RecoveryLog:
    """Nothing is written before the first change. A failure to write is only a warning."""

    def __init__(self, folder: Path, file: Path | None) -> None:
        self._folder, self._name = folder, file.name[:_NAME_LENGTH] if file else "text"
        self._path: Path | None = None
        self._connection: sqlite3.Connection | None = None
        self._rows = 0  # 0 if the log must start from the whole text
        self._preedit = ""
        self._keys_to_skip = 0
        self._has_failed = False

    def record(self, sheet: Sheet, edits: list[Edit], preedit: str) -> None:
        """Call after each key, with the edits that it made."""
        if not edits and preedit == self._preedit:
            return
        self._preedit = preedit
        if self._keys_to_skip:
            self._keys_to_skip -= 1
            return
        try:
            self._write(sheet, edits)
            self._has_failed = False
        except (OSError, sqlite3.Error) as error:
            self._rows, self._keys_to_skip = 0, _RETRY_KEYS
            if not self._has_failed:
                warnings.warn(
                    f"cannot keep a recovery copy in {self._folder}: {_cause(error)}; "
                    "a crash would lose what is not saved",
                    stacklevel=1,
                )
            self._has_failed = True

    def discard(self) -> None:
        """Call once the text is safe elsewhere. A later change starts a new log."""
        if self._connection:
            with suppress(sqlite3.Error), self._connection:
                self._connection.execute("DELETE FROM edits")  # closing lets other demos read it
            self._connection.close()
        if self._path:
            _remove(self._path)
        self._path, self._connection, self._rows, self._preedit = None, None, 0, ""

    def _write(self, sheet: Sheet, edits: list[Edit]) -> None:
        with self._connection or self._create() as connection:
            if not 0 < self._rows < _MAX_ROWS:
                connection.execute("DELETE FROM edits")
                edits, self._rows = [Edit(0, "", sheet.text)], 0
            pending = sheet.offset + sheet.buffer.cursor_position, _encoded(self._preedit)
            for edit in edits or [Edit(0, "", "")]:
                row = edit.start, edit.end, _encoded(edit.inserted), *pending
                connection.execute("INSERT INTO edits VALUES (?, ?, ?, ?, ?)", row)
                self._rows += 1

    def _create(self) -> sqlite3.Connection:
        if self._path is None:
            self._folder.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._folder.mkdir(0o700, exist_ok=True)
            name = f"{self._name}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(3).hex()}{_LOG}"
            (self._folder / name).touch(PRIVATE, exist_ok=False)  # SQLite's own files copy its mode
            self._path = self._folder / name
        connection = _connect(self._path, _LOCK_SECONDS)
        try:
            connection.executescript(
                """PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;
                CREATE TABLE IF NOT EXISTS edits (start, stop, inserted, cursor, preedit)"""
            )
        except sqlite3.Error:
            connection.close()
            raise
        self._connection = connection
        return connection


def recover(folder: Path) -> None:
    """Turn the logs that crashes left into text files, and warn of those until they are deleted."""
    try:
        logs = [path for path in folder.iterdir() if path.suffix == _LOG]
    except OSError:
        return
    for log in logs:
        try:
            _write_out(log)
        except (OSError, sqlite3.Error, PredictorError) as error:
            if log.exists():  # else another demo was quicker
                warnings.warn(
                    f"cannot yet recover the unsaved text in {log}: {_cause(error)}", stacklevel=1
                )
    if texts := sorted(folder.glob("*.txt")):
        place = texts[0] if len(texts) == 1 else f"{len(texts)} files in {folder}"
        warnings.warn(
            f"an earlier demo was cut off, and its text is in {place}; "
            "take what you need, and then delete that",
            stacklevel=1,
        )


def _write_out(log: Path) -> None:
    try:
        with closing(_connect(log, timeout=0)) as connection:
            connection.execute("BEGIN EXCLUSIVE")
            if not connection.execute("SELECT * FROM sqlite_master").fetchone():
                return  # its demo is just making it
            if text := _replayed(connection):
                with replacing(log.with_suffix(".txt"), PRIVATE) as file:
                    file.write(_encoded(text))
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:  # its demo is still running
            return
        raise
    _remove(log)


def _replayed(connection: sqlite3.Connection) -> str:
    """The text, with the pinyin that was not yet converted."""
    text, cursor, preedit = "", 0, b""
    for row in connection.execute("SELECT * FROM edits ORDER BY rowid"):
        start, stop, inserted, cursor, preedit = row
        text = text[:start] + inserted.decode() + text[stop:]
    return text[:cursor] + preedit.decode() + text[cursor:]


def _connect(log: Path, timeout: float) -> sqlite3.Connection:
    connection = sqlite3.connect(f"{log.absolute().as_uri()}?mode=rw", timeout=timeout, uri=True)
    connection.execute("PRAGMA locking_mode = EXCLUSIVE")  # a lock is then held until it closes
    return connection


def _remove(log: Path) -> None:
    for suffix in ("-wal", ""):
        with suppress(OSError):
            Path(f"{log}{suffix}").unlink()


def _encoded(text: str) -> bytes:
    return text.encode(errors="replace")  # one character for one, so that places stay true


def _cause(error: Exception) -> object:
    return getattr(error, "strerror", None) or error
