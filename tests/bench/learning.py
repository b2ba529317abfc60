"""What learning gains, what it costs elsewhere, and how it scales."""

import random
import sys
from statistics import mean

from timing import key_micros, percentiles, process_ms

from predictor import Predictor
from predictor.evaluation.typist import evaluate
from predictor.files.reading import read_lines
from predictor.text.hanzi import HANZI_RUN

SENTENCES = 100_000


def tables(chinese_files, english_files, unrelated, corpus, scratch):
    rows = []
    for file in chinese_files:
        before, after = _without_and_with("zh", file, "pinyin_first", scratch)
        fewer = 100 * (after - before) / (100 - before)
        rows.append(_row(file, before, after) | {"fewer wrong": round(fewer, 1)})
    rows.append({"text": "mean", "fewer wrong": round(mean(r["fewer wrong"] for r in rows), 1)})
    yield "Learning: clause first, %", rows
    rows = [
        _row(f, *_without_and_with("en", f, "keystrokes_saved", scratch)) for f in english_files
    ]
    yield "Learning: keystrokes saved, %", rows

    with Predictor.load("zh", user=scratch / "all.db") as zh:
        for file in chinese_files:
            for line in read_lines(file):
                zh.learn(line)
        rows = [
            _row(file, _first(Predictor.load("zh"), file), _first(zh, file)) for file in unrelated
        ]
    yield "After learning those texts: clause first on unrelated sets, %", rows
    yield f"With {SENTENCES:,} learned sentences", _at_scale(corpus, chinese_files[0], scratch)


def _row(file, before, after):
    return {
        "text": file.name.partition(".")[0],
        "without": round(before, 1),
        "with": round(after, 1),
    }


def _without_and_with(model, file, figure, scratch):
    lines = list(read_lines(file))
    with Predictor.load(model, user=scratch / f"{file.name}.db") as pupil:
        return [evaluate(predictor, lines)[figure] for predictor in (Predictor.load(model), pupil)]


def _first(predictor, file):
    hits = []
    for line in filter(None, read_lines(file)):
        context, syllables, clause = line.split("\t")
        composition = predictor.compose(context)
        composition.type(syllables.replace(" ", ""))
        hits.append(composition.candidates(1)[0].text == clause)
    return 100 * mean(hits)


def _at_scale(corpus, typed_file, scratch):
    lines = (line for file in sorted((corpus / "zh").glob("*.txt*")) for line in read_lines(file))
    sentences = [
        sentence for line in lines for sentence in line.split("。") if 5 < len(sentence) < 40
    ]
    with Predictor.load("zh", user=scratch / "full.db") as zh:
        for sentence in random.Random(0).sample(sentences, min(SENTENCES, len(sentences))):
            zh.learn(sentence + "。")
        runs = HANZI_RUN.findall(" ".join(read_lines(typed_file)))[:2000]
        clauses = ["".join(zh.read(run)) for run in runs]
    rows = []
    for name, store in [("none", None), ("empty", "empty.db"), ("full", "full.db")]:
        user = store and str(scratch / store)
        with Predictor.load("zh", user=user) as zh:
            times = key_micros(zh, clauses)
        program = (
            f"from predictor import Predictor; c = Predictor.load('zh', user={user!r}).compose();"
            "c.type('nihao'); c.candidates()"
        )
        start = process_ms([sys.executable, "-c", program])
        size = round((scratch / store).stat().st_size / 1e6) if store else 0
        rows.append({"store": name, **percentiles(times), "start, ms": start, "file, MB": size})
    return rows
