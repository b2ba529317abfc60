"""What a store adds to a pinyin key, and to starting up."""

import random
import sys
from contextlib import ExitStack

from timing import key_micros, percentiles, process_ms

from predictor import Predictor
from predictor.files.reading import read_lines
from predictor.text.hanzi import HANZI_RUN

SENTENCES = 100_000
CLAUSES = 2_000


def tables(corpus, typed_file, scratch):
    stores = {"none": None, "empty": scratch / "empty.db", "full": scratch / "full.db"}
    with Predictor.load("zh", user=stores["full"]) as zh:
        for sentence in _sentences(corpus):
            zh.learn(sentence + "。")
        runs = HANZI_RUN.findall(" ".join(read_lines(typed_file)))[:CLAUSES]
        clauses = ["".join(zh.read(run)) for run in runs]
    times = {name: [] for name in stores}
    with ExitStack() as stack:
        loaded = {n: stack.enter_context(Predictor.load("zh", user=s)) for n, s in stores.items()}
        for clause in clauses:  # in turn, so that the machine's drift hits them all alike
            for name, zh in loaded.items():
                times[name] += key_micros(zh, [clause])
    rows = [_row(name, store, sorted(times[name])) for name, store in stores.items()]
    for row in rows:
        row["p50, against none"] = round(row["p50, µs"] / rows[0]["p50, µs"], 2)
    yield f"With {SENTENCES:,} learned sentences", rows


def _sentences(corpus):
    lines = (line for file in sorted((corpus / "zh").glob("*.txt*")) for line in read_lines(file))
    found = [sentence for line in lines for sentence in line.split("。") if 5 < len(sentence) < 40]
    return random.Random(0).sample(found, min(SENTENCES, len(found)))


def _row(name, store, times):
    program = (
        f"from predictor import Predictor; z = Predictor.load('zh', user={store and str(store)!r});"
        "c = z.compose(); c.type('nihao'); c.candidates()"
    )
    start = process_ms([sys.executable, "-c", program])
    size = round(store.stat().st_size / 1e6) if store else 0
    return {"store": name, **percentiles(times), "start, ms": start, "file, MB": size}
