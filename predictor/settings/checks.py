"""What each setting may be. A check gives the usual form of a value, or names a valid one."""

from collections.abc import Callable, Collection, Mapping
from functools import cache
from string import ascii_lowercase, punctuation
from typing import Any
from unicodedata import normalize

from ..errors import PredictorError
from ..files.shipped import data_folder

FUZZY_PAIRS = (
    *("z/zh", "c/ch", "s/sh", "n/l", "r/l", "f/h"),
    *("an/ang", "en/eng", "in/ing", "ian/iang", "uan/uang"),
)
_MOVES = ("left", "right", "up", "down", "home", "end", "insert", "delete", "pageup", "pagedown")
_ALIASED_MOVES = ("left", "right", "home", "end")  # these also go by s-c-left and so on
# A terminal cannot tell these keys apart, and front ends report the second name.
_SAME_KEYS = {"c-@": "c-space", "c-h": "backspace", "c-i": "tab", "c-m": "enter"}


class UnknownSettingError(PredictorError, TypeError):
    """Also a TypeError, as Python raises for any unknown keyword."""


def check_name(name: str) -> None:
    if name not in CHECKS:
        raise UnknownSettingError(
            f"unknown key {name!r}; the keys are {', '.join(CHECKS)}{_nearest(name, CHECKS)}"
        )


@cache
def schemes() -> Mapping[str, Any]:
    import tomllib

    return tomllib.loads((data_folder() / "double-pinyin.toml").read_text("utf-8"))


def _nearest(value: object, choices: Collection[str]) -> str:
    from difflib import get_close_matches

    close = get_close_matches(str(value).lower(), choices, 1)
    return f"; did you mean {close[0]!r}?" if close and close[0] != value else ""


def _refuse(name: str, value: object, wanted: str, choices: Collection[str] = ()) -> PredictorError:
    return PredictorError(
        f"{name} cannot be {value!r}; it must be {wanted}{_nearest(value, choices)}"
    )


def choice(name: str, value: object, choices: Collection[str], also: Collection[str] = ()) -> str:
    """One of the choices, in any letter case or width. `also` are taken, but not advertised."""
    if isinstance(value, str) and (word := normalize("NFKC", value).lower()) in (*choices, *also):
        return word
    raise _refuse(name, value, f"one of {', '.join(choices)}", choices)


def _list(name: str, value: object, example: str) -> tuple[Any, ...]:
    if not isinstance(value, list | tuple):
        raise _refuse(name, value, f"a list, such as {example}")
    return tuple(value)


def _switch(name: str, value: object) -> bool:
    if not isinstance(value, bool):
        raise _refuse(name, value, "true or false, without quotes", ("true", "false"))
    return value


def _fuzzy(name: str, value: object) -> tuple[str, ...]:
    backwards = ["/".join(pair.split("/")[::-1]) for pair in FUZZY_PAIRS]
    pairs = _list(name, value, '["z/zh", "n/l"]')
    return tuple(choice("a fuzzy pair", pair, FUZZY_PAIRS, backwards) for pair in pairs)


def _traditional(name: str, value: object) -> bool | str:
    if isinstance(value, bool):
        return value
    if isinstance(value, str) and value.lower() in ("tw", "hk"):
        return value.lower()
    raise _refuse(name, value, 'true or false, or "hk" for Hong Kong', ("true", "false", "hk"))


def _page_size(name: str, value: object) -> int:
    if type(value) is not int or not 1 <= value <= 9:
        is_quoted = isinstance(value, str) and value.isdecimal()
        raise _refuse(name, value, "a whole number from 1 to 9" + ", without quotes" * is_quoted)
    return value


@cache
def _key_names() -> dict[str, str]:
    """prompt_toolkit's names, each with the one that front ends report. `m-j` is Alt-J."""
    names = [
        *("enter", "backspace", "escape", "s-escape", "tab", "s-tab", "c-space"),
        *(f"c-{key}" for key in ascii_lowercase + "0123456789\\]^_"),
        *(f"c-s-{digit}" for digit in range(10)),
        *(f"m-{key}" for key in ascii_lowercase),
        *(f"{held}f{number}" for held in ("", "c-") for number in range(1, 25)),
        *(held + move for held in ("", "c-", "s-", "c-s-") for move in _MOVES),
    ]
    aliases = {f"{held}{m}": f"s-c-{m}" for held in ("c-s-", "s-c-") for m in _ALIASED_MOVES}
    return {name: name for name in names} | _SAME_KEYS | aliases


def _key(name: str, key: object, wanted: str) -> str:
    # The defaults are let through first, so that start-up does not build the table.
    if isinstance(key, str) and key in ("c-t", "c-space"):
        return key
    if isinstance(key, str) and len(key) > 1:
        key = key.lower().replace("+", "-").replace("control-", "c-").replace("ctrl-", "c-")
        key = key.replace("shift-", "s-").replace("alt-", "m-")
    names = _key_names()
    if isinstance(key, str) and key in names:
        return names[key]
    raise _refuse(f"a key in {name}", key, wanted, names if len(str(key)) > 1 else ())


def _paging_keys(name: str, value: object) -> tuple[str, ...]:
    wanted = "an ASCII punctuation character, or a key's name such as pageup"
    keys = tuple(
        key if key in [*punctuation] else _key(name, key, wanted)
        for key in _list(name, value, '[",", "."]')
    )
    if len(keys) != 2 or keys[0] == keys[1]:
        raise _refuse(name, [*keys], "two different keys, for the previous page and the next")
    return keys


def _switch_keys(name: str, value: object) -> tuple[str, ...]:
    wanted = "the name of a key that types no character, such as c-t or f4"
    return tuple(_key(name, key, wanted) for key in _list(name, value, '["c-t"]'))


CHECKS: dict[str, Callable[[str, object], object]] = {
    "fuzzy": _fuzzy,
    "double_pinyin": lambda name, value: None if value is None else choice(name, value, schemes()),
    "traditional": _traditional,
    "page_size": _page_size,
    "paging_keys": _paging_keys,
    "switch_keys": _switch_keys,
    "punctuation": lambda name, value: choice(name, value, ("full", "half")),
    "emoji": _switch,
    "predictions": lambda name, value: None if value is None else _switch(name, value),
    "rerank": lambda name, value: None if value is None else _switch(name, value),
}
