"""Fits an input method to a `PromptSession`."""

from collections.abc import Sequence
from typing import Any

from prompt_toolkit import PromptSession
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition, is_done, is_true
from prompt_toolkit.key_binding import merge_key_bindings
from prompt_toolkit.layout import ConditionalContainer, FloatContainer, HSplit, Window

from ...predictor import Predictor
from .method import InputMethod, takes_text

_ESCAPE_SECONDS = 0.05  # by default Esc waits half a second for the rest of a sequence


def attach(
    session: PromptSession[Any], predictor: Predictor | Sequence[Predictor], *, predict: bool = True
) -> InputMethod:
    """Give the session pinyin, predictions and ghost text. A password prompt gets none of them."""
    app, buffer, root = session.app, session.default_buffer, session.layout.container
    active = takes_text(buffer) & Condition(lambda: not is_true(session.is_password))
    method = InputMethod(predictor, buffer, predict=predict, active=active)
    assert app.key_bindings and isinstance(root, HSplit)
    app.key_bindings = merge_key_bindings([app.key_bindings, method.key_bindings])
    app.ttimeoutlen = _ESCAPE_SECONDS
    session.input_processors = [*(session.input_processors or []), method.processor]
    # On the terminal's last line, the bar needs a row under the input.
    root.children.insert(1, ConditionalContainer(Window(height=1), active & ~is_done))
    session.layout.container = FloatContainer(root, [method.floating_bar()])

    accept = buffer.accept_handler

    def learn_and_accept(buffer: Buffer) -> bool:
        method.finish()
        return bool(accept and accept(buffer))

    def cancel(_: object) -> None:
        if method.composing:
            method.press("escape")

    buffer.accept_handler = learn_and_accept
    app.on_reset += cancel
    return method
