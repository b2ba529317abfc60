"""Tells addresses, file names and identifiers from pinyin with punctuation.

`baidu.` reads as 百度。 until `com` follows. So keys are converted as they come, and a `KeyRun`
remembers them. When they turn out to be an address, the text that they gave is taken back.
"""

import re
from string import ascii_letters, digits

from ..pinyin.composition import Composition
from ..pinyin.extras import NUMBER

# Without those that are also syllables, such as `de` and `me`.
_SUFFIXES = """com org net edu gov io cn hk tw uk jp us co cc tv dev app xyz info top vip tech
    txt md rst pdf doc docx xls xlsx ppt pptx csv tsv json jsonl xml yml yaml toml ini cfg conf log
    lock env db sql png jpg jpeg gif svg webp mp wav mov zip rar tar gz xz exe dll apk dmg iso bak
    py ipynb js jsx ts tsx vue css htm html php rb rs go java kt cs cpp hpp sh bat tex"""
_SUFFIX = rf"\.(?i:{'|'.join(_SUFFIXES.split())})"
_ends_in_suffix = re.compile(rf"{_SUFFIX}\Z").search
_is_on_the_web = re.compile(rf"www\.|://|localhost:|@|{_SUFFIX}/").search
_is_run = re.compile(r"[~.]{1,2}|(?:[~.]*/|\w)[-\w~./\\:@+]{0,500}", re.ASCII).fullmatch
_takes_letters = re.compile(r"[^:~.]\Z|\w\.\Z").search
_opens_address = re.compile(r"(?:\bwww\.|[a-z]://|localhost:|[a-zA-Z]@|\b[A-Z]:\\)\Z").search
_opens_identifier = re.compile(r"(?:[a-zA-Z][0-9]*[_\\]|^[~.]*/[\w.]+/)\Z").search
# p0, x86, utf-8, python3.1, main.py:1
_is_code = re.compile(rf"(?:[a-z](?:0|[0-9]{{2}}|(?:-|[0-9]+\.)[0-9])|{_SUFFIX}:[0-9])\Z").search
_stands_alone = re.compile("[A-Z]|www|http").match
_takes_digits = re.compile("[A-Z0-9]").search
_SENTENCE = 6  # hanzi; so many are no part of an address
_LEAD = 2  # so many hanzi before a Latin word are no part of it: 打开config.toml


class KeyRun:
    """The latest keys that may be one address. Places count the characters that the user wrote.

    Any text that the run is not told of, such as a pick with Space, ends it.
    """

    def __init__(self) -> None:
        self.restart("", 0)

    def restart(self, keys: str, end: int) -> None:
        """With keys that stand as typed before this place."""
        self.keys = keys
        self.start, self._end = end - len(keys), end  # of the text that the keys gave
        self._is_chinese = False  # whether the last letters were whole syllables

    def head(self, place: int) -> str:
        """The keys that letters typed at this place would carry on."""
        is_picked = self._is_chinese and self.keys[-1:].isdigit()
        goes_on = place == self._end and not is_picked and _takes_letters(self.keys)
        return self.keys if goes_on else ""

    def add_letters(self, keys: str, text: str, place: int, next_key: str) -> None:
        """A composition's keys, with any digits that picked from it, gave this text."""
        head, lead = self.head(place), text.rstrip(f"{ascii_letters}{digits}-")
        latin = text[len(lead) :].lower()
        is_spelled = len(keys.rstrip(digits)) - len(latin) >= max(2 * len(lead), 2)
        self._end = place + len(text)
        if lead and head.endswith(".") and head[:-1].isdigit():
            head = ""  # the number ended a sentence, or numbers an item
        if next_key == "@" or not lead:
            if self._is_chinese and head.endswith(".") and _stands_alone(keys):
                head = ""  # 好的。README.md, but weixin.qq.com
        elif is_spelled and latin and len(lead) >= _LEAD and keys.lower().endswith(latin):
            head, keys, place = "", keys[-len(latin) :], place + len(lead)
        elif is_spelled and len(lead) >= _SENTENCE:
            head, keys, place = "", "", self._end
        self.keys, self.start = head + keys, self.start if head else place
        self._is_chinese = is_spelled and bool(lead) and not latin

    def add(self, key: str, place: int, end: int) -> None:
        """Another key gave the text between these places."""
        is_label = key == ":" and self._is_chinese  # 邮箱：ann@example.org
        if place != self._end or is_label or not _is_run(self.keys + key):
            self.restart("", place)
        self.keys, self._end = self.keys + key, end
        if not _is_run(self.keys):
            self.restart("", end)

    def opens_address(self) -> bool:
        """Whether the letters that follow are no pinyin."""
        is_identifier = not self._is_chinese and _opens_identifier(self.keys)
        return bool(is_identifier or _opens_address(self.keys))

    def is_code(self) -> bool:
        """Whether it is letters and digits that belong together, though pinyin may follow."""
        return not self._is_chinese and bool(_is_code(self.keys))

    def rank(self, head: str, keys: str, best: str) -> int | None:
        """Where `head + keys` goes among the candidates for `keys`, of which `best` is first."""
        mark = head[-1]
        if _ends_in_suffix(mark + keys) or (mark == "_" and best.isascii()):
            return 0
        if self._is_chinese or mark not in "./\\-@" or not head.strip(f"{digits}.-"):
            return None
        return 0 if best.isascii() or mark + keys in (".c", ".h") else 1


def is_in_address(keys: str) -> bool:
    return bool(keys and (_is_on_the_web(keys) or "_" in keys.lstrip("_")))


def joins_address(keys: str, key: str) -> bool:
    if key.isalnum() or key in "-_/\\@+":
        return key.isascii()
    if not _is_on_the_web(keys):
        return False
    if key == ".":
        return not _ends_in_suffix(keys)  # or it may end a sentence
    return key in ":=&%#~" or (key == "?" and "/" in keys)


def joins_pinyin(composition: Composition, key: str, is_double: bool) -> bool:
    """After a capital, digits and hyphens are text: P0, Wi-Fi. So is a number after v."""
    keys = composition.keys
    if key == ".":
        return bool(NUMBER.fullmatch(keys + key))
    if key in digits and keys[-1] == "v" and not is_double and composition.spelling_cost:
        return True  # as ü, it would cost nothing
    return key in f"{digits}-" and bool(_takes_digits(keys))
