"""Asks the int8 BERT how well each of some texts fills a gap.

The gap's characters are masked, which gives each one's probability alone. For a word, the chain
rule needs the others' given the first, and given the last. Those come from branches in the same
pass: copies of the gap with one character filled in, which see the context but are not seen by it.
"""

import math
import os
import re
from functools import lru_cache
from pathlib import Path

import numpy as np

from ..text.hanzi import is_hanzi
from .folder import GRAPH, VOCABULARY

_TOKEN = re.compile(r"[a-z]+|[0-9]+|\S")
_AS_TRAINED = str.maketrans("“”‘’…—\n", "\"\"''.-。")  # its vocabulary lacks these
_CONTEXT, _GAP = 0, 1  # groups of tokens; each branch is one more
_HIDDEN = -1e4  # added to the attention scores of what a token must not see


class Bert:
    """Safe to share between threads."""

    def __init__(self, folder: Path) -> None:
        # Or it keeps a device id and a log, and uploads them. It reads this as it is imported.
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # for Windows, or if it was imported already
        tokens = (folder / VOCABULARY).read_text("utf-8").split("\n")
        self._ids = {token: number for number, token in enumerate(tokens)}
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 4
        self._session = onnxruntime.InferenceSession(
            folder / GRAPH, options, ["CPUExecutionProvider"]
        )
        self.fill = lru_cache(256)(self._fill)

    def knows(self, text: str) -> bool:
        return is_hanzi(text) and all(map(self._ids.__contains__, text))

    def _fill(self, before: str, options: tuple[str, ...], after: str) -> tuple[float, ...]:
        size = len(options[0])
        left, right = ["[CLS]", *_tokens(before)], [*_tokens(after), "[SEP]"]
        gap, blank = range(len(left), len(left) + size), ("[MASK]",) * size
        fillings = [blank]
        for option in options if size > 1 else ():
            fillings += [(option[0], *blank[1:]), (*blank[1:], option[-1])]
        rows = {filling: size * at for at, filling in enumerate(dict.fromkeys(fillings))}
        logprobs = self._run(
            [*left, *right, *(token for filling in rows for token in filling)],
            [*range(gap.start), *range(gap.stop, gap.stop + len(right)), *[*gap] * len(rows)],
            [_CONTEXT] * len(left + right) + [_GAP + at // size for at in range(size * len(rows))],
        )

        def chain(option: str, first: int) -> float:
            """One character with all masked, then the others given that one."""
            given = rows.get((*blank[:first], option[first], *blank[first + 1 :]), 0)
            places = [(at if at == first else given + at) for at in range(size)]
            return float(logprobs[places, [self._ids[character] for character in option]].sum())

        return tuple([(chain(o, 0) + chain(o, size - 1)) / 2 / math.log(10) for o in options])

    def _run(self, tokens: list[str], positions: list[int], groups: list[int]) -> np.ndarray:
        """The natural log probabilities at each token that is not of the context."""
        seen = np.array(groups)
        seeing = seen[:, None]
        sees = (seen == _CONTEXT) | (seen == seeing) | ((seeing == _CONTEXT) & (seen == _GAP))
        unknown = self._ids["[UNK]"]
        inputs = {
            "ids": np.array([self._ids.get(token, unknown) for token in tokens], np.int64),
            "positions": np.array(positions, np.int64),
            "attention": np.where(sees, 0, _HIDDEN).astype(np.float32),
            "wanted": np.flatnonzero(seen).astype(np.int64),
        }
        return np.asarray(self._session.run(None, inputs)[0])


def _tokens(text: str) -> list[str]:
    """A Latin word that the vocabulary lacks is one unknown token, not pieces."""
    return _TOKEN.findall(text.lower().translate(_AS_TRAINED))
