"""The text being edited, with undo.

prompt_toolkit copies, hashes and splits a buffer's whole text at every key, so the buffer holds
only the part around the cursor.
"""

from collections import deque
from collections.abc import Callable

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.document import Document

from predictor.text.edits import Edit, difference

_REACH = 24_000  # characters on either side of the cursor, after the buffer has been moved
_SLACK = 8_000  # how far the cursor may stray before it is moved again
_UNDO_STEPS = 1_000


class Sheet:
    def __init__(self, text: str, before_moving: Callable[[], None]) -> None:
        self.buffer = Buffer(multiline=True)
        self._before_moving = before_moving
        self._undo: deque[Edit] = deque(maxlen=_UNDO_STEPS)
        self._redo: deque[Edit] = deque()
        self._edits: list[Edit] = []
        self._head = self._tail = self._recorded = ""
        self._centre(text, len(text))

    @property
    def text(self) -> str:
        return self._head + self.buffer.text + self._tail

    @property
    def offset(self) -> int:
        """Where in the text the buffer starts."""
        return len(self._head)

    def __len__(self) -> int:
        return self.offset + len(self.buffer.text) + len(self._tail)

    def after_key(self) -> None:
        """Make what the key changed a step of undo, and keep the cursor well inside the buffer."""
        self._record()
        behind = self.buffer.cursor_position
        ahead = len(self.buffer.text) - behind
        nearest = min(behind if self._head else _REACH, ahead if self._tail else _REACH)
        if nearest < _REACH - _SLACK or max(behind, ahead) > _REACH + _SLACK:
            self._before_moving()  # which may write pending letters
            self._record()
            self._centre(self.text, self.offset + self.buffer.cursor_position)

    def take_edits(self) -> list[Edit]:
        """The changes since the last call, in order, undo and redo among them."""
        self._record()
        edits, self._edits = self._edits, []
        return edits

    def go_to(self, position: int) -> None:
        self._replace(position, position, "")

    def undo(self) -> None:
        if self._undo:
            self._redo.append(edit := self._undo.pop())
            self._apply(Edit(edit.start, edit.inserted, edit.removed))

    def redo(self) -> None:
        if self._redo:
            self._undo.append(edit := self._redo.pop())
            self._apply(edit)

    def _apply(self, edit: Edit) -> None:
        self._edits.append(edit)
        self._replace(edit.start, edit.end, edit.inserted)

    def _record(self) -> None:
        if (text := self.buffer.text) == self._recorded:
            return
        edit = difference(self._recorded, text, self.buffer.cursor_position)
        edit = edit._replace(start=self.offset + edit.start)
        self._edits.append(edit)
        if self._undo and _continues_word(last := self._undo[-1], edit):
            self._undo[-1] = last._replace(inserted=last.inserted + edit.inserted)
        else:
            self._undo.append(edit)
        self._redo.clear()
        self._recorded = text

    def _replace(self, start: int, end: int, new: str) -> None:
        text, left, right = self.buffer.text, start - self.offset, end - self.offset
        if left >= 0 and right <= len(text):
            self._show(text[:left] + new + text[right:], left + len(new))
        else:
            text = self.text
            self._before_moving()
            self._centre(text[:start] + new + text[end:], start + len(new))

    def _centre(self, text: str, cursor: int) -> None:
        start, stop = max(0, cursor - _REACH), cursor + _REACH
        self._head, self._tail = text[:start], text[stop:]
        self._show(text[start:stop], cursor - start)

    def _show(self, text: str, cursor: int) -> None:
        self.buffer.document = Document(text, cursor)
        self._recorded = text


def _continues_word(last: Edit, edit: Edit) -> bool:
    letters = last.inserted + edit.inserted
    adjacent = not (last.removed or edit.removed) and edit.start == last.start + len(last.inserted)
    return adjacent and len(edit.inserted) == 1 and letters.isalpha() and letters < "\u3000"
