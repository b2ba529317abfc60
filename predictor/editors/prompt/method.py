"""An `InputContext` on a prompt_toolkit buffer. What the keys do is in `input/keymap.py`."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from prompt_toolkit import filters
from prompt_toolkit.buffer import Buffer
from prompt_toolkit.filters import Condition, Filter, FilterOrBool
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import KEY_ALIASES, Keys
from prompt_toolkit.layout import ConditionalContainer, Float

from ...files.printable import printable, without_surrogates
from ...input.context import InputContext, Update
from ...input.languages import Mode
from ...predictor import Predictor
from ...suggestion import Suggestion
from .display import Bar, Inline, InlineProcessor
from .row import Row, marked

_NAMES = {key.value: key.value for key in Keys} | {v: k for k, v in KEY_ALIASES.items()}
_PICKED = "underline class:predictor.picked"
_KEYS = "#0087d7 underline class:predictor.keys"
_MARKS = {"doubtful": "#d75f00 class:predictor.doubtful", "focus": "reverse class:predictor.focus"}
_GHOST = "#8a8a8a class:predictor.ghost"


class InputMethod:
    """Pinyin where the model suits it, numbered predictions, ghost text and learning.

    Give an application its `key_bindings`, the buffer's control its `processor`, and a
    `FloatContainer` its `floating_bar()`. `attach` does all that for a `PromptSession`.
    """

    def __init__(
        self,
        predictor: Predictor | Sequence[Predictor],
        buffer: Buffer,
        *,
        predict: bool = True,
        active: FilterOrBool | None = None,
        notify: Callable[[str], None] = lambda message: None,
    ) -> None:
        """By default it is active while the buffer has the focus and takes text."""
        self.buffer, self._notify = buffer, notify
        self.active = takes_text(buffer) if active is None else filters.to_filter(active)
        self._row = Row()
        predictors = [predictor] if isinstance(predictor, Predictor) else predictor
        self.context = InputContext(*predictors, predict=predict, fit=self._row.fit)
        self._place: tuple[str, int] | None = None  # the text and cursor that the context last saw
        self._update = self.context.view()
        self.key_bindings = self._bindings()
        self.processor = InlineProcessor(self.inline)

    @property
    def update(self) -> Update:
        """What is on show. The program may have changed the buffer since the last key."""
        text, cursor = place = self.buffer.text, self.buffer.cursor_position
        if place != self._place and not self._update.preedit:
            self._place = place
            self._update = self.context.set_text_before(text[:cursor], text[cursor:])
        return self._update

    @property
    def composing(self) -> str | None:
        return self._update.preedit or None

    @property
    def chosen(self) -> Suggestion | None:
        """The highlighted candidate or prediction."""
        update = self.update
        return update.candidates[update.highlight] if update.candidates else None

    @property
    def converts(self) -> bool:
        return self.context.mode is not Mode.ENGLISH

    @converts.setter
    def converts(self, wanted: bool) -> None:
        if wanted != self.converts:
            self.switch()

    def takes(self, key: str) -> bool:
        return bool(self.update) and self.context.takes(key)  # `update` catches up with the buffer

    def press(self, key: str, more: bool = False) -> bool:
        """Gives whether that was all; if not, the key should now do what it usually does."""
        return self._apply(lambda: self.context.press(key, more)).handled

    def type(self, character: str, more: bool = False) -> None:
        if not self.press(character, more):
            self.buffer.insert_text(without_surrogates(character))

    def paste(self, text: str) -> None:
        """Insert text as it is. It is never learned."""
        self.finish(pause=True)
        self.buffer.insert_text(re.sub("\r\n?", "\n", without_surrogates(text)))

    def switch(self) -> None:
        """From pinyin to plain letters, or back."""
        self.press("switch")

    def finish(self, pause: bool = False) -> None:
        """Call when the text is sent. See `InputContext.finish`."""
        self._apply(lambda: self.context.finish(pause))

    def inline(self) -> Inline:
        """What stands at the cursor without being in the text: the preedit, or ghost text."""
        if not self.active():
            return Inline([], 0)
        if not (update := self.update).preedit:
            return Inline([(_GHOST, update.ghost or "")], 0)
        preedit, picked = printable(update.preedit), update.picked
        fragments: StyleAndTextTuples = [(_PICKED, preedit[:picked]), (_KEYS, preedit[picked:])]
        if update.focus:
            fragments = marked(preedit, _PICKED, [(_MARKS[kind], at) for kind, at in update.marks])
        return Inline(fragments, update.preedit_cursor)

    def bar(self, width: int) -> StyleAndTextTuples:
        """The candidates or the predictions, as a row of at most so many cells."""
        if not self.active():
            return []
        if width != self._row.width:  # digits pick from what fits
            self._row.width = width
            self._update = self.context.view()
        return self._row.fragments(self.update)

    def floating_bar(self, predictions: bool = True) -> Float:
        """The bar just under the cursor; with `predictions` off, only while composing."""
        shown = self.active & Condition(lambda: predictions or bool(self.composing))
        bar = ConditionalContainer(Bar(self.bar, self.inline), shown & ~filters.is_done)
        return Float(bar, left=0, right=0, height=1, ycursor=True, transparent=True)

    def _bindings(self) -> KeyBindings:
        keys, active, keymap = KeyBindings(), self.active, self.context.keymap
        composing = active & Condition(lambda: bool(self.composing))

        def add(sequence: list[str], name: str, when: Filter, eager: bool) -> None:
            @keys.add(*sequence, filter=when & Condition(partial(self.takes, name)), eager=eager)
            def _(event: KeyPressEvent) -> None:
                if not self.press(name):  # the context no longer takes it, so the program gets it
                    event.key_processor.feed_multiple(event.key_sequence, first=True)

        def starts_undo_step(event: KeyPressEvent) -> bool:
            return self.converts or not (event.is_repeat and event.data.isalnum())

        @keys.add(Keys.Any, filter=active, save_before=starts_undo_step)
        def _(event: KeyPressEvent) -> None:
            if not isinstance(event.key_sequence[0].key, Keys):
                waiting = event.key_processor.input_queue
                self.type(event.data, more=bool(waiting) and not isinstance(waiting[0].key, Keys))

        @keys.add("escape", filter=composing, eager=True)
        def _(event: KeyPressEvent) -> None:
            waiting = event.key_processor.input_queue
            # Alt-1 picks, as 1 does.
            if not (waiting and f"m-{waiting[0].key}" in keymap.composing):
                self.press("escape")

        keys.add(Keys.BracketedPaste, filter=active)(lambda event: self.paste(event.data))
        for key, name in _NAMES.items():
            if name in keymap.direct:
                add([key], name, active, eager=True)
            elif name != "escape" and (name in keymap.composing or name.startswith(("c-", "s-"))):
                add([key], name, composing, eager=True)
        for name in keymap.direct:
            if name.startswith("m-"):  # in Vi mode, Esc and then a digit or an f is a command
                add(["escape", name[2:]], name, active & filters.emacs_mode, eager=False)
        return keys

    def _apply(self, act: Callable[[], Update]) -> Update:
        _ = self.update  # catches up with the buffer first
        self._update = update = act()
        self._place = None
        if update.erase:
            self.buffer.delete_before_cursor(update.erase)
        if update.commit:
            self.buffer.insert_text(update.commit)
        if update.notice:
            self._notify(update.notice)
        return update


def takes_text(buffer: Buffer) -> Filter:
    return filters.has_focus(buffer) & (filters.emacs_insert_mode | filters.vi_insert_mode)
