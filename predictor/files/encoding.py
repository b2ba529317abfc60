"""Guesses the encoding of text that is not UTF-8, and declines when the guess is unsure."""

import codecs
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from ..errors import BinaryFileError, PredictorError

# Python lists these as text encodings, but they are ways of escaping.
_ESCAPES = ("unicode-escape", "raw-unicode-escape", "utf-7", "idna", "punycode")
# Hardly any file is in these, and they tie with Windows-1252 or Shift-JIS on ordinary text.
_NOT_GUESSED = (
    *("utf-7", "hz-gb-2312", "hp-roman8", "mac-latin2", "mac-iceland", "mac-turkish", "mac-greek"),
    *("iso8859-3", "iso8859-4", "iso8859-10", "iso8859-14", "iso8859-16", "shift_jis_2004"),
)
# A sure guess needs this confidence, and this lead over the best guess that gives another text.
# Chosen on 9,000 words, lists and short texts in 17 languages.
_SURE = (0.15, 0.02)
_SURE_IF_WESTERN = (0.0, 0.01)  # a few accents among ASCII never earn much confidence
_SURE_IF_SHORT, _SHORT_BYTES = (0.6, 0.02), 24
# On the non-ASCII words alone: a lead this large accepts a guess, and a lag this large rejects it.
_WORDS_LEAD, _WORDS_LAG = 0.02, 0.005
_FEWEST_WORD_BYTES = 3  # on fewer, chardet gives its default
_C1_CONTROLS = frozenset(map(chr, range(0x80, 0xA0)))


class _Guess(NamedTuple):
    confidence: float
    encoding: str


def codec_name(encoding: str) -> str:
    with suppress(LookupError, ValueError):
        "".encode(encoding)
        if (name := codecs.lookup(encoding).name) not in _ESCAPES:
            return name
    raise PredictorError(f"unknown encoding {encoding!r}; try utf-8 or gb18030")


def guess_encoding(sample: bytes, name: str, named: str | None) -> str | None:
    """The encoding named, or else chardet's choice if it is sure."""
    if b"\0" not in sample:  # else it is UTF-16 or binary, and has no lines
        # Lines of ASCII would make chardet confident of any encoding that fits English.
        sample = b"".join(line for line in sample.splitlines(True) if not line.isascii())
    guesses = _detect(sample)
    if not guesses:
        raise BinaryFileError(
            f"{name} is a binary file, not text; save it as plain text, or name its --encoding"
        )
    if named:
        return named
    as_utf8 = sample.decode(errors="replace")
    if "\ufffd" not in as_utf8 and guesses[0].encoding in ("cp1252", "utf-8"):
        return "utf-8"  # with a stray NUL
    if 0 < 2 * as_utf8.count("\ufffd") <= sum(not character.isascii() for character in as_utf8):
        return None  # UTF-8 with stray bytes, which any other encoding would garble
    readings = dict(islice(_readings(sample, guesses), 2))
    if not readings:
        return None
    (confidence, encoding), (rival, _), *_ = [*readings.values(), _Guess(0.0, "")]
    least, lead = _SURE
    is_western = False
    if len(sample) <= _SHORT_BYTES:
        least, lead = _SURE_IF_SHORT
    elif is_western := sample.decode("cp1252", "replace") == next(iter(readings)):
        encoding, (least, lead) = "cp1252", _SURE_IF_WESTERN
    is_sure = confidence >= max(least, rival + lead)
    # English around a foreign name favours whatever encoding chardet knows English in. So ask
    # again about only the words that the encoding decides.
    words = b" ".join(word for word in sample.split() if not word.isascii())
    if b"\0" in sample or not words:
        return encoding if is_sure else None
    words_lead = _lead(words, encoding)
    settled = is_western and len(words) >= _FEWEST_WORD_BYTES and words_lead >= _WORDS_LEAD
    return encoding if settled or (is_sure and words_lead > -_WORDS_LAG) else None


def _detect(sample: bytes) -> list[_Guess]:
    """chardet's confidence in each encoding, best first; none for a binary file."""
    import chardet

    guesses = chardet.detect_all(
        sample, ignore_threshold=True, prefer_superset=True, exclude_encodings=_NOT_GUESSED
    )
    named = [(guess["confidence"], guess["encoding"]) for guess in guesses if guess["encoding"]]
    return [_Guess(confidence, codecs.lookup(name).name) for confidence, name in named]


def _readings(sample: bytes, guesses: list[_Guess]) -> Iterator[tuple[str, _Guess]]:
    """Each distinct decoding without control characters, with the best guess that gives it."""
    seen = set()
    for guess in guesses:
        text = sample.decode(guess.encoding, "replace")
        if text not in seen and _C1_CONTROLS.isdisjoint(text):
            seen.add(text)
            yield text, guess


def _lead(sample: bytes, encoding: str) -> float:
    """By how much chardet prefers this encoding's text to any other. Negative if it does not."""
    wanted = sample.decode(encoding, "replace")
    best: dict[bool, float] = {}
    for text, guess in _readings(sample, _detect(sample)):
        best.setdefault(text == wanted, guess.confidence)
        if len(best) == 2:
            break
    return best.get(True, 0.0) - best.get(False, 0.0)
