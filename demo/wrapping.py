"""Breaks text into the rows of a screen, at spaces where the script has them."""

from functools import lru_cache

from predictor.editors.prompt.cells import cells
from predictor.files.printable import printable

_TAB = "    "
_STRIDE = 2_048  # inside a very long line, wrapping starts afresh at a multiple of this
_NEVER_FIRST = "，。？！；：、）】》”’"


def displayed(text: str) -> str:
    return printable(text.replace("\n", "").replace("\t", _TAB))


def rows_around(text: str, position: int, width: int, reach: int) -> tuple[list[range], int]:
    """At least `reach` rows on either side of a position, and the index of its own."""
    start = _wrapping_start(text, position, width, reach)
    rows: list[range] = []
    own = None
    while start <= len(text) and (own is None or len(rows) <= own + reach):
        # The text's last row has a place for the cursor after it, as if a line ended there.
        stop = start + _row_length((text[start : start + width + 1] + "\n")[: width + 1], width)
        if start <= position < stop:
            own = len(rows)
        rows.append(range(start, stop))
        start = stop
    assert own is not None
    return rows, own


def _wrapping_start(text: str, position: int, width: int, reach: int) -> int:
    floor = max(0, position - width * (reach + 1)) // _STRIDE * _STRIDE
    for _ in range(reach + 1):
        if (position := text.rfind("\n", floor, position)) < 0:
            return floor
    return position + 1


@lru_cache(1_024)
def _row_length(text: str, width: int) -> int:
    """One cell is kept free, for the space or the cursor that ends a row."""
    used = last_break = size = 0
    for at, character in enumerate(text):
        if character == "\n":
            return at + 1
        size_before, size = size, cells(displayed(character))
        if 2 in (size_before, size) and character not in _NEVER_FIRST:
            last_break = at
        used += size
        if character == " ":
            last_break = at + 1 if used <= width else last_break
        if used >= width:
            return last_break or max(at, 1)
    return len(text)
