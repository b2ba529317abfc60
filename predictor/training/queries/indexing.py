"""Ranked queries become the arrays that `search.queries` reads."""

import re
from array import array
from collections.abc import Iterable
from itertools import accumulate

import numpy as np

from ...arrays.sorting import Array, narrow
from ...search.keys import END, search_key
from ...search.range_minimum import BLOCK
from ...text.hanzi import HANZI_RUN
from ..packing import QuerySections, section
from .readings import Reader

_BEFORE_WORD = re.compile(rb"[^a-z0-9\x80-\xff](?=[a-z0-9\x80-\xff])")  # a space or an ASCII mark


class _Entries:
    """An index before it is sorted."""

    def __init__(self) -> None:
        self._offsets, self._ranks = array("q"), array("q")

    def add(self, offsets: Iterable[int], rank: int) -> None:
        for offset in offsets:
            self._offsets.append(offset)
            self._ranks.append(rank)

    def arrays(self, text: bytes) -> dict[str, Array]:
        keys = np.fromiter((text[at : text.index(END, at)] for at in self._offsets), object)
        order = np.argsort(keys, kind="stable")
        ranks = narrow(np.array(self._ranks)[order])
        offsets = narrow(np.array(self._offsets)[order])
        return {"offsets": offsets, "ranks": ranks, **sparse_table(ranks)}


def pack_queries(queries: list[tuple[str, int]]) -> QuerySections:
    text, reader = bytearray(), Reader()
    offsets, sizes = array("q"), array("q")
    spellings, readings, others = _Entries(), _Entries(), _Entries()

    def store(string: str) -> int:
        start = len(text)
        text.extend(string.encode() + END)
        return start

    for rank, (query, _) in enumerate(queries):
        offsets.append(start := store(query))
        sizes.append(len(text) - start - len(END))
        if (key := search_key(query)) != query:
            start = store(key)
        spellings.add([start], rank)
        later = {start + mark.end() for mark in _BEFORE_WORD.finditer(key.encode())}
        if HANZI_RUN.search(key):
            words, pinyin, initials = zip(*reader.words(key), strict=True)
            readings.add([reading := store("".join(pinyin))], rank)
            later.add(store("".join(initials)))
            later.update(_later_starts(start, words), _later_starts(reading, pinyin))
        others.add(sorted(later), rank)

    stored = bytes(text)
    indexes = {"spellings": spellings, "readings": readings, "others": others}
    arrays = {name: entries.arrays(stored) for name, entries in indexes.items()}
    counts = np.array([count for _, count in queries], np.uint64)
    sums = np.zeros(len(counts) + 1, np.uint64)
    np.cumsum(counts[arrays["spellings"]["ranks"]], out=sums[1:])
    arrays["list"] = {
        "text": np.frombuffer(stored, np.uint8),
        "offsets": narrow(np.array(offsets)),
        "sizes": narrow(np.array(sizes)),
        "counts": narrow(counts),
        "sums": narrow(sums),
    }
    return {
        group: {name: section(values) for name, values in members.items()}
        for group, members in arrays.items()
    }


def sparse_table(values: Array) -> dict[str, Array]:
    """Row r names, for each block, the block with the least minimum of the 2**r from it on."""
    blocks = len(values) // BLOCK
    minima = values[: blocks * BLOCK].reshape(blocks, BLOCK).min(axis=1)
    table = np.tile(narrow(np.arange(blocks)), (blocks.bit_length(), 1))
    for level in range(1, len(table)):
        half = 1 << (level - 1)
        left, right = table[level - 1, :-half], table[level - 1, half:]
        table[level, :-half] = np.where(minima[left] <= minima[right], left, right)
    return {"minima": minima, "table": table.ravel()}


def _later_starts(start: int, words: tuple[str, ...]) -> list[int]:
    starts = accumulate((len(word.encode()) for word in words), initial=start)
    return [at for at, word in zip(starts, words, strict=False) if at > start and word[:1].strip()]
