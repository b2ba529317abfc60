"""Keeps text from a file, a model or a paste from reaching a terminal as commands."""

import re

# Controls, line and paragraph separators, overrides of the writing direction, lone surrogates.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_CONTROL_PICTURES = 0x2400


def printable(text: str) -> str:
    """The text with a visible stand-in for each such character (␛ for escape): the same length."""
    return text if text.isprintable() else UNPRINTABLE.sub(_stand_in, text)


def without_surrogates(text: str) -> str:
    """Bytes that are not UTF-8 reach us from a terminal as lone surrogates."""
    return _SURROGATE.sub("\ufffd", text)


def _stand_in(match: re.Match[str]) -> str:
    return chr(_CONTROL_PICTURES + ord(match[0])) if match[0] < " " else "\ufffd"
