"""Cuts text into clean blocks of bounded size, however long its lines are."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain

from . import units
from .unicode import graphemes

BLOCK = 1 << 19  # characters handled at once
_LAST_GRAPHEMES = 256  # characters in which an endless line's last grapheme is looked for
_LAST_SPACE = re.compile(r"(?s).*[^ \t\v\f](?=[ \t\v\f])")


def clean_blocks(parts: Iterable[str], unit: str) -> Iterator[str]:
    """Normalised lines without blank ones or white space at their ends."""
    space = units.edge_space(unit)
    held, mid_line = "", False
    for text in chain(parts, "\n"):
        *lines, held = (held + text).split("\n")
        if lines:
            first = [lines.pop(0).rstrip(space)] if mid_line else []
            kept = first + [kept for line in lines if (kept := line.strip(space))]
            yield "".join([units.normalise(line, unit) + "\n" for line in kept])
            mid_line = False
        elif len(held) >= BLOCK:
            held = held if mid_line else held.lstrip(space)
            if cut := _safe_cut(held.rstrip(space), unit):
                yield units.normalise(held[:cut], unit)
                held, mid_line = held[cut:], True


def _safe_cut(text: str, unit: str) -> int:
    """Where an endless line can be cut without parting a word, or a letter from its accent."""
    if unit in units.SPACED_UNITS and (match := _LAST_SPACE.match(text)):
        return match.end()
    return len(text) - len(graphemes(text[-_LAST_GRAPHEMES:])[-1]) if text else 0
