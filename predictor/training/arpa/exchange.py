"""ARPA files in and out."""

import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any, NoReturn, TextIO

import numpy as np
from xopen import xopen

from ...errors import PredictorError
from ...files.atomic import StrPath, check_not_input, permissions_of, replacing
from ...files.printable import UNPRINTABLE
from ...files.reading import text_files
from ...ngram.model import MAX_ORDER, Model
from ...ngram.vocabulary import BOS_ID, FIRST_TEXT_ID, UNK_ID, Marker
from ...text import units
from ..numbering import check_vocabulary_size
from ..packing import Description
from ..sorting import Array, group, narrow
from ..table import Rows, Table, id_map
from ..unpacking import ModelSource, as_model, unpack
from .fields import FieldIds, Fields

_ZERO = -99.0  # ARPA's log10 of 0
_UNLISTED = -100.0  # KenLM's score for a token that the unigrams lack
_BLOCK = 1 << 19
_MARKERS = [str(marker) for marker in Marker]
_UNSAFE = re.compile(UNPRINTABLE.pattern + r"| |<(?=U\+[0-9A-F]{4}>)|^<(?=(?:/?s|unk|UNK)>\Z)")
_ESCAPE = re.compile(r"<U\+((?:00[0-9]|20[26])[0-9A-F])>")
_COMPRESSIONS: dict[str, Any] = {".gz": "gz", ".bz2": "bz2", ".xz": "xz"}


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
    return read_arpa(path, unit, unknown, compact, encoding).compile(output)


def read_arpa(
    path: StrPath,
    unit: str | None = None,
    unknown: str | None = None,
    compact: bool = False,
    encoding: str | None = None,
) -> Table:
    if Path(path).is_dir():
        raise PredictorError(f"{path} is a folder; name an ARPA file")
    with text_files([path], encoding) as (file,), file.open() as stream:
        table = _Reader(stream, file.name, unknown).read(unit, compact)
    return replace(table, about=replace(table.about, permissions=permissions_of([path])))


def export_arpa(model: ModelSource, output: StrPath) -> None:
    """Write a model as ARPA, compressed if `output` ends in .gz, .bz2 or .xz."""
    compression = _COMPRESSIONS.get(Path(output).suffix)
    model = as_model(model)
    check_not_input(output, [model.path])
    blocks = arpa_text(model)
    with replacing(output, model.permissions) as file:
        if compression is None:
            file.writelines(blocks)
            return
        with xopen(file, "wb", format=compression, threads=0) as stream:
            stream.writelines(blocks)


def arpa_text(model: ModelSource) -> Iterator[bytes]:
    model = as_model(model)
    if model.smoothing == "backoff" and model.order > 3:
        warnings.warn(
            "ARPA cannot say all that `backoff` smoothing does above order 3: "
            "a sentence whose opening was never seen will score lower",
            stacklevel=2,
        )
    table = unpack(model)
    escaped = [_UNSAFE.sub(lambda m: f"<U+{ord(m[0]):04X}>", token) for token in table.tokens]
    words = np.array(_MARKERS + escaped, object)
    # A context must stand on a line of its own, to carry its back-off weight.
    written = [*table.listed]
    for k in reversed(range(1, len(written) - 1)):
        written[k] = written[k] | (table.backoffs[k] != 0)
        written[k][table.links[k + 1].prefixes[written[k + 1]]] = True
    sizes = "".join(f"ngram {n}={rows.sum()}\n" for n, rows in enumerate(written, 1))
    yield f"# unit: {table.about.unit}\n\\data\\\n{sizes}".encode()
    for k, level in enumerate(table.links):
        yield f"\n\\{k + 1}-grams:\n".encode()
        line = "%.7g\t" + " ".join(["%s"] * (k + 1)) + "\t%.7g" * (k + 1 < len(written)) + "\n"
        everything = np.flatnonzero(written[k])
        for rows in np.split(everything, range(_BLOCK // 8, len(everything), _BLOCK // 8)):
            columns = [table.logprobs[k][rows].clip(_UNLISTED, 0), *words[level.grams[:, rows]]]
            columns[0][np.isneginf(table.logprobs[k][rows])] = _ZERO
            if k + 1 < len(written):
                columns.append(table.backoffs[k][rows].clip(min=_ZERO))
            yield "".join(
                map(line.__mod__, zip(*(c.tolist() for c in columns), strict=True))
            ).encode()
    yield b"\n\\end\\\n"


class _Reader:
    def __init__(self, stream: TextIO, name: str, unknown: str | None) -> None:
        self._stream, self._name, self._unknown = stream, name, unknown
        self._line = 0  # the number of the last line handled
        self._pending = b""
        markers = {text.encode(): index for index, text in enumerate(_MARKERS)}
        if unknown is None:
            markers[b"<UNK>"] = UNK_ID
        else:
            del markers[b"<unk>"]
            markers[unknown.encode(errors="replace")] = UNK_ID
        self._ids = FieldIds(markers, FIRST_TEXT_ID)
        self._lines: dict[int, Array] = {}  # for each order, the line of each n-gram

    def read(self, unit: str | None, compact: bool) -> Table:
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
        orders = [
            Rows(ids[rows.grams], rows.logprobs, rows.backoffs, rows.counts) for rows in orders
        ]
        logprobs, backoffs = np.full(len(ids), _UNLISTED), np.zeros(len(ids))
        logprobs[BOS_ID] = _ZERO
        given = orders[0].grams[0]
        logprobs[given], backoffs[given] = orders[0].logprobs, orders[0].backoffs
        orders[0] = Rows(np.arange(len(ids))[None], logprobs, backoffs, np.zeros(len(ids), int))
        table = Table.from_rows(Description(len(sizes), unit, "arpa", 0, compact), ordered, orders)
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
        while match := re.fullmatch(
            r"ngram\s+(\d{1,9})\s*=\s*(\d{1,18})", line := self._next_line()
        ):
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
        grams = np.concatenate([rows.grams for rows, _ in parts], axis=1)
        self._lines[order] = narrow(lines)
        logprobs = np.concatenate([rows.logprobs for rows, _ in parts])
        backoffs = np.concatenate([rows.backoffs for rows, _ in parts])
        return Rows(grams, logprobs, backoffs, np.zeros(size, np.int64))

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
        backoffs[weighted] = self._numbers(
            fields[firsts[weighted] + order + 1], lines[weighted], 100
        )
        return Rows(np.stack(grams), logprobs, backoffs, lines[:0]), lines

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
