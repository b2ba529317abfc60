"""Chinese punctuation from the keys of an ASCII keyboard."""

import re

from ..text.hanzi import find_unspaced
from ..words.cursor import CLOSING_MARKS
from .clues import is_chinese_sentence

TAKE_NO_SPACE = CLOSING_MARKS | set("'’ \n")
_LINE = 2_000  # characters in which a line's start is looked for
_MARKS = dict(zip(",.?!;:()[]<>\\$~", "，。？！；：（）【】《》、￥～", strict=True))
_MARKS |= {"^": "……", "_": "——", "`": "·"}
_QUOTES = {'"': ("“", "”"), "'": ("‘", "’")}
_OPENINGS = {")": "(", "]": "[", ">": "<"}
_STOPS = frozenset(",.?!;:")  # other marks after a Latin word may be code: f(x), a[0]
_KEYS = {mark: key for key, mark in _MARKS.items()}
_IS_NARROW = re.compile(r"[0-9][。，：][0-9 ]|[a-zA-Z0-9]（\)")
_LIST_NUMBER = re.compile(r"(?:^ *|([。；：] *| ))([0-9]{1,2})\Z")


def is_chinese(key: str, before: str) -> bool:
    """Whether a mark belongs to Chinese text, where either language may be typed.

    One that closes a bracket or a quote is as wide as the one that opened it.
    """
    if opening := _OPENINGS.get(key):
        if wide_or_narrow := _unclosed(opening + _MARKS[opening], key + _MARKS[key], before):
            return wide_or_narrow != opening
    elif key in _QUOTES and is_open(*_QUOTES[key], before):
        return True
    elif key == '"' and _line(before).count(key) % 2:
        return False
    return _follows_chinese(before) or (key in _STOPS and is_chinese_sentence(before))


def _follows_chinese(before: str) -> bool:
    """Quotes, dashes and ellipses are shared with English, so what precedes them decides."""
    return bool(find_unspaced(before[-8:].rstrip("“”‘’—…")[-1:]))


def full_width(key: str, before: str) -> str:
    """What a key gives after some text. A quote closes the one that its line left open."""
    if key in _QUOTES:
        opening, closing = _QUOTES[key]
        return closing if is_open(opening, closing, before) else opening
    return key if key == "." and _numbers_item(_line(before)) else _MARKS.get(key, key)


def is_open(opening: str, closing: str, before: str) -> bool:
    line = _line(before)
    return line.rfind(opening) > line.rfind(closing)


def narrowed(key: str, before: str) -> str | None:
    """The ASCII for the mark just typed, if this key shows it to be of 3.14, 12:30 or main()."""
    return _KEYS[before[-1]] if _IS_NARROW.fullmatch(before[-2:] + key) else None


def _line(before: str) -> str:
    return before[-_LINE:].rpartition("\n")[2]


def _unclosed(openings: str, closings: str, before: str) -> str:
    """The innermost bracket that the line has left open, if any."""
    depth = 0
    for character in reversed(_line(before)):
        depth += (character in closings) - (character in openings)
        if depth < 0:
            return character
    return ""


def _numbers_item(line: str) -> bool:
    """Within a line, a list starts at 1 and counts up."""
    if not (line[-1:].isdigit() and (match := _LIST_NUMBER.search(line))):
        return False
    return match[1] is None or (number := int(match[2])) == 1 or f"{number - 1}." in line
