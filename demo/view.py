"""Shows the rows around the cursor, with the preedit or ghost text among them."""

from typing import Any

from prompt_toolkit.data_structures import Point
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import UIContent, UIControl

from predictor.editors.prompt import InputMethod
from predictor.editors.prompt.cells import cells

from .sheet import Sheet
from .wrapping import displayed, rows_around


class View(UIControl):
    """Unlike a `BufferControl`, it wraps at words, and its cost does not grow with a line."""

    def __init__(self, sheet: Sheet, method: InputMethod) -> None:
        self._sheet, self._method = sheet, method
        self._width, self.height = 80, 1
        self._top = 0  # the first character on the screen
        self._column, self._column_held_at = 0, -1

    def is_focusable(self) -> bool:
        return True

    def preferred_height(self, width: int, max_available_height: int, *_: Any, **__: Any) -> int:
        text, cursor = self._with_inline()[:2]
        rows = rows_around(text, cursor, width, max_available_height)[0]
        return min(len(rows), max_available_height)

    def create_content(self, width: int, height: int) -> UIContent:
        self._width, self.height = width, height
        text, cursor, styled = self._with_inline()
        rows, own = rows_around(text, cursor, width, height)
        first = sum(row.stop <= self._top - self._sheet.offset for row in rows)
        first = max(0, own - height + 1, min(first, own, len(rows) - height))
        self._top = self._sheet.offset + rows[first].start
        shown = rows[first : first + height]

        def line(number: int) -> StyleAndTextTuples:
            start, stop = shown[number].start, shown[number].stop
            fragments: StyleAndTextTuples = [
                (style, displayed(text[max(start, part.start) : min(stop, part.stop)]))
                for style, part in styled
            ]
            return [*fragments, ("", " ")]  # a cell for the cursor

        column = len(displayed(text[rows[own].start : cursor]))
        return UIContent(line, len(shown), Point(column, own - first))

    def move_rows(self, count: int) -> None:
        """Move the cursor down, or up if negative, keeping its column over shorter rows."""
        buffer = self._sheet.buffer
        text, cursor = buffer.text, buffer.cursor_position
        rows, own = rows_around(text, cursor, self._width, abs(count))
        if self._sheet.offset + cursor != self._column_held_at:
            self._column = cells(displayed(text[rows[own].start : cursor]))
        row = rows[max(0, min(own + count, len(rows) - 1))]
        cursor = max(at for at in row if cells(displayed(text[row.start : at])) <= self._column)
        buffer.cursor_position, self._column_held_at = cursor, self._sheet.offset + cursor

    def _with_inline(self) -> tuple[str, int, list[tuple[str, range]]]:
        """The text as it is shown, the cursor in it, and the style of each part."""
        buffer, inline = self._sheet.buffer, self._method.inline()
        cursor = buffer.cursor_position
        text, styled = "", []
        parts = [("", buffer.text[:cursor]), *inline.fragments, ("", buffer.text[cursor:])]
        for style, part, *_ in parts:
            styled.append((style, range(len(text), len(text) + len(part))))
            text += part
        return text, cursor + inline.cursor, styled
