"""The values of any slice of an array, least first, at a cost that its length does not affect.

The array is cut into blocks. A sparse table (Bender and Farach-Colton 2000) names the block that
holds the minimum of any run of blocks; taking that block leaves a shorter run on each side.
"""

from collections.abc import Iterator
from heapq import heapify, heappop, heappush

from ..ngram.container import Array

BLOCK = 16  # part of the file format


class RangeMinimum:
    def __init__(self, values: Array, minima: Array, table: Array) -> None:
        self._values, self._minima, self._table = values, minima, table
        blocks = len(values) // BLOCK
        if len(minima) != blocks or len(table) != blocks * blocks.bit_length():
            raise ValueError("the queries' sections differ in length")

    def ascending(self, span: range) -> Iterator[int]:
        values = self._values
        first, stop = -(-span.start // BLOCK), span.stop // BLOCK
        if first >= stop:
            yield from sorted(values[span.start : span.stop])
            return
        ready = [*values[span.start : first * BLOCK], *values[stop * BLOCK : span.stop]]
        heapify(ready)
        runs = [self._run(first, stop)]
        while runs or ready:
            if runs and (not ready or runs[0][0] < ready[0]):
                _, block, first, stop = heappop(runs)
                for value in values[block * BLOCK : (block + 1) * BLOCK]:
                    heappush(ready, value)
                if first < block:
                    heappush(runs, self._run(first, block))
                if block + 1 < stop:
                    heappush(runs, self._run(block + 1, stop))
            yield heappop(ready)

    def _run(self, first: int, stop: int) -> tuple[int, int, int, int]:
        """The minimum of these blocks and the block that holds it, then the run's own bounds."""
        minima, level = self._minima, (stop - first).bit_length() - 1
        row = level * len(minima)
        left, right = self._table[row + first], self._table[row + stop - (1 << level)]
        block = left if minima[left] <= minima[right] else right
        return minima[block], block, first, stop
