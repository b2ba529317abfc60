"""Stage 1: a share of the text becomes a file of local token codes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, count, islice
from pathlib import Path

import numpy as np

from ..errors import PredictorError, TextFileError
from ..text import units
from ..text.unicode import graphemes
from .arpa.fields import FieldIds, Fields
from .counted import counted_blocks
from .formats import texts
from .inputs import Input
from .progress import Meter
from .sorting import Array, ranks

LINE_END = ord("\n")  # the code of a line end in every unit
MAX_DISTINCT = 20_000_000  # tokens counted before rare ones are dropped; each takes about 200 bytes
_BLOCK = 1 << 19  # characters handled at once
_LAST_GRAPHEMES = 256  # characters in which an endless line's last grapheme is looked for
_LAST_SPACE = re.compile(r"(?s).*[^ \t\v\f](?=[ \t\v\f])")


@dataclass(frozen=True)
class Share:
    """What a share of the text holds. `codes`, `counts` and `opening` run parallel to `tokens`."""

    tokens: list[str]
    codes: Array
    counts: Array
    opening: Array  # whether this is the token as a sentence's first word
    lines: int
    failed: dict[str, TextFileError]  # files from a folder that were read only in part, by name


def tokenize(inputs: list[Input], unit: str, output: Path, meter: Meter) -> Share:
    coder = WordCoder(unit) if unit in units.SPACED_UNITS else CharacterCoder()
    counts = np.zeros(LINE_END + 1, np.int64)
    weighted = any(each.format == "counted" for each in inputs)
    failed: dict[str, TextFileError] = {}
    with output.open("wb") as spill, weights_file(output).open("wb") as weights_spill:
        for block, line_counts in _blocks(inputs, unit, meter, failed):
            codes, weights = coder.encode(block), None
            spill.write(codes.data)
            if weighted:
                weights = _weights(codes, line_counts)
                weights_spill.write(weights.data)
            tally = np.bincount(codes, weights, len(counts)).astype(np.int64, copy=False)
            tally[: len(counts)] += counts
            counts = tally
    lines, counts[LINE_END] = int(counts[LINE_END]), 0
    codes = np.flatnonzero(counts)
    tokens, opening = coder.decode(codes)
    return Share(tokens, codes, counts[codes], opening, lines, failed)


def weights_file(spill: Path) -> Path:
    """How often each entry of a spill file counts, in 64 bits. Empty if they all count once."""
    return spill.with_suffix(".weights")


def _weights(codes: Array, line_counts: list[int] | None) -> Array:
    if line_counts is None:
        return np.ones(len(codes), np.int64)
    lengths = np.diff(np.flatnonzero(codes == LINE_END), prepend=-1)
    return np.repeat(np.array(line_counts, np.int64), lengths)


def check_distinct(tokens: int) -> None:
    if tokens > MAX_DISTINCT:
        raise PredictorError(
            f"the text has over {MAX_DISTINCT:,} distinct tokens, the most that can be counted; "
            "use --unit char or byte, or train on less"
        )


class CharacterCoder:
    """A character's code is its code point."""

    def encode(self, block: str) -> Array:
        return np.frombuffer(block.encode("utf-32-le"), np.uint32)

    def decode(self, codes: Array) -> tuple[list[str], Array]:
        return list(map(chr, codes.tolist())), np.zeros(len(codes), bool)


