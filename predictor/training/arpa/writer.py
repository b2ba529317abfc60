"""Writes a model as an ARPA file."""

import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from xopen import xopen

from ...files.atomic import StrPath, check_not_input, replacing
from ...files.printable import UNPRINTABLE
from ...ngram.model import Model
from ..unpacking import ModelSource, as_model, unpack
from .reader import MARKERS, UNLISTED, ZERO

_ROWS_AT_ONCE = 1 << 16
_UNSAFE = re.compile(UNPRINTABLE.pattern + r"| |<(?=U\+[0-9A-F]{4}>)|^<(?=(?:/?s|unk|UNK)>\Z)")
_COMPRESSIONS: dict[str, Any] = {".gz": "gz", ".bz2": "bz2", ".xz": "xz"}


def export_arpa(model: ModelSource, output: StrPath) -> None:
    """Write a model as ARPA, compressed if `output` ends in .gz, .bz2 or .xz."""
    compression = _COMPRESSIONS.get(Path(output).suffix)
    model = as_model(model)
    check_not_input(output, [model.path])
    blocks = arpa_text(model)
    with replacing(output, model.permissions) as file:
        if compression is None:
            file.writelines(blocks)
            return
        with xopen(file, "wb", format=compression, threads=0) as stream:
            stream.writelines(blocks)


def arpa_text(model: Model) -> Iterator[bytes]:
    if model.smoothing == "backoff" and model.order > 3:
        warnings.warn(
            "ARPA cannot say all that `backoff` smoothing does above order 3: "
            "a sentence whose opening was never seen will score lower",
            stacklevel=2,
        )
    table = unpack(model)
    escaped = [_UNSAFE.sub(lambda m: f"<U+{ord(m[0]):04X}>", token) for token in table.tokens]
    words = np.array(MARKERS + escaped, object)
    # A context must stand on a line of its own, to carry its back-off weight.
    written = [*table.listed]
    for k in reversed(range(1, len(written) - 1)):
        written[k] = written[k] | (table.backoffs[k] != 0)
        written[k][table.links[k + 1].prefixes[written[k + 1]]] = True
    sizes = "".join(f"ngram {n}={rows.sum()}\n" for n, rows in enumerate(written, 1))
    yield f"# unit: {table.about.unit}\n\\data\\\n{sizes}".encode()
    for k, level in enumerate(table.links):
        yield f"\n\\{k + 1}-grams:\n".encode()
        line = "%.7g\t" + " ".join(["%s"] * (k + 1)) + "\t%.7g" * (k + 1 < len(written)) + "\n"
        everything = np.flatnonzero(written[k])
        for rows in np.split(everything, range(_ROWS_AT_ONCE, len(everything), _ROWS_AT_ONCE)):
            columns = [table.logprobs[k][rows].clip(UNLISTED, 0), *words[level.grams[:, rows]]]
            columns[0][np.isneginf(table.logprobs[k][rows])] = ZERO
            if k + 1 < len(written):
                columns.append(table.backoffs[k][rows].clip(min=ZERO))
            values = zip(*(column.tolist() for column in columns), strict=True)
            yield "".join(map(line.__mod__, values)).encode()
    yield b"\n\\end\\\n"
