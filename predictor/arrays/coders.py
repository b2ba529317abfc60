"""Blocks of clean text become arrays of token codes, which need no vocabulary."""

from collections import defaultdict
from collections.abc import Callable, Reversible
from itertools import count, islice
from typing import TypeVar

import numpy as np

from ..text import units
from .fields import FieldIds, Fields
from .sorting import Array, ranks

T = TypeVar("T")
LINE_END = ord("\n")  # the code of a line end in every unit


def _split_words(chunk: str) -> list[str]:
    return units.split(chunk, "word")


class CharacterCoder:
    """A character's code is its code point."""

    def encode(self, block: str) -> Array:
        return np.frombuffer(block.encode("utf-32-le", "surrogatepass"), np.uint32)

    def decode(self, codes: Array) -> tuple[list[str], Array]:
        return list(map(chr, codes.tolist())), np.zeros(len(codes), bool)


class WordCoder:
    """A word's code is twice its number, plus one where it opens a sentence.

    Text is split at spaces, and only each distinct chunk goes through the word pattern.
    """

    _LINE_END_CHUNK = b"\xff"  # in no UTF-8 text

    def __init__(
        self, unit: str, split: Callable[[str], list[str]] = _split_words, opening: bool = True
    ) -> None:
        self._prose, self._split = unit == "word", split
        first = LINE_END // 2
        self._number = FieldIds({self._LINE_END_CHUNK: first}, first + 1)
        self._chunks = self._number.known
        self._words = defaultdict(count(first + 1).__next__, {"\n": first})
        # The words of chunk c are _parts[_offsets[c] : _offsets[c + 1]].
        self._parts = np.array([first])
        self._offsets = np.array([0] * (first + 1) + [1])
        self._ends = np.arange(first + 1) == first
        self._transparent = np.zeros(first + 1, bool)
        self.opening = opening  # whether the next word opens a sentence

    def __len__(self) -> int:
        """How many distinct chunks it remembers."""
        return len(self._chunks)

    def encode(self, block: str) -> Array:
        data = block.encode(errors="surrogatepass")
        chunks = Fields.split(data.replace(b"\n", b" " + self._LINE_END_CHUNK + b" "))
        known = len(self._chunks)
        numbers = self._number(chunks)
        if not self._prose:
            return numbers * 2
        self._split_new_chunks(len(self._chunks) - known)
        starts = self._offsets[numbers]
        sizes = self._offsets[numbers + 1] - starts
        words = self._parts[np.repeat(starts, sizes) + ranks(sizes)]
        solid = np.flatnonzero(~self._transparent[words])
        opening = np.concatenate([[self.opening], self._ends[words[solid]]])
        self.opening = opening[-1]
        codes: Array = (words * 2).astype(np.uint32)
        codes[solid] += opening[:-1] & (codes[solid] != LINE_END)
        return codes

    def decode(self, codes: Array) -> tuple[list[str], Array]:
        words = self.words()
        return [words[i] for i in (codes // 2 - LINE_END // 2).tolist()], codes % 2 == 1

    def words(self, skipped: int = 0) -> list[str]:
        """The words in the order of their numbers, of which the line end has the first."""
        if self._prose:
            return _newest(self._words, len(self._words) - skipped)
        chunks = _newest(self._chunks, len(self._chunks) - skipped)
        return [_text(chunk) if chunk != self._LINE_END_CHUNK else "\n" for chunk in chunks]

    def _split_new_chunks(self, new: int) -> None:
        known = len(self._words)
        split = [self._split(_text(chunk)) for chunk in _newest(self._chunks, new)]
        parts = np.array([self._words[word] for words in split for word in words], np.int64)
        sizes = np.array([len(words) for words in split], np.int64)
        self._offsets = np.append(self._offsets, len(self._parts) + np.cumsum(sizes))
        self._parts = np.append(self._parts, parts)
        words = self.words(known)
        ends = np.array([word in units.SENTENCE_ENDS for word in words], bool)
        transparent = np.array([word in units.QUOTES_AND_BRACKETS for word in words], bool)
        self._ends = np.append(self._ends, ends)
        self._transparent = np.append(self._transparent, transparent)


def _text(chunk: bytes) -> str:
    return chunk.decode("utf-8", "surrogatepass")


def _newest(entries: Reversible[T], how_many: int) -> list[T]:
    return [*islice(reversed(entries), how_many)][::-1]
