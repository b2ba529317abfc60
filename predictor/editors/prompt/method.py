"""An input method for one buffer: its state, its keys and its display, in one object."""

import re
from collections.abc import Callable

from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import (
    Condition,
    Filter,
    FilterOrBool,
    emacs_insert_mode,
    has_focus,
    to_filter,
    vi_insert_mode,
)
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.layout import Float

from ...files.printable import printable
from ...predictor import Predictor
from ...suggestion import Suggestion
from ...user.teacher import MAX_ENTRY
from .bindings import bind
from .display import Inline, InlineProcessor, under_cursor
from .field import Field
from .menu import Menu
from .pinyin import Composing, Pinyin
from .predictions import Predictions

_PICKED = "underline class:predictor.picked"
_KEYS = "#0087d7 underline class:predictor.keys"
_GHOST = "#8a8a8a class:predictor.ghost"
_SURROGATE = re.compile("[\ud800-\udfff]")  # how bytes that are not UTF-8 arrive


class InputMethod:
    """Pinyin where the model suits it, numbered predictions, ghost text and learning.

    Give an application its `key_bindings`, the buffer's control its `processor`, and a
    `FloatContainer` its `floating_bar()`. `attach` does all that for a `PromptSession`.
    """

    def __init__(
        self,
        predictor: Predictor,
        buffer: Buffer,
        *,
        predict: bool = True,
        active: FilterOrBool | None = None,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        """By default it is active while the buffer has the focus and takes text."""
        self.predictor, self.predict, self._notify = predictor, predict, notify
        self.converts = predictor.types_pinyin  # whether letters are pinyin just now
        self.active = takes_text(buffer) if active is None else to_filter(active)
        self.width = 80  # of the bar when last drawn: digits pick from what it showed
        self.field = Field(predictor, buffer)
        self.predictions = Predictions(self.field)
        self._pinyin = Pinyin(self.field)
        self.key_bindings = bind(self)
        self.processor = InlineProcessor(self.inline)

    @property
    def composing(self) -> Composing | None:
        return self._pinyin.composing

    @property
    def menu(self) -> Menu | None:
        if self.composing:
            return self.composing.menu
        return self.predictions.offer.menu if self.predict else None

    @property
    def chosen(self) -> Suggestion | None:
        """The highlighted candidate or prediction."""
        return self.menu.chosen if self.menu else None

    @property
    def ghost(self) -> str:
        return self.predictions.ghost if self.predict and not self.composing else ""

    def type(self, key: str) -> None:
        """Handle one character from the keyboard."""
        key = _SURROGATE.sub("\ufffd", key)
        if self.converts:
            self._pinyin.type(key, self.width)
        else:
            self.predictions.type(key)

    def paste(self, text: str) -> None:
        """Insert text as it is. It is never learned."""
        self.keep_letters()
        self.field.buffer.insert_text(re.sub("\r\n?", "\n", _SURROGATE.sub("\ufffd", text)))

    def switch(self) -> None:
        """From pinyin to plain letters, or back."""
        self.keep_letters()
        self.converts = self.predictor.types_pinyin and not self.converts

    def keep_letters(self) -> None:
        if self.composing:
            self.composing.keep_letters()

    def cancel(self) -> None:
        if self.composing:
            self.composing.composition.clear()

    def drop(self) -> None:
        """Unlearn the highlighted suggestion, and take it off this menu.

        It is not blocked: one slip on 的 would hide every sentence that has it.
        """
        if self.menu and (chosen := self.chosen):
            self.menu.drop(chosen.text)
            self.predictions.hide_ghost()
            if chosen.text.strip() and chosen.text.isprintable():
                self.predictor.forget(chosen.text[:MAX_ENTRY], wait=False)
                self._notify(f"Forgot {chosen.text}. Hide it: predictor user block")

    def finish(self, pause: bool = False) -> None:
        """Call when the text is sent: keeps pending letters, and learns what was typed.

        At a `pause`, such as a save, the word at the cursor is left: it may become an address yet.
        """
        self.keep_letters()
        self.field.finish(pause)

    def inline(self) -> Inline:
        """What stands at the cursor without being in the text: the preedit, or ghost text."""
        if not self.active():
            return Inline([], 0)
        if not self.composing:
            return Inline([(_GHOST, self.ghost)], 0)
        composition = self.composing.composition
        preedit, picked = printable(composition.preedit), len(composition.picked)
        fragments: StyleAndTextTuples = [(_PICKED, preedit[:picked]), (_KEYS, preedit[picked:])]
        return Inline(fragments, composition.preedit_cursor)

    def bar(self, width: int) -> StyleAndTextTuples:
        """The candidates or the predictions, as a row of at most so many cells."""
        self.width = width
        return self.menu.fragments(width) if self.menu and self.active() else []

    def floating_bar(self, predictions: bool = True) -> Float:
        """The bar just under the cursor; with `predictions` off, only while composing."""
        shown = self.active & Condition(lambda: predictions or bool(self.composing))
        return under_cursor(self.bar, self.inline, shown)


def takes_text(buffer: Buffer) -> Filter:
    return has_focus(buffer) & (emacs_insert_mode | vi_insert_mode)
