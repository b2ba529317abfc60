"""The keys that it takes to get a clause right, by a typist who mends each wrong word in place."""

from itertools import accumulate
from typing import NamedTuple

from ..input.mending import Mending
from ..pinyin.composition import Composition
from ..pinyin.path import Word
from .clauses import Clause

_JUMPS = 3  # after so many Shift-Tabs, the typist goes on with Ctrl and an arrow
_PAGES = 10
_GIVING_UP = 30  # keys charged for a word that cannot be picked, such as one with a wrong reading


class Repair(NamedTuple):
    keys: int  # beyond the pinyin and the key that commits it
    wrong_words: int  # in the first candidate; neighbours count as one


def repair(composition: Composition, clause: Clause, page_size: int) -> Repair:
    """The composition has the clause's keys, and its syllables are one to a character."""
    starts = accumulate(map(len, clause.syllables), initial=0)
    places = {start: at for at, start in enumerate(starts)}

    def is_right(word: Word) -> bool:
        return word.stop in places and (
            word.start in places
            and word.text == clause.text[places[word.start] : places[word.stop]]
        )

    marks = "".join([" x"[not is_right(word)] for word in composition.sentence().words])
    keys = 0
    for _ in clause.text:
        if clause.text in [candidate.text for candidate in composition.candidates(page_size)]:
            return Repair(keys, len(marks.split()))
        mending = Mending(composition)
        words = mending.sentence.words
        if not (wrong := [at for at, word in enumerate(words) if not is_right(word)]):
            break
        keys += _focus(mending, wrong)
        rivals = [*map(mending.word, mending.rivals(_PAGES * page_size))]
        right = [at for at, word in enumerate(rivals) if is_right(word)]
        if not right:
            break
        # Of the right ones on the first page that has any, the longest mends the most.
        page = right[0] // page_size
        composition.pin(max([rivals[at] for at in right if at // page_size == page], key=_length))
        keys += page + 1
    return Repair(keys + _GIVING_UP, len(marks.split()))


def _focus(mending: Mending, wrong: list[int]) -> int:
    """Go to a wrong word, and give the keys that it took."""
    for keys in range(1, _JUMPS + 1):
        mending.move(None)
        if mending.at in wrong:
            return keys
    assert mending.at is not None
    offset = min([at - mending.at for at in wrong], key=abs)
    mending.move(offset)
    return _JUMPS + abs(offset)


def _length(word: Word) -> int:
    return len(word.text)
