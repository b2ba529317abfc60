"""Pinyin being typed into one field, and what each of an input method's keys does to it."""

from string import ascii_letters

from ...input.punctuation import full_width, within_number
from ...pinyin.composition import Composition
from .field import Field
from .menu import CANDIDATES, Menu


class Composing:
    """Lasts from the first letter until the keys are converted, kept or cancelled."""

    def __init__(self, field: Field) -> None:
        self._field = field
        self.composition: Composition = field.predictor.compose(field.before, field.document)
        self._changed()

    def __bool__(self) -> bool:
        return bool(self.composition.keys)

    def spells(self, key: str) -> bool:
        return key in ascii_letters or key == "'" or key in self.composition.alphabet

    def type(self, key: str) -> None:
        self.composition.type(key)
        self._changed()

    def backspace(self) -> None:
        if self._just_picked:
            self.undo()
        else:
            self.composition.backspace()
            self._changed()

    def delete(self) -> None:
        self.composition.delete()
        self._changed()

    def move(self, offset: int) -> None:
        self.composition.move(offset)
        self._just_picked = False

    def undo(self) -> None:
        """Take back the last pick; with none left, all the keys."""
        if not self.composition.undo():
            self.composition.clear()
        self._changed()

    def pick(self) -> None:
        """Take the highlighted candidate."""
        if not (entries := self.menu.entries):  # all were dropped
            self.keep_letters()
        elif (text := self.composition.select(entries[self.menu.highlight][0])) is not None:
            self._field.commit(text)
        self._changed(picked=True)

    def keep_letters(self) -> None:
        self._field.buffer.insert_text(self.composition.picked + self.composition.keys)
        self.composition.clear()

    def _changed(self, picked: bool = False) -> None:
        self.menu = Menu(self.composition.candidates, CANDIDATES)
        self._just_picked = picked


class Pinyin:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._composing: Composing | None = None
        self._after_key: tuple[str, int] | None = None

    @property
    def composing(self) -> Composing | None:
        return self._composing or None

    def type(self, key: str, width: int) -> None:
        composing = self.composing
        if composing is None:
            if key in ascii_letters:
                self._composing = Composing(self._field)
                self._composing.type(key)
            else:
                self._write(key)
        elif composing.spells(key):
            composing.type(key)
        elif key in "0123456789":
            if composing.menu.point_at(int(key), width):
                composing.pick()
        elif key in "-=":
            composing.menu.turn(key == "=", width)
        elif key == " ":
            composing.pick()
        else:
            while composing:
                composing.pick()
            self._write(key)

    def _write(self, key: str) -> None:
        field, before = self._field, self._field.before
        if field.place == self._after_key and (mark := within_number(key, before)):
            field.write(mark + key, replaces=1)
        else:
            field.write(written := full_width(key, before))
            self._after_key = field.place if written != key else None
