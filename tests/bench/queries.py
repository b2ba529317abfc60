"""Each query through the API and the command; beside KenLM's module and nltk.lm where they can."""

import heapq
import sys
from statistics import median

import kenlm
from commands import PREDICTOR
from nltk.lm import WittenBellInterpolated
from nltk.lm.preprocessing import padded_everygram_pipeline
from timing import key_micros, micros, percentiles, process_ms

from predictor import Predictor, export_arpa
from predictor.evaluation.typist import evaluate
from predictor.files.reading import read_lines
from predictor.ngram.catalog import SHIPPED, data_folder
from predictor.text.hanzi import HANZI_RUN

NLTK_CHARACTERS = 300_000  # it keeps every count in dictionaries, so it trains on a sample


def tables(chinese_files, english_files, scratch):
    zh, en = Predictor.load("zh"), Predictor.load("en")
    chinese, english = (
        [line for file in files for line in read_lines(file) if line.strip()]
        for files in (chinese_files, english_files)
    )
    yield "Each query, through the API", [*_latencies(zh, chinese), *_latencies(en, english)]
    yield from _beside_toolkits(zh, chinese, scratch)
    yield "Ghost text, %", [_ghosts(zh, "Chinese", chinese[::8]), _ghosts(en, "English", english)]
    yield "Whole processes", list(_processes())
    files = [file for name in SHIPPED for file in sorted((data_folder() / name).iterdir())]
    sizes = [
        {"file": f"{f.parent.name}/{f.name}", "MB": round(f.stat().st_size / 1e6, 1)} for f in files
    ]
    yield "Shipped files", sizes


def _prefixes(lines, count):
    prefixes = [line[:end] for line in lines for end in range(1, min(len(line), 200), 3)]
    return prefixes[:: len(prefixes) // count + 1]


def _latencies(predictor, lines):
    name = "zh" if predictor.types_pinyin else "en"
    texts = _prefixes(lines, 3000)
    body = (" ".join(lines) * 400)[:10_000_000]
    queries = {
        "next(10)": lambda text: predictor.next(text, 10),
        "complete(5)": predictor.complete,
        "phrases(5)": predictor.phrases,
        "ghost": predictor.ghost,
    }
    for label, query in queries.items():
        short = micros(query, texts)
        # Building 10 MB empties the processor's caches, so the texts are built beforehand.
        long = micros(query, [f"{body} {text}" for text in texts[::75]] * 5)
        again = micros(query, [f"{body[-300:]} {text}" for text in texts[::75]] * 5)
        ratio = round(median(long) / median(again), 2)
        yield {"query": f"{name} {label}", **percentiles(short), "10 MB text ÷ a line": ratio}
    if predictor.types_pinyin:
        clauses = ["".join(predictor.read(run)) for run in HANZI_RUN.findall(" ".join(lines))]
        short, long = key_micros(predictor, clauses[:2000]), ["".join(clauses)[:1000]]
        yield {"query": "zh pinyin key", **percentiles(short)}
        yield {"query": "zh pinyin key, 1,000 unbroken", **percentiles(key_micros(predictor, long))}


def _beside_toolkits(zh, lines, scratch):
    model = zh.model
    export_arpa(model, arpa := scratch / "characters.arpa")
    config = kenlm.Config()
    config.show_progress = False
    theirs = kenlm.Model(str(arpa), config)
    vocabulary = [token for token in model.vocabulary if isinstance(token, str)]
    sample = "\n".join(lines)[:NLTK_CHARACTERS].split("\n")
    nltk_model = WittenBellInterpolated(model.order)
    nltk_model.fit(*padded_everygram_pipeline(model.order, map(list, sample)))

    def kenlm_next(text):
        state, scratch_state = kenlm.State(), kenlm.State()
        theirs.NullContextWrite(state)
        for character in text[1 - model.order :]:
            theirs.BaseScore(state, character, scratch_state)
            state, scratch_state = scratch_state, state
        score = theirs.BaseScore
        return heapq.nlargest(10, vocabulary, lambda token: score(state, token, scratch_state))

    def nltk_next(text):
        context = tuple(text[1 - model.order :])
        return heapq.nlargest(10, nltk_model.vocab, lambda token: nltk_model.score(token, context))

    def nltk_score(text):
        reach = model.order - 1
        return sum(
            nltk_model.logscore(c, tuple(text[max(0, at - reach) : at]))
            for at, c in enumerate(text)
        )

    texts, sentences = _prefixes(lines, 1000), [line[:60] for line in lines[:1000]]
    times = {
        "predictor": micros(lambda text: zh.next(text, 10), texts),
        "KenLM": micros(kenlm_next, texts),
        "nltk.lm": micros(nltk_next, texts[::200]),
    }
    yield "The ten best next characters", _with_ratios(times)
    times = {
        "predictor": micros(model.score, sentences),
        "KenLM": micros(lambda text: theirs.score(" ".join(text)), sentences),
        "nltk.lm": micros(nltk_score, sentences[::10]),
    }
    yield "Scoring a sentence", _with_ratios(times)


def _with_ratios(times):
    ours = median(times["predictor"])
    return [
        {
            "engine": name,
            "p50, µs": round(median(own), 1),
            "÷ predictor": round(median(own) / ours, 2),
        }
        for name, own in times.items()
    ]


def _ghosts(predictor, name, lines):
    figures = evaluate(predictor, lines)
    return {"text": name} | {
        k: round(figures[f"ghost_{k}"], 1) for k in ("shown", "right", "saved")
    }


def _processes():
    start = "from predictor import Predictor; "
    programs = {
        "Python alone": "pass",
        "import, load zh, next": start + "Predictor.load('zh').next('今天')",
        "import, load en, complete": start + "Predictor.load('en').complete('Thank y')",
    }
    for name, program in programs.items():
        yield {"process": name, "ms": process_ms([sys.executable, "-c", program])}
    for arguments in (
        ["suggest", "今天天"],
        ["suggest", "Thank y"],
        ["convert", "nihao"],
        ["info", "zh"],
    ):
        yield {
            "process": f"predictor {' '.join(arguments)}",
            "ms": process_ms(PREDICTOR + arguments),
        }
