"""Hands the focused field's keys to an `InputContext`, and collects the signals that answer."""

from collections.abc import Callable, Sequence

from ...input.context import InputContext, Update
from ...input.languages import Mode
from ...predictor import Predictor
from ...settings import Settings
from . import drawing, keys, wire
from .surroundings import Surroundings
from .wire import Signal

# The predictors, and a message about any that failed to load.
Loader = Callable[[], tuple[Sequence[Predictor], str]]

_UNTOUCHED_PURPOSES = (2, 3, 4, 8, 9)  # digits, a number, a phone number, a password, a PIN
_PRIVATE, _HIDDEN_TEXT = 1 << 11, 1 << 12  # hints
_SURROUNDING_TEXT, _SYNCHRONOUS = 1 << 5, 1 << 7  # capabilities
_FOLLOWED = ("backspace", "left", "right")  # keys whose effect is the same in every program


class Engine:
    """The daemon moves one engine from field to field. Only the user's switches go with it."""

    def __init__(self, load: Loader) -> None:
        self._load = load
        self.signals: list[Signal] = []  # to send before the reply
        self.late_signals: list[Signal] = []  # to send once the program has acted on those
        self._mode = self._pinyin_mode = Mode.CHINESE
        self._chose_predictions: bool | None = None
        self._is_full_width: bool | None = None  # of punctuation, once a field has had the focus
        self._purpose = self._hints = self._capabilities = 0
        self._drawn = drawing.BLANK
        self._context: InputContext | None = None
        self._surroundings = Surroundings()
        self._is_composing = self._is_shift_alone = False

    def process_key(self, symbol: int, code: int, state: int, more: bool = False) -> bool:
        """Whether the key is used up. With `more`, a letter is waiting, and will draw the page."""
        if self._is_untouched or not self._load()[0]:
            return False
        if state & keys.RELEASE:
            if symbol in keys.SHIFT_KEYS and self._is_shift_alone:
                self._is_shift_alone = False
                self.press("switch")
            return False
        is_alone = not state & (keys.SHIFT | keys.CONTROL | keys.ALT | keys.SUPER)
        self._is_shift_alone = symbol in keys.SHIFT_KEYS and is_alone
        if symbol in keys.MODIFIER_KEYS:
            return False
        key = keys.key_name(symbol, state)
        if key == "c-t" and self._settings.switch_keys == Settings().switch_keys:
            key = keys.UNKNOWN  # on a desktop it opens a tab
        is_direct = self._mode is Mode.ENGLISH and not self._predicts
        is_direct |= bool(state & keys.CAPS_LOCK) and not self._is_composing
        if is_direct and key not in self._settings.switch_keys:
            self.reset()
            return False
        handled = self.press(key, more)
        if self.late_signals and not handled:  # it would overtake them
            self.late_signals += _stroke(symbol, code, state)
        return handled or bool(self.late_signals)

    def press(self, key: str, more: bool = False) -> bool:
        context = self._current_context()
        update = context.press(key, more)
        self._apply(update, more)
        self._is_full_width = context.is_full_width
        self._surroundings.expect(context)
        if not update.handled and len(key) > 1 and key not in _FOLLOWED:
            context.finish()  # Enter may send the text, which is then gone but was meant
            self.reset()
        return update.handled

    def click(self, index: int, _button: int, _state: int) -> None:
        self.browse(f"m-{index + 1}")

    def browse(self, key: str) -> None:
        """The panel's buttons may be pressed just after the page has gone."""
        if self._context and self._context.takes(key):
            self.press(key)

    def choose(self, item: str, checked: int) -> None:
        """From the menu. Panels also report the radio item that lost its check."""
        if item == drawing.PREDICTIONS:
            if self._context:
                self._apply(self._context.finish())
            self._chose_predictions = bool(checked)
            self.reset()
            self._show_menu()
        elif checked and item in list(Mode) and self._load()[0]:
            self._apply(self._current_context().set_mode(item))

    def focus_in(self) -> None:
        self.leave()
        menu = wire.property_list(drawing.menu(self._mode, self._predicts))
        self.signals += [Signal("RegisterProperties", "v", (menu,))]
        self.signals += [Signal("RequireSurroundingText")]  # each program must be asked anew
        self._draw((drawing.BLANK[0], drawing.note(self._load()[1]), drawing.BLANK[2]))

    def leave(self) -> None:
        """Nothing is committed: by now it would land in the next field."""
        self._surroundings = Surroundings()
        self.reset()

    def reset(self) -> None:
        self._context, self._is_composing, self._is_shift_alone = None, False, False
        self._surroundings.lose_place()
        self._draw(drawing.BLANK)

    def set_content_type(self, purpose: int, hints: int) -> None:
        """The daemon tells only of changes, so this outlasts the focus."""
        if (purpose, hints) != (self._purpose, self._hints):
            self._purpose, self._hints = purpose, hints
            (self.leave if self._is_untouched else self.reset)()

    def set_capabilities(self, capabilities: int) -> None:
        self._capabilities = capabilities

    def set_surrounding_text(self, text: wire.Variant, cursor: int, anchor: int) -> None:
        self._is_shift_alone &= cursor == anchor  # else it was held for a click
        if not self._is_untouched:
            self._surroundings.report(wire.string_of(text), cursor, anchor)

    @property
    def _is_untouched(self) -> bool:
        return self._purpose in _UNTOUCHED_PURPOSES or bool(self._hints & _HIDDEN_TEXT)

    @property
    def _can_delete(self) -> bool:
        """Some programs only claim to. GTK 4 does, but may report late, as it waits at each key."""
        is_credible = self._surroundings.are_reported or self._capabilities & _SYNCHRONOUS
        return bool(is_credible and self._capabilities & _SURROUNDING_TEXT)

    @property
    def _settings(self) -> Settings:
        predictors, _ = self._load()
        return predictors[0].settings if predictors else Settings()

    @property
    def _predicts(self) -> bool:
        setting = self._settings.predictions
        wanted = setting if self._chose_predictions is None else self._chose_predictions
        return bool(wanted) and setting is not False

    def _current_context(self) -> InputContext:
        if self._context is None:
            # Some toolkits do not mark their password fields, so typed text is never learned.
            self._context = InputContext(
                *self._load()[0],
                mode=self._pinyin_mode,  # to which a switch goes back
                predict=self._predicts,
                eager=False,
                learn="nothing" if self._hints & _PRIVATE else "picks",
            )
            if self._is_full_width is not None:
                self._context.is_full_width = self._is_full_width
            self._context.set_mode(self._mode)
        if not self._is_composing:  # a click within pinyin comes as a reset
            self._surroundings.tell(self._context)
        return self._context

    def _apply(self, update: Update, more: bool = False) -> None:
        commit = [Signal("CommitText", "v", (wire.text(update.commit),))] if update.commit else []
        if update.erase and not self._can_delete:
            self.signals += _stroke(keys.BACKSPACE, keys.BACKSPACE_CODE, 0) * update.erase
            self.late_signals += commit
        else:
            deletion = Signal("DeleteSurroundingText", "iu", (-update.erase, update.erase))
            self.signals += [deletion] * bool(update.erase) + commit
        if not (more and update.preedit) or commit:  # an empty page would make the panel flicker
            self._draw(drawing.picture(update))
        self._is_composing = bool(update.preedit)
        if update.mode is not self._mode:
            self._mode = update.mode
            self._pinyin_mode = self._pinyin_mode if update.mode is Mode.ENGLISH else update.mode
            self._show_menu()

    def _draw(self, picture: tuple[Signal, Signal, Signal]) -> None:
        self.signals += [new for new, old in zip(picture, self._drawn, strict=True) if new != old]
        self._drawn = picture

    def _show_menu(self) -> None:
        items = drawing.menu(self._mode, self._predicts)
        self.signals += [Signal("UpdateProperty", "v", (item,)) for item in items]


def _stroke(symbol: int, code: int, state: int) -> list[Signal]:
    states = state, state | keys.RELEASE
    return [Signal("ForwardKeyEvent", "uuu", (symbol, code, each)) for each in states]
