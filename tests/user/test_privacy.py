import re

import pytest
from stores import listed, on_disk, pick

SECRETS = [
    "Tr0ub4dor&3x",
    "Fl@mm0xZorb",
    "zorb.quux@blaxmail.org",
    "zorbquux＠blaxmail.org",
    "4111 1111 1111 1111",
    "4111-1111-1111-1111",
    "+44 20 7946 0958",
    "13800138000",
    "１３８００１３８０００",
    "sk-zorbquuxblax",
    "ghp_zorbQuux16C7e42F292c",
    "AKIAZORBQUUXBLAXMAIL",
    "xKqZorbWpLm",
    "https://zorb:quux@blaxmail.org/",
]


def parts(secret):
    return re.findall(r"[^\W_]{4,}|[a-zA-Z]{3}", secret) + re.findall("[a-zA-Z]{3,}", secret)


@pytest.mark.parametrize("secret", SECRETS)
def test_secrets_are_not_stored_and_the_words_around_them_are(zh, en, store, secret):
    en.learn(f"Kindly use {secret} tomorrow, ({secret}).")
    en.learn(" instead", context=f"use {secret}")
    for predictor in (zh, en):
        predictor.learn(f"请用{secret}登录")
        predictor.entries()
    assert on_disk(store, *parts(secret)) == []
    assert {"use", "tomorrow", "instead", "登录"} <= listed(store).keys()


@pytest.mark.parametrize("secret", SECRETS)
@pytest.mark.parametrize("pieces", [r"[^\W\d_]+|.", r"\w+|.", "."])
def test_a_secret_learned_piece_by_piece_is_taken_back(en, store, secret, pieces):
    text = "use "
    for piece in re.findall(pieces, secret):
        en.learn(piece, context=text)
        en.entries()
        text += piece
    assert listed(store) == {}
    assert on_disk(store, *parts(secret)) == []


@pytest.mark.parametrize(
    "text",
    [
        "My password is zorbquux blax. Thanks",
        "PIN: zorbquux",
        "My password is... zorbquux",
        "Das Passwort ist zorbquux",
        "Мой пароль: zorbquux",
        "我的密码是 zorbquux",
        "我的password是zorbquux",
    ],
)
def test_what_is_announced_as_a_password_is_not_stored(en, store, text):
    en.learn(text)
    en.entries()
    assert on_disk(store, "zorbquux", "blax") == []


@pytest.mark.parametrize(
    "mention",
    [
        "ｐａｓｓｗｏｒｄ",
        "ＰＩＮ",
        "pasword",
        "passowrd",
        "Psasword",
        "oassword",
        "Kenwort",
        "ŞİFRE",
    ],
)
def test_a_mention_may_be_misspelt_or_in_full_width(en, store, mention):
    en.learn(f"My {mention} is giraffe")
    en.close()
    assert on_disk(store, "giraffe") == []


def test_a_passport_is_no_password(en, store):
    en.learn("My passport shows a giraffe")
    en.close()
    assert "giraffe" in listed(store)


@pytest.mark.parametrize("earlier", ["", "a giraffe"])
def test_accents_make_a_known_word_unknown(en, store, earlier):
    en.learn(earlier)
    en.learn("Try gíráffé at the cafe")
    en.entries()
    assert on_disk(store, "gíráffé", "cafe") == ["cafe"]
    en.learn("gíráffé and gíráffé")
    en.close()
    assert listed(store)["gíráffé"].uses == 3


@pytest.mark.parametrize(
    "text",
    ["电话幺三八零零幺三八", "电话幺三八 零零幺 三八零", "写给，饕餮@例子.中国"],
)
def test_secrets_in_hanzi_are_not_stored(zh, store, text):
    zh.learn(text)
    zh.entries()
    assert on_disk(store, text[:2], "饕", "三八") == [text[:2]]


@pytest.mark.parametrize("keys", ["Tr0ub4dor&3x", "zhangsan@example.com", "woaini1314", "4111" * 4])
def test_a_secret_typed_as_pinyin_is_not_stored(zh, store, keys):
    composition = zh.compose("你好")
    composition.type(keys)
    while composition.select(0) is None:
        pass
    zh.close()
    assert listed(store) == {}
    assert on_disk(store, "after") == []


def test_a_number_picked_in_groups_is_taken_back(zh, store):
    pick(zh, "yisanba", "一", "三", "八", context="电话")
    zh.entries()
    pick(zh, "lingqiwu", "零", "七", "五", context="电话一三八")
    zh.entries()
    assert on_disk(store, "三", "八", "七") == []


@pytest.mark.parametrize(
    "prose",
    [
        "The secret is that McDonald's strengths—my mother-in-law says—aren't “catchphrases”.",
        "We bought an iPhone (from NASA), and/or a naïve café's rhythms... well...maybe!",
        "Er sagte: „Angstschweiß, Geschichtsschreibung und selbstverständlich Herbstschnee“.",
        "Die »Donaudampfschifffahrtsgesellschaft« ist deutschsprachig, höchstpersönlich.",
        "Кто-нибудь сказал: «Здравствуйте, достопримечательности!» — из-за дождя.",
    ],
)
def test_ordinary_prose_is_learned(en, store, prose):
    for _ in range(3):  # which stores even the words that the model lacks
        en.learn(prose)
    en.close()
    assert {word.lower() for word in listed(store)} == set(re.findall(r"[\w']+", prose.lower()))


def test_ordinary_chinese_is_learned(zh, store):
    zh.learn("我忘了雨伞，2027年3月我们到北京，买iPhone手机：三五成群,一五一十。")
    zh.close()
    assert {"雨伞", "北京", "手机", "三五成群", "一五一十"} <= listed(store).keys()
