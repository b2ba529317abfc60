"""`predictor lsp` as a real process: what it offers, and how it keeps to the protocol."""

import subprocess
import sys

import pytest
from lsp_client import URI, Client, Refused, labels

from predictor import train

pytest.importorskip("pygls")


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    with Client(tmp_path_factory.mktemp("home"), "--no-learn") as client:
        yield client.initialize()
        assert client.stop() == ""


@pytest.fixture
def editor(running):
    running.execute("predictor.mode", "auto")
    running.shown.clear()
    return running


def span(item):
    ends = item["textEdit"]["range"]
    return ends["start"]["line"], ends["start"]["character"], ends["end"]["character"]


@pytest.mark.parametrize(
    ("encoding", "start", "end"), [("utf-16", 4, 10), ("utf-8", 8, 14), ("utf-32", 2, 8)]
)
def test_positions_are_in_the_agreed_encoding(tmp_path, encoding, start, end):
    with Client(tmp_path, "--model", "zh", "--no-learn") as client:
        assert client.initialize(encoding).encoding == encoding
        first = client.open("😀𠮷shi").type("jie").complete()[0]
        assert (first["textEdit"]["newText"], span(first)) == ("世界", (0, start, end))


def test_columns_past_the_line_or_inside_a_pair_are_clamped(editor):
    editor.open("nihao", after="\r\nmore")
    editor.column = 99
    assert span(editor.complete()[0]) == (0, 0, 5)
    editor.open("nihao", after="😀")
    editor.column = 6
    assert span(editor.complete()[0]) == (0, 0, 5)


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_only_lf_crlf_and_cr_end_a_line(editor, line_end):
    editor.open(f"甲\f乙\u2028丙{line_end}nihao")
    editor.line, editor.column = 1, 5
    first = editor.complete()[0]
    assert (first["label"], span(first)) == ("你好", (1, 0, 5))


def test_an_empty_last_line_is_a_line_of_its_own(editor):
    items = editor.open("我说nihao\n").complete()
    assert {span(item) for item in items} == {(1, 0, 0)}
    assert editor.type("xiexie").complete()[0]["label"] == "谢谢"


@pytest.mark.parametrize(
    ("text", "start", "hanzi"), [("我想chifan", 2, "吃饭"), ("![tupian", 2, "图片")]
)
def test_only_the_letters_are_replaced(editor, text, start, hanzi):
    first = editor.open(text).complete()[0]
    assert (first["textEdit"]["newText"], span(first)) == (hanzi, (0, start, len(text)))


def test_no_candidate_outlives_its_letters(editor):
    after_b = labels(editor.open("我").type("b").complete())
    after_d = labels(editor.type("", erasing=1).type("d").complete())
    assert after_d == labels(editor.open("我d").complete())
    assert "不" in after_b
    assert "不" not in after_d


def test_items_are_plain_text_that_editors_neither_filter_nor_reorder(editor):
    items = editor.open("shi").complete()
    assert len(items) == 9
    assert sorted(items, key=lambda item: item["sortText"]) == items
    assert {(item["filterText"], item["insertTextFormat"]) for item in items} == {("shi", 1)}


@pytest.mark.parametrize(
    ("text", "replaced", "word"),
    [("好，你好shijie", "shijie", "你好shijie"), ("a 第1-2zhang", "zhang", "第1-2zhang"),
     ("今天天", "", "今天天")],
)  # fmt: skip
def test_items_match_both_what_they_replace_and_the_whole_word(editor, text, replaced, word):
    (shared,) = {item["filterText"] for item in editor.open(text).complete()}
    assert shared.startswith(replaced)
    assert word in shared


def test_a_first_word_leaves_the_other_letters(editor):
    items = editor.open("jintiantianqi").complete()
    first_word = items[labels(items).index("今天")]
    assert (first_word["textEdit"]["newText"], span(first_word)) == ("今天tianqi", (0, 0, 13))
    editor.accept(first_word)
    assert editor.complete()[0]["label"] == "天气"


