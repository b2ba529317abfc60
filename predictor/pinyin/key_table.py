"""Texts or word ids by the keys that type them, in a lexicon file."""

from collections.abc import Iterator
from functools import lru_cache

import marisa_trie

from ..ngram.container import Array

COST_STEP = 1 / 16  # a stored byte times this is −log10 P


class KeyTable:
    """Keys are stored backwards, so that one search finds all that end at a place."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self._arrays = arrays  # marisa keeps no reference to the memory that it maps
        self._keys, self._texts = marisa_trie.Trie(), marisa_trie.Trie()
        if arrays:  # a set that an earlier release built has no tables
            self._keys.map(arrays["keys"])
            self._texts.map(arrays["texts"])
        self.texts = lru_cache(1 << 10)(self._look_up_texts)

    def __iter__(self) -> Iterator[str]:
        return (backwards[::-1] for backwards in self._keys.iterkeys())

    def ending(self, backwards: str) -> Iterator[tuple[str, int]]:
        """Given some keys backwards: each entry's keys that they end in, and its index."""
        found: Iterator[tuple[str, int]] = self._keys.iter_prefixes_with_ids(backwards)
        return found

    def values(self, index: int) -> list[tuple[int, float]]:
        """With their costs, in the order that they were written."""
        starts, values, costs = (self._arrays[name] for name in ("starts", "values", "costs"))
        return [(values[at], costs[at] * COST_STEP) for at in range(*starts[index : index + 2])]

    def _look_up_texts(self, keys: str) -> tuple[tuple[str, float], ...]:
        index = self._keys.get(keys[::-1])
        found = [] if index is None else self.values(index)
        return tuple([(self._texts.restore_key(value), cost) for value, cost in found])
