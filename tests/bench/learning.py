"""What learning gains, and what it costs elsewhere."""

from statistics import mean

from predictor import Predictor
from predictor.evaluation.typist import evaluate
from predictor.files.reading import read_lines


def tables(chinese_files, english_files, unrelated, scratch):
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
