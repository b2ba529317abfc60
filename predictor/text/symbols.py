"""The emoji and symbols that a word stands for."""

from bisect import bisect_left
from functools import cache, lru_cache

from ..files.shipped import data_folder

TABLE = "symbols.tsv"  # a line of credits, then sorted lines of a word, a tab and its symbols


@lru_cache(maxsize=1024)
def symbols_for(word: str) -> tuple[str, ...]:
    """Best first, for a Simplified Chinese word or a lower-case English one. Most have none."""
    rows, start = _rows(), f"{word}\t"
    place = bisect_left(rows, start)
    if place < len(rows) and rows[place].startswith(start):
        return tuple(rows[place].removeprefix(start).split())
    return ()


@cache
def _rows() -> list[str]:
    """Left unparsed, because the first key waits for this: a dict takes twice as long to make."""
    return (data_folder() / TABLE).read_bytes().decode().splitlines()[1:]
