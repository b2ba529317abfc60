"""Guesses the encoding of text that is not UTF-8, and declines when the guess is unsure."""

import codecs
import re
from collections.abc import Iterator, Sequence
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
    "cp1006",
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
# Each language's own characters. Elsewhere, è may be a misread č, and ñ a misread ń.
# chardet cannot stand in for this: it weighs the whole text, in which one name counts for nothing.
_NATIVE = {
    **dict.fromkeys(("da", "no", "sv"), "äåæöø”»"),
    **{"es": "áéíñóú¡¿ªº", "fr": "àâçéèêëîïôùûœ’«»°", "is": "áæðéíóöúýþ", "it": "àèìòù’"},
    **{"de": "‚‘»«", "fi": "äö”", "nl": "éèëï’", "pt": "àáâãçéêíôõúªº"},
}
_MARKS = "‘’‚“”„«»–—…•€™®©°²§·".encode("cp1252")
_ETH_OR_THORN = re.compile("[ðþÐÞ]".encode("cp1252"))
# What leaves no doubt in any language, in a word in lower case.
_UNDOUBTED = re.compile(
    r"""(?<![a-z])[‘“„«•€]|[’”“»…•€™®](?![a-z])|(?<=\d)[–°]|\xa0  # marks in their usual places
    | (?<![^!-@])[–—©£¥¢§±·×¼½¾](?![^!-@])
    | ’(?=(?:[stdm]|ll|re|ve|clock)\b)|(?<=\bo)’|(?<=\w\w)[—…](?=\w\w|[ai]\b|\W)
    | (?<=[a-z])[äéöüóß]+|[äéöüó](?=[a-z]\w)  # letters that the Latin code pages share
    | naïv|crème|déjà|voilà|-à-|châte|señor|jalapeñ|piñat|zoë|chloë|noël  # English's own loans
    """,
    re.VERBOSE,
)


class _Guess(NamedTuple):
    confidence: float
    encoding: str
    language: str = ""


def codec_name(encoding: str) -> str:
    with suppress(LookupError, ValueError):
        "".encode(encoding)
        if (name := codecs.lookup(encoding).name) not in _ESCAPES:
            return name
    raise PredictorError(f"unknown encoding {encoding!r}; try utf-8 or gb18030")


def guess_encoding(
    sample: bytes, name: str, named: str | None, later: Sequence[bytes] = ()
) -> str | None:
    """The encoding named, or else chardet's choice if it is sure and the `later` words agree."""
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
    best, rival, *_ = [*readings.values(), _Guess(0.0, "")]
    is_short = len(sample) <= _SHORT_BYTES
    is_western = not is_short and sample.decode("cp1252", "replace") == next(iter(readings))
    least, lead = _SURE_IF_SHORT if is_short else _SURE_IF_WESTERN if is_western else _SURE
    is_sure = best.confidence >= max(least, rival.confidence + lead)
    encoding = "cp1252" if is_western else best.encoding
    # English around a foreign name favours whatever encoding chardet knows English in. So ask
    # again about only the words that the encoding decides.
    words = [*later, *(w for w in sample.replace(b"\0", b" ").split() if not w.isascii())]
    if encoding.startswith(("utf-16", "utf-32")) or not words:
        return encoding if is_sure else None
    # One name can make English look Danish or Korean, but English is then the runner-up.
    language = "en" if rival.language == "en" else best.language
    if is_western:
        return encoding if _is_western(words, language, is_sure) else None
    least = -_WORDS_LAG
    if not is_short and len(b" ".join(words)) <= _SHORT_BYTES:
        is_sure, least = is_sure and language != "en", _WORDS_LEAD
    return encoding if is_sure and _lead(words, encoding) > least else None


def _is_western(words: list[bytes], language: str, is_sure: bool) -> bool:
    """Curly quotes are the same in all of Windows' code pages, so they vouch for no letter."""
    foreign = [word for word in words if _is_foreign(word, language)]
    if 2 * len(foreign) < len(words):  # the other words vouch for a mark in an odd place
        foreign = [word for word in foreign if _is_foreign(word.translate(None, _MARKS), language)]
    if foreign:
        # chardet takes any word with ð or þ for Icelandic, though it may be Turkish or Baltic.
        return _favour_western(foreign) and not _ETH_OR_THORN.search(b"".join(foreign))
    if language == "en" and all(len(word) == 2 and word[1:] >= b"@" for word in words):
        return False  # in Shift-JIS, “I is 的
    return is_sure or (language == "en" and len(words) > 1) or _favour_western(words)


def _is_foreign(word: bytes, language: str) -> bool:
    """Whether, read as Windows-1252, it has a character that the language does not explain."""
    rest = _UNDOUBTED.sub("", word.decode("cp1252", "replace").lower())
    return not all(c.isascii() or c in _NATIVE.get(language, "") for c in rest)


def _favour_western(words: list[bytes]) -> bool:
    return max(map(len, words)) >= _FEWEST_WORD_BYTES and _lead(words, "cp1252") >= _WORDS_LEAD


def _detect(sample: bytes) -> list[_Guess]:
    """chardet's confidence in each encoding, best first; none for a binary file."""
    import chardet

    guesses = chardet.detect_all(
        sample, ignore_threshold=True, prefer_superset=True, exclude_encodings=_NOT_GUESSED
    )
    return [
        _Guess(guess["confidence"], codecs.lookup(name).name, guess["language"] or "")
        for guess in guesses
        if (name := guess["encoding"])
    ]


def _readings(sample: bytes, guesses: list[_Guess]) -> Iterator[tuple[str, _Guess]]:
    """Each distinct decoding without control characters, with the best guess that gives it."""
    seen = set()
    for guess in guesses:
        text = sample.decode(guess.encoding, "replace")
        if text not in seen and _C1_CONTROLS.isdisjoint(text):
            seen.add(text)
            yield text, guess


def _lead(words: list[bytes], encoding: str) -> float:
    """By how much chardet prefers this encoding's text to any other. Negative if it does not."""
    sample = b" ".join(words)
    wanted = sample.decode(encoding, "replace")
    best: dict[bool, float] = {}
    for text, guess in _readings(sample, _detect(sample)):
        best.setdefault(text == wanted, guess.confidence)
        if len(best) == 2:
            break
    return best.get(True, 0.0) - best.get(False, 0.0)
