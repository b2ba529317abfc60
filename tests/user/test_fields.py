"""What typing into a field teaches, and what it must not."""

import pytest
from keystrokes import TextBox
from pages import texts, typed
from stores import candidates, listed, on_disk, page

from predictor import InputContext, Predictor


def stored(predictor, store, *words):
    predictor.entries()  # saves
    return on_disk(store, *words)


def test_the_text_that_was_there_is_not_stored_even_as_context(en, zh, store):
    TextBox(en, text="The walrus met a ").type("giraffe today ")
    TextBox(en, text="A kanga").type("roo ")
    TextBox(zh, text="饕餮").type("shijie ")
    words = "walrus", "met", "kanga", "roo", "饕", "餮", "giraffe", "世界"
    assert stored(en, store) == [] and stored(zh, store, *words) == ["giraffe", "世界"]


@pytest.mark.parametrize(("learn", "kept"), [("picks", ["giraffe", "世界"]), ("nothing", [])])
def test_a_field_can_learn_less(en, zh, store, learn, kept):
    box = TextBox(en, learn=learn).type("A walrus saw a giraf<tab>today ")
    assert box.context.text_before == box.text == "A walrus saw a giraffe today "
    TextBox(zh, learn=learn).type("shijie ")
    words = "walrus", "saw", "today", "giraffe", "世界"
    assert stored(en, store) == [] and stored(zh, store, *words) == kept


@pytest.mark.parametrize("rest", ["2024!", "@example.org", "_x", ".smith@example.org "])
def test_a_picked_word_that_runs_on_is_taken_back(en, store, rest):
    box = TextBox(en).type("We saw a giraf<tab>")
    assert stored(en, store, "giraffe") == ["giraffe"]
    box.type("<backspace>" + rest)
    assert stored(en, store, "giraffe", "saw") == ["saw"]


@pytest.mark.parametrize(
    "keys",
    [
        "woaini1314",
        "woaini@qq.com ",
        "woaini_88",
        "woaini#",
        "&woaini ",
        "woaini.com ",
        "woaini!88",
    ],
)
def test_pinyin_among_digits_or_symbols_is_taken_back(zh, store, keys):
    TextBox(zh).type("xiexie," + keys)
    assert stored(zh, store, "wo'ai'ni", "爱", "谢谢") == ["谢谢"]


def test_pinyin_is_not_learned_if_a_digit_in_it_picked_nothing(zh, store):
    box = TextBox(zh).type("zhimakaimen0,xiexie ")
    assert box.text == "芝麻开门0，谢谢"
    assert stored(zh, store, "芝麻", "谢谢") == ["谢谢"]


@pytest.mark.parametrize("secret", ["quokkatime", "giraffe"])
@pytest.mark.parametrize(
    "text",
    [
        "the password for the wifi is {}",
        "my password was {}",
        "pw: {}",
        "Password:\n{}",
        "Here is the Passcode.\n\nit is {} again",
        "{} is my new password",
        "use {} as the door code",
        "What was the key? {}",
        "wifi密码 {}",
        "the secret is {}",
        "wifi pass {}",
        "my pasword is {}",
        "login with bob and {}",
        "the pw for Mr. Big Smith is {}",
        "a password, e.g. the big {}",
        "{}. That is my password",
        "{}\n\nthe above is the code",
        "p@ssword is {}",
        "Pa$$w0rd: {}",
        "my passord is {}",
        "the wifikey is {}",
    ],
)
def test_nothing_is_learned_around_a_mention_of_a_secret(en, store, text, secret):
    text = f"Walrus here.\n{text.format(secret)}\nfine\nkangaroo\n"
    for _ in range(3):
        en.learn(text)
        TextBox(en).type(text)
    assert stored(en, store, secret, "walrus", "kangaroo") == ["walrus", "kangaroo"]
    assert "quokkatime" not in texts(en.complete("a quokk"))


def test_a_chinese_sentence_about_a_password_is_not_learned(zh, store):
    for text in ("wifi密码 天王盖地虎", "天王盖地虎。这是密码", "开机码是天王盖地虎"):
        zh.learn(text)
    TextBox(zh).type("xiexie.tianwanggaidihu,zhejiushimima.")
    assert stored(zh, store, "天王", "虎", "谢谢") == ["谢谢"]


def move(box, before, after):
    box.before, box.after = before, after
    box.context.set_text_before(before, after)
    return box


@pytest.mark.parametrize("after", ["@example.org", "2024!", " is my password"])
def test_the_text_after_the_cursor_can_show_a_secret(en, store, after):
    move(TextBox(en), "", after).type("giraffe").context.finish()
    move(TextBox(en), "", after).type("giraf<tab>")
    assert stored(en, store, "giraffe") == []


def test_pinyin_typed_in_front_of_an_address_is_not_learned(zh, store):
    move(TextBox(zh), "", "@example.org").type("zhangsan ")
    assert stored(zh, store, "张三") == []


