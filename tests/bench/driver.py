"""This project behind the peers' line protocol, through its public API, without learning.

Usage: python driver.py pinyin|next|keystrokes [--five-best] [--rerank] [MODEL]

--five-best asks for five whole sentences on the page, as libime's driver does.
"""

import json
import sys
from time import perf_counter_ns

from predictor import Predictor, Settings

PAGE = 10
job, *model = (arg for arg in sys.argv[1:] if not arg.startswith("--"))
options = {"sentences": 5} if "--five-best" in sys.argv else {}
default = "en" if job == "keystrokes" else "zh"
settings = Settings(rerank="--rerank" in sys.argv)
predictor = Predictor.load(model[0] if model else default, settings=settings)


def convert(line: str) -> dict[str, object]:
    context, keys = line.split("\t")
    composition = predictor.compose(context)
    page: list[str] = []
    micros = []
    for key in keys:
        start = perf_counter_ns()
        composition.type(key)
        page = [candidate.text for candidate in composition.candidates(PAGE, **options)]
        micros.append((perf_counter_ns() - start) // 1000)
    return {"candidates": page, "key_us": micros}


def predict(line: str) -> dict[str, object]:
    suggest = predictor.next if job == "next" else predictor.complete
    start = perf_counter_ns()
    page = [suggestion.text for suggestion in suggest(line, PAGE)]
    return {"candidates": page, "us": (perf_counter_ns() - start) // 1000}


for line in sys.stdin:
    answer = convert if job == "pinyin" else predict
    print(json.dumps(answer(line.rstrip("\n"))), flush=True)
