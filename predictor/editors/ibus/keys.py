"""X11's key symbols and modifier bits, as the names that `InputContext` takes."""

SHIFT, CAPS_LOCK, CONTROL, ALT = 1, 1 << 1, 1 << 2, 1 << 3
SUPER = 1 << 6 | 1 << 26 | 1 << 27  # Mod4, and GTK's own bits for Super and Hyper
RELEASE = 1 << 30

SHIFT_KEYS = (0xFFE1, 0xFFE2)
BACKSPACE, BACKSPACE_CODE = 0xFF08, 14  # its symbol, and its place on the keyboard
UNKNOWN = "unknown"  # a name that nothing is bound to

_UNICODE = 0x1000000  # beyond Latin-1, a character's symbol is this plus its code point
_MOVES = ("home", "left", "up", "right", "down", "pageup", "pagedown", "end")
_NAMES = {
    BACKSPACE: "backspace",
    0xFF09: "tab",
    0xFE20: "tab",  # with Shift held
    0xFF0D: "enter",
    0xFF1B: "escape",
    0xFF63: "insert",
    0xFFFF: "delete",
    **dict(enumerate(_MOVES, 0xFF50)),
    **{0xFFBE + index: f"f{index + 1}" for index in range(24)},
    # The keypad.
    0xFF8D: "enter",
    0xFF9F: "delete",
    **dict(enumerate(_MOVES, 0xFF95)),
    **dict(enumerate("0123456789", 0xFFB0)),
}
# Shift to Hyper, the keys that choose a level or a group, and Num Lock.
MODIFIER_KEYS = frozenset([*range(0xFFE1, 0xFFEF), *range(0xFE01, 0xFE14), 0xFF7E, 0xFF7F])


def key_name(symbol: int, state: int) -> str:
    name = _NAMES.get(symbol) or _character(symbol)
    if not name or state & SUPER:
        return UNKNOWN
    is_held = state & (CONTROL | ALT)
    if is_held:
        name = "space" if name == " " else name.lower()
    # Shift has already chosen the character, and is often still down at a Backspace.
    is_shifted = state & SHIFT and (is_held or (len(name) > 1 and name != "backspace"))
    return "c-" * bool(state & CONTROL) + "m-" * bool(state & ALT) + "s-" * bool(is_shifted) + name


def is_letter(symbol: int, state: int) -> bool:
    name = key_name(symbol, state)
    return len(name) == 1 and name.isascii() and name.isalpha()


def _character(symbol: int) -> str:
    point = symbol if symbol <= 0xFF else symbol - _UNICODE
    return chr(point) if 0 <= point <= 0x10FFFF and chr(point).isprintable() else ""