def test_a_mention_takes_back_the_words_that_it_is_put_in_front_of(en, store):
    box = TextBox(en).type("Walrus here. Our wifi giraffe today ")
    move(box, "Walrus here. Our wifi ", "giraffe today ").type("password is ")
    assert stored(en, store, "giraffe", "today", "walrus") == ["walrus"]


def test_a_word_that_is_taken_back_does_not_stay_as_context(en, store):
    move(TextBox(en).type("ask giraffe about lunch "), "ask giraffe", " about lunch ").type("2024")
    box = move(TextBox(en).type("ask walrus about lunch "), "ask walrus ", "about lunch ")
    move(box, "ask ", "about lunch ")
    assert stored(en, store, "giraffe", "walrus", "lunch") == ["lunch"]


def test_a_word_stays_learned_if_the_editor_strips_the_space_after_it(en, store):
    move(TextBox(en).type("a giraffe <enter>"), "a giraffe\n", "")
    assert stored(en, store, "giraffe") == ["giraffe"]


def test_a_forgotten_word_does_not_come_back_as_context(en, store):
    box = TextBox(en).type("ask giraffe ")
    en.forget("giraffe")
    box.type("about lunch ")
    assert stored(en, store, "giraffe", "lunch") == ["lunch"]


def test_the_line_after_a_mention_may_be_the_next_message(en, store):
    box = TextBox(en).type("Password:<enter>")
    box.context.set_text_before("")
    box.type("giraffe<enter>kangaroo ")
    assert stored(en, store, "giraffe", "kangaroo") == ["kangaroo"]


def test_an_unknown_word_is_offered_at_once_but_stored_the_third_time(en, store):
    for typings in (1, 2, 3):
        TextBox(en).type("ask Zorblax about it ")
        assert texts(en.complete("ask Zorb"))[0] == "Zorblax"
        assert stored(en, store, "zorblax") == ["zorblax"] * (typings == 3)
    assert listed(store)["Zorblax"].uses == 3


def test_an_unknown_word_is_stored_once_it_is_picked(en, store):
    TextBox(en).type("ask Zorblax ")
    assert TextBox(en).type("ask Zorb<tab>").text == "ask Zorblax "
    assert stored(en, store, "zorblax") == ["zorblax"]


@pytest.mark.parametrize(
    "remove", [lambda en: en.forget("zorblax"), Predictor.clear, Predictor.undo]
)
def test_an_unknown_word_can_be_unlearned_before_it_is_stored(en, remove):
    en.learn("ask Zorblax now")
    remove(en)
    assert "Zorblax" not in texts(en.complete("ask Zorb") + en.next("ask "))


def test_a_corrected_word_is_learned_as_corrected(en, store):
    TextBox(en).type("a giraffes " + "<backspace>" * 2 + " ")
    assert {*listed(en.close() or store)} == {"a", "giraffe"}


def test_deleting_a_commit_unlearns_that_commit_alone(zh, store):
    one = TextBox(zh).type("lichong").pick("李").pick("翀")
    TextBox(zh).type("wangchong").pick("王").pick("翀")
    one.type("<backspace>")
    assert "李翀" not in page(zh, "lichong")
    assert "王翀" in page(zh, "wangchong")


def test_a_jump_or_a_later_deletion_unlearns_no_pick(zh):
    box = TextBox(zh).type("lichong").pick("李").pick("翀").type("laile " + "<backspace>" * 4)
    TextBox(zh).type("wangchong").pick("王").pick("翀").context.set_text_before("")
    assert box.text == "" and "李翀" in page(zh, "lichong") and "王翀" in page(zh, "wangchong")


def test_what_was_shown_is_what_is_picked(zh):
    document = zh.document("今天")
    composition, box = typed(zh, "shijian", document=document), TextBox(zh).type("shijian")
    shown = texts(composition.candidates())
    document.edit(0, 0, "石涧。" * 5)
    for _ in range(5):
        zh.learn("石涧")
    zh.block(shown[0])
    assert (composition.select(0), box.type(" ").text) == (shown[0], shown[0])
    assert candidates(zh, "shijian")[0].text == "石涧"


def test_forgetting_spares_what_was_added_unless_it_is_exactly_that(zh, en):
    en.add("over the moon", shortcut="otm")
    zh.add("李翀明")
    context = InputContext(en)
    assert context.set_text_before("One of th").candidates[0].text == "the"
    assert "Forgot the" in context.press("f8").notice
    zh.forget("李翀")
    assert {"over the moon", "李翀明"} <= {entry.text for entry in en.entries()}
    assert (en.complete("otm")[0].text, page(zh, "lichongming")[0]) == ("over the moon", "李翀明")
    en.forget("over the moon")
    zh.forget("李翀明")
    assert en.entries() == []


def test_a_query_looks_only_at_the_forgotten_words_that_concern_it(monkeypatch):
    from predictor.user import forgetting

    en, looks = Predictor.load("en"), []
    document = en.document("We should ask Zorblax about it.")
    for number in range(1_000):
        en.forget(f"word{number}")
    monkeypatch.setattr(forgetting, "mentions", lambda *pair: looks.append(pair))
    assert texts(en.complete("ask Zo", 1, document)) == ["Zorblax"]
    assert looks == []
