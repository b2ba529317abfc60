import pytest
from keystrokes import TextBox
from pages import texts
from stores import finish, listed, on_disk, page, pick, python, tell

from predictor import Predictor, PredictorError

_EDITOR = """
with Predictor.load("zh", user=sys.argv[1]) as zh:
    zh.learn("我去找李翀明天到")
    zh.entries()
    print(zh.next("找李")[0].text)
    input()
    print(zh.next("找李")[0].text)
    input()
    zh.undo()
"""


def test_forgetting_one_word_leaves_the_others(zh, store):
    for word in ["李翀", "王翀", "李沖", "北京", "北京大学", "银行", "行"]:
        zh.learn(word)
    for word in ["李翀", "北京大学", "行"]:
        zh.forget(word)
    zh.close()
    assert {text: entry.uses for text, entry in listed(store, everything=False).items()} == {
        "王翀": 1,
        "李沖": 1,
        "北京": 1,
        "银行": 1,
    }
    assert "北京" in listed(store)


def test_forgetting_removes_all_that_was_derived(zh, store):
    for _ in range(3):
        zh.learn("我去找邝翀明天到，天气很好")
        pick(zh, "kuangchong", "邝", "翀")
        zh.entries()
    assert on_disk(store, "邝翀", "kuang'chong") == ["邝翀", "kuang'chong"]
    zh.forget("邝翀")
    assert on_disk(store, "邝", "翀", "kuang", "chong", "天气") == ["天气"]


def test_forgetting_a_sentence_longer_than_any_word(zh, store):
    zh.learn("他说邝翀欠了饕餮公司很多钱没有还")
    zh.entries()
    zh.forget("邝翀欠了饕餮公司很多钱")
    assert on_disk(store, "邝", "翀", "饕餮", "公司", "他说") == ["他说"]


def test_forgetting_an_english_word_in_all_its_forms(en, store):
    en.learn("Ask Zanzibar about Quixote. ZANZIBAR said that Zanzibar's cat is zanzibar.")
    en.forget("zanzibar")
    assert on_disk(store, "zanzibar", "quixote") == ["quixote"]
    assert "Quixote" in texts(en.complete("about Quixo"))


def test_forgetting_a_phrase_keeps_the_other_uses_of_its_words(en, store):
    en.learn("we met Zanzibar Quixote today")
    en.learn("then Quixote left")
    en.forget("Zanzibar Quixote")
    assert on_disk(store, "zanzibar") == []
    assert listed(store)["Quixote"].uses == 1


def test_a_shortcut_is_forgotten_by_its_keys(en, store):
    en.add("be right back", shortcut="brb")
    en.forget("brb")
    assert on_disk(store, "right back", "brb") == []


def test_a_forgotten_word_can_be_learned_again(zh):
    zh.learn("李翀")
    zh.forget("李翀")
    assert "李翀" not in page(zh, "lichong")
    zh.learn("李翀")
    assert "李翀" in page(zh, "lichong")


@pytest.mark.parametrize("remove", [lambda zh: zh.forget("李翀"), Predictor.clear])
def test_text_leaves_the_disk_while_an_editor_has_the_store_open(zh, store, remove):
    editor = python(_EDITOR, store)
    assert editor.stdout.readline() == "翀\n"
    assert on_disk(store, "李翀")
    remove(zh)
    assert on_disk(store, "翀") == []
    tell(editor)
    assert editor.stdout.readline() != "翀\n"
    assert finish(editor) == ("", "")
    assert on_disk(store, "翀") == []


def test_no_copy_stays_behind_in_a_store_of_many_pages(en, store):
    names = [f"zor{a}{b}{c}o" for a in "bdfgklmnpr" for b in "aeiou" for c in "bdfgklmnpr"]
    for number, name in enumerate(names):
        en.learn(f"{name} {name} {name} and Quuxley")
        if number % 50 == 0:
            en.entries()
    en.forget("Quuxley", wait=False)
    assert "Quuxley" not in texts(en.complete("and Quux"))
    assert set(names) < {entry.text for entry in en.entries(everything=True)}
    assert on_disk(store, "quuxley") == []


