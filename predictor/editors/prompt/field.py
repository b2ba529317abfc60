"""A buffer as one predictor sees it: mirrored in a `Document`, and learned from."""

from prompt_toolkit.buffer import Buffer

from ...predictor import Predictor
from ...text.edits import Edit, difference
from ...user.document import Document
from .adapters import before_cursor
from .authorship import Authorship

# Typed text is learned only this far behind the cursor, or when the text is finished, so that what
# is deleted or corrected in the meantime never is. Till then the document does the ranking.
_GRACE = 400


class Field:
    def __init__(self, predictor: Predictor, buffer: Buffer) -> None:
        self.predictor, self.buffer = predictor, buffer
        self._document = predictor.document(buffer.text)
        self._text = buffer.text
        self._authorship = Authorship(len(buffer.text))
        self._last_commit = range(0)
        buffer.on_text_changed += lambda _: self._catch_up()

    @property
    def document(self) -> Document:
        self._catch_up()  # `Buffer.reset` fires no event
        return self._document

    @property
    def before(self) -> str:
        return before_cursor(self.buffer.document)

    @property
    def place(self) -> tuple[str, int]:
        """Equal for as long as nothing is edited and the cursor stays."""
        return self.buffer.text, self.buffer.cursor_position

    def write(self, text: str, replaces: int = 0) -> None:
        """Insert what the user typed or accepted, in place of so many characters."""
        self._catch_up()
        self.buffer.delete_before_cursor(replaces)
        self.buffer.insert_text(text)
        cursor = self.buffer.cursor_position
        self._authorship.claim(max(0, cursor - len(text)), cursor)
        if text[-1:].isspace() and cursor > _GRACE:
            self._learn(cursor - _GRACE)

    def commit(self, text: str) -> None:
        """Insert what a composition has just finished, and has therefore taught."""
        start = self.buffer.cursor_position
        self.buffer.insert_text(text)
        self._last_commit = range(start, start + len(text))

    def finish(self, pause: bool) -> None:
        """The text stands as it is: learn the rest, and take nothing back if it is cleared."""
        self._catch_up()
        self._learn(len(self._text), self.buffer.cursor_position if pause else None)
        self._last_commit = range(0)

    def _learn(self, stop: int, growing: int | None = None) -> None:
        for text, context in self._authorship.take(self._text, stop, growing):
            self.predictor.learn(text, context)
            self._last_commit = range(0)  # `undo` would now take back this lesson

    def _catch_up(self) -> None:
        if (text := self.buffer.text) == self._text:
            return
        edit = difference(self._text, text, self.buffer.cursor_position)
        self._text = text
        self._document.edit(edit.start, edit.end, edit.inserted)
        self._authorship.follow(edit)
        self._reconsider_commit(edit)

    def _reconsider_commit(self, edit: Edit) -> None:
        """Deleting from a commit at once, or after one more character, takes back its lesson."""
        commit = self._last_commit
        if edit.start == commit.stop and len(edit.removed + edit.inserted) == 1:
            return
        if not edit.inserted and edit.start in commit:
            self.predictor.undo()
        self._last_commit = range(0)
