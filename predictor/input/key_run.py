"""Takes back what keys gave, when they turn out to be an address.

`baidu.` reads as 百度。 until `com` follows. So keys are converted as they come, and remembered.
"""

from string import ascii_letters, digits

from ..pinyin.composition import Composition
from ..suggestion import Suggestion
from ..text.commit import Commit
from . import addresses
from .field import Field

_SENTENCE = 6  # hanzi; so many are no part of an address
_LEAD = 2  # so many hanzi before a Latin word are no part of it: 打开config.toml


class KeyRun:
    """The latest keys that may be one address, and the text of the field that they gave.

    Any text that the run is not told of, such as a pick with Space, ends it. Places are values of
    `Field.own`. `pending` counts letters that stand in the text while they are still composed.
    """

    def __init__(self, field: Field) -> None:
        self._field = field
        self.is_held = False  # whether the keys were taken back, and are now the composition's
        self.offer: Suggestion | None = None  # the keys as typed, if they are among the candidates
        self._pressed: str | None = None  # the composition's keys, with the digits that picked
        self.keys = ""
        self._start = self._end = field.own  # of the text that the keys gave
        self._is_pinyin = False  # whether the last letters were whole syllables

    def end(self) -> None:
        self._restart("", self._field.own)

    def release(self) -> None:
        """The composition is over."""
        self.is_held, self._pressed = False, None

    def spell(self, key: str) -> None:
        if self._pressed is not None:
            self._pressed += key

    def edit(self) -> None:
        """An edit after a pick leaves no way to tell where the digits stood."""
        self._pressed = None

    def pick(self, composition: Composition, digit: str) -> None:
        """Call before the pick is settled."""
        if not composition.picked:
            self._pressed = composition.keys
        self.spell(digit)
        self.is_held = False

    def add_conversion(self, text: str, mark: str) -> None:
        """The picks gave this text, which is not yet written."""
        if self._pressed:
            self._add_letters(self._pressed, text, mark, pending=0)

    def add_english(self, letters: str, mark: str) -> None:
        self._add_letters(letters, letters, mark, pending=len(letters))

    def add_key(self, key: str, place: int) -> None:
        """A key that spells nothing gave the text from this place to the cursor."""
        is_label = key == ":" and self._is_pinyin  # 邮箱：ann@example.org
        if place != self._end or is_label or not addresses.may_begin_address(self.keys + key):
            self._restart("", place)
        self.keys, self._end = self.keys + key, self._field.own
        if not addresses.may_begin_address(self.keys):
            self.end()

    def is_as_typed(self) -> bool:
        return self._field.before.endswith(self.keys)

    def opens_address(self) -> bool:
        return addresses.opens_address(self.keys, self._is_pinyin)

    def is_code(self) -> bool:
        return not self._is_pinyin and addresses.is_code(self.keys)

    def is_written_address(self) -> bool:
        """Whether letters would carry on an address that stands in the text."""
        return addresses.is_in_address(self._head()) and self.is_as_typed()

    def is_completed_by(self, letters: str, pending: int) -> bool:
        """Whether these letters, as a Latin word, make an address of keys that were converted."""
        head, before = self._head(pending), self._field.before
        is_converted = not before.endswith(head, 0, len(before) - pending)
        return is_converted and addresses.rank(head, letters, self._is_pinyin, True) == 0

    def among(self, candidates: list[Suggestion], composition: Composition) -> list[Suggestion]:
        """The candidates, with the keys as typed where they may be an address."""
        head, keys = "" if composition.picked else self._head(), composition.keys
        converted = [first for first in candidates[:1] if not first.text.isascii()]
        rank = addresses.rank(head, keys, self._is_pinyin, not converted) if head else None
        if self.is_held:
            candidates, rank = converted, 0
        if rank is None:
            return candidates
        offer = self.offer = self.offer or Suggestion(head + keys, len(head + keys), 1.0)
        return [*candidates[:rank], offer, *(c for c in candidates[rank:] if c.text != offer.text)]

    def retract(self) -> None:
        """Take back the text that the keys gave."""
        if not self.is_held:
            self._field.retract(self._field.own - self._start)
        self.end()

    def restore(self, keys: str) -> None:
        """Write these keys in the place of that text. They are not learned."""
        self.retract()
        self._field.commit(Commit(keys), None)
        self._restart(keys, self._field.own)

    def _restart(self, keys: str, end: int) -> None:
        """With keys that stand as typed before this place."""
        self.keys, self._start, self._end, self._is_pinyin = keys, end - len(keys), end, False

    def _head(self, pending: int = 0) -> str:
        """The keys that letters would carry on."""
        keys, field = self.keys, self._field
        if field.own - pending != self._end or (self._is_pinyin and keys[-1:].isdigit()):
            return ""  # other text came between, or that digit picked
        opens_dotfile = keys == "." and not field.before[-pending - 2 : -pending - 1].strip()
        return keys if opens_dotfile or addresses.may_take_letters(keys) else ""

    def _add_letters(self, keys: str, text: str, mark: str, pending: int) -> None:
        head, place = self._head(pending), self._field.own - pending
        hanzi = text.rstrip(f"{ascii_letters}{digits}-")
        latin = text[len(hanzi) :].lower()
        is_spelled = bool(hanzi) and len(keys.rstrip(digits)) - len(latin) >= 2 * len(hanzi)
        self._end = place + len(text)
        if hanzi and head.endswith(".") and head[:-1].isdigit():
            head = ""  # the number ended a sentence, or numbers an item
        if mark == "@" or not hanzi:  # all the keys belong to the address
            if self._is_pinyin and head.endswith(".") and addresses.begins_name(keys):
                head = ""  # 好的。README.md, but weixin.qq.com
        elif is_spelled and latin and len(hanzi) >= _LEAD and keys.lower().endswith(latin):
            head, keys, place = "", keys[-len(latin) :], place + len(hanzi)
        elif is_spelled and len(hanzi) >= _SENTENCE:
            head, keys, place = "", "", self._end
        self.keys, self._start = head + keys, self._start if head else place
        self._is_pinyin = is_spelled and not latin
