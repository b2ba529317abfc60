import math
from itertools import pairwise

import pytest
from oracle import SMOOTHINGS, random_corpus

from predictor import BOS, EOS, PredictorError, export_arpa, import_arpa, train

ARPA = """\\data\\
ngram 1=5
ngram 2=3
ngram 3=1

\\1-grams:
-2\t<unk>\t0
-1.5\t<s>\t-0.5
-0.7\t</s>\t0
-0.4\ta\t-0.25
-0.6\tb\t-0.125

\\2-grams:
-0.3\t<s> a\t-0.0625
-0.2\ta b\t0
-0.1\tb </s>\t0

\\3-grams:
-0.05\t<s> a b

\\end\\
"""
SCORES = {"a b": -0.3 - 0.05 - 0.1, "b a": -0.5 - 0.6 - 0.125 - 0.4 - 0.25 - 0.7}
MARKERS = {"<s>": BOS, "</s>": EOS}


@pytest.fixture
def load(tmp_path):
    def load(text, **options):
        (tmp_path / "in.arpa").write_bytes(text if isinstance(text, bytes) else text.encode())
        return import_arpa(tmp_path / "in.arpa", **options)

    return load


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"\n": "\r\n"},
        {"\n": " \n"},
        {"\\data": "Made by some tool.\nngram 1=99\n\n\\data"},
        {"ngram ": "ngram  ", "=": "=      "},
        {"\t": "  "},
        {"\n\n": "\n"},
        {"\t0\n": "\n"},
        {"3=1\n": "3=1\nngram 4=0\n", "\\end": "\\4-grams:\n\n\\end"},
        {"3=1\n": "3=1\nngram 4=0\n"},
        {"-1.5": "-99"},
        {"-0.0625": "-6.25e-2", "-0.4\t": "-.400000000000\t"},
        {"1=5": "1=4", "-2\t<unk>\t0\n": ""},
        {"2=3": "2=2", "-0.2\ta b\t0\n": ""},
        {"\\end\\\n": "\\end\\"},
    ],
    ids=str,
)
def test_the_dialects_of_other_tools(load, changes):
    text = ARPA
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    model = load(text)
    assert {line: model.score(line) for line in SCORES} == pytest.approx(SCORES)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2=3", "2=4", "line 13: the header promises 4 2-grams, but 3"),
        ("2=3", "2=99999999999999", "line 13: the header promises"),
        ("1=5", "1=99999999", "holds at most"),
        ("ngram 2", "ngram 4", "line 3: orders must run"),
        ("-0.2\ta b", "oops\ta b", "line 15: 'oops' is not"),
        ("-0.2\ta b", "nan\ta b", "line 15: 'nan' is not"),
        ("-0.2\ta b", "0.2\ta b", "line 15: '0.2' is not"),
        ("a b\t0", "a", "line 15: expected a probability, 2 token"),
        ("b </s>", "a b", "line 16: this n-gram is listed twice"),
        ("\tb\t", "\ta\t", "line 11: this n-gram is listed twice"),
        ("\\3-grams", "\\4-grams", "line 18: expected"),
        (" b\n\n\\end\\\n", "", "line 19: the file is cut off"),
    ],
)
def test_a_real_error_names_its_line_and_leaves_no_file(load, old, new, message, tmp_path):
    with pytest.raises(PredictorError, match=message):
        load(ARPA.replace(old, new), output=tmp_path / "out")
    assert [path.name for path in tmp_path.iterdir()] == ["in.arpa"]


def test_an_imported_model_suggests_but_has_no_counts(load):
    model = load(ARPA)
    assert model.vocabulary.text(model.state(model.key(["a"])).best(1, model.text_ids)[0][1]) == "b"
    with pytest.raises(PredictorError, match="no counts"):
        model.count("a")


def test_another_unknown_token_and_unit(load):
    text = ARPA.replace("<unk>", "OOV")
    assert load(text, unit="char", unknown="OOV").prob("z") == pytest.approx(0.01)
    with pytest.raises(PredictorError, match="--unknown"):
        load(text, unit="char")
    with pytest.raises(PredictorError, match="no token 'oov'"):
        load(text, unknown="oov")