def test_asking_again_by_hand_gives_the_rare_characters(editor):
    page = labels(editor.open("李chong").complete(trigger=1))
    everything = labels(editor.complete(trigger=1))
    assert everything[:9] == page
    assert "翀" in everything[9:]


def test_hanzi_are_followed_by_next_characters(editor):
    items = editor.open("中华人民共和").complete()
    assert (items[0]["label"], span(items[0])) == ("国", (0, 6, 6))


def test_english_words_are_completed(editor):
    first = editor.open("Thank you very m").complete()[0]
    assert (first["label"], span(first)) == ("much", (0, 15, 16))
    assert "know" in labels(editor.open("Please let me ").complete())


def test_ghost_text_extends_what_is_typed(editor):
    (ghost,) = editor.open("Please let me kn").ghosts()
    assert ghost["insertText"].startswith("know")
    assert ghost["range"]["start"]["character"] == 14
    assert editor.open("Please let me kn", after="ow").ghosts() == []
    assert editor.open("我想chi").ghosts() == []


@pytest.mark.parametrize(
    "text",
    ["jintiantianqizhenbucuo", "women", "# biaoti", "我觉得women", "为什么name", "我在bj",
     "用 git tijiao", "Dear Sir,\n\nnihao", "He wrote wojintianhenmang", "我去xi'an"],
)  # fmt: skip
def test_automatic_mode_knows_pinyin(editor, text):
    assert editor.open(text).complete()[0]["data"]["pinyin"]


@pytest.mark.parametrize(
    "text",
    ["Women", "hello", "hi", "I think women", "We need to change", "What is your name",
     "a line about\nwomen", "你好。\nThe women", "我用python", "发个email", "他说 I want to make",
     "I saw teh", "run kubectl", "so naïve", "I don’t"],
)  # fmt: skip
def test_automatic_mode_knows_english(editor, text):
    assert not any(item["data"]["pinyin"] for item in editor.open(text).complete()[:1])


def test_a_close_call_offers_both_languages(editor):
    assert {"我们", "Women"} <= set(labels(editor.open("women").complete()))


def test_a_command_sets_or_cycles_the_mode(editor):
    assert editor.execute("predictor.mode") == "chinese"
    assert editor.open("I think women").complete()[0]["label"] == "我们"
    assert editor.execute("predictor.mode", "english") == "english"
    assert editor.open("我觉得women").complete()[0]["label"].lower().startswith("women")
    with pytest.raises(Refused, match="choose from auto, chinese, english"):
        editor.execute("predictor.mode", "klingon")


def test_letters_that_were_kept_are_not_converted(editor):
    editor.open("我用vim").execute("predictor.keep", editor.place())
    assert span(editor.type("xiezuo").complete()[0]) == (0, 5, 11)


def test_the_open_document_ranks(editor):
    assert "李翀" not in labels(editor.open("我去找lichong").complete())
    editor.type("李翀来了。李翀是新同事。", erasing=10)
    assert editor.type("我去找lichong").complete()[0]["label"] == "李翀"
    editor.open("Ask the Zorblax team. We like Zorb").type("l")
    assert editor.complete()[0]["label"] == "Zorblax"


def test_a_change_may_hold_the_whole_text(editor):
    editor.open("我说nihao").complete()
    editor.change({"text": "我说xiexie"})
    editor.column = 8
    assert editor.complete()[0]["label"] == "谢谢"


@pytest.mark.parametrize("text", ["\ud800nihao", "\0\x1b[2J", "''", "z" * 3000, "a \udfff"])
def test_odd_text_gets_an_answer(editor, text):
    assert all(span(item)[2] == editor.column for item in editor.open(text).complete())
    assert len(editor.ghosts()) <= 1
    assert editor.shown == []


