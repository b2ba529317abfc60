"""Importing dictionaries and exports into a user's history, and exporting it."""

import codecs
import os
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from ...errors import PredictorError
from ...files.atomic import PRIVATE, StrPath, check_not_input, replacing
from ..entries import EntryReader
from ..facts import ADDED_USES, SHORTCUT, TERM, WORD, Fact, shortcut_weight, total_fact
from ..store.history import History
from ..store.tables import Store, Weights
from . import backup
from .columns import Row, plain_word
from .dictionaries import Header, Lines, dictionary_lines, entries, read_header

_PERSONAL_LIST = 1_000  # entries; a longer file is a general dictionary
# What an imported word weighs, in uses. Chosen by first-choice accuracy and keystrokes saved after
# importing Rime's and Fcitx5's dictionaries and English word lists.
_PERSONAL_USES = 100  # shared by the entries of a personal list, each getting at most one
_GENERAL_USE = 1e-5  # enough to be offered, and too little to displace what the models know
_MAX_COUNT = 1e12  # more is no count of one person's uses
_SHORT_KEYS = 8  # letters; longer keys hardly ever mean anything else
_CACHE_MB = 100  # holds a million entries; without it, pages are written over and over
_BATCH = 1_000  # facts in memory at a time; more would set off the garbage collector
_LONG_LOG = 20_000  # entries

Weighted = tuple[Fact, Weights]


@dataclass(frozen=True)
class ImportReport:
    imported: int  # entries
    known: int  # of those, the words that the model already has, so that nothing was stored
    skipped: tuple[tuple[int, str], ...]  # each line's number, and why


def import_file(
    history: History, path: StrPath, encoding: str | None, reader: EntryReader
) -> ImportReport:
    """All or nothing. An interruption during the commit gets a note that it may have succeeded."""
    lines = dictionary_lines(path, encoding)
    is_backup = backup.is_backup(next(iter(lines), ""))
    header = Header() if is_backup else read_header(lines, Path(path).name)
    committing = False

    def write(store: Store) -> ImportReport:
        nonlocal committing
        if is_backup:
            report = _merge(store, entries(lines), lambda line: backup.restore(store, line))
        else:
            dictionary = _Dictionary(reader, header, lines)
            report = _merge(store, entries(lines, header.length), dictionary.add, dictionary.rest())
            report = ImportReport(report.imported, dictionary.known, report.skipped)
        committing = True
        return report

    try:
        report = history.edit(write)
        if report.imported > _LONG_LOG:
            with suppress(PredictorError):  # a large log only takes up room
                history.inspect(Store.empty_log)
    except (KeyboardInterrupt, SystemExit) as interruption:
        if committing:
            interruption.add_note("the whole file may have been imported; run it again to be sure")
        raise
    return report


def export_file(history: History, path: StrPath, inputs: Iterable[StrPath | None]) -> None:
    """`inputs` are the files in use besides the store, which must not be overwritten either."""

    def write(store: Store) -> None:
        lines = (f"{line}\n" for line in backup.lines_of(store))
        if os.fspath(path) == "-":
            sys.stdout.writelines(lines)
            return
        with replacing(path, PRIVATE) as file:
            file.write(codecs.BOM_UTF8)  # without it, Excel takes UTF-8 for a legacy encoding
            file.writelines(map(str.encode, lines))

    store_files = [f"{history.path}{suffix}" for suffix in ("", "-wal", "-shm", "-lock")]
    check_not_input(path, [*store_files, *inputs])
    history.inspect(write)


def _merge(
    store: Store,
    numbered: Iterable[tuple[int, str]],
    read: Callable[[str], list[Weighted]],
    last: Iterable[Weighted] = (),
) -> ImportReport:
    imported, skipped = 0, []

    def read_all() -> Iterator[Weighted]:
        nonlocal imported
        for number, entry in numbered:
            try:
                yield from read(entry)
                imported += 1
            except PredictorError as error:
                skipped.append((number, sys.intern(str(error))))

    facts = chain(read_all(), last)
    store.set_cache(_CACHE_MB)
    try:
        while batch := [*islice(facts, _BATCH)]:
            store.merge(batch)
    finally:
        store.set_cache()
    return ImportReport(imported, 0, tuple(skipped))


