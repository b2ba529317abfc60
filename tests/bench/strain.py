"""Random keys, picks, mends and focus changes through InputContext, watching memory."""

import psutil
from random_keys import learning_typist

READINGS = 10


def tables(keys, scratch):
    rows, process = [], psutil.Process()
    with learning_typist(scratch / "user.db", seed=0) as typist:
        for reading in range(READINGS + 1):
            typist.press_until(keys * reading // READINGS)
            memory = process.memory_info().rss >> 20
            rows.append({"keys": f"{typist.pressed:,}", "memory, MiB": memory})
    yield "Random keys, picks, mends and focus changes", rows
