"""Which key does what. To change a key for every front end, change it here.

Keys have prompt_toolkit's names, and `m-1` is Alt-1. The names `next`, `previous`, `dismiss` and
`switch` belong to no key: an editor whose own keys are taken puts them where it has room.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from ..pinyin.composition import MAX_KEYS
from .session import Session


class Binding(NamedTuple):
    action: Callable[[Session], object]
    when: Callable[[Session], object] = bool
    passes: bool = False  # whether the key then does what it usually does, too


def _table(rows: Mapping[str, Binding]) -> dict[str, Binding]:
    """A row names several keys, and ␣ is the space bar."""
    return {key.replace("␣", " "): row for keys, row in rows.items() for key in keys.split()}


def _offers(session: Session) -> object:
    return session.menu.entries


def _has_ghost(session: Session) -> object:
    return session.ghost


_DIGITS = {str(n): Binding(partial(Session.take, number=n)) for n in range(10)}
_SWITCH = {"c-t c-space switch": Binding(Session.switch, lambda s: s.languages.chinese)}

# While there is a preedit. Any other character converts it, and any other key keeps its letters.
COMPOSING = _table(
    {
        "␣ tab": Binding(Session.take),
        **{f"{digit} m-{digit}": binding for digit, binding in _DIGITS.items()},
        "enter c-j": Binding(Session.keep_letters),
        "dismiss": Binding(Session.dismiss),
        "escape c-u c-w": Binding(Session.cancel),
        "backspace": Binding(Session.backspace),
        "delete": Binding(Session.delete),
        "c-z c-_": Binding(Session.undo_pick),
        "left c-b": Binding(lambda s: s.move_in_keys(-1)),
        "right c-f": Binding(lambda s: s.move_in_keys(1)),
        "home c-a": Binding(lambda s: s.move_in_keys(-MAX_KEYS)),
        "end c-e": Binding(lambda s: s.move_in_keys(MAX_KEYS)),
        "up c-p previous": Binding(lambda s: s.menu.move(-1)),
        "down c-n next s-tab": Binding(lambda s: s.menu.move(1)),
        "- pageup": Binding(lambda s: s.menu.previous_page()),
        "= pagedown": Binding(lambda s: s.menu.next_page()),
        "f8 s-delete": Binding(Session.forget),
        **_SWITCH,
    }
)

# Otherwise. Any other character is typed, and any other key is the front end's.
DIRECT = _table(
    {
        "tab": Binding(Session.take, lambda s: s.is_after_text and _offers(s)),  # or it indents
        "␣": Binding(Session.take, lambda s: s.menu.highlight > 0),
        **{f"m-{digit}": binding._replace(when=_offers) for digit, binding in _DIGITS.items()},
        "s-tab next": Binding(lambda s: s.menu.cycle(), _offers),
        "previous": Binding(lambda s: s.menu.move(-1), _offers),
        "dismiss": Binding(Session.dismiss, _offers),
        "f8 s-delete": Binding(Session.forget, _offers),
        "right": Binding(lambda s: s.take_ghost(whole=True), _has_ghost),
        "c-right m-right m-f": Binding(lambda s: s.take_ghost(whole=False), _has_ghost),
        "enter c-j": Binding(Session.end_line, lambda s: s.supplied == " ", passes=True),
        "backspace": Binding(Session.backspace, lambda s: s.composition),
        **_SWITCH,
    }
)


def binding_for(session: Session, key: str) -> Binding | None:
    """What a key does now, or None if it is the front end's. Letters go to `Session.spell`."""
    binding = (COMPOSING if session.composing else DIRECT).get(key)
    if binding and binding.when(session):
        return binding
    if len(key) == 1:
        return Binding(partial(Session.type, key=key))
    return Binding(Session.keep_letters, passes=True) if session.composing else None