class _Dictionary:
    """Turns entries into facts. The models already rank the words of a general dictionary better
    than its weights could, so those are left out; new words get a small weight that never fades.
    """

    def __init__(self, reader: EntryReader, header: Header, lines: Lines) -> None:
        self._reader, self._header = reader, header
        size = len([*islice(entries(lines, header.length), _PERSONAL_LIST + 1)])
        self._general = size > _PERSONAL_LIST
        self._pinned = _GENERAL_USE if self._general else min(1, _PERSONAL_USES / max(size, 1))
        self._uses: defaultdict[Fact, float] = defaultdict(float)
        self._shortcuts: defaultdict[str, list[Row]] = defaultdict(list)
        self._new_words = 0  # that are not Chinese
        self._weights, self._lists_words = (0.0, self._pinned), header.lists_words
        self.known = 0

    def add(self, entry: str) -> list[Weighted]:
        reader, header = self._reader, self._header
        # Nearly every line of a large dictionary is plain, and needs none of the guessing below.
        if self._lists_words and (plain := plain_word(entry)) and (term := reader.term(*plain)):
            return self._word(term)
        row = header.row(entry)
        uses = row.weight if header.has_uses else 0
        if uses < 0:
            raise PredictorError("this word was deleted in Rime")
        if uses > _MAX_COUNT:
            raise PredictorError("the count is too large")
        if row.position:
            fact = reader.shortcut(row.text, row.code)
        else:
            fact = reader.imported(row.text, row.code)
        if header.has_shortcuts and row.code and fact.topic.startswith(WORD):
            # Rime's way to have Amazon among the candidates for the keys amazon.
            fact = reader.shortcut(row.text, fact.detail)
        if fact.topic == SHORTCUT:
            if not (row.position or header.has_shortcuts):
                self._check_keys(fact)
            self._shortcuts[fact.detail].append(row._replace(text=fact.text))
            return []
        kind = fact.topic.partition(" ")[0]
        if uses:
            self._uses[fact] += uses
            self._uses[total_fact(kind)] += uses
        if header.has_shortcuts and row.code and kind == TERM and not self._general:
            # Its keys are its reading, and the user expects it first for them.
            return [(each, (0, ADDED_USES)) for each in (fact, *reader.picks(fact))]
        self._new_words += kind == WORD
        return self._word(fact, uses)

    def rest(self) -> Iterator[Weighted]:
        """What depends on the whole file: sums, and the order of shortcuts with the same keys."""
        for fact, uses in self._uses.items():
            yield fact, (uses, 0)
        if words := self._new_words:
            yield total_fact(WORD), (0, words * self._pinned)
        for keys, rows in self._shortcuts.items():
            position = 0
            for row in sorted(rows, key=lambda row: (row.position or 1, -row.weight)):
                position = max(position + 1, row.position or 1)
                yield Fact(SHORTCUT, keys, row.text), (0, shortcut_weight(position))

    def _word(self, fact: Fact, uses: float = 0) -> list[Weighted]:
        if (self._general or len(fact.text) == 1) and self._reader.knows(fact):
            self.known += not uses
            return []
        return [(fact, self._weights)]

    def _check_keys(self, shortcut: Fact) -> None:
        """Outside a file of shortcuts, short keys may be a mistyped reading or a shape code."""
        keys = shortcut.detail
        if not self._general and keys == self._reader.mixed_keys(shortcut.text):
            return
        if len(keys) <= _SHORT_KEYS and (self._general or self._reader.is_pinyin(keys)):
            raise PredictorError(
                f"give a reading of {len(shortcut.text)} pinyin syllable(s); or, for a shortcut "
                "that goes before the words with these keys, write keys,1=text"
            )
