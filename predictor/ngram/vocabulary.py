"""Tokens, their ids, and the code points that stand for them in trie keys."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from enum import Enum
from functools import lru_cache
from itertools import islice

import marisa_trie

from ..text.units import spelling
from .container import Array


class Marker(Enum):
    """Tokens that no text spells. The value is the id."""

    UNK = 0
    BOS = 1
    EOS = 2

    def __str__(self) -> str:
        return ("<unk>", "<s>", "</s>")[self.value]

    __repr__ = __str__


UNK, BOS, EOS = Marker
UNK_ID, BOS_ID, EOS_ID, FIRST_TEXT_ID = range(4)
Token = str | Marker

# One code point per token, and Unicode has 1,112,063 of them besides NUL and the surrogates.
MAX_TOKENS = 1_100_000
FIRST_SURROGATE, SURROGATES = 0xD800, 0x800
_CACHED_TOKENS = 1 << 14


def code(token_id: int) -> str:
    point = token_id + 1
    return chr(point if point < FIRST_SURROGATE else point + SURROGATES)


class Vocabulary:
    """Maps tokens to ids and back without loading them into Python objects."""

    def __init__(self, arrays: dict[str, Array]) -> None:
        self._arrays = arrays  # marisa keeps no reference to the memory that it maps
        self._trie = marisa_trie.Trie().map(arrays["trie"])
        self._ids, self._trie_ids = arrays["ids"], arrays["trie_ids"]
        if not len(self._trie) == len(self._ids) == len(self._trie_ids):
            raise ValueError("the vocabulary's sections differ in length")
        cached = lru_cache(_CACHED_TOKENS)
        self.id = cached(self.uncached_id)
        self.text = cached(self._text)
        self.code = cached(lambda token: code(self.uncached_id(token)))
        self.starting_with = cached(self._starting_with)
        self._spelling = cached(lambda token_id: spelling(self._text(token_id)))

    def __len__(self) -> int:
        return FIRST_TEXT_ID + len(self._ids)

    def __iter__(self) -> Iterator[Token]:
        yield from Marker
        yield from map(self._trie.restore_key, self._trie_ids)

    def knows(self, token: str) -> bool:
        return self.id(token) != UNK_ID

    def prefixes(self, text: str) -> list[tuple[int, int]]:
        """The length and id of each token that `text` starts with. It must hold no surrogate."""
        found = self._trie.iter_prefixes_with_ids(text)
        return [(len(token), self._ids[index]) for token, index in found]

    def begun(self, prefixes: Iterable[str]) -> list[str]:
        """Those of the prefixes with which some token starts, letter for letter."""
        return [prefix for prefix in prefixes if next(self._trie.iterkeys(prefix), None)]

    def extending(self, prefix: str, limit: int) -> list[tuple[str, int]]:
        """Up to so many longer tokens that start with the prefix, with their ids."""
        found = islice(self._trie.iteritems(prefix), limit)
        return [(token, self._ids[index]) for token, index in found if token != prefix]

    def spelled(self, keys: str) -> range:
        """The ids of the words with exactly this `spelling`."""
        ids = self.starting_with(keys)
        return ids[: bisect_right(ids, keys, key=self._spelling)]

    def with_either_i(self, keys: str) -> list[str]:
        """The keys with each i dotted or dotless, in every way that some `spelling` starts."""
        starts = [""]
        for key in keys:
            longer = [start + each for start in starts for each in ("iı" if key in "iı" else key)]
            starts = [*filter(self.starting_with, longer)]
        return starts

    def _starting_with(self, keys: str) -> range:
        """The ids of the words whose `spelling` starts so. Ids must be in typing order."""
        narrows = 1 < len(keys) < 32  # the cached range of the keys before; bounds the recursion
        ids = self.starting_with(keys[:-1]) if narrows else range(FIRST_TEXT_ID, len(self))
        first = bisect_left(ids, keys, key=self._spelling)
        return ids[first : bisect_left(ids, keys + "\U0010ffff", first, key=self._spelling)]

    def uncached_id(self, token: Token) -> int:
        if isinstance(token, Marker):
            return token.value
        try:
            index = self._trie.get(token)
            return UNK_ID if index is None else int(self._ids[index])
        except UnicodeEncodeError:  # a lone surrogate raises, even on lookup
            return UNK_ID

    def _text(self, token_id: int) -> str:
        return str(self._trie.restore_key(self._trie_ids[token_id - FIRST_TEXT_ID]))
