"""Scores any engine's driver on a test set.

A driver answers each line of its input with one line of JSON. A pinyin driver reads
`context<TAB>keys`, presses one key at a time, takes ten candidates after each, and prints
{"candidates": [...], "key_us": [...]}. A prediction driver reads the text so far and prints
{"candidates": [...], "us": N}. Nothing is learned between lines.
"""

import json
import re
import subprocess
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

Ask = Callable[[str], Any]
Figures = dict[str, float]
WORD = re.compile(r"[A-Za-z]+(?:'[A-Za-z]+)?")


def edit_distance(a: str, b: str) -> int:
    row = list(range(len(b) + 1))
    for i, x in enumerate(a, 1):
        above, row = row, [i]
        for j, y in enumerate(b, 1):
            row.append(min(above[j] + 1, row[-1] + 1, above[j - 1] + (x != y)))
    return row[-1]


def percent(part: int, whole: int) -> float:
    return round(100 * part / whole, 1)


def latency(micros: list[float]) -> Figures:
    ranked = sorted(micros)
    return {"p50_us": ranked[len(ranked) // 2], "p99_us": ranked[len(ranked) * 99 // 100]}


def pinyin(ask: Ask, lines: list[str], letters: int | None = None) -> Figures:
    top1 = top5 = errors = chars = 0
    micros: list[float] = []
    for line in lines:
        context, syllables, hanzi = line.split("\t")
        answer = ask(context + "\t" + "".join(s[:letters] for s in syllables.split()))
        page = answer["candidates"] or [""]
        top1 += page[0] == hanzi
        top5 += hanzi in page[:5]
        errors += min(edit_distance(page[0], hanzi), len(hanzi))
        chars += len(hanzi)
        micros += answer["key_us"]
    hits = {"top1": percent(top1, len(lines)), "top5": percent(top5, len(lines))}
    return hits | {"char": percent(chars - errors, chars)} | latency(micros)


def next_character(ask: Ask, lines: list[str]) -> Figures:
    """Only a candidate's first hanzi counts, so engines that predict words lose nothing."""
    top1 = top5 = 0
    micros: list[float] = []
    for line in lines:
        context, expected = line.split("\t")
        answer = ask(context)
        firsts = list(dict.fromkeys(c[0] for c in answer["candidates"] if c[:1].isalpha()))
        top1 += expected in firsts[:1]
        top5 += expected in firsts[:5]
        micros.append(answer["us"])
    return {"top1": percent(top1, len(lines)), "top5": percent(top5, len(lines))} | latency(micros)


def keystrokes(ask: Ask, lines: list[str]) -> Figures:
    """A word costs its letters and a space; picking it, in any letter case, costs one key."""
    plain = pressed = words = top1 = top3 = 0
    micros: list[float] = []
    for line in lines:
        for match in WORD.finditer(line):
            word = match[0].lower()
            cost = len(word) + 1
            for typed in range(len(word)):
                answer = ask(line[: match.start() + typed])
                micros.append(answer["us"])
                page = [candidate.lower() for candidate in answer["candidates"][:3]]
                if word in page:
                    cost = typed + 1
                    top1 += typed == 0 and page[0] == word
                    top3 += typed == 0
                    break
            words += 1
            plain += len(word) + 1
            pressed += cost
    hits = {"next_top1": percent(top1, words), "next_top3": percent(top3, words)}
    return {"saved": percent(plain - pressed, plain)} | hits | latency(micros)


JOBS: dict[str, tuple[Callable[[Ask, list[str]], Figures], str]] = {
    "pinyin": (pinyin, "\tn"),
    "initials": (partial(pinyin, letters=1), "\tn"),
    "next": (next_character, "我"),
    "keystrokes": (keystrokes, "I "),
}


def measure(job: str, lines: list[str], command: list[str]) -> Figures:
    score, first_question = JOBS[job]
    start = time.perf_counter()
    pipe = subprocess.PIPE
    # Presage cuts some words in the middle of a UTF-8 sequence.
    driver = subprocess.Popen(command, stdin=pipe, stdout=pipe, encoding="utf-8", errors="replace")
    with driver:

        def ask(question: str) -> Any:
            assert driver.stdin and driver.stdout
            print(question, file=driver.stdin, flush=True)
            answer = driver.stdout.readline()
            if not answer:
                raise SystemExit(f"the driver stopped on {question!r}")
            return json.loads(answer)

        ask(first_question)
        startup_ms = round(1000 * (time.perf_counter() - start))
        figures = score(ask, lines)
        status = Path(f"/proc/{driver.pid}/status").read_text()
    peak, private = (int(kib) // 1024 for kib in re.findall(r"(?:VmHWM|RssAnon):\s+(\d+)", status))
    return figures | {"startup_ms": startup_ms, "rss_mib": peak, "private_mib": private}
