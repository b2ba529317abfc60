"""The prose in Markdown, and one field of JSON, JSON Lines, CSV and TSV files."""

import csv
import json
import re
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import chain, islice
from typing import TYPE_CHECKING, NamedTuple, TextIO

from ..errors import TextFileError
from ..text.hanzi import UNSPACED

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

BY_SUFFIX = {
    ".md": "markdown",
    ".markdown": "markdown",
    ".json": "json",
    ".jsonl": "json lines",
    ".ndjson": "json lines",
    ".csv": "csv",
    ".tsv": "tsv",
}
_TOML_FRONT_MATTER = re.compile(r"\A\+\+\+ *\n.*?\n\+\+\+ *$", re.DOTALL | re.MULTILINE)
_URL = re.compile(r"(?:\b[a-z]{2,8}://|https?://|www\.)[!-~]*[\w/]", re.ASCII)
_UNSPACED_BREAK = re.compile(f"(?<=[{UNSPACED}])\n(?=[{UNSPACED}])")
_JSON = json.JSONDecoder(strict=False, parse_int=float)  # `int` refuses very long numbers
_NOT_SPACE = re.compile(r"\S")
_DELIMITERS = "\t;,|"  # the first also serves a single column, whose commas may be unquoted
_HEADING_LINES = 20  # a title may stand above the heading
_LONGEST_CELL = (1 << 31) - 1
_FIELDS_SHOWN = 12


class _Heading(NamedTuple):
    lines_above: int
    delimiter: str
    cells: list[str]


def texts(stream: TextIO, name: str, format: str, field: str) -> Iterator[str]:
    """Each paragraph or value, with a line end."""
    if format == "markdown":
        found = _prose(stream.read())
    elif format in ("csv", "tsv"):
        found = _column(stream, name, field)
    else:
        parts = enumerate(stream if format == "json lines" else [stream.read()], 1)
        found = _members(_json_values(parts, name), name, field)
    return (text + "\n" for text in found)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt
    from mdit_py_plugins.dollarmath import dollarmath_plugin
    from mdit_py_plugins.footnote import footnote_plugin
    from mdit_py_plugins.front_matter import front_matter_plugin
    from mdit_py_plugins.tasklists import tasklists_plugin

    parser = MarkdownIt().enable(["table", "strikethrough"])
    parser.use(dollarmath_plugin).disable("math_inline")  # a single $ is more often a price
    return parser.use(front_matter_plugin).use(footnote_plugin).use(tasklists_plugin)


def _prose(source: str) -> Iterator[str]:
    for block in _markdown().parse(_TOML_FRONT_MATTER.sub("", source.lstrip("\n"))):
        parts, in_address = [], False
        for token in block.children or ():
            if token.markup == "autolink":
                in_address = token.type == "link_open"
            elif token.type in ("text", "code_inline") and not in_address:
                parts.append(_URL.sub("", token.content))
            elif token.type in ("softbreak", "hardbreak") or token.content.startswith("<br"):
                parts.append("\n")
        if parts:
            yield re.sub("[ \n]+", " ", _UNSPACED_BREAK.sub("", "".join(parts)))


def _json_values(parts: Iterable[tuple[int, str]], name: str) -> Iterator[object]:
    """A part may hold several values, since JSON Lines is often saved as .json."""
    for line, text in parts:
        end = 0
        while start := _NOT_SPACE.search(text, end):
            try:
                value, end = _JSON.raw_decode(text, start.start())
            except json.JSONDecodeError as error:
                line += text.rstrip().count("\n", 0, error.pos)
                raise TextFileError(
                    f"{name}, line {line}: not valid JSON ({error.msg}); mend the line"
                ) from error
            except RecursionError as error:
                raise TextFileError(f"{name}: its JSON nests too deeply; flatten it") from error
            yield value


def _members(values: Iterable[object], name: str, field: str) -> Iterator[str]:
    """The strings under the key `field`, alone or in lists, at any depth."""
    wanted, found = _key(field), False
    others: dict[str, None] = {}
    for root in values:
        pending = [("", root)]
        while pending:
            key, value = pending.pop()
            if isinstance(value, dict):
                pending += reversed(value.items())
            elif isinstance(value, list):
                pending += [(key, item) for item in reversed(value)]
            elif isinstance(value, str) and _key(key) == wanted:
                found = True
                # An export that cuts a message short can leave half of an emoji's escape.
                yield value.encode(errors="ignore").decode().replace("\r", "\n")
            elif isinstance(value, str) and len(others) < _FIELDS_SHOWN:
                others[key] = None
    if not found:
        raise _no_field(name, field, others)


def _column(stream: TextIO, name: str, field: str) -> Iterator[str]:
    csv.field_size_limit(_LONGEST_CELL)
    head = list(islice(stream, _HEADING_LINES))
    above, delimiter, heading = _heading(head, name, field)
    columns = [index for index, cell in enumerate(heading) if _key(cell) == _key(field)]
    lines = chain(head[above:], stream)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    try:
        for row in rows:
            if any(row[len(heading) :]):
                raise csv.Error("more cells than the heading has")
            if row != heading:  # files that were joined repeat it
                yield from (row[index] for index in columns if index < len(row))
    except csv.Error as error:
        raise TextFileError(
            f"{name}, line {above + rows.line_num}: {error}; put such text in double quotes, "
            "and double any quotes within it"
        ) from error


def _heading(lines: list[str], name: str, field: str) -> _Heading:
    """The first line with a cell named `field`."""
    widest: list[str] = []
    for index, line in enumerate(lines):
        for delimiter in _DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            if _key(field) in map(_key, cells):
                return _Heading(index, delimiter, cells)
            widest = max(widest, cells, key=len) if index == 0 else widest
    raise _no_field(name, field, widest[:_FIELDS_SHOWN])


def _key(name: str) -> str:
    return name.strip().casefold()


def _no_field(name: str, field: str, others: Iterable[str]) -> TextFileError:
    known = ", ".join(filter(None, others))
    return TextFileError(
        f"{name}: it has no text in a field named {field!r}; "
        + (f"give --field one of: {known}" if known else "check the file and --field")
    )
