"""A seeded mutation fuzzer for our parsers. Any input must give a result or a `PredictorError`.

Each target takes a scratch folder, and yields its samples, a mutation and the parser.
"""

import copy
import io
import math
import random
import re
import signal
import warnings
import zipfile
from contextlib import contextmanager, suppress

from keystrokes import TextBox

from predictor import Model, Predictor, PredictorError, Settings, export_arpa, import_arpa, train
from predictor.ngram.container import Container, Section, Writer

_HANG_SECONDS = 20  # of processor time, where a case takes milliseconds
_PIECES = [
    *map(str.encode, "\0\t\n\r \"'\\,;=#%-.[]{}:&*!|<>\ufeff\u2028\x85\x1c\xa0İß²٣好𠀀😊"),
    *b"0 -1 99 -99 1e308 -1e308 -1e29 1e999 1e-320 nan inf -inf true <s> </s> <unk> ...".split(),
    *b"<U+0020> \\end\\ \\2-grams: %00 %ED%A0%80 \\ud800 1979-05-27 \xff \xff\xfe \x1f\x8b".split(),
]
_VALUES = [
    *(None, True, -1, 0, 1, 2, 3, 8, 9, 2**31, 10**30, 0.5, 1e308, -1e308, float("nan")),
    *("", "\ud800", "inf", "-inf", "nan", "1e308", "-1e308", "turkic", "laplace"),
    *("char", "byte", "word", "token", *"BHIQbiqfd?cP", [], [[]], {}, {"list": {}}),
]
_LINES = [
    "new york times",
    "New York",
    "new zealand",
    "Işık is light",
    "北京 天气",
    "北京 大学",
] * 2
_DICTIONARIES = [
    "---\nname: a\ncolumns: [text, code, weight]\nimport_tables:\n- b\n...\n李翀\tli chong\t100\n",
    "# Rime user dictionary\n李翀\tli chong\t7\nli chong \t李翀\tc=7 d=1.5 t=9\n",
    "# Rime table\n# no comment\n马上到\tmsd\t1\nAmazon\tamazon\t2\n粳米\tgēng;og mǐ;oy\n",
    'qm,1="Yours,\\nAnn"\nde,5=地\ndz,1=\n北京\n海淀\nrq,-1=#$year\n',
    "# Gboard Dictionary version:1\nomw\ton my way\t\nlichong\t李翀\tzh-CN\n",
    "'li'chong 李翀\nli'chong 李翀 3\n我們\t3\two men\nZoë 1,200\n\"李翀\",li chong\nA站;a zhan\n",
]
_SETTINGS = [
    'fuzzy = ["z/zh", "n/l"]\ndouble_pinyin = "xiaohe"\ntraditional = "hk"\npage_size = 5\n',
    'paging_keys = [",", "."] # keys\nswitch_keys = ["Ctrl+J", "f4"]\npunctuation = "half"\n',
    "emoji = false\npredictions = true\nrerank = false\npage_size = 0x9\n",
]


def fuzz(target, scratch, seed=0):
    """Runs one case at each step, for ever, and yields whether the parser took it."""
    rng = random.Random(seed)
    with target(scratch) as (samples, mutate, parse):
        while True:
            case = rng.choice(samples)
            for _ in range(rng.choice([1, 1, 2, 4])):
                case = mutate(case, rng)
            yield _is_taken(parse, case)


def _is_taken(parse, case):
    def stop(*_):
        raise AssertionError("it hangs")

    previous = signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, _HANG_SECONDS)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", UserWarning)
            warnings.simplefilter("error", RuntimeWarning)  # NumPy's, of an overflow or a NaN
            parse(case)
    except PredictorError:
        return False
    except Exception as error:
        error.add_note(f"the input was {case!r:.3000}")
        raise
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    return True


