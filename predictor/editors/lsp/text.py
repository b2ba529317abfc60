"""An editor's text, addressed by the protocol's lines and columns at a cost that ignores its size.

The text is kept in small blocks. Where each starts is worked out on demand and forgotten from an
edit onwards, so typing touches one block, however long the file or the line.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from itertools import islice
from typing import NamedTuple

from ...user.document import AFTER_CURSOR, BEFORE_CURSOR

# Each position encoding's codec, and the bytes in one of its columns.
ENCODINGS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}

_BLOCK = 512  # characters; a block is cut up once it has doubled
_PIECE = re.compile(rf"(?s).{{1,{_BLOCK}}}(?:(?<=\r)\n)?")  # never between CR and LF
_LINE_END = re.compile(r"\r\n?|\n")  # not form feed or U+2028, at which str.splitlines cuts


class Place(NamedTuple):
    line: int
    column: int  # in the position encoding's units
    offset: int  # in characters from the start of the text


class _Block(NamedTuple):
    text: str
    line_ends: int
    last_width: int  # of what follows the last line end


class Text:
    def __init__(self, text: str, encoding: str) -> None:
        self._codec, self._unit = ENCODINGS[encoding]
        self._blocks = self._cut(text) or [_Block("", 0, 0)]
        self._starts = [Place(0, 0, 0)]  # of the first few blocks
        self._length = len(text)

    def __len__(self) -> int:
        return self._length

    def width(self, text: str) -> int:
        """How many columns a piece of one line takes."""
        return len(text.encode(self._codec, "surrogatepass")) // self._unit

    def locate(self, line: int, column: int) -> Place:
        """The last place at or before a position, which may be past an end or in a character."""
        index = self._find((line, column), lambda place: (place.line, place.column))
        block, start = self._blocks[index], self._starts[index]
        if line > start.line + block.line_ends:
            return _after(start, block)
        at, first_column = 0, start.column
        if line > start.line:
            ends = _LINE_END.finditer(block.text)
            at, first_column = next(islice(ends, line - start.line - 1, None)).end(), 0
        row = _LINE_END.split(block.text[at:], maxsplit=1)[0]
        fitting = bisect_right(
            range(1, len(row) + 1), column - first_column, key=lambda n: self.width(row[:n])
        )
        return Place(line, first_column + self.width(row[:fitting]), start.offset + at + fitting)

    def read(self, start: int, end: int) -> str:
        start = max(start, 0)
        base, _, text = self._span(start, end)
        return text[start - base : end - base]

    def around(self, offset: int) -> tuple[str, str]:
        """As much text before and after an offset as can rank a suggestion."""
        return self.read(offset - BEFORE_CURSOR, offset), self.read(offset, offset + AFTER_CURSOR)

    def replace(self, start: int, end: int, new: str) -> None:
        # The characters on both sides come along, in case the edit brings a CR and an LF together.
        base, span, text = self._span(max(start - 1, 0), end)
        self._blocks[span] = self._cut(text[: start - base] + new + text[end - base :])
        self._blocks = self._blocks or [_Block("", 0, 0)]
        del self._starts[span.start + 1 :]
        self._length += len(new) - (end - start)

    def _span(self, first: int, last: int) -> tuple[int, slice, str]:
        """The offset, indexes and text of the blocks from one character to another."""
        low, high = [self._find((at,), lambda place: (place.offset,)) for at in (first, last)]
        span = slice(low, high + 1)
        return self._starts[low].offset, span, "".join([b.text for b in self._blocks[span]])

    def _find(self, target: tuple[int, ...], key: Callable[[Place], tuple[int, ...]]) -> int:
        """The index of the last block that starts at or before the target."""
        starts, blocks = self._starts, self._blocks
        while len(starts) < len(blocks) and key(starts[-1]) <= target:
            starts.append(_after(starts[-1], blocks[len(starts) - 1]))
        return bisect_right(starts, target, key=key) - 1

    def _cut(self, text: str) -> list[_Block]:
        pieces = [text] if 0 < len(text) < 2 * _BLOCK else _PIECE.findall(text)
        return [self._measure(piece) for piece in pieces]

    def _measure(self, piece: str) -> _Block:
        line_ends = piece.count("\n") + piece.count("\r") - piece.count("\r\n")
        last_line = piece[max(piece.rfind("\n"), piece.rfind("\r")) + 1 :]
        return _Block(piece, line_ends, self.width(last_line))


def _after(start: Place, block: _Block) -> Place:
    column = block.last_width + (0 if block.line_ends else start.column)
    return Place(start.line + block.line_ends, column, start.offset + len(block.text))
