"""The recipe mechanism, on a corpus of a few lines."""

import lzma

import pytest
from commands import fail
from pages import page, texts

from predictor import ModelFileError, Predictor, export_arpa, train
from predictor.building.sets import build_sets

pytest.importorskip("wordfreq", reason="needs the data extra")

RECIPE = """
licence = "CC0"
[zh]
credits = []
groups = { chat = ["chat"] }
characters = { order = 3, min_count = 1, size = "1M", keep_counts = true, weights = { everything = 1, chat = 1 } }
words = { order = 3, min_count = 1, size = "2M", listed_words = 3000, weights = { open-gram = 1, lists = 1, chat = 2 } }
[en]
credits = []
groups = { chat = ["chat"], written = ["written/mail"] }
[en.words]
order = 3
min_count = 1
size = "1M"
vocabulary = 1000
edited = ["chat"]
selected = { mail = { like = "written", share = 1 } }
trust = { group = "written", weight = 2 }
weights = { everything = 2, written = 1, mail = 1, lists = 1 }
"""  # noqa: E501


@pytest.fixture
def corpus(tmp_path):
    for language, text in [
        ("zh", "我们去银行，好吗？\n"),
        ("en", "Please send the report to me\n"),
    ]:
        (folder := tmp_path / "corpus" / language).mkdir(parents=True)
        (folder / "chat.txt").write_text(text * 3, "utf-8")
        (folder / "SOURCES.tsv").write_text("name\tcredit\tlicence\nchat\tthe tests\tCC0\n")
    (folder := tmp_path / "corpus" / "open-gram").mkdir()
    web = train(["。 我们 去 银行 ， <unknown>"], 3, "token")
    export_arpa(web, arpa := tmp_path / "web.arpa")
    renamed = arpa.read_text("utf-8").replace("<unk>", "<none>")
    (folder / "words.arpa.xz").write_bytes(lzma.compress(renamed.encode()))
    lexicon = "银行 1 yin'hang\n行 2 hang:10% xing:90%\n"
    (folder / "lexicon.txt.xz").write_bytes(lzma.compress(lexicon.encode()))
    (tmp_path / "recipe.toml").write_text(RECIPE)
    (tmp_path / "written").mkdir()
    (tmp_path / "written" / "mail.txt").write_text("# Model-written.\nPlease send the invoice\n")
    return tmp_path / "corpus"


def test_a_recipe_builds_sets_that_work(tmp_path, corpus):
    with (corpus / "en" / "chat.txt").open("a") as chat:
        chat.write("teh\n")
    build_sets(tmp_path / "recipe.toml", corpus, tmp_path / "out", tmp_path, (), print)
    zh, en = (Predictor.load(tmp_path / "out" / name) for name in ("zh", "en"))
    assert page(zh, "womenquyinhang")[0] == "我们去银行"
    assert "银行" not in page(zh, "yinxing")
    assert zh.model.count("银行") == 3
    assert zh.model.about == {
        "licence": "CC0",
        "sources": ["chat: the tests (CC0)"],
        "mixture": {"everything": 1, "chat": 1},
    }
    assert texts(en.complete("send the r", 1)) == ["report"]
    assert "teh" not in set(en.model.vocabulary)


def test_a_recipe_fits_its_mixture_and_weights_and_takes_written_words(tmp_path, corpus):
    (tmp_path / "words.txt").write_text("# new words\n100\t饭搭子 联调=lian'tiao\n", "utf-8")
    (tmp_path / "tuning.txt").write_text("我们去银行。\n", "utf-8")
    (corpus / "clauses.tsv").write_text("\two men qu\t我们去\n我们去\tyin hang\t银行\n", "utf-8")
    recipe = RECIPE.replace(
        "weights = { everything = 1, chat = 1 }", 'parts = ["everything", "chat"]'
    )
    extras = """written = { words = ["words.txt"], tuning = ["tuning.txt"] }
    tuning.sets = [{ file = "clauses.tsv", folds = 2 }, { file = "zh/chat.txt" }]
    [en]"""
    (tmp_path / "recipe.toml").write_text(recipe.replace("[en]", extras))
    build_sets(tmp_path / "recipe.toml", corpus, tmp_path / "out", tmp_path, ["zh"], print)
    zh = Predictor.load(folder := tmp_path / "out" / "zh")
    assert [page(zh, keys)[0] for keys in ("fandazi", "liantiao")] == ["饭搭子", "联调"]
    assert sum(zh.model.about["mixture"].values()) == pytest.approx(1, abs=0.01)
    assert "# clauses\t100.0" in (folder / "weights.tsv").read_text()
    (folder / "weights.tsv").write_text("wrod\t1\n")
    with pytest.raises(ModelFileError, match="wrod"):
        Predictor.load(folder).compose()


def test_a_recipe_builds_the_table_of_symbols(tmp_path, corpus, monkeypatch):
    monkeypatch.setattr("predictor.building.chinese.build", lambda *_: None)  # it is slow
    (tmp_path / "out").mkdir()
    (lists := corpus / "lists").mkdir()
    (lists / "SOURCES.tsv").write_text("name\tcredit\tlicence\nnames\tthe tests\tCC0\n")
    rows = [
        "🐑\t母羊\t绵羊|羊|果冻|工作",  # a synonym, a lone hanzi, and two topics
        "🏫\t学校\t",  # too common
        "👍\t拇指向上\t",
        "👍🏽\t拇指向上\t",
        "🧑\u200d🍳\t厨师\t",
        "🇫🇷\t旗: 法国\t旗",
        "☺\t微笑\t",
        "🗣\t说话\t",
    ]
    (lists / "names.tsv").write_text("\n".join(rows), "utf-8")
    (written := tmp_path / "own.txt").write_text("# faces\n微笑 smile\t😊 🙂\n说话\n", "utf-8")
    section = 'symbols = { lists = { zh = "names" }, written = ["own.txt"] }\n[en]'
    (recipe := tmp_path / "recipe.toml").write_text(RECIPE.replace("[en]", section))
    build_sets(recipe, corpus, tmp_path / "out", tmp_path, ["zh"], print)
    credit, *table = (tmp_path / "out" / "symbols.tsv").read_text("utf-8").splitlines()
    assert credit.endswith("names: the tests (CC0)")
    assert table == [
        "smile\t😊 🙂",
        "微笑\t😊 🙂",
        "拇指向上\t👍",
        "母羊\t🐑",
        "法国\t🇫🇷",
        "绵羊\t🐑",
    ]
    written.write_text("微笑 😊\n", "utf-8")
    assert "own.txt, line 1" in fail(
        "build", corpus, "-o", tmp_path / "out", "--recipe", recipe, "--cache", tmp_path
    )


def test_a_source_without_credit_is_refused(tmp_path, corpus):
    (corpus / "zh" / "SOURCES.tsv").write_text("name\tcredit\tlicence\n")
    message = fail("build", corpus, "-o", tmp_path / "out", "--recipe", tmp_path / "recipe.toml")
    assert "add chat to" in message
