from pathlib import Path

import pytest
from commands import as_json, fail, succeed
from oracle import hanzi, random_corpus
from scipy.sparse import load_npz

from predictor import Model, train

WEATHER = "今天天气晴朗\n今天是个好日子\n天气阴\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("weather.txt").write_text(WEATHER, "utf-8")
    train(WEATHER.split(), 2, smoothing="mle", output="mle.trie")
    train(WEATHER.split(), 2, output="smooth.trie")
    train(["I love NLP"], 2, "word", output="words.trie")


def test_train_ends_with_a_summary():
    summary = succeed("train", "weather.txt", "-o", "out.trie", "--order", 2, "--smoothing", "mle")
    assert Path("out.trie").read_bytes() == Path("mle.trie").read_bytes()
    rows = dict(line.split(maxsplit=1) for line in summary.splitlines())
    assert (rows["tokens"], rows["1-grams"], rows["2-grams"]) == ("19", "14", "16")
    assert {"size", "time"} <= rows.keys()


def test_train_passes_every_option_on():
    Path("known.txt").write_text("a\nb\n")
    options = "--unit token --smoothing laplace -k 0.5 --min-count 1,2 --compact --keep-counts"
    options += " --vocabulary known.txt --memory 1G --workers 1 --temp-dir . --encoding ascii"
    as_json("train", "-", "-o", "out.trie", *options.split(), stdin="a b c\na b\n")
    same = {"k": 0.5, "compact": True, "keep_counts": True, "vocabulary": {"a", "b"}}
    train(["a b c", "a b"], 3, "token", "laplace", (1, 2), output="same.trie", **same)
    assert Path("out.trie").read_bytes() == Path("same.trie").read_bytes()


def test_score_explains_each_factor_as_a_ratio_of_counts():
    assert succeed(
        "score", "--model", "mle.trie", "--explain", stdin="天气阴\n\n"
    ).splitlines() == [
        "-1.0792\t天气阴",
        "  P(天 | <s>)   = 1/3 = 0.3333",
        "  P(气 | 天)    = 2/4 = 0.5",
        "  P(阴 | 气)    = 1/2 = 0.5",
        "  P(</s> | 阴)  = 1/1 = 1",
        "  product       = 1/12 = 0.08333",
        "perplexity 1.8612 over 4 tokens, 0 of them unknown",
    ]
    assert "smoothed from 2/4" in succeed(
        "score", "weather.txt", "--model=smooth.trie", "--explain"
    )


def test_score_as_json():
    result = as_json("score", "weather.txt", "--model", "mle.trie", "--explain")
    assert [s["prob"] for s in result["sentences"]] == pytest.approx([1 / 24, 1 / 6, 1 / 12])
    assert result["sentences"][2]["factors"][0]["context"] == ["<s>"]
    impossible = as_json("score", "--model", "mle.trie", "--explain", stdin="雪")
    assert (impossible["perplexity"], impossible["unknown"]) == (None, 1)


def test_info_describes_every_model_in_a_folder():
    Path("set").mkdir()
    credits = ["--source", "my notes", "--source", "my mail", "--licence", "CC0-1.0"]
    succeed("train", "weather.txt", "-o", "set/characters.trie", *credits)
    Path("words.trie").rename("set/words.trie")
    shown = succeed("info", "set")
    for fact in ("char 3-gram", "word 2-gram", "my notes", "my mail", "CC0-1.0"):
        assert fact in shown
    assert [model["unit"] for model in as_json("info", "set")["models"]] == ["char", "word"]


def test_info_shows_a_mixture_as_names_and_weights():
    train(["天气好"], about={"mixture": {"chat": 0.75, "news": 0.25}}, output="mixed.trie")
    assert "chat 0.75, news 0.25\n" in succeed("info", "mixed.trie")


def test_export_and_import_through_a_pipe():
    succeed("import", "-", "-o", "back.trie", stdin=succeed("export", "smooth.trie", "-o", "-"))
    scores = [Model.load(name).score("天气好") for name in ("smooth.trie", "back.trie")]
    assert scores[0] == pytest.approx(scores[1], abs=1e-5)
    assert "P(气 | 天)" in succeed("score", "weather.txt", "--model", "back.trie", "--explain")


def test_mix_with_weights_given_or_fitted():
    mixing = ["mix", "mle.trie", "smooth.trie", "-o", "out.trie"]
    assert as_json(*mixing, "--weights", "3,1")["about"]["weights"] == [0.75, 0.25]
    assert as_json(*mixing, "--held-out", "weather.txt")["about"]["weights"][0] > 0.99


def test_prune():
    train(random_corpus(0, 3000, hanzi(200)), 4, output="big.trie")
    assert as_json("prune", "big.trie", "--size", "30K", "-o", "small.trie")["bytes"] <= 30_000


def test_grams():
    listed = succeed("grams", "weather.txt", "--threshold", 2, "--vectors", "v.npz")
    assert listed == "2\t今天\n2\t天气\n"
    assert load_npz("v.npz").toarray().tolist() == [[1, 1], [1, 0], [0, 1]]
    assert as_json("grams", "weather.txt", "-n", 1, "--min-count", 4, "--per-file") == {
        "grams": ["天"],
        "counts": [4],
        "documents": 1,
    }
    assert succeed("grams", "-", "--unit", "byte", stdin="é") == "1\t\\xc3\\xa9\n"
    assert succeed("grams", "weather.txt", "--threshold", 9) == ""


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_control_characters_never_reach_the_terminal(form):
    text = "plain text, then \x1b[2J and \x9b2J and \x07"
    Path("odd.txt").write_text(text, "utf-8")
    shown = succeed("train", "odd.txt", "-o", "odd.trie", "--source", text, *form)
    shown += succeed("score", "odd.txt", "--model", "odd.trie", "--explain", *form)
    shown += succeed("grams", "odd.txt", *form) + fail("info", text)
    assert "[2J" in shown
    assert not set(shown) & set("\x1b\x9b\x07")


@pytest.mark.parametrize(
    ("command", "remedy"),
    [
        ("train absent.txt -o out", "cannot read absent.txt"),
        ("train - -o out", "no text"),
        ("train mle.trie -o out", "binary file"),
        ("train weather.txt -o weather.txt", "also the input"),
        ("train weather.txt -o absent/out", "folder exists"),
        ("train weather.txt -o .", "name a file"),
        ("train weather.txt -o -", "name a file"),
        ("train weather.txt -o out --order 9", "from 1 to 8"),
        ("train weather.txt -o out --min-count 2,1", "must not fall"),
        ("train weather.txt -o out --memory lots", "not a size"),
        ("train weather.txt -o out --temp-dir absent", "--temp-dir"),
        ("train weather.txt -o out --encoding klingon", "unknown encoding"),
        ("score --model mle.trie", "no text"),
        ("score --model absent", "no model"),
        ("info weather.txt", "not a model"),
        ("import weather.txt -o out", "ARPA"),
        ("mix mle.trie words.trie -o out", "--unit char"),
        ("mix mle.trie smooth.trie -o out --weights 1", "2 weights"),
        ("prune smooth.trie -o out --size 1K", "vocabulary alone"),
        ("grams weather.txt -n 0", "window"),
        ("grams weather.txt --vectors weather.txt", "also the input"),
    ],
)
def test_bad_input_gets_one_message_and_changes_no_file(command, remedy):
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert remedy in fail(*command.split())
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
