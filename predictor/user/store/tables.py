"""The tables of a user's history, in SQLite. docs/learning.md describes them."""

import json
import sqlite3
import time
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from itertools import islice
from pathlib import Path

from ...errors import PredictorError
from ..facts import FOUND_LIMIT, PICK, SHORTCUT, TERM, TOTAL, Fact, Query
from .decay import FADED, Decay, first_unit, today
from .legacy import LegacyWeights

SCHEMA_VERSION = 1
_APPLICATION_ID = 0x4E475255
_SCHEMA = (
    """CREATE TABLE facts (
        topic TEXT, detail TEXT, text TEXT, weight REAL NOT NULL, pinned REAL NOT NULL,
        PRIMARY KEY (topic, detail, text)) WITHOUT ROWID""",
    "CREATE TABLE blocked (text TEXT PRIMARY KEY) WITHOUT ROWID",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_SETTINGS = (
    "secure_delete = ON",
    "synchronous = NORMAL",
    "temp_store = MEMORY",  # or VACUUM would leave the user's text in the temporary folder
    "wal_autocheckpoint = 0",  # `checkpoint` does it, outside commits
    "journal_size_limit = 4194304",  # or the log would stay as large as the largest import
)
# The saver has one statement for a whole batch: each row would queue for the interpreter lock.
_KEY = ", ".join(f"json_extract(value, '$[{n}]')" for n in range(3))
_WEIGHTS = ", ".join(f"json_extract(value, '$[{n}]')" for n in (3, 4))
_LISTED = f"(topic, detail, text) IN (SELECT {_KEY} FROM json_each(?))"
_ON_CONFLICT = "ON CONFLICT (topic, detail, text) DO UPDATE SET"
_ADD = f"""INSERT INTO facts SELECT {_KEY}, {_WEIGHTS} FROM json_each(?) WHERE true
    {_ON_CONFLICT} weight = max(0, weight + excluded.weight)"""
_MERGE = f"""INSERT INTO facts VALUES (?, ?, ?, ?, ?)
    {_ON_CONFLICT} weight = max(weight, excluded.weight), pinned = max(pinned, excluded.pinned)"""
_RAISE_TOTALS = f"""UPDATE facts SET weight = max(weight, (
    SELECT CASE facts.detail WHEN '{TERM}' THEN coalesce(max(weight), 0) ELSE total(weight) END
    FROM facts AS part WHERE part.topic BETWEEN facts.detail
    AND facts.detail || CASE WHEN instr(facts.detail, ' ') THEN '' ELSE '!' END
)) WHERE topic = '{TOTAL}'"""  # the parts of `word` are in the topics `word a` to `word z`
_HAS_LONGER = (
    " UNION ALL ".join(
        f"SELECT 1 FROM facts WHERE topic > '{kind} ' || ?1 AND topic < '{kind} ' || ?1 || '~' "
        "AND detail >= ?2 AND detail < ?2 || '~'"
        for kind in (TERM, PICK)
    )
    + " LIMIT 1"
)
_BATCH = 10_000  # rows
_CACHE_MB = 2  # SQLite's own default
_QUERIES_AT_ONCE = 12  # each smaller number is a statement to prepare and keep
_CHECKPOINT_TRIES = 20

Weights = tuple[float, float]  # one that fades, and one that the user pinned by adding the word
_Row = tuple[str, str, str, float, float]


def default_user_store() -> Path:
    """Where the demo and the language server keep what they learn."""
    from platformdirs import user_data_path

    return user_data_path("predictor", appauthor=False) / "user.db"


@cache
def _matching_sql(uses: str, queries: int) -> str:
    """It takes each query's topic and start. A shortcut matches only with all its keys."""
    selects = []
    for at in range(queries):
        topic, start = f"?{2 * at + 1}", f"?{2 * at + 2}"
        end = f"{start} || CASE {topic} WHEN '{SHORTCUT}' THEN '\x01' ELSE '\U0010ffff' END"
        selects.append(
            f"SELECT * FROM (SELECT {at}, detail, text, {uses} + pinned AS now FROM facts "
            f"WHERE topic = {topic} AND detail >= {start} AND detail < {end} "
            f"AND (pinned OR {uses} >= {FADED}) ORDER BY now DESC LIMIT {2 * FOUND_LIMIT})"
        )
    return " UNION ALL ".join(selects)


class Store:
    """One connection, which it owns. Weights go in and come out as uses: a new one is 1."""

    def __init__(self, path: Path, db: sqlite3.Connection) -> None:
        self.path = path
        self._db = db
        self._has_decay = False
        self._legacy = LegacyWeights({})
        self._legacy_version: int | None = None
        db.create_function("legacy_uses", 1, lambda weight: self._legacy.uses(weight))
        try:
            self._prepare()
        except BaseException:
            self._db.close()
            raise

    def close(self) -> None:
        self._db.close()

    def wait_for_locks(self, seconds: float) -> None:
        self._db.execute(f"PRAGMA busy_timeout = {seconds * 1000:.0f}")

    def set_cache(self, megabytes: int = _CACHE_MB) -> None:
        """The most memory that pages may take. It is taken only as they are used."""
        self._db.execute(f"PRAGMA cache_size = {-1000 * megabytes}")

    def version(self) -> int:
        """A number that changes whenever another connection has written."""
        return int(self._db.execute("PRAGMA data_version").fetchone()[0])

    def matching(self, queries: Sequence[Query]) -> dict[Query, dict[tuple[str, str], float]]:
        """The most used facts of each query that has any. Queries share a statement, as taking
        the file's lock costs more than a search does.
        """
        uses = self._uses()
        found: dict[Query, dict[tuple[str, str], float]] = {}
        for first in range(0, len(queries), _QUERIES_AT_ONCE):
            batch = queries[first : first + _QUERIES_AT_ONCE]
            rows = self._db.execute(_matching_sql(uses, len(batch)), sum(batch, ()))
            for at, detail, text, weight in rows:
                found.setdefault(batch[at], {})[detail, text] = weight
        return found

    def has(self, topic: str) -> bool:
        query = "SELECT 1 FROM facts WHERE topic = ? LIMIT 1"
        return bool(self._db.execute(query, (topic,)).fetchall())

    def has_longer(self, initials: str, start: str) -> bool:
        return bool(self._db.execute(_HAS_LONGER, (initials, start)).fetchall())

    def total(self, topic: str) -> float:
        query = f"SELECT {self._uses()} + pinned FROM facts WHERE topic = ? AND detail = ?"
        row = self._db.execute(query, (TOTAL, topic)).fetchone()
        return float(row[0]) if row else 0.0

    def blocked(self) -> list[str]:
        return [text for (text,) in self._db.execute("SELECT text FROM blocked ORDER BY text")]

    def facts(self, kind: str = "") -> Iterator[tuple[Fact, Weights]]:
        """The facts whose topic starts with `kind`."""
        return self._select("topic >= ? AND topic < ?", kind, kind + "\U0010ffff")

    def look_up(self, facts: Iterable[Fact]) -> Iterator[tuple[Fact, Weights]]:
        return self._select(_LISTED, json.dumps([*facts]))

    def containing(self, spellings: Collection[str]) -> Iterator[tuple[Fact, Weights]]:
        """Every fact that may hold one of these tokens. A shortcut's text has no spelling here."""
        tests = ["instr(topic || detail || text, ?)"] * len(spellings)
        return self._select(" OR ".join(["topic = ?", *tests]), SHORTCUT, *spellings)

    def freeze(self) -> None:
        """Keep seeing the file as it is now, until `thaw`."""
        self._db.execute("BEGIN")
        self._db.execute("SELECT 1 FROM blocked LIMIT 1").fetchall()

    def thaw(self) -> None:
        self._db.rollback()

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, whatever interrupts it. Every change is made inside one."""
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                if not self._finds_decay():
                    self._start_decay()
                yield
        except BaseException:
            self._has_decay = False  # the table may have been rolled back
            raise

    def add(self, uses: Mapping[Fact, float]) -> None:
        """Negative uses take back earlier ones; a fact left with none is deleted."""
        if any(n > 0 for n in uses.values()):
            self._count_today()
        undone = [fact for fact, n in uses.items() if n < 0]
        # Taking back what is already forgotten must not write its text again.
        stored = dict(self.look_up(undone)) if undone else {}
        rows = self._rows((fact, (n, 0.0)) for fact, n in uses.items() if n > 0 or fact in stored)
        while batch := sorted(islice(rows, _BATCH)):  # in key order, fewer pages are revisited
            self._db.execute(_ADD, (json.dumps(batch),))
        if stored:
            self._delete_faded(_LISTED, json.dumps([*stored]))

    def merge(self, facts: Iterable[tuple[Fact, Weights]]) -> None:
        """The higher weight wins, so that importing twice changes nothing."""
        self._db.executemany(_MERGE, self._rows(facts))

    def delete(self, facts: Iterable[Fact]) -> None:
        self._db.execute(f"DELETE FROM facts WHERE {_LISTED}", (json.dumps([*facts]),))

    def block(self, text: str) -> None:
        self._db.execute("INSERT OR IGNORE INTO blocked VALUES (?)", (text,))

    def unblock(self, text: str) -> None:
        self._db.execute("DELETE FROM blocked WHERE text = ?", (text,))

    def delete_everything(self) -> None:
        self._db.execute("DELETE FROM facts")
        self._db.execute("DELETE FROM blocked")
        self._db.execute("UPDATE decay SET dates = '[]'")

    def checkpoint(self) -> None:
        self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")

    def empty_log(self) -> None:
        """The write-ahead log keeps old versions of pages until it is cut to nothing."""
        for _ in range(_CHECKPOINT_TRIES):
            busy, pages, _ = self._db.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
            if not busy:
                return
            if pages >= 0:  # a reader outlasted the timeout; -1 means another checkpoint is running
                break
            time.sleep(0.1)
        raise sqlite3.OperationalError("old text stays in its log while another program reads it")

    def scrub(self) -> None:
        """Deleted rows linger in the slack of pages and in the log, until both are rewritten."""
        self._delete_faded("true")
        self._db.execute("VACUUM")
        self.empty_log()

    def _select(self, condition: str, *values: str) -> Iterator[tuple[Fact, Weights]]:
        query = f"SELECT topic, detail, text, {self._uses()}, pinned FROM facts WHERE {condition}"
        return ((Fact(*row[:3]), row[3:]) for row in self._db.execute(query, values))

    def _delete_faded(self, condition: str, *values: str) -> None:
        faded = f"{self._uses()} < {FADED} AND NOT pinned"
        self._db.execute(f"DELETE FROM facts WHERE {faded} AND {condition}", values)

    def _rows(self, facts: Iterable[tuple[Fact, Weights]]) -> Iterator[_Row]:
        unit = self._decay().unit
        return (
            (topic, detail, text, fading * unit, pinned)
            for (topic, detail, text), (fading, pinned) in facts
        )

    def _decay(self) -> Decay:
        unit, dates = self._db.execute("SELECT unit, dates FROM decay").fetchone()
        return Decay(unit, tuple(json.loads(dates)))

    def _count_today(self) -> None:
        before = self._decay()
        if (now := before.after_use_on(today())) != before:
            values = now.unit, json.dumps(now.dates)
            self._db.execute("UPDATE decay SET unit = ?, dates = ?", values)

    def _finds_decay(self) -> bool:
        query = "SELECT 1 FROM sqlite_master WHERE name = 'decay'"
        self._has_decay = self._has_decay or bool(self._db.execute(query).fetchall())
        return self._has_decay

    def _uses(self) -> str:
        """SQL for a row's uses. The table `decay` is missing until the store is first changed."""
        if self._finds_decay():
            return "weight / (SELECT unit FROM decay)"
        if (version := self.version()) != self._legacy_version:
            query = "SELECT weight, count(*) FROM facts WHERE weight AND topic != ? GROUP BY weight"
            self._legacy = LegacyWeights(dict(self._db.execute(query, (TOTAL,))))
            self._legacy_version = version
        return "legacy_uses(weight)"

    def _start_decay(self) -> None:
        unit = first_unit()
        self._db.execute(f"UPDATE facts SET weight = {self._uses()} * ? WHERE weight", (unit,))
        if self._legacy.has_gaps:  # a total that spans periods shrank more than its parts
            self._db.execute(_RAISE_TOTALS)
        self._db.execute("CREATE TABLE decay (unit REAL NOT NULL, dates TEXT NOT NULL)")
        self._db.execute("INSERT INTO decay VALUES (?, '[]')", (unit,))

    def _prepare(self) -> None:
        owner, version, tables = self._db.execute(
            "SELECT *, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and owner != _APPLICATION_ID:
            raise PredictorError(f"{self.path} is another program's database; name another file")
        if version > SCHEMA_VERSION:
            raise PredictorError(f"{self.path} was written by a newer release; upgrade predictor")
        for setting in _SETTINGS:
            self._db.execute(f"PRAGMA {setting}")
        if not tables:
            self._db.execute("PRAGMA journal_mode = WAL")
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                for statement in _SCHEMA:
                    self._db.execute(statement)
