"""All the keys of a marisa trie, read from its bytes without making a Python object of each.

A trie numbers its nodes breadth first, and stores its shape as a LOUDS bit string. An edge's label
is one byte, or a link to a longer string. Those strings are in a further trie, which is read from a
node up to the root; or, after the last trie, in a tail of strings that each end in a zero byte.
"""

import numpy as np

from .sorting import Array

_HEADER_BYTES = 16


def code_points(trie: memoryview, longest: int) -> Array:
    """The keys in the order of their ids, each followed by 0. None has over `longest` bytes."""
    width = longest + 1
    strings, terminal = _nodes(_Reader(trie[_HEADER_BYTES:]), width, upwards=False)
    padded = strings.take(np.flatnonzero(terminal)).view(np.uint8)
    kept = padded != 0
    kept[longest::width] = True
    return np.frombuffer(padded[kept].tobytes().decode().encode("utf-32-le"), np.uint32)


class _Reader:
    """Reads marisa's three kinds of vector, one after another."""

    def __init__(self, data: memoryview) -> None:
        self._rest = np.frombuffer(data, np.uint8)

    def vector(self) -> Array:
        size = self._number(8)
        data, self._rest = self._rest[:size], self._rest[size + -size % 8 :]
        return data

    def bits(self) -> Array:
        data, size, _ones = self.vector(), self._number(4), self._number(4)
        for _index in ("rank", "select 0", "select 1"):
            self.vector()
        return np.unpackbits(data, bitorder="little")[:size].view(bool)

    def packed_integers(self) -> Array:
        data = np.concatenate([self.vector(), np.zeros(8, np.uint8)])
        bits, mask, size = self._number(4), self._number(4), self._number(8)
        starts = np.arange(size) * bits
        words = np.ndarray(len(data) - 7, "<i8", data, strides=(1,))
        integers: Array = words[starts >> 3] >> (starts & 7) & mask
        return integers

    def _number(self, size: int) -> int:
        data, self._rest = self._rest[:size], self._rest[size:]
        return int.from_bytes(data.tobytes(), "little")


def _nodes(reader: _Reader, width: int, upwards: bool) -> tuple[Array, Array]:
    """The string that each node spells, and whether a key ends there."""
    louds, terminal, linked = reader.bits(), reader.bits(), np.flatnonzero(reader.bits())
    labels = reader.vector()
    links = reader.packed_integers() << 8 | labels[linked]
    tail, _end_flags = reader.vector(), reader.bits()  # only keys with zero bytes need the flags
    strings = np.zeros(len(labels), f"S{width}")
    strings.view(np.uint8)[width::width] = labels[1:]
    if len(tail):
        strings[linked] = _tail_strings(tail, links, width)
    elif len(links):
        strings[linked] = _nodes(reader, width, upwards=True)[0].take(links)
    parents = np.flatnonzero(louds) - np.arange(1, len(labels) + 1)
    start = 1
    while start < (stop := int(np.searchsorted(parents, start))):  # the nodes of one depth
        above, own = strings.take(parents[start:stop]), strings[start:stop]
        own[:] = np.strings.add(own, above) if upwards else np.strings.add(above, own)
        start = stop
    return strings, terminal


def _tail_strings(tail: Array, starts: Array, width: int) -> Array:
    ends = np.flatnonzero(tail == 0)
    lengths = ends[np.searchsorted(ends, starts)] - starts
    rows = tail.take(starts[:, None] + np.arange(width), mode="clip")
    rows *= np.arange(width) < lengths[:, None]
    return rows.view(f"S{width}").ravel()
