"""Lists whose lines end in a tab and a count, such as logs of search queries."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import TextIO

from ..errors import TextFileError
from ..files.textfile import TextFile
from ..text import units

MAX_COUNT = 10**12
# As spreadsheets write it. 1.000 is left out: it is one in some countries and a thousand in others.
_COUNT = r"\d{1,3}(?:,\d{3}){1,5}|(?!\d{1,3}\.\d{3}\b)\d{1,18}(?:\.\d+)?(?:[eE]\+?\d\d?)?"
_ROW = re.compile(rf'(?P<quote>"?)(?P<text>[^\t]*)(?P=quote)\t[ "]*(?P<count>{_COUNT})"?\s*')
_HEADING = re.compile(r"[^\t]*\t[^\t\d]*[^\W\d][^\t]*\s*")
_HEAD_LINES = 1000
_ROWS_AT_ONCE = 1 << 14


def is_counted(file: TextFile) -> bool:
    """Whether the first lines have just two columns, text and a count, below any heading."""
    with file.open() as stream:
        lines = [line for line in islice(stream, _HEAD_LINES) if line.strip()]
    rows = lines[1:] if lines and _HEADING.fullmatch(lines[0]) else lines
    return bool(rows) and all(map(_parse, rows))


def heading_of(file: TextFile) -> str | None:
    """The first line, if it is left out as a heading."""
    with file.open() as stream:
        first = next(filter(str.strip, stream), "")
    return first.strip() if _HEADING.fullmatch(first) else None


def counted_blocks(stream: TextIO, name: str, unit: str) -> Iterator[tuple[str, list[int]]]:
    """Normalised lines, and the count of each."""
    rows = counted_rows(stream, name, unit)
    while batch := [*islice(rows, _ROWS_AT_ONCE)]:
        yield "".join([line for line, _ in batch]), [count for _, count in batch]


def counted_rows(stream: TextIO, name: str, unit: str) -> Iterator[tuple[str, int]]:
    filled = ((number, line) for number, line in enumerate(stream, 1) if line.strip())
    for index, (number, line) in enumerate(filled):
        if row := _parse(line):
            text, count = row
            if count and (text := text.strip(units.edge_space(unit))):
                yield units.normalise(text, unit) + "\n", count
        elif index or not _HEADING.fullmatch(line):
            raise TextFileError(
                f"{name}, line {number}: expected two columns: text, a tab and a whole count of at "
                f"most {MAX_COUNT:,}; mend the line, or pass --no-counted to read it as plain text"
            )


def _parse(line: str) -> tuple[str, int] | None:
    if not (match := _ROW.fullmatch(line)):
        return None
    text = match["text"].replace('""', '"') if match["quote"] else match["text"]
    count = float(match["count"].replace(",", ""))
    return (text, int(count)) if count <= MAX_COUNT and count.is_integer() else None
