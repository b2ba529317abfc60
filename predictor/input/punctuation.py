"""Chinese punctuation from the keys of an ASCII keyboard."""

import re

from ..text.hanzi import find_unspaced
from ..words.cursor import CLOSING_MARKS

TAKE_NO_SPACE = CLOSING_MARKS | set("'’ \n")
_MARKS = dict(zip(",.?!;:()[]<>\\$~", "，。？！；：（）【】《》、￥～", strict=True))
_MARKS |= {"^": "……", "_": "——"}
_QUOTES = {'"': ("“", "”"), "'": ("‘", "’")}
_IN_NUMBERS = {_MARKS[key]: key for key in ".,:"}
_AFTER_DIGIT = re.compile(f"[0-9]([{''.join(_IN_NUMBERS)}])\\Z")


def follows_chinese(before: str) -> bool:
    """Quotes, dashes and ellipses are shared with English, so what precedes them decides."""
    return bool(find_unspaced(before[-8:].rstrip("“”‘’—…")[-1:]))


def full_width(key: str, before: str) -> str:
    """What a key gives after some text. A quote closes the one that its line left open."""
    if key in _QUOTES:
        opening, closing = _QUOTES[key]
        line = before.rpartition("\n")[2]
        return closing if line.rfind(opening) > line.rfind(closing) else opening
    return _MARKS.get(key, key)


def within_number(key: str, before: str) -> str | None:
    """The ASCII for the mark just typed, if this key shows it to be of 3.14, 12:30 or "1. "."""
    match = _AFTER_DIGIT.search(before[-2:])
    return _IN_NUMBERS[match[1]] if match and key in "0123456789 " else None
