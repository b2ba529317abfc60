"""IBus's objects as D-Bus values. Each is a variant whose struct opens with its type's name."""

from collections.abc import Sequence
from typing import Any, NamedTuple

Variant = tuple[str, Any]  # a signature and a value

UNDERLINE, FOREGROUND, BACKGROUND = 1, 2, 3  # kinds of attribute
SINGLE, WAVY = 1, 4  # underlines
TOGGLE, RADIO, MENU = 1, 2, 3  # kinds of property
_HORIZONTAL = 0


class Signal(NamedTuple):
    name: str
    signature: str = ""
    body: tuple[object, ...] = ()


class Attribute(NamedTuple):
    kind: int
    value: int
    span: range


def text(string: str, attributes: Sequence[Attribute] = ()) -> Variant:
    if not attributes:
        return _object("Text", "sv", string, _NO_ATTRIBUTES)
    listed = [
        _object("Attribute", "uuuu", kind, value, span.start, span.stop)
        for kind, value, span in attributes
    ]
    return _object("Text", "sv", string, _object("AttrList", "av", listed))


def string_of(text: Variant) -> str:
    return str(text[1][2])


def plain_string(value: Variant) -> str | None:
    """If the value is a text without attributes."""
    return value[1][2] if value[1][-1] is _NO_ATTRIBUTES else None


def lookup_table(
    candidates: list[Variant], labels: list[Variant], page_size: int, cursor: int
) -> Variant:
    shows_cursor, wraps = True, False
    fields = page_size, cursor, shows_cursor, wraps, _HORIZONTAL, candidates, labels
    return _object("LookupTable", "uubbiavav", *fields)


def property_(
    key: str,
    kind: int,
    label: str,
    checked: bool = False,
    symbol: str = "",
    children: Sequence[Variant] = (),
) -> Variant:
    """An item of the panel's menu."""
    icon, tooltip, sensitive, visible = "", text(label), True, True
    look = text(label), icon, tooltip, sensitive, visible, int(checked)
    rest = property_list(children), text(symbol)
    return _object("Property", "suvsvbbuvv", key, kind, *look, *rest)


def property_list(properties: Sequence[Variant]) -> Variant:
    return _object("PropList", "av", list(properties))


def _object(name: str, signature: str, *fields: object) -> Variant:
    return f"(sa{{sv}}{signature})", (f"IBus{name}", {}, *fields)


_NO_ATTRIBUTES = _object("AttrList", "av", [])
