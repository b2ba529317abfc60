"""Which key does what. To change a key for every front end, change it here.

Keys have prompt_toolkit's names, and `m-1` is Alt-1. The names `next`, `previous`, `dismiss` and
`switch` belong to no key: an editor whose own keys are taken puts them where it has room.
"""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NamedTuple

from ..pinyin.composition import MAX_KEYS, Composition
from ..settings import Settings
from .addresses import begins_name
from .punctuation import is_open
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


def _closes_nothing(session: Session) -> object:
    before = session.field.before
    return session.offers_word() and not (is_open("【", "】", before) or is_open("[", "]", before))


def _has_browsed(session: Session) -> bool:
    return session.menu.was_browsed and bool(session.menu.entries)


def _is_choosing(session: Session) -> bool:
    """Straight after a name in Latin letters, nobody turns the page: MAX=5, README.md."""
    menu, composition = session.menu, session.composition
    is_latin = bool(menu.chosen and menu.chosen.text.isascii())
    is_name = bool(is_latin and composition and begins_name(composition.keys))
    return bool(menu.entries and (menu.was_browsed or session.mending or not is_name))


def _digit(number: int) -> Binding:
    """One that picks nothing is typed."""
    return Binding(
        lambda s: s.take_number(number, str(number)), lambda s: number <= len(s.menu.page())
    )


_PREVIOUS_PAGE = Binding(lambda s: s.menu.previous_page())
_NEXT_PAGE = Binding(lambda s: s.menu.next_page())
_SWITCH = Binding(Session.switch, lambda s: s.languages.chinese)
_ALWAYS = _table(
    {
        **{f"m-{n}": Binding(partial(Session.take_number, number=n), _offers) for n in range(10)},
        "f8 s-delete": Binding(Session.forget, _offers),
        "f9 c-.": Binding(Session.switch_width, lambda s: s.languages.chinese),
        "switch": _SWITCH,
    }
)

# While there is a preedit. Any other character converts it, and any other key keeps its letters.
# Before this table, `Session.spells` takes the digits and marks of P0, v1.5 or an address.
_COMPOSING = _table(
    {
        "␣": Binding(Session.take_with_space),
        "tab": Binding(Session.take),
        **{str(number): _digit(number) for number in range(1, 10)},
        "[": Binding(lambda s: s.take_character(0), Session.offers_word),
        "]": Binding(lambda s: s.take_character(-1), _closes_nothing),
        "enter c-j": Binding(Session.keep_as_typed),
        "dismiss": Binding(Session.dismiss),
        "escape c-u": Binding(Session.cancel),
        "backspace": Binding(Session.backspace),
        "c-w": Binding(lambda s: s.edit(Composition.delete_syllable)),
        "delete": Binding(lambda s: s.edit(Composition.delete)),
        "c-z c-_": Binding(Session.undo_pick),
        "left c-b": Binding(lambda s: s.move_in_keys(-1)),
        "right c-f": Binding(lambda s: s.move_in_keys(1)),
        "home c-a": Binding(lambda s: s.move_in_keys(-MAX_KEYS)),
        "end c-e": Binding(lambda s: s.move_in_keys(MAX_KEYS)),
        "c-left m-left m-b": Binding(lambda s: s.mend(-1)),
        "c-right m-right m-f": Binding(lambda s: s.mend(1)),
        "s-tab": Binding(lambda s: s.mend(None)),
        "up c-p previous": Binding(lambda s: s.menu.move(-1)),
        "down c-n next": Binding(lambda s: s.menu.move(1)),
        "pageup": _PREVIOUS_PAGE,
        "pagedown": _NEXT_PAGE,
    }
)

# While a word of the sentence has the focus. Other keys are as above.
_MENDING = _table(
    {
        "left c-b": Binding(lambda s: s.mend(-1)),
        "right c-f": Binding(lambda s: s.mend(1)),
        "escape": Binding(lambda s: s.refresh()),
        "enter c-j": Binding(Session.convert),
    }
)

# Otherwise. Any other character is typed, and any other key is the front end's.
_DIRECT = _table(
    {
        "tab": Binding(Session.take, lambda s: s.is_after_text and _offers(s)),  # or it indents
        "␣": Binding(Session.take, lambda s: s.menu.highlight > 0),
        "s-tab next": Binding(lambda s: s.menu.cycle(), _offers),
        "previous": Binding(lambda s: s.menu.move(-1), _offers),
        "dismiss": Binding(Session.dismiss, _offers),
        "right": Binding(lambda s: s.take_ghost(whole=True), _has_ghost),
        "c-right m-right m-f": Binding(lambda s: s.take_ghost(whole=False), _has_ghost),
        "enter c-j": Binding(Session.end_line, lambda s: s.supplied == " ", passes=True),
        "backspace": Binding(Session.backspace, lambda s: s.composition),
    }
)


class Keymap:
    """The tables above, with the keys that the settings choose."""

    def __init__(self, settings: Settings) -> None:
        previous, following = settings.paging_keys
        always = _ALWAYS | dict.fromkeys(settings.switch_keys, _SWITCH)
        # Until the typist has looked further, the first of these is only a hyphen or a comma.
        back = _PREVIOUS_PAGE._replace(when=lambda s: len(previous) > 1 or _has_browsed(s))
        on = _NEXT_PAGE._replace(when=lambda s: len(following) > 1 or _is_choosing(s))
        self.composing = _COMPOSING | always | {previous: back, following: on}
        self.direct = _DIRECT | always
        self._mending = self.composing | _MENDING

    def binding_for(self, session: Session, key: str) -> Binding | None:
        """What a key does now, or None if it is the front end's. Letters go to `Session.spell`."""
        composing = self._mending if session.mending else self.composing
        binding = (composing if session.composing else self.direct).get(key)
        if binding and binding.when(session):
            return binding
        if len(key) == 1:
            return Binding(partial(Session.type, key=key))
        return Binding(Session.keep_letters, passes=True) if session.composing else None
