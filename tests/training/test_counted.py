import random

import pytest
from commands import as_json, succeed

from predictor import PredictorError, train


def saved(model, path):
    model.save(path)
    return path.read_bytes()


@pytest.mark.filterwarnings("ignore:.*as a heading")
@pytest.mark.parametrize("unit", ["char", "word", "token"])
def test_a_count_stands_for_that_many_copies_of_the_line(tmp_path, unit):
    rng = random.Random(unit)
    words = ["red", "Red", "fox", "runs", "far.", "今天"]
    rows = [
        (" ".join(rng.choices(words, k=rng.randint(1, 5))), rng.randint(0, 9)) for _ in range(80)
    ]
    listed = tmp_path / "queries.tsv"
    listed.write_text("query\tcount\n" + "".join(f"{q}\t{n}\r\n\n" for q, n in rows), "utf-16")
    copies = [query for query, count in rows for _ in range(count)]

    counted = train(["a plain line", listed], 3, unit, min_count=(1, 2))
    repeated = train(["a plain line", *copies], 3, unit, min_count=(1, 2))
    assert saved(counted, tmp_path / "a") == saved(repeated, tmp_path / "b")


@pytest.mark.parametrize("row", ['"new york"\t"90"', "new york\t90.0", "new york\t9.0E+01\t"])
def test_counts_as_spreadsheets_write_them(row):
    assert train([row, "new car\t7"], 2, "token", counted=True).count("new york") == 90


@pytest.mark.parametrize("row", ["b\tn/a", "b\t3.50", "b\t1.000", "new zealand\t30\t5000"])
def test_a_row_that_is_not_text_and_a_count(row, tmp_path):
    (path := tmp_path / "queries.tsv").write_text(f"a\t7\n{row}\nc\t3\n")
    with pytest.raises(PredictorError, match=r"line 2: .*whole count"):
        train(path, counted=True)
    with pytest.warns(UserWarning, match="read as plain text"):
        assert train(path, unit="token").count("a") == 1


@pytest.mark.parametrize("source", [".", "phones.txt"])
def test_only_a_tsv_named_directly_is_counted_unasked(source, tmp_path):
    for name in ["phones.txt", "phones.tsv"]:
        (tmp_path / name).write_text("Alice\t13800138000\nBob\t13900139000\n")
    assert train(tmp_path / source, unit="word").total_tokens < 20
    assert train(tmp_path / source, unit="word", counted=True).total_tokens > 10**10


def test_the_summary_names_a_counted_list(tmp_path):
    (path := tmp_path / "queries.tsv").write_text("a\t7\n")
    command = ["train", path, "-o", tmp_path / "model"]
    assert "queries.tsv as a counted list" in succeed(*command)
    assert as_json(*command)["counted_lists"] == [str(path)]
    assert as_json(*command, "--no-counted")["counted_lists"] == []


@pytest.mark.parametrize("counted", [None, True])
def test_a_line_skipped_as_a_heading_is_quoted(counted, tmp_path):
    (path := tmp_path / "queries.tsv").write_text("\nnew york\tn/a\nnew car\t7\n")
    with pytest.warns(UserWarning, match=r"queries\.tsv: skipped .* heading.*new york"):
        assert train(path, unit="token", counted=counted).count("new") == 7


def test_huge_counts_cost_nothing():
    model = train(["new york\t5,000,000,000", "new car\t7"], 2, "token", counted=True)
    assert (model.count("new york"), model.count("new")) == (5_000_000_000, 5_000_000_007)


def test_sentences_are_text():
    assert train(["a\t5", "b\t5"], 2, "token").count("5") == 2


def test_a_line_without_its_count_is_named(tmp_path):
    (path := tmp_path / "queries.tsv").write_text("a\t1\n\nb\t2\nc\n")
    with pytest.raises(PredictorError, match=r"line 4.*--no-counted"):
        train(path, counted=True)
