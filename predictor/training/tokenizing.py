"""Stage 1: a share of the text becomes a file of local token codes."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from ..arrays.coders import LINE_END, CharacterCoder, WordCoder
from ..arrays.sorting import Array
from ..errors import PredictorError, TextFileError
from ..text import units
from ..text.blocks import BLOCK, clean_blocks
from .counted import counted_blocks
from .formats import texts
from .inputs import Input
from .progress import Meter

MAX_DISTINCT = 20_000_000  # tokens counted before rare ones are dropped; each takes about 200 bytes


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
            if isinstance(coder, WordCoder):
                check_distinct(len(coder))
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
                parts: Iterator[str] = iter(partial(stream.read, BLOCK), "")
                if each.format != "text":
                    parts = texts(stream, name, each.format, each.field)
                for block in clean_blocks(parts, unit):
                    pending.append(block)
                    size += len(block)
                    if size >= BLOCK // 2:
                        yield "".join(pending), None
                        pending, size = [], 0
        except TextFileError as error:
            if not each.file.in_folder:
                raise
            failed[name] = error
    yield "".join(pending), None
