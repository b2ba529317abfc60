"""Accuracy, time per key, start-up and memory beside libime, Rime and Presage."""

import sys
from pathlib import Path
from statistics import mean, median

from scorer import measure

from predictor.files.reading import read_lines

OURS = [sys.executable, str(Path(__file__).with_name("driver.py"))]
COSTS = ("p50_us", "p99_us", "startup_ms", "rss_mib", "private_mib")


def tables(sets, peers):
    """`sets` holds *.pinyin.tsv, *.next.tsv and *-en.txt."""
    libime, rime = str(peers / "libime_pinyin"), str(peers / "rime_pinyin")
    pinyin = sorted(sets.glob("*.pinyin.tsv"))
    engines = {"predictor": [*OURS, "pinyin"], "libime": [libime]}
    yield from compare("Whole clause first", "pinyin", "top1", pinyin, engines | {"Rime": [rime]})
    five = {name: [*command, "--five-best"] for name, command in engines.items()}
    yield next(compare("In the first five", "pinyin", "top5", pinyin, five))
    yield from compare("From initials only", "initials", "top1", pinyin, engines)
    engines = {"predictor": [*OURS, "next"], "libime": [str(peers / "libime_predict")]}
    following = sorted(sets.glob("*.next.tsv"))
    yield from compare("Next character in the first five", "next", "top5", following, engines)
    engines = {"predictor": [*OURS, "keystrokes"], "Presage": [str(peers / "presage_predict")]}
    english = sorted(sets.glob("*-en.txt"))
    yield from compare("Keystrokes saved", "keystrokes", "saved", english, engines)


def compare(title, job, figure, files, engines, lines=None):
    results = {name: {} for name in engines}
    for file in files:  # set by set, so that a drifting machine treats the engines alike
        rows = [line for line in read_lines(file) if line][:lines]
        for name, command in engines.items():
            results[name][file.name.partition(".")[0]] = measure(job, rows, command)
    rows = []
    for name, by_set in results.items():
        scores = {test_set: figures[figure] for test_set, figures in by_set.items()}
        rows.append({"engine": name, **scores, "mean": round(mean(scores.values()), 1)})
    yield f"{title}, %", rows
    costs = {
        name: {cost: median(figures[cost] for figures in by_set.values()) for cost in COSTS}
        for name, by_set in results.items()
    }
    rows = [{"engine": name, **figures} for name, figures in costs.items()]
    for peer in list(engines)[1:]:
        ratios = {cost: round(costs[peer][cost] / costs["predictor"][cost], 2) for cost in COSTS}
        rows.append({"engine": f"{peer} ÷ predictor", **ratios})
    yield f"{title}: cost, median over the sets", rows