@pytest.mark.parametrize(
    ("method", "params", "code"),
    [
        ("textDocument/completion", None, -32602),
        ("textDocument/completion", {"textDocument": {"uri": URI}, "position": "x"}, -32602),
        ("workspace/executeCommand", {"command": "predictor.accept", "arguments": ["x"]}, -32602),
        ("workspace/executeCommand", {"command": "other"}, -32602),
        ("predictor/key", {"key": "a"}, -32602),
        ("textDocument/hover", {}, -32601),
        ("initialize", {}, -32600),
        (5, {}, -32600),
    ],
)
def test_a_malformed_request_is_refused_and_the_server_lives_on(editor, method, params, code):
    with pytest.raises(Refused) as refusal:
        editor.request(method, params)
    assert refusal.value.code == code
    assert editor.open("nihao").complete()[0]["label"] == "你好"


@pytest.mark.parametrize("body", [b'{"private words', b"[]", b"\xff\xfe\xfd"])
def test_what_is_no_message_is_reported_without_being_quoted(editor, body):
    editor.write(body)
    with pytest.raises(Refused):
        editor.reply()
    (complaint,) = editor.shown
    assert complaint.startswith("the editor sent")
    assert "private" not in complaint
    assert editor.open("nihao").complete()


def test_an_unopened_document_is_named(editor):
    editor.open("nihao").notify("textDocument/didClose", {"textDocument": {"uri": URI}})
    editor.notify("$/cancelRequest", {"id": 1})
    editor.type("a")
    with pytest.raises(Refused, match=r"notes\.txt is not open") as refusal:
        editor.complete()
    assert editor.shown == [str(refusal.value)]


def test_the_life_cycle(tmp_path):
    with Client(tmp_path, "--model", "en", "--no-learn") as client:
        with pytest.raises(Refused, match="initialize first"):
            client.open().complete()
        client.initialize("utf-7").request("shutdown")
        assert client.encoding == "utf-16"
        with pytest.raises(Refused, match="has shut down"):
            client.complete()
        client.notify("exit")
        assert client.process.wait(60) == 0
    with Client(tmp_path) as client:
        client.notify("exit")
        assert client.process.wait(60) == 1


def test_a_missing_model_is_shown_and_the_server_lives_on(tmp_path):
    with Client(tmp_path, "--model", tmp_path / "absent.trie") as client:
        with pytest.raises(Refused, match="no model is loaded"):
            client.initialize().open("a").complete()
        (complaint,) = client.shown
        assert "there is no model at" in complaint
        assert client.stop() == ""


def test_own_models_are_served_alone_or_mixed_in(tmp_path):
    words = tmp_path / "words.trie"
    train(["the quokka${1} naps"] * 5, order=2, unit="token").save(words)
    with Client(tmp_path, "--model", words, "--no-learn") as client:
        assert labels(client.initialize().open("the quo").complete()) == ["quokka${1}"]
    train(["we feed the quokkas"] * 5, order=2, unit="word").save(words)
    with Client(tmp_path, "--extra", f"{words}:0.5", "--no-learn") as client:
        assert client.initialize().open("We feed the qu").complete()[0]["label"] == "quokkas"
        assert client.open("nihao").complete()[0]["label"] == "你好"


def test_the_settings_file_is_read_and_a_fault_in_it_shown(tmp_path):
    config = tmp_path / "CONFIG" / "predictor" / "config.toml"
    config.parent.mkdir(parents=True)
    config.write_text('double_pinyin = "microsoft"')
    with Client(tmp_path, "--no-learn") as client:
        assert client.initialize().open("我在bzj;").complete()[0]["label"] == "北京"
    config.write_text("fuzy = []")
    with Client(tmp_path, "--no-learn") as client:
        assert client.initialize(mode="chinese").open("So women").complete()[0]["label"] == "我们"
        assert "unknown key 'fuzy'" in client.shown[0]


def test_without_pygls_it_says_what_to_install():
    program = "import sys; sys.modules['pygls'] = None; from predictor.cli import main; main()"
    result = subprocess.run([sys.executable, "-c", program, "lsp"], capture_output=True, text=True)
    assert result.returncode == 1
    assert 'pip install ".[lsp]"' in result.stderr
