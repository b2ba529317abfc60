"""Reads an ARPA file into a `Table` or a model."""

import re
from dataclasses import replace
from pathlib import Path
from typing import NoReturn, TextIO

import numpy as np

from ...arrays.fields import FieldIds, Fields
from ...arrays.sorting import Array, concatenate_fields, group, narrow
from ...errors import PredictorError
from ...files.atomic import StrPath, check_not_input, permissions_of
from ...files.reading import text_files
from ...ngram.model import MAX_ORDER, Model
from ...ngram.vocabulary import BOS_ID, FIRST_TEXT_ID, UNK_ID, Marker
from ...text import units
from ..numbering import check_vocabulary_size
from ..packing import Description
from ..table import Rows, Table, id_map

ZERO = -99.0  # ARPA's log10 of 0
UNLISTED = -100.0  # KenLM's score for a token that the unigrams lack
_BLOCK = 1 << 19
MARKERS = [str(marker) for marker in Marker]
_SIZE = re.compile(r"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})")
_ESCAPE = re.compile(r"<U\+((?:00[0-9]|20[26])[0-9A-F])>")


def import_arpa(
    path: StrPath,
    unit: str | None = None,
    unknown: str | None = None,
    *,
    compact: bool = False,
    encoding: str | None = None,
    output: StrPath | None = None,
) -> Model:
    """Compile an ARPA file. `unit` defaults to what our own exports state, else to `token`."""
    check_not_input(output, [path])
    table = read_arpa(path, unit, unknown, encoding)
    return table.stored(compact, keep_counts=False).compile(output)


def read_arpa(
    path: StrPath, unit: str | None, unknown: str | None, encoding: str | None = None
) -> Table:
    if Path(path).is_dir():
        raise PredictorError(f"{path} is a folder; name an ARPA file")
    with text_files([path], encoding) as (file,), file.open() as stream:
        table = _Reader(stream, file.name, unknown).read(unit)
    return replace(table, about=replace(table.about, permissions=permissions_of([path])))


