"""The table of keystroke scripts, and the simplest front end: a string with a cursor."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest

from predictor import InputContext


class Script(NamedTuple):
    mode: str
    keys: list[str]
    text: str


def keys_of(script):
    return [name or key for name, key in re.findall(r"(?s)<([a-z][-a-z0-9]+)>|(.)", script)]


def _scripts():
    for line in Path(__file__).with_suffix(".tsv").read_text("utf-8").splitlines():
        if not line.startswith("#"):
            mode, keys, text = line.replace("␣", " ").replace("⏎", "\n").split("\t")
            yield Script(mode, keys_of(keys), text)


SCRIPTS = [*_scripts()]
each_script = pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: "".join(script.keys))


class TextBox:
    """It never tells the context of its text again, so the context must keep in step alone."""

    def __init__(self, *predictors, text="", **options):
        self.context = InputContext(*predictors, **options)
        self.before, self.after = text, ""
        self.update = self.context.set_text_before(text)

    @property
    def text(self):
        return self.before + self.after

    @property
    def page(self):
        return [candidate.text for candidate in self.update.candidates]

    def type(self, script):
        for key in keys_of(script) if isinstance(script, str) else script:
            self.apply(self.context.press(key))
            if not self.update.handled:
                self._as_usual(key)
        return self

    def apply(self, update):
        self.update = update
        self.before = self.before[: len(self.before) - update.erase] + update.commit

    def pick(self, text):
        while text not in self.page:
            assert self.update.has_next
            self.type("=")
        return self.type(str(self.page.index(text) + 1))

    def _as_usual(self, key):
        before, after = self.before, self.after
        self.before, self.after = {
            "enter": (before + "\n", after),
            "c-j": (before + "\n", after),
            "tab": (before + "\t", after),
            "backspace": (before[:-1], after),
            "left": (before[:-1], before[-1:] + after),
            "right": (before + after[:1], after[1:]),
        }.get(key, (before + key * (len(key) == 1), after))
