"""Sentences to arrays of a model's token ids, by way of the trainer's coders."""

from collections import defaultdict
from collections.abc import Iterator
from functools import cached_property
from itertools import chain, repeat
from typing import TYPE_CHECKING, Any

import numpy as np

from ...arrays.coders import LINE_END, CharacterCoder, WordCoder
from ...arrays.sorting import Array
from ...files.spooling import SpooledLine
from ...text import units
from ...text.blocks import BLOCK, clean_blocks
from ..vocabulary import EOS_ID

if TYPE_CHECKING:
    from ..model import Model

_NOT_LOOKED_UP = -1
_REMEMBERED_CHUNKS = 1 << 20  # each takes about 300 bytes; past this the coder starts afresh


class Encoder:
    """Gives the ids that `Model.ids` does, but looks up each distinct token only once."""

    def __init__(self, model: "Model") -> None:
        self._model = model
        self._start_afresh(opening=True)

    def encode(self, sentences: list[Any]) -> Iterator[tuple[Array, Array]]:
        """Blocks of ids, with where sentences end in each. A long sentence takes several."""
        unit, first = self._model.unit, sentences[0]
        if isinstance(first, SpooledLine):
            yield from self._long(first.parts())
        elif not all(issubclass(kind, str) for kind in set(map(type, sentences))):
            rows = [[*self._model.ids(sentence)] for sentence in sentences]
            yield np.fromiter(chain(*rows), np.int64), np.cumsum([*map(len, rows)]) - 1
        elif len(sentences) == 1 and len(first) > BLOCK:
            yield from self._long(first[at : at + BLOCK] for at in range(0, len(first), BLOCK))
        else:
            space = units.edge_space(unit)
            if "\n" in (text := "".join(sentences)) or "\r" in text:
                sentences = [*map(units.one_line, sentences)]
            stripped = map(str.strip, sentences, repeat(space))
            lines = [line if line.isascii() else units.normalise(line, unit) for line in stripped]
            yield self._block("\n".join([*lines, ""]))

    def _long(self, parts: Iterator[str]) -> Iterator[tuple[Array, Array]]:
        blocks = filter(None, clean_blocks(_on_one_line(parts), self._model.unit))
        return map(self._block, chain([next(blocks, "\n")], blocks))  # a blank one still ends

    def _start_afresh(self, opening: bool) -> None:
        model = self._model
        self._coder = WordCoder(model.unit, self._split, opening) if model.spaced else None
        self._words: list[str] = []  # by number, from that of the line end
        self._ids = np.full(LINE_END + 2, _NOT_LOOKED_UP)  # by code
        self._ids[LINE_END] = EOS_ID

    def _block(self, text: str) -> tuple[Array, Array]:
        if self._coder is not None and len(self._coder) > _REMEMBERED_CHUNKS:
            self._start_afresh(self._coder.opening)
        codes = (CharacterCoder() if self._coder is None else self._coder).encode(text)
        if (highest := int(codes.max(initial=0))) >= len(self._ids):
            self._ids = np.pad(self._ids, (0, highest), constant_values=_NOT_LOOKED_UP)
        ids = self._ids.take(codes)
        if len(rows := np.flatnonzero(ids == _NOT_LOOKED_UP)):
            new = [*set(codes[rows].tolist())]
            self._ids[new] = [*map(self._model.vocabulary.uncached_id, self._tokens(new))]
            ids[rows] = self._ids[codes[rows]]
        return ids, np.flatnonzero(ids == EOS_ID)

    def _tokens(self, codes: list[int]) -> list[str]:
        if self._coder is None:
            return [*map(chr, codes)]
        words = self._words
        words += self._coder.words(len(words))
        numbered = (divmod(code - LINE_END, 2) for code in codes)
        return [self._fold(words[n]) if opening else words[n] for n, opening in numbered]

    def _split(self, chunk: str) -> list[str]:
        if chunk.isascii() or chunk.isalpha():  # no vocabulary cuts these further
            return units.split(chunk, "word")
        return [*units.known_words(chunk, self._model.vocabulary.knows)]

    def _fold(self, word: str) -> str:
        """As `Model.fold`, whose search of the vocabulary is slow for so many words."""
        return self._model.commonest(self._forms.get(self._model.casing.lower(word), [word]))

    @cached_property
    def _forms(self) -> dict[str, list[str]]:
        forms = defaultdict(list)
        for token in self._model.vocabulary:
            if isinstance(token, str):
                forms[self._model.casing.lower(token)].append(token)
        return forms


def _on_one_line(parts: Iterator[str]) -> Iterator[str]:
    """`units.one_line` for a text in parts, which may fall between a CR and its LF."""
    previous = ""
    for part in parts:
        yield units.one_line(part.removeprefix("\n") if previous.endswith("\r") else part)
        previous = part
