"""Stage 2: the shares' local codes get one numbering, in the order that tokens are typed."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress, count

import numpy as np

from ..arrays.coders import LINE_END
from ..arrays.sorting import Array, narrow, sums
from ..errors import PredictorError
from ..ngram.vocabulary import BOS_ID, EOS_ID, FIRST_TEXT_ID, MAX_TOKENS, UNK_ID
from ..text import units
from ..text.casing import casing_of
from .tokenizing import Share, check_distinct


@dataclass(frozen=True)
class Numbering:
    """Tokens too rare to keep are numbered after the rest: they still count in the estimates."""

    tokens: list[str]  # those kept; the first has FIRST_TEXT_ID
    counts: Array  # by id, markers and rare tokens included


class Numberer:
    """Takes shares one at a time, so that each token's text is held once."""

    def __init__(self, unit: str) -> None:
        self._unit = unit
        self._numbers: dict[str, int] = defaultdict(count().__next__)
        self._counts = np.zeros(0, np.int64)  # slot 2n: token n mid-sentence; 2n + 1: opening one
        self._ids = np.zeros(0, np.int64)
        self._lines = 0

    def add(self, share: Share) -> Array:
        """Returns the share's codes and their slots, to pass to `translation` after `finish`."""
        numbers = np.fromiter(map(self._numbers.__getitem__, share.tokens), np.int64)
        check_distinct(len(self._numbers))
        slots = 2 * numbers + share.opening
        self._counts = np.pad(self._counts, (0, 2 * len(self._numbers) - len(self._counts)))
        self._counts[slots] += share.counts
        self._lines += share.lines
        return narrow(np.stack([share.codes, slots]))

    def finish(self, min_count: int, allowed: Collection[str] | None = None) -> Numbering:
        """Tokens outside `allowed` become the unknown token."""
        if not self._lines:
            raise PredictorError(
                "the input is empty: there is no text to count; give a line or more"
            )
        texts = list(self._numbers)
        target = np.repeat(np.arange(len(texts)), 2)
        if self._unit == "word":
            target[1::2] = self._commonest_forms(texts)
        totals = sums(target, self._counts, len(texts))
        known = totals > 0
        if allowed is not None:
            known &= np.fromiter(map(allowed.__contains__, texts), bool, len(texts))
        kept = known & (totals >= min_count)
        check_vocabulary_size(int(kept.sum()))
        tokens = units.typing_order(list(compress(texts, kept.tolist())), self._unit)
        ordered = tokens + sorted(compress(texts, (known & ~kept).tolist()))
        ids = np.full(len(texts), UNK_ID)
        ids[list(map(self._numbers.__getitem__, ordered))] = FIRST_TEXT_ID + np.arange(len(ordered))
        counts = sums(ids, totals, FIRST_TEXT_ID + len(ordered))
        counts[[BOS_ID, EOS_ID]] = self._lines
        self._ids = ids[target].astype(np.min_scalar_type(len(counts)))
        return Numbering(tokens, counts)

    def translation(self, code_slots: Array) -> Array:
        """The id of each of a share's local codes."""
        codes, slots = code_slots
        ids = np.full(int(codes.max(initial=LINE_END)) + 1, EOS_ID, self._ids.dtype)
        ids[codes] = self._ids[slots]
        return ids

    def _commonest_forms(self, texts: list[str]) -> list[int]:
        """For each word, its commonest mid-sentence form in any letter case."""
        middle, opening = self._counts[::2].tolist(), self._counts[1::2].tolist()
        lower = [*map(casing_of(texts).lower, texts)]
        rarest_first = sorted(
            range(len(texts)), key=lambda n: (middle[n], 0 if middle[n] else opening[n], texts[n])
        )
        commonest = {lower[number]: number for number in rarest_first}
        return [commonest[word] for word in lower]


def check_vocabulary_size(size: int) -> None:
    if size > MAX_TOKENS:
        raise PredictorError(
            f"the vocabulary has {size:,} tokens, and a model holds at most {MAX_TOKENS:,}; "
            "drop the rarest, as with --min-count 2"
        )
