"""Whole commands on large files: importing a dictionary, converting and evaluating."""

import os
import subprocess
import sys
from functools import cache
from itertools import islice
from random import Random
from time import perf_counter

from predictor import Predictor
from predictor.files.reading import read_lines
from predictor.text.hanzi import HANZI_RUN, is_hanzi

ENTRIES = 1_000_000
CONVERTED, EVALUATED = 4_000, 600  # clauses
WORD_LISTS = ("zhwiki-titles", "webdict", "jionlp")
# A child's peak memory starts from its parent's, so a small process stands between.
PEAK_KB = (
    "import resource, subprocess, sys;"
    "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def tables(corpus, texts, scratch):
    zh, settings = Predictor.load("zh"), scratch / "settings.toml"
    settings.write_text("rerank = false\n")
    dictionary = _write(scratch / "large.dict.yaml", _dictionary(zh, corpus))
    command = _command("user", "import", dictionary, "--user", scratch / "user.db")
    seconds, peak = _timed([sys.executable, "-c", PEAK_KB, *command])
    row = {"entries": f"{ENTRIES:,}", "time, s": seconds, "memory, MB": int(peak) // 1024}
    yield "Importing a Rime dictionary", [row]

    clauses = [run for t in texts for line in read_lines(t) for run in HANZI_RUN.findall(line)]
    keys = ["".join(zh.read(clause)) for clause in clauses[:CONVERTED]]
    convert = _command("convert", "-", "--config", settings)
    text = _write(scratch / "text.txt", clauses[:EVALUATED])
    rows = [
        _on_cores("convert -", 1, convert, keys[0]),
        _on_cores("convert -", len(keys), convert, "\n".join(keys)),
        _on_cores("eval", EVALUATED, _command("eval", text, "--model", "zh", "--config", settings)),
    ]
    yield "On one core and on all, without the reranker", rows


def _dictionary(zh, corpus):
    """Real words in random order, which is the worst for the store's index."""
    lists = [corpus / "lists" / f"{name}.tsv.xz" for name in WORD_LISTS]
    words = sorted({line.partition("\t")[0] for file in lists for line in read_lines(file)})
    random, read = Random(0), cache(zh.read)
    random.shuffle(words)
    yield "---\nname: large\n..."
    for word in islice(
        (word for word in words if is_hanzi(word) and all(map(read, word))), ENTRIES
    ):
        reading = " ".join([read(character)[0] for character in word])
        yield f"{word}\t{reading}\t{random.randrange(5_000)}"


def _on_cores(name, clauses, command, text=""):
    one, _ = _timed(command, text, LOKY_MAX_CPU_COUNT="1")
    every, _ = _timed(command, text)
    times = {"one core, s": one, "all, s": every, "speed-up": round(one / every, 2)}
    return {"command": name, "clauses": f"{clauses:,}", **times}


def _command(*arguments):
    return [sys.executable, "-m", "predictor", *arguments]


def _timed(command, text="", **variables):
    start, environment = perf_counter(), os.environ | variables
    done = subprocess.run(
        command, input=text.encode(), env=environment, check=True, capture_output=True
    )
    return round(perf_counter() - start, 2), done.stdout


def _write(path, lines):
    path.write_text("\n".join(lines), "utf-8")
    return path
