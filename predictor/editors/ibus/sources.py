"""The desktop's list of input sources, which Super-Space goes through."""

import os
import subprocess
from ast import literal_eval
from contextlib import suppress

from .component import ENGINE

_GNOME, _IBUS = "org.gnome.desktop.input-sources", "org.freedesktop.ibus.general"
_SOURCE = ("ibus", ENGINE)


def add() -> bool:
    """Whether the engine is now listed.

    An empty list stands for the keyboard's own layout, which a single entry would replace.
    """
    is_gnome = "GNOME" in os.environ.get("XDG_CURRENT_DESKTOP", "").split(":")
    key, entry = (
        ((_GNOME, "sources"), _SOURCE) if is_gnome else ((_IBUS, "preload-engines"), ENGINE)
    )
    if (listed := _read(*key)) and entry not in listed:
        _gsettings("set", *key, repr([*listed, entry]))
    return entry in _read(*key)


def remove() -> None:
    for schema, names in (
        (_GNOME, ("sources", "mru-sources")),
        (_IBUS, ("preload-engines", "engines-order")),
    ):
        for name in names:
            listed = _read(schema, name)
            if (others := [entry for entry in listed if entry not in (ENGINE, _SOURCE)]) != listed:
                _gsettings("set", schema, name, repr(others))


def _read(schema: str, name: str) -> list[object]:
    """A list of strings, or of pairs, prints as in Python. An empty one opens with its type."""
    printed = _gsettings("get", schema, name)
    return list(literal_eval(printed)) if printed.startswith("[") else []


def _gsettings(*arguments: str) -> str:
    with suppress(FileNotFoundError):
        return subprocess.run(["gsettings", *arguments], capture_output=True, text=True).stdout
    return ""
