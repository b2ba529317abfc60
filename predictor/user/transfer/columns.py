"""Splits a dictionary's line into cells, and tells the columns by what they hold."""

import csv
import re
from collections.abc import Sequence
from typing import NamedTuple

from ...errors import PredictorError
from ...text.hanzi import HANZI, find_unspaced
from ...text.units import spelling
from ..facts import check_entry

_GROUPED = re.compile(r"-?[1-9]\d{0,2}(?:[.,'\s]\d{3})+")  # a count is whole, so 1.200 is 1200
_NUMBER = re.compile(rf"[-+]?(?:\d+(?:[.,]\d*)?|\.\d+)(?:[eE][-+]?\d+)?%?|{_GROUPED.pattern}")
_COMMITS = re.compile(r"c=(-?\d+)(?: |$)")  # the count in a Rime snapshot: c=7 d=1.5 t=9
_LANGUAGE_TAG = re.compile(r"[a-z]{2,3}(?:[-_](?:[A-Z]{2}|[A-Z][a-z]{3}|\d{3}))+")
_SHORT_TAG = re.compile("[a-z]{1,3}")  # a bare language, or a part of speech
_AUXILIARY_CODE = re.compile(r"(?<=\w);\S*")  # the ;og of gēng;og
_LATIN = r"a-zA-Z\u00c0-\u024f\u0300-\u036f\u1e00-\u1eff"
_CODE = re.compile(rf"(?:['’]?[{_LATIN}][{_LATIN}:]*+[0-5]?(?:;\S*+)?[-'’\s]*+)++")
_KEYS = re.compile("[a-z]+")
_PLAIN = re.compile(rf"([{HANZI}]++)\t([{_LATIN}]++(?: [{_LATIN}]++)++)(?:\t[0-9]*+)?")
_PHONE_DIGITS = 7  # a number this long before some keys is their text, not a count


class Row(NamedTuple):
    text: str
    code: str = ""  # a reading, or keys
    weight: float = 0
    position: int | None = None  # among the candidates, from 1, if the file gives one


def plain_word(line: str) -> tuple[str, str] | None:
    """The word and reading of the commonest kind of line, as `read_row` would give them."""
    match = _PLAIN.fullmatch(line)
    return (match[1], match[2]) if match else None


def read_row(line: str, names: Sequence[str] = (), verbatim: bool = False) -> Row:
    """`names` are a header's: text, code and weight. With `verbatim`, a text keeps its quotes."""
    if "\t" not in line:
        return _recognise(_split(check_entry(line)))
    cells = [cell.strip() for cell in line.split("\t")]
    if '"' in line and (not verbatim or all(cell.startswith('"') for cell in cells if cell)):
        cells = [_unquoted(cell) for cell in cells]
    if commits := len(cells) > 2 and _COMMITS.match(cells[2]):
        return _row(cells[1], cells[0], commits[1])
    if not names:
        return _recognise(cells)
    named = dict(zip(names, cells, strict=False))
    text, code, weight = named.get("text", ""), named.get("code", ""), named.get("weight", "")
    if not weight and not verbatim and _NUMBER.fullmatch(code):
        code, weight = "", code
    return _row(text, code, weight)


def _row(text: str, code: str, weight: str) -> Row:
    if weight and not _NUMBER.fullmatch(weight):
        raise PredictorError("the weight is not a number")
    if _GROUPED.fullmatch(weight):
        weight = re.sub(r"[^-\d]", "", weight)
    number = float(weight.replace(",", ".").rstrip("%") or 0)
    return Row(text, _AUXILIARY_CODE.sub("", code) if ";" in code else code, number)


def _unquoted(cell: str) -> str:
    return cell[1:-1].replace('""', '"') if len(cell) > 1 and cell[0] == cell[-1] == '"' else cell


def _split(line: str) -> list[str]:
    """At commas or semicolons, unless spaces already set a Chinese word apart."""
    words = line.split()
    if re.search('[,;"]', line) and not any(
        find_unspaced(word) and not re.search('[,;"]', word) for word in words
    ):
        delimiter = ";" if ";" in re.sub('".*?"', "", line) else ","
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
        if len(cells) > 1 or '"' in line:
            return [cell.strip() for cell in cells]
    cells, joins = [], False
    for word in words:
        is_number = _NUMBER.fullmatch(word)
        alone = is_number or find_unspaced(word) or _LANGUAGE_TAG.fullmatch(word)
        if joins and not alone:
            cells[-1] += f" {word}"
        else:
            cells.append(word)
        joins = not alone
        if is_number and len(cells) > 2 and word.endswith(","):  # QQ Pinyin's repeated reading
            break
    cells = [cell.rstrip(",;") for cell in cells]
    # In "Route 66 diner" or "50 cents", spaces do not separate columns.
    return cells if find_unspaced(line) or _NUMBER.fullmatch(cells[-1]) else [line]


def _recognise(cells: list[str]) -> Row:
    numbers: list[str] = []
    rest: list[str] = []
    for cell in filter(None, cells):
        if _NUMBER.fullmatch(cell):
            numbers.append(cell)
        elif not (rest and _is_tag(cell, rest, bool(numbers))):
            rest.append(cell)
    is_text = numbers and cells[0] == numbers[0] and len(cells[0]) >= _PHONE_DIGITS
    if is_text and len(rest) == 1 and _KEYS.fullmatch(rest[0]):
        rest.insert(0, numbers.pop(0))
    if not 1 <= len(rest) <= 2:
        raise PredictorError("expected one text, and at most its reading or keys and a count")
    text, code = _text_and_code(*rest) if len(rest) == 2 else (rest[0], "")
    return _row(text, code, numbers[0] if numbers else "")


def _is_tag(cell: str, before: list[str], after_count: bool) -> bool:
    if _LANGUAGE_TAG.fullmatch(cell):
        return True
    could_be_short = len(before) > 1 or (after_count and len(before[0]) > 1)
    return could_be_short and bool(_SHORT_TAG.fullmatch(cell))


def _text_and_code(first: str, second: str) -> tuple[str, str]:
    orders = [(first, second), (second, first)]
    for text, code in orders:
        if _CODE.fullmatch(code) and not _CODE.fullmatch(text):
            return text, code
    # Both are in Latin letters: keys stand for several words, or abbreviate one.
    for text, keys in orders:
        letters = iter(spelling(text))
        if _KEYS.fullmatch(keys) and (" " in text or all(key in letters for key in keys)):
            return text, keys
    raise PredictorError(
        "cannot tell the text from its reading or keys; for a shortcut, write keys,1=text"
    )