class WordCoder:
    """A word's code is twice its number, plus one where it opens a sentence.

    Text is split at spaces, and only each distinct chunk goes through the word pattern.
    """

    _LINE_END_CHUNK = b"\xff"  # in no UTF-8 text

    def __init__(self, unit: str) -> None:
        self._prose = unit == "word"
        first = LINE_END // 2
        self._number = FieldIds({self._LINE_END_CHUNK: first}, first + 1)
        self._chunks = self._number.known
        self._words = defaultdict(count(first + 1).__next__, {"\n": first})
        # The words of chunk c are _parts[_offsets[c] : _offsets[c + 1]].
        self._parts = np.array([first])
        self._offsets = np.array([0] * (first + 1) + [1])
        self._ends = np.arange(first + 1) == first
        self._transparent = np.zeros(first + 1, bool)
        self._opening = True

    def encode(self, block: str) -> Array:
        chunks = Fields.split(block.encode().replace(b"\n", b" " + self._LINE_END_CHUNK + b" "))
        known = len(self._chunks)
        numbers = self._number(chunks)
        check_distinct(len(self._chunks))
        if not self._prose:
            return numbers * 2
        self._split_new_chunks(len(self._chunks) - known)
        starts = self._offsets[numbers]
        sizes = self._offsets[numbers + 1] - starts
        words = self._parts[np.repeat(starts, sizes) + ranks(sizes)]
        solid = np.flatnonzero(~self._transparent[words])
        opening = np.concatenate([[self._opening], self._ends[words[solid]]])
        self._opening = opening[-1]
        codes: Array = (words * 2).astype(np.uint32)
        codes[solid] += opening[:-1] & (codes[solid] != LINE_END)
        return codes

    def decode(self, codes: Array) -> tuple[list[str], Array]:
        words = (
            list(self._words) if self._prose else [c.decode(errors="ignore") for c in self._chunks]
        )
        return [words[i] for i in (codes // 2 - LINE_END // 2).tolist()], codes % 2 == 1

    def _split_new_chunks(self, new: int) -> None:
        chunks = [*islice(reversed(self._chunks), new)][::-1]
        known = len(self._words)
        split = [units.split(chunk.decode(), "word") for chunk in chunks]
        parts = np.array([self._words[word] for words in split for word in words], np.int64)
        sizes = np.array([len(words) for words in split], np.int64)
        self._offsets = np.append(self._offsets, len(self._parts) + np.cumsum(sizes))
        self._parts = np.append(self._parts, parts)
        words = [*islice(reversed(self._words), len(self._words) - known)][::-1]
        ends = np.array([word in units.SENTENCE_ENDS for word in words], bool)
        transparent = np.array([word in units.QUOTES_AND_BRACKETS for word in words], bool)
        self._ends = np.append(self._ends, ends)
        self._transparent = np.append(self._transparent, transparent)


def _blocks(
    inputs: list[Input], unit: str, meter: Meter, failed: dict[str, TextFileError]
) -> Iterator[tuple[str, list[int] | None]]:
    """Clean text in blocks of bounded size, however long or short its lines and files are."""
    pending: list[str] = []
    size = 0
    for each in inputs:
        name = each.file.name
        try:
            with each.file.open(meter.add, each.start, each.stop) as stream:
                if each.format == "counted":
                    yield from counted_blocks(stream, name, unit)
                    continue
                parts: Iterator[str] = iter(partial(stream.read, _BLOCK), "")
                if each.format != "text":
                    parts = texts(stream, name, each.format, each.field)
                for block in _clean(parts, unit):
                    pending.append(block)
                    size += len(block)
                    if size >= _BLOCK // 2:
                        yield "".join(pending), None
                        pending, size = [], 0
        except TextFileError as error:
            if not each.file.in_folder:
                raise
            failed[name] = error
    yield "".join(pending), None


def _clean(parts: Iterable[str], unit: str) -> Iterator[str]:
    """Normalised lines without blank ones or white space at their ends."""
    space = units.edge_space(unit)
    held, mid_line = "", False
    for text in chain(parts, "\n"):
        *lines, held = (held + text).split("\n")
        if lines:
            first = [lines.pop(0).rstrip(space)] if mid_line else []
            kept = first + [kept for line in lines if (kept := line.strip(space))]
            yield "".join([units.normalise(line, unit) + "\n" for line in kept])
            mid_line = False
        elif len(held) >= _BLOCK:
            held = held if mid_line else held.lstrip(space)
            if cut := _safe_cut(held.rstrip(space), unit):
                yield units.normalise(held[:cut], unit)
                held, mid_line = held[cut:], True


def _safe_cut(text: str, unit: str) -> int:
    """Where an endless line can be cut without parting a word, or a letter from its accent."""
    if unit in units.SPACED_UNITS and (match := _LAST_SPACE.match(text)):
        return match.end()
    return len(text) - len(graphemes(text[-_LAST_GRAPHEMES:])[-1]) if text else 0
