"""The server's index of a text, against plain strings."""

import random
import re

import pytest
from lsp_client import CODECS, width

from predictor.editors.lsp.text import Text

ALPHABETS = ["ab 甲é😀\r\n\r\n\f\u2028\ud800", "ab甲😀" * 200 + "\n", "\r\n"]


def slow_locate(text, line, column, encoding):
    starts = [0, *(match.end() for match in re.finditer("\r\n|\r|\n", text))]
    if line >= len(starts):
        line, column = len(starts) - 1, 4 * len(text)
    offset, reached = starts[line], 0
    while offset < len(text) and text[offset] not in "\r\n":
        if reached + width(text[offset], encoding) > column:
            break
        offset, reached = offset + 1, reached + width(text[offset], encoding)
    return line, reached, offset


@pytest.mark.parametrize("encoding", CODECS)
@pytest.mark.parametrize("alphabet", ALPHABETS, ids=["mixed", "long lines", "line ends"])
def test_random_edits_and_positions_agree_with_a_plain_string(encoding, alphabet):
    rng = random.Random(7)
    plain = ""
    text = Text(plain, encoding)
    for _ in range(250):
        start = rng.randint(0, len(plain))
        end = min(start + rng.choice([0, 0, 1, 2, 700, 3000]), len(plain))
        new = "".join(rng.choices(alphabet, k=rng.choice([0, 1, 1, 2, 2500])))
        text.replace(start, end, new)
        plain = plain[:start] + new + plain[end:]
        line = rng.randint(0, len(re.findall("\r\n|\r|\n", plain)) + 1)
        column = rng.randint(0, rng.choice([5, 3000]))
        assert text.locate(line, column) == slow_locate(plain, line, column, encoding)
        assert text.read(start - 600, end + 600) == plain[max(start - 600, 0) : end + 600]
        assert len(text) == len(plain)