def _chinese_offers(zh):
    document = zh.document("今天天气很好。今天天气不错。今天天气真好。")
    offers = []
    for doc in (None, document):
        for keys in ("tianqi", "tq", "jintiantianqibucuo"):
            offers += page(zh, keys, doc, k=50)
        for text in ("今天", "今天天"):
            ghost = zh.ghost(text, doc)
            found = [*zh.next(text, 20, doc), *zh.complete(text, 9, doc), *zh.phrases(text, 9, doc)]
            offers += [text + s.text for s in [*found, ghost] if s]
    return " ".join(offers)


def _english_offers(en):
    document = en.document("Thank you very much. Thank you very much. Thank you very much.")
    offers = []
    for doc in (None, document):
        for text in ("Thank you ", "Thank you very ", "Thank you very m", "MUC", "so mcuh", "tvm"):
            offers += [*en.next(text, 20, doc), *en.complete(text, 9, doc)]
            offers += [*en.phrases(text, 9, doc), en.ghost(text, doc)]
    return " ".join(texts(filter(None, offers))).lower().replace(".", " ").split()


@pytest.mark.parametrize(
    ("model", "word", "sentence", "offers"),
    [
        ("zh", "天气", "今天天气很好", _chinese_offers),
        ("en", "much", "Thank you very much", _english_offers),
    ],
)
def test_a_blocked_word_stays_hidden_everywhere(store, tmp_path, model, word, sentence, offers):
    with Predictor.load(model, user=store) as predictor:
        predictor.learn(sentence)
        predictor.add(word)
        predictor.add(f"{sentence}!", shortcut="tvm")
        predictor.export_user(tmp_path / "older.txt")
        assert word in offers(predictor)
        predictor.block(word, wait=False)
        assert word not in offers(predictor)
    with Predictor.load(model, user=store) as predictor:
        assert word not in offers(predictor)
        for _ in range(5):
            predictor.learn(word)
            predictor.learn(sentence)
        predictor.import_user(tmp_path / "older.txt")
        assert word not in offers(predictor)
        predictor.unblock(word.upper())
        assert word in offers(predictor)


def test_a_blocked_phrase_stays_hidden(en):
    en.block("very much")
    assert "much" not in texts(en.complete("Thank you very m"))
    assert "much" in texts(en.complete("Thank you so m"))


def test_a_block_reaches_a_composition_in_progress(zh):
    composition = zh.compose()
    composition.type("shijian")
    assert texts(composition.candidates())[0] == "时间"
    zh.block("时间")
    assert "时间" not in texts(composition.candidates())


def test_blocking_spares_longer_entries_and_adding_unblocks(zh, store):
    zh.add("李翀明")
    zh.block("李翀")
    assert "李翀明" not in page(zh, "lichongming")
    zh.add("李翀")
    assert page(zh, "lichongming")[0] == "李翀明"


@pytest.mark.parametrize("text", ["", "  ", "a\0b", "\udc80", "x" * 1_001])
def test_what_cannot_be_a_word_is_refused(en, text):
    for action in (en.add, en.forget, en.block, en.unblock):
        with pytest.raises(PredictorError, match="1 to 1,000"):
            action(text)


def _offered(predictor):
    predictor.entries()  # saves
    return [suggestion.text for suggestion in predictor.complete("we met zvorbl")]


@pytest.mark.parametrize("typings", [1, 3])
@pytest.mark.parametrize("remove", [lambda en: en.forget("zvorblax"), Predictor.clear])
def test_deleting_a_forgotten_word_neither_revives_it_nor_keeps_it_out(en, typings, remove):
    box = TextBox(en).type("we met zvorblax " * typings)
    remove(en)
    box.type("<backspace>" * len("zvorblax "))
    assert _offered(en) == []
    en.learn("we met zvorblax")
    assert _offered(en) == ["zvorblax"]


def test_forgetting_a_name_drops_its_possessive_from_memory_too(en):
    en.learn("we met zvorblax's dog")
    assert _offered(en) == ["zvorblax's"]
    en.forget("zvorblax")
    assert _offered(en) == []


def test_a_word_can_be_added_after_forgetting_it_failed(en, monkeypatch):
    def fail(*_):
        raise OSError("the disk is gone")

    with monkeypatch.context() as patch, pytest.raises(PredictorError, match="disk is gone"):
        patch.setattr("predictor.user.profile.erase", fail)
        en.forget("zvorblax")
    en.add("zvorblax")
    assert _offered(en) == ["zvorblax"]