def mutated_bytes(data, rng):
    """A byte, a word or a line is replaced, dropped, repeated or added to."""
    parts = re.findall(rng.choice([rb"(?s).", rb"[-.\w\x80-\xff]+|\W", rb".*\n|.+"]), data) or [b""]
    at, piece = rng.randrange(len(parts)), rng.choice(_PIECES)
    part, times = parts[at], rng.choice([2, 3, 40, 5_000, 150_000])
    times = min(times, 300_000 // max(1, len(part)))
    choices = [b"", piece, part + piece, rng.choice(parts), rng.randbytes(1), part * times]
    parts[at] = rng.choice([*choices, piece * times + part])
    return b"".join(parts[: at + 1] if rng.random() < 0.03 else parts)[:400_000]


def places(value, path=()):
    """The keys that lead to each part of a JSON value."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield (*path, key)
            yield from places(value[key], (*path, key))


def holder_of(value, path):
    for key in path[:-1]:
        value = value[key]
    return value


def resealed(data, header):
    """The same sections under another header, with a checksum that matches."""
    writer = Writer(file := io.BytesIO())
    writer.add({"everything": Section("B", data[file.tell() :])})
    writer.finish(header)
    return file.getvalue()


def _mutated_header(case, rng):
    name, header = case[0], copy.deepcopy(case[1])
    # marisa trusts its bytes, as docs/file-format.md warns, so the tries stay where they are.
    paths = [path for path in places(header) if "trie" not in path]
    path = rng.choice(paths if rng.random() < 0.7 else [(key,) for key in header])
    holder, other = holder_of(header, path), rng.choice(paths)
    old = holder[path[-1]]
    choices = [*rng.choices(_VALUES, k=3), holder_of(header, other)[other[-1]]]
    if type(old) is int:
        choices += [old + rng.choice([-8, -4, -1, 1, 4, 8])] * 2
    holder[path[-1]] = copy.deepcopy(rng.choice(choices))
    if rng.random() < 0.1:
        del holder[path[-1]]
    return name, header


def _use(model):
    for line in _LINES[:6]:
        assert not math.isnan(model.perplexity(line))
        assert all(factor.prob >= 0 for factor in model.factors(line))


@contextmanager
def dictionaries(scratch):
    def parse(data):
        file = scratch / ("words.zip" if data.startswith(b"PK") else "words.txt")
        file.write_bytes(data)
        zh.clear()
        zh.import_user(file)
        zh.entries(everything=True)
        zh.export_user(scratch / "export.tsv")
        TextBox(zh).type("lichong msd qm ")

    with Predictor.load("zh", user=scratch / "user.db") as zh:
        TextBox(zh).type("lichong2 nihao,")
        zh.learn("Hello Zoë")
        zh.add("李翀", "li chong")
        zh.add("马上到", shortcut="msd")
        zh.block("排气")
        zh.export_user(export := scratch / "export.tsv")
        samples = [*map(str.encode, _DICTIONARIES), *[export.read_bytes()] * 3]
        with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
            archive.writestr(zipfile.ZipInfo("dictionary.txt"), samples[4], zipfile.ZIP_DEFLATED)
        yield [*samples, packed.getvalue()], mutated_bytes, parse


@contextmanager
def arpa(scratch):
    def parse(data):
        file.write_bytes(data)
        _use(import_arpa(file, compact=len(data) % 2 == 1))

    file, samples = scratch / "model.arpa", []
    for order, unit in [(1, "token"), (2, "char"), (5, "word")]:
        export_arpa(train(_LINES[:3], order, unit), file)
        samples.append(file.read_bytes())
    yield samples, mutated_bytes, parse


@contextmanager
def headers(scratch):
    def parse(case):
        name, header = case
        file.unlink(missing_ok=True)  # the last case may still be mapped
        file.write_bytes(resealed(models[name], header))
        with suppress(PredictorError):
            _use(Model.load(file))
        predictor = Predictor.load(file)
        for text in ("", "new ", "new yo", "Iş", "bj", "nwe york", "北京"):
            for query in (predictor.next, predictor.complete, predictor.phrases, predictor.ghost):
                query(text)

    file, models = scratch / "model.trie", {}
    for name, options in {
        "characters": {"unit": "char", "queries": False},
        "queries": {"unit": "word", "queries": True},
        "compact": {"unit": "word", "queries": False, "compact": True},
    }.items():
        train(_LINES, **options).save(file)
        models[name] = file.read_bytes()
    samples = [(name, Container(data).header) for name, data in models.items()]
    yield (
        [(name, {"casing": "turkic"} | header) for name, header in samples],
        _mutated_header,
        parse,
    )


@contextmanager
def settings(scratch):
    def parse(data):
        (file := scratch / "config.toml").write_bytes(data)
        if (loaded := Settings.load(file)) not in tried:
            tried.add(loaded)
            TextBox(Predictor.load("zh", settings=loaded)).type("nihk=-, <c-t>a")

    tried = set()
    yield [*map(str.encode, _SETTINGS)], mutated_bytes, parse


TARGETS = [dictionaries, arpa, headers, settings]
