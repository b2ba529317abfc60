"""Translates prompt_toolkit's keys. What they do is in `input/keymap.py`."""

from collections.abc import Callable
from functools import partial
from typing import Protocol

from prompt_toolkit.filters import Condition, Filter, emacs_mode
from prompt_toolkit.key_binding import KeyBindings, KeyPressEvent
from prompt_toolkit.keys import KEY_ALIASES, Keys

from ...input.keymap import COMPOSING, DIRECT

_NAMES = {key.value: key.value for key in Keys} | {v: k for k, v in KEY_ALIASES.items()}


class Receiver(Protocol):
    active: Filter

    @property
    def composing(self) -> str | None: ...
    @property
    def converts(self) -> bool: ...
    def takes(self, key: str) -> bool: ...
    def press(self, key: str) -> bool: ...
    def type(self, character: str) -> None: ...
    def paste(self, text: str) -> None: ...


def bind(method: Receiver) -> KeyBindings:
    keys, active = KeyBindings(), method.active
    composing = active & Condition(lambda: bool(method.composing))

    def forward(name: str, event: KeyPressEvent) -> None:
        if not method.press(name):  # the context no longer takes it, so the program gets it
            event.key_processor.feed_multiple(event.key_sequence, first=True)

    def add(sequence: list[str], name: str, when: Filter, eager: Filter | bool) -> None:
        takes: Callable[[], bool] = partial(method.takes, name)
        keys.add(*sequence, filter=when & Condition(takes), eager=eager)(partial(forward, name))

    def starts_undo_step(event: KeyPressEvent) -> bool:
        return method.converts or not (event.is_repeat and event.data.isalnum())

    @keys.add(Keys.Any, filter=active, save_before=starts_undo_step)
    def _(event: KeyPressEvent) -> None:
        if not isinstance(event.key_sequence[0].key, Keys):
            method.type(event.data)

    @keys.add("escape", filter=composing, eager=True)
    def _(event: KeyPressEvent) -> None:
        waiting = event.key_processor.input_queue
        if not (waiting and f"m-{waiting[0].key}" in COMPOSING):  # Alt-1 picks, as 1 does
            method.press("escape")

    keys.add(Keys.BracketedPaste, filter=active)(lambda event: method.paste(event.data))
    for key, name in _NAMES.items():
        if name in DIRECT:
            add([key], name, active, eager=True)
        elif name != "escape" and (name in COMPOSING or name.startswith(("c-", "s-"))):
            add([key], name, composing, eager=True)
    for name in DIRECT:
        if name.startswith("m-"):  # in Vi mode, Esc and then a digit or an f is a command
            add(["escape", name[2:]], name, active & emacs_mode, eager=False)
    return keys
