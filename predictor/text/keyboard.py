"""The slips that fingers make."""

from collections.abc import Iterator
from string import ascii_lowercase

_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
NEIGHBOURS = {
    key: row[max(at - 1, 0) : at] + row[at + 1 : at + 2]
    for row in _ROWS
    for at, key in enumerate(row)
}


def swapped(keys: str) -> Iterator[str]:
    for at in range(len(keys) - 1):
        yield keys[:at] + keys[at + 1] + keys[at] + keys[at + 2 :]


def mishit(keys: str) -> Iterator[str]:
    """With one key replaced by the one to its left or right."""
    for at, key in enumerate(keys):
        for neighbour in NEIGHBOURS.get(key, ""):
            yield keys[:at] + neighbour + keys[at + 1 :]


def one_edit(word: str, alphabet: str = ascii_lowercase, within: int = 64) -> list[str]:
    """With two letters swapped, or one dropped, added or replaced among the first `within`."""
    edits = [*swapped(word)]
    for at in range(min(len(word), within)):
        head, tail, rest = word[:at], word[at:], word[at + 1 :]
        edits.append(head + rest)
        edits += [head + letter + tail for letter in alphabet]
        edits += [head + letter + rest for letter in alphabet]
    return edits
