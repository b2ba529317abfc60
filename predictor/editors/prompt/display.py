"""Drawing at the cursor, and just under it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from prompt_toolkit.application import get_app
from prompt_toolkit.filters import is_done
from prompt_toolkit.formatted_text import (
    StyleAndTextTuples,
    fragment_list_to_text,
    fragment_list_width,
)
from prompt_toolkit.layout import FormattedTextControl, Window
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.processors import Processor, Transformation, TransformationInput
from prompt_toolkit.layout.screen import Char, Screen, WritePosition
from prompt_toolkit.layout.utils import explode_text_fragments

from .cells import cells

_LABEL = 3  # cells before the first candidate, which lines up with the first letter
_WIDEST = 100  # a long sentence and its rivals fit


class Inline(NamedTuple):
    fragments: StyleAndTextTuples
    cursor: int  # in characters

    @property
    def text(self) -> str:
        return fragment_list_to_text(self.fragments)


@dataclass
class InlineProcessor(Processor):
    inline: Callable[[], Inline]

    def apply_transformation(self, line: TransformationInput) -> Transformation:
        if line.lineno != line.document.cursor_position_row or is_done():
            return Transformation(line.fragments)
        inline = self.inline()
        at, length = line.source_to_display(line.document.cursor_position_col), len(inline.text)
        characters = explode_text_fragments(line.fragments)
        return Transformation(
            [*characters[:at], *inline.fragments, *characters[at:]],
            lambda i: i if i < at else i + (inline.cursor if i == at else length),
            lambda i: i if i < at else max(at, i - length),
        )


class Bar(Window):
    """Stays under the start of the preedit, where a plain `Float` would move with every key."""

    def __init__(
        self, row: Callable[[int], StyleAndTextTuples], inline: Callable[[], Inline]
    ) -> None:
        self._row, self._inline = row, inline
        self._control = FormattedTextControl()
        super().__init__(self._control, height=1)

    def write_to_screen(
        self,
        screen: Screen,
        mouse_handlers: MouseHandlers,
        write_position: WritePosition,
        parent_style: str,
        erase_bg: bool,
        z_index: int | None,
    ) -> None:
        line, inline = write_position, self._inline()
        self._control.text = row = self._row(min(line.width, _WIDEST))
        width = min(fragment_list_width(row), line.width)
        cursor = screen.get_cursor_position(get_app().layout.current_window)
        start = cursor.x - cells(inline.text[: inline.cursor]) - _LABEL
        left = max(line.xpos, min(start, line.xpos + line.width - width))
        under = screen.data_buffer[line.ypos]
        if width and left and under[left - 1].width > 1:  # half covered, it would shift the bar
            under[left - 1] = Char(" ")
        if width and not under[left + width].char:
            under[left + width] = Char(" ")
        place = WritePosition(left, line.ypos, width, 1)
        super().write_to_screen(screen, mouse_handlers, place, parent_style, True, z_index)
