"""What is offered unasked: numbered predictions and ghost text."""

import re
from functools import cached_property

from ...suggestion import Suggestion
from ...text.hanzi import HANZI, is_hanzi
from ...text.units import SPACED_UNITS
from ...words.cursor import CLOSING_MARKS
from .adapters import PredictorAutoSuggest, predict
from .field import Field
from .menu import PAGE, PREDICTIONS, Menu

_WORDS = 5  # more take longer to read than the word does to type
_KEYS_PER_HANZI = 3  # about the length of a pinyin syllable
_TAKE_NO_SPACE = CLOSING_MARKS | set("'’ \n")
_FIRST_WORD = re.compile(rf"\s*(?:[{HANZI}]|[\w'’]+|.)")


class Offer:
    """The suggestions at one place. They are worked out when wanted, so no key overtakes them."""

    def __init__(self, field: Field) -> None:
        self._field, self.place = field, field.place
        self.menu = Menu(self._predict, PREDICTIONS)

    @cached_property
    def ghost(self) -> str:
        field = self._field
        source = PredictorAutoSuggest(field.predictor, field.document)
        ghost = source.get_suggestion(field.buffer, field.buffer.document)
        return ghost.text if ghost else ""

    def _predict(self, _: int) -> list[Suggestion]:
        field = self._field
        spaced = field.predictor.model.unit in SPACED_UNITS
        if spaced and field.buffer.document.current_char.isalnum():
            return []  # only half of the word would be replaced
        return predict(field.predictor, field.before, _WORDS if spaced else PAGE, field.document)


class Predictions:
    def __init__(self, field: Field) -> None:
        self._field = field
        self._offer = Offer(field)
        self._after_own_space: tuple[str, int] | None = None
        self._after_edit: tuple[str, int] | None = None
        self.keys_saved = 0
        field.buffer.on_text_changed += lambda _: self._edited()

    @property
    def offer(self) -> Offer:
        if self._offer.place != self._field.place:
            self._offer = Offer(self._field)
        return self._offer

    @property
    def ghost(self) -> str:
        """None is shown to someone who is only moving about, whose right arrow it would take."""
        return self.offer.ghost if self._field.place == self._after_edit else ""

    def hide_ghost(self) -> None:
        self._after_edit = None

    def type(self, key: str) -> None:
        """A comma or the like takes the place of the space that came with an accepted word."""
        spare = key in _TAKE_NO_SPACE and self._field.place == self._after_own_space
        self._after_own_space = None
        self._field.write(key, replaces=spare)
        self.keys_saved -= spare

    def accept(self) -> None:
        field = self._field
        if (chosen := self.offer.menu.chosen) is None:
            return
        spaced = field.predictor.model.unit in SPACED_UNITS
        space = " " if spaced and field.buffer.document.current_char in ("", "\n") else ""
        self._write(chosen.text + space, chosen.replaces)
        self._after_own_space = field.place if space else None

    def accept_ghost(self, whole: bool) -> None:
        if word := _FIRST_WORD.match(ghost := self.ghost):
            spare = ghost[0] in _TAKE_NO_SPACE and self._field.place == self._after_own_space
            self._write(ghost if whole else word[0], spare)

    def _write(self, text: str, replaces: int) -> None:
        self._field.write(text, replaces)
        keys = sum([_KEYS_PER_HANZI if is_hanzi(character) else 1 for character in text])
        self.keys_saved += max(0, keys - replaces - 1)

    def _edited(self) -> None:
        self._after_edit = self._field.place
