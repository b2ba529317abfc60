"""What the text before the cursor says about the language that comes next. Odds are log10."""

import math
import re

from ..text.hanzi import HANZI

# The odds on Chinese, set so that running text in either language is almost never misjudged.
_AFTER_CHINESE = 2.5
_AFTER_A_BORROWED_WORD = 1.0  # 我用 Python …
_WITH_NO_CLUE = 1.2  # English would open with a capital
_AFTER_A_LABEL = -1.5  # fix: …, See […
_AFTER_ENGLISH = -3.5

LOOK_BACK = 200
_BORROWED_WORDS = 2  # more English words in a row than this make an English sentence
_LETTER = rf"[^\W\d_{HANZI}]"
# Finds "" for an English word. An address is one word, and so is a name: Visual Studio Code.
_WORD = re.compile(
    rf"([{HANZI}，。？！；：、])"
    rf"|(?:[A-Z][a-z]+ (?=[A-Z]))*{_LETTER}(?:[-'’._@/:\\?=&]*[^\W_{HANZI}])*"
)
_FOREIGN_STEM = re.compile(f"(?:[^\\W\\da-zA-Z_{HANZI}]|[a-zA-Z]’)\\Z")  # naï|ve, don’|t
_LABEL_END = re.compile(r"""(?:[(\[{<#]|: |(?<!\w)["“*]) ?\Z""")
_CALL = re.compile(r"[a-zA-Z][(\[]")  # print(x), a[i]
_ASIDE = re.compile(r"\([^()\n]*\)|\[[^][\n]*\]")  # Beijing (北京) is still English
_SENTENCE_END = re.compile(r"[。？！\n]|[.?!] ")


def prior(before: str) -> float:
    """The odds that what follows this text is Chinese. The last line with a word in it decides."""
    words = next(filter(None, map(_WORD.findall, reversed(_main_text(before).splitlines()))), [])
    if not words:
        return _WITH_NO_CLUE
    if words[-1]:
        return _AFTER_CHINESE
    if _FOREIGN_STEM.search(before[-2:]):
        return -math.inf
    is_borrowed = _ends_near_chinese(words) and (words[-2] or is_chinese_sentence(before))
    if is_borrowed and not _CALL.match(before[-2:]):
        return _AFTER_A_BORROWED_WORD
    return _AFTER_A_LABEL if _LABEL_END.search(before[-4:]) else _AFTER_ENGLISH


def is_chinese_sentence(before: str) -> bool:
    """Whether the unfinished sentence is Chinese, though it may end in a borrowed word or two."""
    return _ends_near_chinese(_WORD.findall(_SENTENCE_END.split(_main_text(before))[-1]))


def _main_text(before: str) -> str:
    return _ASIDE.sub("", before[-LOOK_BACK:])


def _ends_near_chinese(words: list[str]) -> bool:
    return any(words[-_BORROWED_WORDS - 1 :])
