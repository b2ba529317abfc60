"""The demo: a small editor around `InputMethod`."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from statistics import median

from prompt_toolkit import Application
from prompt_toolkit.filters import Condition
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.key_binding import KeyBindingsBase, merge_key_bindings
from prompt_toolkit.layout import Dimension, FormattedTextControl, Layout
from prompt_toolkit.layout.containers import ConditionalContainer, FloatContainer, HSplit, Window
from prompt_toolkit.output import Output

from predictor import Predictor, PredictorError
from predictor.editors.prompt import InputMethod
from predictor.files.printable import printable

from . import chrome
from .editing import editing_keys, key_table
from .recovery import RecoveryLog
from .sheet import Sheet
from .view import View
from .why import explanation

_ESCAPE_SECONDS = 0.03  # how long Esc waits to see whether it is the start of a chord
_TIMED_KEYS = 25
_PANEL = Dimension(weight=20)  # where rows are short, a panel gets them before the text does
_NOTICE = Dimension(weight=400)  # and a notice before a panel

Rows = list[StyleAndTextTuples]


class Demo:
    """`save` writes the text somewhere and says what it did. Call `close` however `run` ends."""

    def __init__(
        self,
        predictors: Mapping[str, Predictor],
        text: str = "",
        save: Callable[[str], str] | None = None,
        output: Output | None = None,
        recovery: RecoveryLog | None = None,
    ) -> None:
        self._names = {predictor: name for name, predictor in predictors.items()}
        self._save, self._recovery = save, recovery
        self._notice = ""
        self._panel: Callable[[], Rows] | None = None
        self._times: deque[float] = deque(maxlen=_TIMED_KEYS)
        self._key_began = 0.0
        self.sheet = Sheet(text, before_moving=lambda: self.method.finish(pause=True))
        self.method: InputMethod = InputMethod(
            [*self._names], self.sheet.buffer, active=True, notify=self.notify
        )
        self._view = View(self.sheet, self.method)
        self.app: Application[bool] = Application(
            Layout(FloatContainer(self._body(), [self.method.floating_bar(False)])),
            chrome.STYLE,
            full_screen=True,
            output=output,
            key_bindings=self._keys(),
        )
        self.app.ttimeoutlen = self.app.timeoutlen = _ESCAPE_SECONDS
        self.app.key_processor.before_key_press += self._before_key
        self.app.key_processor.after_key_press += self._after_key

    def run(self) -> bool:
        """Whether the user finished the text, rather than broke off."""
        try:
            return self.app.run()
        except EOFError:
            return False

    def close(self) -> None:
        self.method.finish()
        for predictor in self._names:
            predictor.close()

    def notify(self, message: str) -> None:
        """Show a message until the next key. Any thread may call this."""
        self._notice = printable(message)
        self.app.invalidate()

    def _body(self) -> HSplit:
        def predictions() -> Rows:
            return [[] if self.method.composing else self.method.bar(self._width)]

        def panel() -> Rows:
            return [[], *self._panel()] if self._panel else []

        def footer() -> Rows:
            seconds = median(self._times) if self._times else None
            name = self._names[self.method.context.predictor]
            return [
                [("class:rule", "─" * self._width)],
                chrome.status(self.method, name, seconds, self._width),
                chrome.hints(self.method, self._save is not None, self._width),
            ]

        notice = FormattedTextControl(lambda: [("class:notice", self._notice)])
        return HSplit(
            [
                Window(self._view, dont_extend_height=True),
                _window(predictions, height=1),
                ConditionalContainer(_window(panel, _PANEL), Condition(lambda: bool(self._panel))),
                Window(height=Dimension(preferred=0)),
                ConditionalContainer(
                    Window(notice, height=_NOTICE, wrap_lines=True, dont_extend_height=True),
                    Condition(lambda: bool(self._notice)),
                ),
                _window(footer, height=3),
            ]
        )

    @property
    def _width(self) -> int:
        return self.app.output.get_size().columns

    def _keys(self) -> KeyBindingsBase:
        commands = {
            "f1": lambda: self._toggle(chrome.help_rows),
            "f2": lambda: self._toggle(self._why),
            "c-s": self._save_now,
            "c-l": lambda: self.app.renderer.clear(),
            "c-d c-q": lambda: self.app.exit(result=True),
            "c-c <sigint>": lambda: self.app.exit(result=False),
        }
        return merge_key_bindings(
            [
                editing_keys(self.sheet, self._view, self.method),
                self.method.key_bindings,
                key_table(commands, eager=True),
            ]
        )

    def _why(self) -> Rows:
        return explanation(self.method, self._width)

    def _toggle(self, panel: Callable[[], Rows]) -> None:
        self._panel = None if self._panel == panel else panel

    def _save_now(self) -> None:
        if self._save is None:
            self.notify("No file was named, so the text is printed when you leave.")
            return
        self.method.finish(pause=True)
        try:
            self.notify(self._save(self.sheet.text))
        except PredictorError as error:
            self.notify(str(error))
            return
        if self._recovery:
            self.sheet.take_edits()  # they are saved too
            self._recovery.discard()

    def _before_key(self, _sender: object) -> None:
        self._notice = ""
        self._key_began = time.perf_counter()

    def _after_key(self, _sender: object) -> None:
        self.sheet.after_key()
        edits = self.sheet.take_edits()
        if self._recovery:
            self._recovery.record(self.sheet, edits, self.method.composing or "")
        _ = self.method.update  # so that the time shown includes catching up with an edit
        self._times.append(time.perf_counter() - self._key_began)


def _window(rows: Callable[[], Rows], height: int | Dimension) -> Window:
    def text() -> StyleAndTextTuples:
        return [fragment for row in rows() for fragment in [*row, ("", "\n")]][:-1]

    return Window(FormattedTextControl(text), height=height, dont_extend_height=True)
