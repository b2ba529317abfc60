"""Which characters of a text the user typed, so that nothing pasted or loaded is learned."""

import re
from collections.abc import Iterator

from ...text.edits import Edit

_FOREIGN, _TYPED, _TAUGHT = b"\0", b"\1", b"\2"
_TYPED_RUN = re.compile(_TYPED + b"+")
_WHOLE_PIECES = re.compile(r"(?<!\S)\S.*(?<=\S)(?!\S)", re.DOTALL)
_CONTEXT = 200  # characters in which "password:" or the like may announce a secret
_NEIGHBOURS = re.compile(r"(?:\S+\s+){0,2}\Z")
# A word is learned with the two tokens before it. These stand in for two that are not the user's.
_STAND_INS = ". . "


class Authorship:
    """A mark for each character, which moves with it through every edit."""

    def __init__(self, length: int) -> None:
        self._marks = bytearray(_FOREIGN * length)

    def follow(self, edit: Edit) -> None:
        self._marks[edit.start : edit.end] = _FOREIGN * len(edit.inserted)

    def claim(self, start: int, end: int) -> None:
        self._marks[start:end] = _TYPED * (end - start)

    def take(self, text: str, stop: int, growing: int | None) -> Iterator[tuple[str, str]]:
        """Each typed stretch before `stop` with its context, once.

        A stretch is cut only at white space, so the filter for secrets sees a password whole.
        A piece that ends at `growing` is not whole yet.
        """
        first = self._marks.find(_TYPED, 0, stop)
        runs = [run.span() for run in _TYPED_RUN.finditer(self._marks, first, stop) if first >= 0]
        for start, end in runs:
            cut_short = end == growing or bool(text[end : end + 1].strip())
            while cut_short and end > start and not text[end - 1].isspace():
                end -= 1
            if pieces := _WHOLE_PIECES.search(text, start, end):
                self._marks[start:end] = _TAUGHT * (end - start)
                yield pieces[0], self._context(text, pieces.start())

    def _context(self, text: str, start: int) -> str:
        line = text[max(0, start - _CONTEXT) : start].rpartition("\n")[2]
        neighbours = _NEIGHBOURS.search(line)
        assert neighbours is not None
        own = _FOREIGN not in self._marks[start - len(neighbours[0]) : start]
        return line if own else line + _STAND_INS