def test_huge_back_off_weights_do_not_overflow(load):
    sizes = "".join(f"ngram {order}=1\n" for order in range(1, 7))
    grams = "".join(f"\\{order}-grams:\n-1 {'a ' * order} 99.999\n" for order in range(1, 7))
    assert math.isfinite(load(f"\\data\\\n{sizes}{grams}\\end\\\n").prob(BOS, "a a a a a"))


@pytest.mark.parametrize("smoothing", SMOOTHINGS)
@pytest.mark.parametrize(("order", "min_count"), [(1, 1), (2, 1), (4, 1), (4, (2, 2, 3))])
def test_export_and_import_keep_the_scores(smoothing, order, min_count, tmp_path):
    order = min(order, 3) if smoothing == "backoff" else order
    model = train(random_corpus(0), order, "char", smoothing, min_count)
    export_arpa(model, tmp_path / "out.arpa")
    back = import_arpa(tmp_path / "out.arpa")
    for line in random_corpus(0) + random_corpus(1, alphabet="ab?cdefgh"):
        # ARPA writes the log of 0 as -99.
        assert max(back.score(line), -90) == pytest.approx(max(model.score(line), -90), abs=1e-5)


def test_export_warns_of_what_arpa_cannot_say(tmp_path):
    lines = random_corpus(0)
    model = train(lines, 5, smoothing="backoff")
    with pytest.warns(UserWarning, match="opening was never seen"):
        export_arpa(model, tmp_path / "out.arpa")
    back = import_arpa(tmp_path / "out.arpa")
    lines = [first + second for first, second in pairwise(lines) if len(first) > 3]
    assert list(map(back.score, lines)) == pytest.approx(list(map(model.score, lines)), abs=1e-5)


@pytest.mark.parametrize("suffix", ["", ".gz", ".bz2", ".xz"])
@pytest.mark.parametrize("unit", ["char", "word", "token", "byte"])
def test_awkward_tokens_survive(unit, suffix, tmp_path):
    lines = ["a b\tc\u3000d\ve\0f\x85g\x1b", "<s> </s> <unk> <UNK> <U+0020> \\end\\ \\ # 天"]
    model = train(lines, 3, unit)
    export_arpa(model, path := tmp_path / f"out.arpa{suffix}")
    back = import_arpa(path)
    assert path.read_bytes().startswith(b"# unit") == (not suffix)
    assert list(back.vocabulary) == list(model.vocabulary)
    assert list(map(back.score, lines)) == pytest.approx(list(map(model.score, lines)), abs=1e-5)


def test_every_reference_file_loads(shared):
    paths = list((shared / "arpa").glob("*/*.arpa*"))
    assert len(paths) >= 12
    assert all(math.isfinite(import_arpa(path).score("a b")) for path in paths)


def test_the_scores_that_kenlm_expects(shared):
    folder = shared / "arpa/kenlm"
    model = import_arpa(folder / "test.arpa")
    for row in (folder / "expected.tsv").read_text().splitlines():
        context, word, expected, _ = row.split("\t")
        *context, word = (MARKERS.get(token, token) for token in [*context.split(), word])
        assert math.log10(model.prob(word, context)) == pytest.approx(float(expected), abs=1e-5)
    assert math.log10(import_arpa(folder / "test_nounk.arpa").prob("absent")) == pytest.approx(-100)


def test_the_scores_that_kaldi_expects(shared):
    model = import_arpa(shared / "arpa/kaldi/input.arpa")
    nats = [-model.score(line) * math.log(10) for line in ("b b b a", "a b")]
    assert nats == pytest.approx([59.2649, 4.36082], rel=1e-5)


@pytest.mark.parametrize(("name", "total"), [("wb3", -107.87), ("wb3-backoff-pruned", -245.83)])
def test_the_scores_that_irstlm_expects(shared, name, total):
    model = import_arpa(shared / f"arpa/irstlm/irstlm-{name}.arpa")
    lines = (shared / "arpa/irstlm/eval.txt").read_text("utf-8").splitlines()
    assert sum(model.score(line.split()[1:-1]) for line in lines) == pytest.approx(total, abs=0.01)
