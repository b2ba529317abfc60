"""What a program reports of the text around its cursor."""

from collections import deque

from ...input.context import InputContext

_TAIL = 32  # characters by which a report is recognised
_LAG = 64  # keys by which a program may be behind


class Surroundings:
    """Programs do not wait for the engine, so a report may be several keys old.

    Such an echo of our own edits would set the context back, and unlearn what came after it.
    """

    def __init__(self) -> None:
        self.are_reported = False
        self._latest: tuple[str, str | None] = ("", None)
        self._is_news = False
        self._echoes: deque[str] = deque(maxlen=_LAG)

    def report(self, text: str, cursor: int, anchor: int) -> None:
        before = text[: min(cursor, anchor)]
        # With the text after it, a selection would look like a deletion.
        self._latest = before, text[cursor:] if cursor == anchor else None
        self.are_reported = True
        self._is_news = before[-_TAIL:] not in self._echoes
        while self._echoes and self._echoes[0] != before[-_TAIL:]:
            self._echoes.popleft()

    def expect(self, context: InputContext) -> None:
        """Call after each key."""
        tail, self._is_news = context.text_before[-_TAIL:], False
        if not self._echoes or self._echoes[-1] != tail:
            self._echoes.append(tail)

    def lose_place(self) -> None:
        """The text or the cursor has changed, and the context does not know how."""
        self._echoes.clear()
        self._is_news = True

    def tell(self, context: InputContext) -> None:
        if self._is_news:
            context.set_text_before(*self._latest)
