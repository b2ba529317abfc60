"""Fields between ASCII spaces, as ids or numbers, without making a Python object of each."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import count
from math import nan
from typing import Any

import numpy as np

from .sorting import Array

_KEY_BYTES = 16  # a field of up to 15 bytes, and its length
_SLOT_BITS = 19
_MIXERS = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xC2B2AE3D27D4EB4F)  # any large odd numbers
_FIRST_BYTES = np.array([(1 << 8 * n) - 1 for n in range(9)], np.uint64)
_EACH_BYTE = 0x0101010101010101


@dataclass(frozen=True)
class Fields:
    data: bytes  # padded, so that a key can be read at any field
    starts: Array
    lengths: Array

    @classmethod
    def split(cls, text: bytes) -> "Fields":
        """The fields of `text.split()`. They start one byte later in `data`."""
        data = b"".join([b" ", text, b" " * _KEY_BYTES])
        codes = np.frombuffer(data, np.uint8)
        space = (codes == ord(" ")) | (codes - np.uint8(ord("\t")) <= ord("\r") - ord("\t"))
        edges = np.flatnonzero(space[1:] != space[:-1])
        return cls(data, edges[::2] + 1, edges[1::2] - edges[::2])

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, chosen: Array) -> "Fields":
        return Fields(self.data, self.starts[chosen], self.lengths[chosen])

    def texts(self) -> list[bytes]:
        spans = zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)
        return [self.data[start:stop] for start, stop in spans]

    def words(self, skip: Any) -> Array:
        """Eight bytes from within each field, with zeros past its end."""
        everywhere = np.ndarray(len(self.data) - 7, "<u8", self.data, strides=(1,))
        words: Array = everywhere[self.starts + skip]
        words &= _FIRST_BYTES.take(self.lengths - skip, mode="clip")
        return words

    def floats(self) -> Array:
        """NaN for what is no number. The usual shape, as in -1.2345678, is read in bulk."""
        codes = np.frombuffer(self.data, np.uint8)
        negative = codes[self.starts] == ord("-")
        first = self.starts + negative
        units, decimals = codes[first] - np.uint8(ord("0")), self.lengths - negative - 2
        zeros = _FIRST_BYTES.take(decimals, mode="clip") & np.uint64(ord("0") * _EACH_BYTE)
        digits = self.words(negative + 2) ^ zeros
        above_nine = (digits | digits + np.uint64(6 * _EACH_BYTE)) & np.uint64(0xF0 * _EACH_BYTE)
        usual = (units < 10) & (above_nine == 0) & (decimals <= 8)
        usual &= (codes[first + 1] == ord(".")) | (decimals == -1)
        # Neighbouring digits join into pairs, the pairs into fours, and the fours into one number.
        for width, mask in ((1, 0x00FF00FF00FF00FF), (2, 0x0000FFFF0000FFFF), (4, 0xFFFFFFFF)):
            digits = (digits * 10**width + (digits >> 8 * width)) & np.uint64(mask)
        values: Array = (units * 1e8 + digits.view(np.int64)) / np.where(negative, -1e8, 1e8)
        values[~usual] = list(map(_float, self[~usual].texts()))
        return values


class FieldIds:
    """Numbers fields as they first appear: a dictionary, behind a cache that NumPy can search."""

    def __init__(self, given: dict[bytes, int], first: int) -> None:
        self.known = defaultdict(count(first).__next__, given)
        self._low, self._high = np.zeros((2, 1 << _SLOT_BITS), np.uint64)
        self._ids = np.zeros(1 << _SLOT_BITS, np.uint32)

    def __call__(self, fields: Fields) -> Array:
        low, high = fields.words(0), fields.words(8)
        high |= np.minimum(fields.lengths, _KEY_BYTES).astype(np.uint64) << 56
        slots = ((low + high * _MIXERS[0]) * _MIXERS[1] >> 64 - _SLOT_BITS).view(np.int64)
        ids: Array = self._ids[slots]
        hit = (self._low[slots] == low) & (self._high[slots] == high)
        missed = np.flatnonzero(~hit | (fields.lengths >= _KEY_BYTES))
        ids[missed] = list(map(self.known.__getitem__, fields[missed].texts()))
        new = missed[fields.lengths[missed] < _KEY_BYTES]
        slots = slots[new]
        self._low[slots], self._high[slots], self._ids[slots] = low[new], high[new], ids[new]
        return ids


def _float(text: bytes) -> float:
    try:
        return float(text)
    except ValueError:
        return nan
