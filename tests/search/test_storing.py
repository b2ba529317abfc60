import pytest
from commands import as_json, succeed
from pages import texts

from predictor import Predictor, export_arpa, import_arpa, mix, prune, train

LINES = ["new york times"] * 3 + ["new zealand"] * 2 + ["new secret plan"]


def loaded(model, path):
    model.save(path)
    return Predictor.load(path)


@pytest.mark.parametrize(
    ("lines", "queries", "stored"),
    [
        (LINES, None, 3),
        (LINES, False, None),
        (["how do I log in?", "where is my order?"], None, 2),
        (["See you soon.", "Thanks!", "ok"], None, None),
        (["See you soon.", "Thanks!", "ok"], True, 3),
        (["好的，明天见", "到了"], None, None),
        (["one two three four five six seven eight nine"], None, None),
        (["short", "x" * 300], None, 1),
    ],
)
def test_which_text_is_a_list_of_queries(lines, queries, stored):
    assert train(lines, unit="token", queries=queries).query_count == stored


def test_a_line_of_hanzi_is_long_sooner():
    assert train(["how to boil an egg"]).query_count == 1
    assert train(["所以现在社游照办地点还未定"]).query_count is None


def test_too_many_lines_are_stored_only_if_asked(monkeypatch):
    monkeypatch.setattr("predictor.training.queries.lines.MAX_UNASKED", 2)
    with pytest.warns(UserWarning, match="--queries stores them"):
        assert train(LINES).query_count is None
    assert train(LINES, queries=True).query_count == 3


def test_lines_that_differ_in_case_or_spacing_are_one_query(tmp_path):
    lines = ["iPhone 15"] * 2 + ["iphone 15", "IPHONE  15"] + ["ipad"] * 3
    box = loaded(train(lines, unit="word"), tmp_path / "model")
    assert texts(box.phrases("ip")) == ["iPhone 15", "ipad"]


@pytest.mark.parametrize(
    "options",
    [
        {"min_count": 2},
        {"min_count": (1, 1, 2)},
        {"vocabulary": {"new", "york", "times", "zealand"}},
    ],
)
def test_rare_lines_stay_out_of_the_file(tmp_path, options):
    box = loaded(train(LINES, unit="word", **options), tmp_path / "model")
    assert texts(box.phrases("new ")) == ["york times", "zealand"]
    assert b"secret plan" not in (tmp_path / "model").read_bytes()


def test_an_empty_list_is_stored_only_if_asked(tmp_path):
    assert train(LINES, unit="word", min_count=4).query_count is None
    box = loaded(train(LINES, unit="word", min_count=4, queries=True), tmp_path / "model")
    assert (box.phrases("new"), box.ghost("new")) == ([], None)


@pytest.mark.parametrize("unit", ["word", "char"])
def test_the_other_queries_are_those_of_the_n_grams(tmp_path, unit):
    listed, plain = (
        loaded(train(LINES, unit=unit, queries=queries), tmp_path / str(queries))
        for queries in (True, False)
    )
    for text in ["", "ne", "the new y"]:
        assert listed.next(text) == plain.next(text)
        assert listed.complete(text) == plain.complete(text)
        assert listed.model.score(text) == plain.model.score(text)
    name = "en" if unit == "word" else "zh"
    first, second = (Predictor.load(name, [each.model.path]) for each in (listed, plain))
    assert first.phrases("the new y") == second.phrases("the new y")


def test_a_model_without_the_list_still_completes_whole_lines(tmp_path):
    box = loaded(train(LINES, 5, "token", queries=False), tmp_path / "model")
    assert set(texts(box.phrases("ne", 3))) == set(LINES)


def test_reshaping_keeps_only_the_n_grams(tmp_path):
    model = train(LINES, unit="token")
    export_arpa(model, tmp_path / "model.arpa")
    assert import_arpa(tmp_path / "model.arpa").query_count is None
    assert prune(model, model.size).query_count == 3
    assert prune(model, model.size - 1).query_count is None
    assert mix([model, model]).query_count is None


def test_the_commands(tmp_path):
    (log := tmp_path / "log.jsonl").write_text(
        '{"q": "python tutorial"}\n{"q": "北京天气"}\n', "utf-8"
    )
    command = ["train", log, "--field", "q", "-o", model := tmp_path / "model"]
    assert as_json(*command, "--no-queries")["queries"] is None
    assert "2 stored" in succeed(*command)
    for typed, query in [("pyhton", "python tutorial"), ("bjtq", "北京天气")]:
        (row,) = as_json("suggest", typed, "--model", model, "--phrases", "--explain")
        assert row["text"] == query
