"""The whole store as tab-separated text, and back."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from ...errors import PredictorError
from ...files.printable import UNPRINTABLE
from ..facts import AFTER, FORM, PICK, SHORTCUT, TERM, TOTAL, WORD, Fact, check_entry
from ..store.tables import Store, Weights

_TITLE, _FORMAT = "# predictor user data format ", "1"
_BLOCKED = "blocked"
_COLUMNS = "# topic\tdetail\ttext\tuses\tpinned"
_MAX_USES = 1e15
# Besides what would break a line: what a spreadsheet would trim, unquote, split or calculate.
_UNSAFE = re.compile(
    rf"""{UNPRINTABLE.pattern}|[%",;=\ufeff]|^[-+@#'＝＋－＠\s\d]|\s$"""
    r"|^(?=.*\d)[!-~¥£€]|^(?=(?i:true|false)$)."  # or take for a date, an amount or a truth value
)
_READING = re.compile("(?:[a-z]+')+")


def lines_of(store: Store) -> Iterator[str]:
    yield _TITLE + _FORMAT
    yield _COLUMNS
    for text in store.blocked():
        yield f"{_BLOCKED}\t\t{_escaped(text)}"
    for fact, (uses, pinned) in store.facts():
        yield "\t".join([*map(_escaped, fact), f"{uses:.10g}", f"{pinned:.10g}"])


def is_backup(first_line: str) -> bool:
    title = first_line.strip('"\t ')
    if title.startswith(_TITLE) and title != _TITLE + _FORMAT:
        raise PredictorError("this file was exported by a newer release; upgrade predictor")
    return title.startswith(_TITLE)


def restore(store: Store, line: str) -> list[tuple[Fact, Weights]]:
    """The line's fact, for the caller to merge. A blocked text is stored at once."""
    try:
        topic, detail, text, *numbers = map(_unescaped, line.rstrip("\t ").split("\t"))
        if topic == _BLOCKED:
            store.block(check_entry(text))
            return []
        uses, pinned = (float(number.replace(",", ".")) for number in numbers)
    except ValueError:
        raise PredictorError("expected a topic, a detail, a text and two numbers") from None
    fact = Fact(topic, detail, text)
    if not (0 <= uses < _MAX_USES and 0 <= pinned < _MAX_USES and _is_possible(fact)):
        raise PredictorError("this is not something that predictor learns")
    return [(fact, (uses, pinned))]


def _is_possible(fact: Fact) -> bool:
    kind, _, letters = fact.topic.partition(" ")
    if "\0" in "".join(fact):
        return False
    if kind in (TERM, PICK):
        initials = "".join([syllable[:1] for syllable in fact.detail.split("'")])
        complete = len(letters) == len(fact.text) and _READING.fullmatch(fact.detail)
        return bool(complete) and initials == letters
    return kind == TOTAL or (kind in (WORD, AFTER, SHORTCUT, FORM) and bool(fact.text))


def _escaped(cell: str) -> str:
    return _UNSAFE.sub(lambda match: "".join(f"%{byte:02X}" for byte in match[0].encode()), cell)


def _unescaped(cell: str) -> str:
    return unquote(cell.strip('" '), errors="strict")
