"""The signals that show an `Update`: the preedit, the candidates, a note, and the panel's menu."""

from ...input.captions import captions
from ...input.context import Update
from ...input.languages import Mode
from . import wire
from .wire import Attribute, Signal

PREDICTIONS = "predictions"  # the key of that menu item; a mode's key is its name

_ROOM = 24  # characters of the first candidate; with eight more, the row still fits a laptop
_CLEARED = 0  # what becomes of the preedit at a loss of focus. Qt 5 would commit it twice
_MODES = {
    Mode.CHINESE: ("中", "Chinese"),
    Mode.ENGLISH: ("英", "English"),
    Mode.AUTO: ("自", "Automatic"),
}
_STYLES = {
    "doubtful": [(wire.UNDERLINE, wire.WAVY)],
    "focus": [(wire.FOREGROUND, 0xFFFFFF), (wire.BACKGROUND, 0x1C71D8)],
}
_NO_TABLE = Signal("HideLookupTable")


def note(message: str) -> Signal:
    return Signal("UpdateAuxiliaryText", "vb", (wire.text(message), bool(message)))


def _preedit(text: str, attributes: list[Attribute], cursor: int) -> Signal:
    body = wire.text(text, attributes), cursor, bool(text), _CLEARED
    return Signal("UpdatePreeditText", "vubu", body)


BLANK = _preedit("", [], 0), note(""), _NO_TABLE


def picture(update: Update) -> tuple[Signal, Signal, Signal]:
    """One signal for each part of `BLANK`."""
    text = update.preedit
    attributes = [Attribute(wire.UNDERLINE, wire.SINGLE, range(len(text)))] if text else []
    attributes += [Attribute(*style, span) for m, span in update.marks for style in _STYLES[m]]
    return _preedit(text, attributes, update.preedit_cursor), note(_note(update)), _table(update)


def menu(mode: Mode, predicts: bool) -> list[wire.Variant]:
    """Panels take the symbol of the property named InputMode for their indicator."""
    modes = [
        wire.property_(each.value, wire.RADIO, " ".join(names), each is mode)
        for each, names in _MODES.items()
    ]
    symbol, name = _MODES[mode]
    return [
        wire.property_("InputMode", wire.MENU, name, symbol=symbol, children=modes),
        wire.property_(PREDICTIONS, wire.TOGGLE, "Predictions and completion", predicts),
    ]


def _note(update: Update) -> str:
    if update.notice:
        return update.notice
    if focus := update.focus:  # not every program draws the preedit's colours
        text = update.preedit
        return f"{text[: focus.start]}[{text[focus.start : focus.stop]}]{text[focus.stop :]}"
    # As a preedit, Qt would commit it when the focus is lost.
    return f"→ {update.ghost}" if update.ghost else ""


def _table(update: Update) -> Signal:
    if not update.candidates:
        return _NO_TABLE
    first, *others = captions(update.candidates, _ROOM)
    is_whole = first == update.candidates[0].text and not update.focus
    doubts = [Attribute(wire.UNDERLINE, wire.SINGLE, w) for w in update.doubtful if is_whole]
    page = [wire.text(first, doubts), *map(wire.text, others)]
    # GNOME shows its paging arrows only if the table has other pages, so blanks stand for them.
    earlier = [wire.text("")] * len(page) * update.has_previous
    later = [wire.text("")] * update.has_next
    # Panels number the candidates by themselves, which halves the message.
    labels = [] if update.digits_pick else [*map(wire.text, update.labels)]
    cursor = len(earlier) + update.highlight
    table = wire.lookup_table(earlier + page + later, labels, len(page), cursor)
    return Signal("UpdateLookupTable", "vb", (table, True))
