"""What counts as a Chinese character, and as Chinese punctuation."""

import re

HANZI = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
WIDE_MARKS = "\u3000-\u3006\u3008-\u303f\uff00-\uffef"
UNSPACED = f"{HANZI}{WIDE_MARKS}\u3040-\u33ff"  # Chinese and Japanese, with kana and their symbols
HANZI_RUN = re.compile(f"[{HANZI}]+")
PUNCTUATION = "，。？！；：、“”…"  # the marks that the word model knows
CLAUSE_ENDS = "，。？！；"
FULL_WIDTH = str.maketrans(",.?!;:", "，。？！；：")

find_unspaced = re.compile(f"[{UNSPACED}]").search


def is_hanzi(text: str) -> bool:
    return HANZI_RUN.fullmatch(text) is not None


def keys_to_type(text: str) -> int:
    """Roughly: a pinyin syllable has about three letters."""
    return len(text) + 2 * sum(map(len, HANZI_RUN.findall(text)))
