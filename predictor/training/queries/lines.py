"""Whether the training text is a list of queries, and how often each was made."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from itertools import islice

from ...ngram.vocabulary import EOS_ID, FIRST_TEXT_ID
from ...search.keys import MAX_QUERY
from ...text import units
from ...text.hanzi import find_unspaced
from ..counted import counted_rows
from ..formats import texts
from ..inputs import Input
from ..numbering import Numbering

# The averages below which `words.phrases` completes whole lines from n-grams.
_SHORT_WORDS, _SHORT_CHARACTERS = 8, 24
_SAMPLE_LINES = 2_000
# Without question marks and Latin commas: queries may be questions, or places such as Paris, Texas.
_SENTENCE_MARK = re.compile(r"[，。！।]|[.!]\Z")
_PROSE_SHARE = 0.25  # of lines that have one; a judgement, well above what abbreviations explain
MAX_UNASKED = 3_000_000  # distinct lines, which take about the default --memory


def looks_like_queries(inputs: list[Input], unit: str, text: Numbering) -> bool:
    """Short lines that are not sentences. For long lines this reads nothing."""
    lines = int(text.counts[EOS_ID])
    tokens = int(text.counts.sum()) - 2 * lines  # less the start and end markers
    if unit == "char":  # hanzi and kana count twice, since 24 of them are a long sentence
        counts = zip(text.tokens, text.counts[FIRST_TEXT_ID:].tolist(), strict=False)
        tokens += sum(count for token, count in counts if find_unspaced(token))
    if tokens >= lines * (_SHORT_WORDS if unit in units.SPACED_UNITS else _SHORT_CHARACTERS):
        return False
    sample = {line for line, _ in islice(_lines(inputs), _SAMPLE_LINES)}
    return sum(bool(_SENTENCE_MARK.search(line)) for line in sample) < _PROSE_SHARE * len(sample)


def count_lines(inputs: list[Input], asked: bool) -> Counter[str] | None:
    """None if there are too many to hold in memory without having been asked to."""
    counts: Counter[str] = Counter()
    for line, count in _lines(inputs):
        counts[line] = counts.get(line, 0) + count
        if not asked and len(counts) > MAX_UNASKED:
            warnings.warn(
                f"the text has over {MAX_UNASKED:,} distinct short lines, which were not stored "
                "as queries; --queries stores them, and --no-queries skips this check",
                stacklevel=2,
            )
            return None
    return counts


def ranked(
    counts: Counter[str], unit: str, min_count: int, vocabulary: Collection[str] | None
) -> list[tuple[str, int]]:
    """Commonest first. Lines that differ only in case are one query, in its commonest form."""
    kept = [
        line
        for line, count in counts.items()
        if count >= min_count and (vocabulary is None or _is_known(line, unit, vocabulary))
    ]
    kept.sort()
    kept.sort(key=counts.__getitem__, reverse=True)
    forms: dict[str, str] = {}
    totals: dict[str, int] = {}
    for line in kept:
        form = forms.setdefault(line.lower(), line)
        totals[form] = totals.get(form, 0) + counts[line]
    return sorted(totals.items(), key=lambda item: -item[1])


def _is_known(line: str, unit: str, vocabulary: Collection[str]) -> bool:
    tokens = units.split(units.normalise(line, unit), unit)
    if unit == "word" and tokens and tokens[0].lower() in vocabulary:  # as a first word is folded
        del tokens[0]
    return all(token in vocabulary for token in tokens)


def _lines(inputs: list[Input]) -> Iterator[tuple[str, int]]:
    for each in inputs:
        for line, count in _rows(each):
            if len(line) <= MAX_QUERY:
                line = unicodedata.normalize("NFC", " ".join(line.split()))
                if line:
                    yield line, count


def _rows(source: Input) -> Iterator[tuple[str, int]]:
    name = source.file.name
    with source.file.open() as stream:
        if source.format == "counted":
            yield from counted_rows(stream, name, "token")  # the unit that changes no text
        elif source.format == "text":
            yield from ((line, 1) for line in stream)
        else:
            for text in texts(stream, name, source.format, source.field):
                yield from ((line, 1) for line in text.split("\n"))
