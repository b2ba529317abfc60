"""One open text, and what each predictor has been told of it."""

from bisect import bisect_left
from dataclasses import dataclass

from ...predictor import Predictor
from ...text.hanzi import HANZI_RUN
from ...user.document import Document
from .text import Text


class Draft:
    def __init__(self, text: str, encoding: str) -> None:
        self.text = Text(text, encoding)
        self.settled = 0  # letters before this offset are not pinyin to convert
        self._mirrors: dict[Predictor, _Mirror] = {}

    def edit(self, start: int, end: int, new: str) -> None:
        self.text.replace(start, end, new)
        if start < self.settled:
            self.settled = 0
        for mirror in self._mirrors.values():
            mirror.edit(start, end, new)

    def rewrite(self, new: str) -> None:
        """Take the whole text anew, as the one edit that it amounts to."""
        old = self.text.read(0, len(self.text))
        start = _shared_length(old, new)
        kept = _shared_length(old[start:][::-1], new[start:][::-1])
        self.edit(start, len(old) - kept, new[start : len(new) - kept])

    def document(self, predictor: Predictor, cursor: int) -> Document:
        """Made on first use: only then is it known which part of a long text matters."""
        if (mirror := self._mirrors.get(predictor)) is None:
            document = predictor.document()
            document.edit(0, 0, self.text.read(0, len(self.text)))
            document.edit(cursor, cursor, "")
            mirror = self._mirrors[predictor] = _Mirror(document, cursor, cursor)
        if not mirror.lacks_only_letters():
            mirror.flush()
        return mirror.document


@dataclass(slots=True)
class _Mirror:
    """A document, and one edit that it has yet to hear of.

    Keys in a row merge into that edit. A document rereads its surroundings after each edit, and
    half a word teaches it nothing, so it hears of a word once, when the word is finished.
    """

    document: Document
    start: int
    end: int
    new: str = ""

    def edit(self, start: int, end: int, new: str) -> None:
        new_end = self.start + len(self.new)
        if start <= new_end and self.start <= end:
            self.new = self.new[: max(start - self.start, 0)] + new + self.new[end - self.start :]
            self.start, self.end = min(self.start, start), self.end + max(end - new_end, 0)
        else:
            self.flush()
            self.start, self.end, self.new = start, end, new

    def lacks_only_letters(self) -> bool:
        return self.start == self.end and self.new.isalpha() and not HANZI_RUN.search(self.new)

    def flush(self) -> None:
        if self.new or self.start < self.end:
            self.document.edit(self.start, self.end, self.new)
            self.start = self.end = self.start + len(self.new)
            self.new = ""


def _shared_length(one: str, other: str) -> int:
    lengths = range(1, min(len(one), len(other)) + 1)
    return bisect_left(lengths, True, key=lambda length: not one.startswith(other[:length]))
