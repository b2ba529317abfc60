"""What the language server puts in the user's store, and what it keeps out."""

import pytest
from lsp_client import Client, labels, store_in

from predictor import Predictor

pytest.importorskip("pygls")


@pytest.fixture
def editor(tmp_path):
    with Client(tmp_path) as client:
        yield client.initialize()


def first_page(folder, keys):
    with Predictor.load("zh", user=store_in(folder)) as predictor:
        pinyin = predictor.compose()
        pinyin.type(keys)
        return [candidate.text for candidate in pinyin.candidates(9)]


def everything_written(folder):
    return b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())


def test_a_phrase_put_together_becomes_a_word(editor, tmp_path):
    editor.open("lichong").pick("李")
    editor.pick("翀")
    assert "李翀" in labels(editor.open("lichong").complete())
    assert "learning" in editor.shown[0]
    editor.stop()
    assert "李翀" in first_page(tmp_path, "lichong")


def test_a_pick_is_learned_though_a_completion_overtakes_its_command(editor, tmp_path):
    items = editor.open("lichong").complete() and editor.complete(trigger=1)
    command = items[labels(items).index("李")]["command"]
    editor.type("李chong", erasing=7).complete()
    editor.execute(command["command"], *command["arguments"])
    editor.pick("翀")
    editor.stop()
    assert "李翀" in first_page(tmp_path, "lichong")


def test_a_pick_deleted_at_once_is_unlearned(editor, tmp_path):
    editor.open("lichong").pick("李")
    editor.pick("翀")
    editor.type("", erasing=1).stop()
    assert "李翀" not in first_page(tmp_path, "lichong")


def test_accepted_words_are_kept_even_if_the_editor_just_goes_away(editor, tmp_path):
    editor.open("Zorblax is here. Ask Zorb").pick("Zorblax")
    editor.process.stdin.close()
    editor.process.wait(60)
    editor.process.stdin = None
    with Predictor.load("en", user=store_in(tmp_path)) as predictor:
        assert predictor.complete("Ask Zorb")[0].text == "Zorblax"


def test_neither_the_document_nor_a_secret_is_stored_or_logged(editor, tmp_path):
    editor.open("Quuxify the 饕餮 plan. ").type("The password is: xylop").pick("xylophone")
    editor.type("\tWrite to ann@kanga").pick("kangaroo")
    editor.open("We saw a giraf").pick("giraffe")
    editor.notify("textDocument/didChange", {"Quuxify": "malformed"})
    assert editor.stop() == ""
    written = everything_written(tmp_path).lower() + " ".join(editor.shown).lower().encode()
    assert b"giraffe" in written
    assert [w for w in ("quuxify", "饕餮", "xylophone", "kangaroo") if w.encode() in written] == []


def test_the_words_before_an_accepted_one_are_not_stored(editor, tmp_path):
    editor.open("The walrus admires giraf").pick("giraffe")
    editor.stop()
    written = everything_written(tmp_path)
    assert [w for w in (b"walrus", b"admires", b"giraffe") if w in written] == [b"giraffe"]


@pytest.mark.parametrize("rest", [["2024!"], [*"2024!"], [*"@example.org"], [*"s@example.org"]])
def test_an_accepted_word_that_runs_on_is_taken_back(editor, tmp_path, rest):
    editor.open("We saw a giraf").pick("giraffe")
    for text in rest:
        editor.type(text).complete()
    editor.stop()
    assert b"giraffe" not in everything_written(tmp_path)


def test_no_learn_writes_nothing(tmp_path):
    with Client(tmp_path, "--no-learn") as client:
        client.initialize().open("shijian").pick("实践")
        client.stop()
        assert client.shown == []
    assert list(tmp_path.iterdir()) == []


def test_a_damaged_store_is_reported_and_typing_goes_on(tmp_path):
    store_in(tmp_path).parent.mkdir(parents=True)
    store_in(tmp_path).write_bytes(b"garbage" * 1000)
    with Client(tmp_path) as client:
        assert client.initialize().open("nihao").complete()[0]["label"] == "你好"
        client.stop()
        assert sum("user.db" in message for message in client.shown) == 1
