"""The keys of a plain text editor."""

from collections.abc import Callable, Mapping
from functools import partial

from prompt_toolkit.key_binding import KeyBindings

from predictor.editors.prompt import InputMethod

from .sheet import Sheet
from .view import View


def key_table(actions: Mapping[str, Callable[[], object]], eager: bool = False) -> KeyBindings:
    """Bindings from names such as "left c-b escape+b": alternatives, with + inside a sequence."""
    keys = KeyBindings()
    for names, action in actions.items():
        for name in names.split():
            keys.add(*name.split("+"), eager=eager)(partial(lambda act, _: act() and None, action))
    return keys


def editing_keys(sheet: Sheet, view: View, method: InputMethod) -> KeyBindings:
    buffer = sheet.buffer

    def move(offset: int) -> None:
        buffer.cursor_position += offset

    def word_start() -> int:
        return buffer.document.find_previous_word_beginning() or -buffer.cursor_position

    def word_end() -> int:
        rest = len(buffer.text) - buffer.cursor_position
        return buffer.document.find_next_word_ending(include_current_position=True) or rest

    def line_start() -> int:
        return buffer.document.get_start_of_line_position()

    def line_end() -> int:
        return buffer.document.get_end_of_line_position()

    return key_table(
        {
            "enter c-j": lambda: method.type("\n"),
            "tab": lambda: method.type("\t"),
            "backspace": buffer.delete_before_cursor,
            "delete": buffer.delete,
            "c-w escape+backspace": lambda: buffer.delete_before_cursor(-word_start()),
            "c-u": lambda: buffer.delete_before_cursor(-line_start()),
            "c-k": lambda: buffer.delete(line_end() or 1),
            "left c-b": lambda: move(-1),
            "right c-f": lambda: move(1),
            "c-left escape+left escape+b": lambda: move(word_start()),
            "c-right escape+right escape+f": lambda: move(word_end()),
            "home c-a": lambda: move(line_start()),
            "end c-e": lambda: move(line_end()),
            "up c-p": lambda: view.move_rows(-1),
            "down c-n": lambda: view.move_rows(1),
            "pageup": lambda: view.move_rows(-view.height),
            "pagedown": lambda: view.move_rows(view.height),
            "c-home": lambda: sheet.go_to(0),
            "c-end": lambda: sheet.go_to(len(sheet)),
            "c-z c-_": sheet.undo,
            "c-y": sheet.redo,
        }
    )
