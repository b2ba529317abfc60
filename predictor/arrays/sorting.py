"""Sorting and grouping rows of small integers, which is most of what training does."""

from collections.abc import Sequence
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
Array = NDArray[Any]
Columns = Sequence[Array] | Array
_CHUNK = 1 << 15  # rows whose temporaries stay in the processor's cache


def sort_order(columns: Columns) -> Array:
    """The stable order of rows by their columns, like `np.lexsort` and several times faster.

    As many columns as fit share one 64-bit word with the row number, so that a plain vectorised
    sort does the work of an indirect one.
    """
    size = len(columns[0])
    if not size:
        return np.zeros(0, np.int64)
    row_bits = size.bit_length()
    pending = [(column, int(column.max()).bit_length()) for column in columns]
    order = None
    while pending:
        packed, used = [], row_bits
        while pending and used + pending[-1][1] <= 64:
            column, bits = pending.pop()
            packed.append((column, used))
            used += bits
        if not packed:  # one column alone is too wide
            column = pending.pop()[0]
            rows = np.argsort(column if order is None else column[order], kind="stable")
        else:
            keys = _keys(packed, order, size)
            keys.sort()
            keys &= (1 << row_bits) - 1
            rows = keys.view(np.int64)
        order = rows if order is None else order[rows]
    assert order is not None
    return order


def _keys(shifted: list[tuple[Array, int]], order: Array | None, size: int) -> Array:
    """Each row's number, with its columns shifted above it."""
    keys = np.arange(size, dtype=np.uint64)
    for start in range(0, size, _CHUNK):
        chunk = slice(start, start + _CHUNK)
        for column, shift in shifted:
            field = column[chunk if order is None else order[chunk]].astype(np.uint64)
            field <<= shift
            keys[chunk] |= field
    return keys


def run_starts(columns: Columns) -> Array:
    """A mask of the rows that differ from the row before."""
    starts = np.zeros(len(columns[0]), bool)
    starts[:1] = True
    for column in columns:
        starts[1:] |= column[1:] != column[:-1]
    return starts


def group(columns: Columns) -> tuple[Array, Array]:
    """One row number for each distinct row, in sorted order; and each row's group."""
    order = sort_order(columns)
    starts = run_starts([column[order] for column in columns])
    groups: Array = np.empty(len(order), np.int32 if len(order) < 1 << 31 else np.int64)
    groups[order] = np.cumsum(starts, dtype=groups.dtype)
    groups -= 1
    return order[starts], groups


def sums(groups: Array, values: Array, size: int) -> Array:
    """The total of `values` in each of `size` groups."""
    return np.bincount(groups, values, size).astype(np.result_type(values, np.int64), copy=False)


def ranks(sizes: Array) -> Array:
    """0, 1, ... within each of a series of runs."""
    places = np.arange(int(sizes.sum()))
    places -= np.repeat(np.cumsum(sizes) - sizes, sizes)
    return places


def narrow(values: Array) -> Array:
    """Non-negative integers in the smallest type that holds them."""
    return values.astype(np.min_scalar_type(int(values.max(initial=0))))


def concatenate_fields(parts: Sequence[T], axis: int = 0) -> T:
    """Join dataclasses whose fields are all arrays, field by field."""
    kind: Any = type(parts[0])
    columns = ([getattr(part, field.name) for part in parts] for field in fields(kind))
    return type(parts[0])(*(np.concatenate(column, axis) for column in columns))
