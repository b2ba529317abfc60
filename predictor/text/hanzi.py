"""What counts as a Chinese character, and as the end of a clause."""

import re

HANZI = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
HANZI_RUN = re.compile(f"[{HANZI}]+")
PUNCTUATION = "，。？！；：、“”…"  # the marks that the word model knows
CLAUSE_ENDS = "，。？！；"
FULL_WIDTH = str.maketrans(",.?!;:", "，。？！；：")


def is_hanzi(text: str) -> bool:
    return HANZI_RUN.fullmatch(text) is not None