class _Reader:
    def __init__(self, stream: TextIO, name: str, unknown: str | None) -> None:
        self._stream, self._name, self._unknown = stream, name, unknown
        self._line = 0  # the number of the last line handled
        self._pending = b""
        markers = {text.encode(): index for index, text in enumerate(MARKERS)}
        if unknown is None:
            markers[b"<UNK>"] = UNK_ID
        else:
            del markers[b"<unk>"]
            markers[unknown.encode(errors="replace")] = UNK_ID
        self._ids = FieldIds(markers, FIRST_TEXT_ID)
        self._lines: dict[int, Array] = {}  # for each order, the line of each n-gram

    def read(self, unit: str | None) -> Table:
        stated_unit = self._preamble()
        units.check_unit(unit := unit or stated_unit)
        sizes, heading = self._sizes()
        orders = []
        for order, size in enumerate(sizes, 1):
            if heading == f"\\{order}-grams:":
                orders.append(self._section(order, size))
                heading = self._next_line()
            elif size:
                self._fail(f"expected \\{order}-grams:")
            else:
                orders.append(self._parse(b"", order)[0])
        if heading != "\\end\\":
            self._fail("expected \\end\\, as the header lists no more orders")
        if self._unknown is not None and UNK_ID not in orders[0].grams:
            raise PredictorError(f"{self._name} has no token {self._unknown!r}; check --unknown")

        tokens = self._tokens(unit)
        ordered = units.typing_order(tokens, unit)
        ids = id_map(tokens, ordered)
        orders = [replace(rows, grams=ids[rows.grams]) for rows in orders]
        logprobs, backoffs = np.full(len(ids), UNLISTED), np.zeros(len(ids))
        logprobs[BOS_ID] = ZERO
        given = orders[0].grams[0]
        logprobs[given], backoffs[given] = orders[0].logprobs, orders[0].backoffs
        orders[0] = Rows(np.arange(len(ids))[None], logprobs, backoffs, np.zeros(len(ids), int))
        table = Table.from_rows(Description(len(sizes), unit, "arpa", 0), ordered, orders)
        self._check_distinct(given[None])
        for rows, listed in zip(orders[1:], table.listed[1:], strict=True):
            if np.count_nonzero(listed) < len(rows.logprobs):
                self._check_distinct(rows.grams)
        return table

    def _check_distinct(self, grams: Array) -> None:
        repeated = np.delete(self._lines[len(grams)], group(grams)[0])
        if len(repeated):
            self._fail("this n-gram is listed twice", repeated[0])

    def _preamble(self) -> str:
        unit = "token"
        while line := self._stream.readline(_BLOCK):
            self._line += 1
            if line.strip() == "\\data\\":
                return unit
            if line.startswith("# unit: "):
                unit = line.removeprefix("# unit: ").strip()
        raise PredictorError(f"{self._name} has no \\data\\ line; give a model in ARPA format")

    def _sizes(self) -> tuple[list[int], str]:
        sizes: list[int] = []
        while match := _SIZE.fullmatch(line := self._next_line()):
            if int(match[1]) != len(sizes) + 1 or len(sizes) == MAX_ORDER:
                self._fail(f"orders must run from 1 up to at most {MAX_ORDER}")
            sizes.append(int(match[2]))
        if not sizes or not sizes[0]:
            self._fail("expected `ngram 1=` and a count above 0")
        check_vocabulary_size(sizes[0] - FIRST_TEXT_ID)
        return sizes, line

    def _section(self, order: int, size: int) -> Rows:
        heading = self._line
        parts = [self._parse(b"", order)]
        while True:
            self._fill()
            match = b"\\" in self._pending and re.search(rb"\n[ \t]*\\", b"\n" + self._pending)
            end = match.start() if match else len(self._pending)
            parts.append(self._parse(self._pending[:end], order))
            self._pending = self._pending[end:]
            if match:
                break
        lines = np.concatenate([numbers for _, numbers in parts])
        if len(lines) != size:
            self._fail(
                f"the header promises {size:,} {order}-grams, but {len(lines):,} follow", heading
            )
        self._lines[order] = narrow(lines)
        return concatenate_fields([rows for rows, _ in parts], axis=-1)

    def _parse(self, block: bytes, order: int) -> tuple[Rows, Array]:
        """Whole lines of n-grams, and the line number of each."""
        fields = Fields.split(b"\n" + block)
        line_ends = np.flatnonzero(np.frombuffer(fields.data, np.uint8) == ord("\n"))
        bounds = np.searchsorted(fields.starts, line_ends)
        filled = np.flatnonzero(np.diff(bounds))
        firsts, widths, lines = bounds[filled], np.diff(bounds)[filled], self._line + 1 + filled
        self._line += len(bounds) - 1
        if len(bad := lines[(widths <= order) | (widths > order + 2)]):
            self._fail(f"expected a probability, {order} token(s) and perhaps a back-off", bad[0])

        grams = [self._ids(fields[firsts + k]) for k in range(1, order + 1)]
        check_vocabulary_size(len(self._ids.known) - FIRST_TEXT_ID - 1)
        logprobs = self._numbers(fields[firsts], lines, 1e-4).clip(max=0)
        backoffs, weighted = np.zeros(len(lines)), widths == order + 2
        last_fields = fields[firsts[weighted] + order + 1]
        backoffs[weighted] = self._numbers(last_fields, lines[weighted], 100)
        return Rows(np.stack(grams), logprobs, backoffs, np.zeros(len(lines), np.int64)), lines

    def _numbers(self, fields: Fields, lines: Array, highest: float) -> Array:
        values = fields.floats()
        if len(bad := np.flatnonzero(~(values <= highest))):
            text = fields[bad[:1]].texts()[0][:40].decode(errors="replace")
            self._fail(f"{text!r} is not a log10 probability or weight", lines[bad[0]])
        values[values < -1e30] = -np.inf
        return values

    def _tokens(self, unit: str) -> list[str]:
        texts = [text.decode() for text, index in self._ids.known.items() if index >= FIRST_TEXT_ID]
        tokens = [_ESCAPE.sub(lambda match: chr(int(match[1], 16)), text) for text in texts]
        if len(set(tokens)) < len(tokens):
            tokens = texts  # not our escapes after all
        limit = {"char": "\U0010ffff", "byte": "\xff"}.get(unit)
        if limit and (odd := next((t for t in tokens if len(t) > 1 or t > limit), None)):
            raise PredictorError(
                f"{self._name} has the token {odd[:40]!r}, which is not one {unit}; "
                "use --unit token, or name it with --unknown"
            )
        return tokens

    def _next_line(self) -> str:
        while True:
            self._fill()
            line, _, self._pending = self._pending.partition(b"\n")
            self._line += 1
            if line.strip():
                return line.decode().strip()

    def _fill(self) -> None:
        if not self._pending:
            text = self._stream.read(_BLOCK) + self._stream.readline()
            if not text.endswith("\n") and text.rpartition("\n")[2].strip() != "\\end\\":
                self._fail("the file is cut off before \\end\\", self._line + text.count("\n") + 1)
            self._pending = text.removesuffix("\n").encode() + b"\n"

    def _fail(self, cause: str, line: int | None = None) -> NoReturn:
        raise PredictorError(
            f"{self._name}, line {line or self._line}: {cause}; mend the file or export it again"
        )
