"""A key's round trip through ibus-daemon, and accuracy, beside ibus-rime and ibus-libpinyin.

Usage: python ibus.py SETS [CLAUSES]. Each engine has a daemon and a fresh home folder, and runs
without the reranker. They take turns clause by clause, so a drifting machine treats them alike.
Each offers nine candidates. No panel runs, so a round trip covers their way to the daemon, but not
their drawing.
"""

import sys
from contextlib import ExitStack
from pathlib import Path
from statistics import mean
from time import perf_counter_ns

sys.path.append(str(Path(__file__).parents[1]))  # the tests' helpers

from commands import wait_until
from ibus_daemon import NAME, Desktop, Field
from jeepney.bus_messages import message_bus
from run import show
from scorer import percent
from timing import percentiles

from predictor.files.reading import read_lines

CLAUSES = 30  # from each set, evenly spaced
ENGINES = {"predictor": "predictor", "ibus-rime": "rime", "ibus-libpinyin": "libpinyin"}
COMPONENTS = Path("/usr/share/ibus/component")
RIME = "patch:\n  schema_list:\n    - schema: luna_pinyin_simp\n  menu/page_size: 9\n"
LIBPINYIN = "com.github.libpinyin.ibus-libpinyin.libpinyin", "lookup-table-page-size", "9"


def tables(sets, clauses=CLAUSES):
    with ExitStack() as stack:
        fields = {name: _open(stack.enter_context(Desktop()), e) for name, e in ENGINES.items()}
        times = {name: [] for name in fields}
        scores = {name: {} for name in fields}
        for file in sorted(sets.glob("*.pinyin.tsv")):
            lines = [line.split("\t") for line in read_lines(file) if line]
            sample = lines[:: max(1, len(lines) // clauses)][:clauses]
            hits = dict.fromkeys(fields, 0)
            for context, syllables, hanzi in sample:
                for name, field in fields.items():
                    keys = syllables.replace(" ", "")
                    hits[name] += _convert(field, context, keys, times[name]) == hanzi
            for name in fields:
                scores[name][file.name.partition(".")[0]] = percent(hits[name], len(sample))
    cuts = {name: percentiles(sorted(micros)) for name, micros in times.items()}
    rows = [{"engine": name, "keys": len(times[name]), **cut} for name, cut in cuts.items()]
    for peer in list(ENGINES)[1:]:
        ratios = {p: round(cuts[peer][p] / ours, 2) for p, ours in cuts["predictor"].items()}
        rows.append({"engine": f"{peer} ÷ predictor", **ratios})
    yield "IBus: a key's round trip", rows
    rows = [{"engine": n, **s, "mean": round(mean(s.values()), 1)} for n, s in scores.items()]
    yield f"IBus: whole clause first, %, of {clauses} from each set", rows


def _open(desktop, engine):
    if engine == "predictor":
        desktop.install()
    elif not (COMPONENTS / f"{engine}.xml").exists():
        sys.exit(f"needs ibus-{engine}")
    if engine == "rime":
        (folder := desktop.home / ".config/ibus/rime").mkdir(parents=True)
        (folder / "default.custom.yaml").write_text(RIME)
    elif engine == "libpinyin":
        desktop.run("gsettings", "set", *LIBPINYIN)
    desktop.start_ibus("--panel=disable", "--config=/usr/libexec/ibus-memconf")
    is_up = message_bus.NameHasOwner(f"{NAME}.Config")  # ibus-libpinyin ends without it
    wait_until(lambda: desktop.bus.send_and_get_reply(is_up).body[0])
    field = Field(desktop, content=(0, 0), panel=False, engine=engine)
    # Rime passes every key on until it has compiled its dictionary.
    wait_until(lambda: _convert(field, "", "nihao", []) == "你好")
    return field


def _convert(field, context, keys, times):
    """What one Space commits. As in daily use, each engine may learn from that."""
    field.call("Reset")
    field.before = context
    field.report()
    field.settle()
    for key in keys:
        start = perf_counter_ns()
        field.key(ord(key))
        times.append((perf_counter_ns() - start) / 1000)
    field.type([" "], report=False)
    text = field.before[len(context) :]
    if field.preedit:
        field.type(["escape"], report=False)
    return text


if __name__ == "__main__":
    for table in tables(Path(sys.argv[1]), *map(int, sys.argv[2:])):
        show(*table)
