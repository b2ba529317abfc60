"""A hash table that looks up a whole array of integers in a few passes."""

import numpy as np

from .sorting import Array

_MIXER = 0x9E3779B97F4A7C15  # 2⁶⁴ over the golden ratio; each overflow table uses a higher power
_SLOTS_PER_KEY = 3  # at least; more is no faster, because the table then leaves the cache


class HashTable:
    """Finds the positions of distinct 64-bit keys.

    Probing would take a pass for each step. Instead, keys that lose their slot to another go to a
    smaller overflow table, and the slot is marked so that only its searches go on there.
    """

    def __init__(self, keys: Array, depth: int = 1) -> None:
        self.keys = keys
        bits = (_SLOTS_PER_KEY * len(keys) + 1).bit_length()
        self._mixer, self._shift = np.uint64(pow(_MIXER, depth, 1 << 64)), np.uint64(64 - bits)
        slots, positions = self._slots(keys), np.arange(len(keys), dtype=np.int32)
        self._positions = np.zeros(1 << bits, np.int32)  # a marked one is stored as its complement
        self._positions[slots] = positions
        winners = self._positions.take(slots)
        self._losers = np.flatnonzero(winners != positions)
        winners, lost = winners[self._losers], keys[self._losers]
        if (keys[winners] == lost).any():
            raise ValueError("a key is listed twice")
        self._positions[slots[self._losers]] = ~winners
        self._overflow = HashTable(lost, depth + 1) if len(lost) else None

    def find(self, wanted: Array) -> Array:
        """The position of each, or −1."""
        if not len(self.keys):
            return np.full(len(wanted), -1)
        stored = self._positions.take(self._slots(wanted))
        positions: Array = (stored ^ stored >> 31).astype(np.int64)
        missed = self.keys.take(positions) != wanted
        positions |= -missed.view(np.int8)
        if self._overflow and len(rows := np.flatnonzero(missed & (stored < 0))):
            found = self._overflow.find(wanted.take(rows))
            positions[rows] = self._losers.take(found) | found >> 63
        return positions

    def _slots(self, keys: Array) -> Array:
        slots: Array = keys.view(np.uint64) * self._mixer
        slots >>= self._shift
        return slots.view(np.int64)
