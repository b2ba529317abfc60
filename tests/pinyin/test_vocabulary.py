"""English inside pinyin, slips, current words, names, rare characters and Traditional forms."""

import pytest
from pages import page, typed

from predictor import Predictor, Settings


@pytest.fixture
def learner(tmp_path):
    with Predictor.load("zh", user=tmp_path / "user.db") as predictor:
        yield predictor


@pytest.fixture(scope="module")
def taiwan():
    return Predictor.load("zh", settings=Settings(traditional=True))


def pairs(table):
    return pytest.mark.parametrize(("keys", "text"), [row.split("=") for row in table.split()])


@pairs("""python=Python ok=OK zhegebug=这个bug wozaiyongpython=我在用Python github=GitHub
    yongGooglesousuo=用Google搜索 womaileiPadhepingguo=我买了iPad和苹果 txu=T恤 Agu=A股""")
def test_latin_words_come_first(zh, keys, text):
    assert page(zh, keys)[0].lower() == text.lower()
    assert text in page(zh, keys)


@pytest.mark.parametrize("keys", ["iPhone", "Hello", "WebView", "Zorblax", "MP3", "PyTorch"])
def test_capitals_and_digits_are_kept(zh, keys):
    assert page(zh, keys)[0] == keys
    assert page(zh, f"woxihuan{keys}")[0] == f"我喜欢{keys}"


@pairs("xuanBba=选B吧 nihaoA=你好A Azu=A组 wodeiPhone=我的iPhone wodeiphone=我的iPhone TXU=TXU")
def test_a_capital_may_stand_alone_or_inside_a_word(zh, keys, text):
    assert page(zh, keys)[0] == text


@pairs("kalaok=卡拉OK weishengsuC=维生素C txuhenhaokan=T恤很好看")
def test_a_mixed_word_is_learned_with_right_readings(learner, keys, text):
    assert typed(learner, keys).select(0) == text
    for entry in learner.entries(everything=True):
        assert entry.keys == " ".join(learner.read(entry.text))


@pairs("women=我们 change=嫦娥")
def test_an_english_word_that_is_good_pinyin_stays_on_the_first_page(zh, keys, text):
    assert {keys, text} <= set(page(zh, keys, k=7))
    assert all(page(zh, keys, k=k) == page(zh, keys)[:k] for k in range(1, 10))


def test_a_latin_word_of_the_users_is_offered_and_can_be_blocked(learner):
    learner.add("Zorblax")
    assert page(learner, "woquzhaozorblaxle")[0] == "我去找Zorblax了"
    learner.block("github")
    assert "GitHub" not in page(learner, "github")


@pairs("""jintain=今天 mingtain=明天 shenem=什么 weishenem=为什么 xianzia=现在 zhognguo=中国
    nixianzazainali=你现在在哪里 woxiangchifsn=我想吃饭""")
def test_a_slip_is_mended(zh, keys, text):
    assert page(zh, keys)[0] == text


def test_the_preedit_shows_the_mended_spelling_until_the_cursor_goes_back(zh):
    composition = typed(zh, "womenmingtainjian")
    assert composition.preedit == "wo men ming tian jian"
    composition.move(-1)
    assert composition.preedit.replace(" ", "") == "womenmingtainjian"


def test_a_mended_word_is_learned_with_its_right_reading(learner):
    assert typed(learner, "mingtain").select(0) == "明天"
    assert {entry.keys for entry in learner.entries(everything=True)} == {"ming tian"}


@pairs("""pofang=破防 bailan=摆烂 xianyanbao=显眼包 fandazi=饭搭子 mixuebingcheng=蜜雪冰城
    dadidi=打滴滴 xingjiabilaman=性价比拉满 liantiao=联调 paiqi=排期 mideng=幂等 jianquan=鉴权
    dance=单测 jiangzhun=降准""")
def test_current_words_are_near_the_top(zh, keys, text):
    assert text in page(zh, keys, k=3)


@pairs("suanzhang=算账 yishidishangshuang=疑是地上霜 luoxiayuguwuqifei=落霞与孤鹜齐飞")
def test_mainland_forms_and_famous_verse_come_first(zh, keys, text):
    assert page(zh, keys)[0] == text


def test_taiwans_own_words_do_not_come_first(zh):
    assert "立委" not in page(zh, "liwei", k=3)


def test_an_unknown_name_looks_like_a_name(zh):
    first = page(zh, "chenyutong")[0]
    assert first[0] == "陈" and first[1] in "雨宇语禹羽玉" and first[2] in "桐彤童"


@pairs("jun=鋆 yun=鋆 biang=𰻝 tu=圡")
def test_rare_characters_can_be_typed(zh, keys, text):
    assert text in page(zh, keys, k=2000)


def test_a_syllable_of_rare_characters_shows_them_early(zh):
    assert "𰻝" in page(zh, "biang", k=10)


def test_rare_characters_come_last_and_can_be_added(learner):
    shown = page(learner, "xian", k=5000)
    assert shown.index("西") < shown.index("僲")
    learner.add("𰻝𰻝面", "biang biang mian")
    learner.add("王圡")
    assert [page(learner, keys)[0] for keys in ("biangbiangmian", "wangtu")] == ["𰻝𰻝面", "王圡"]


def test_a_learned_name_comes_whole_from_its_initials(learner):
    learner.learn("欧阳珺昊")
    assert page(learner, "oyjh")[0] == "欧阳珺昊"


@pairs("chifan=吃飯 weishenme=為什麼 zheli=這裡 miantiao=麵條 beifaming=被發明 haokunnan=好困難")
def test_traditional_follows_taiwan_word_by_word(taiwan, keys, text):
    assert page(taiwan, keys)[0] == text


def test_traditional_may_follow_hong_kong():
    assert page(Predictor.load("zh", settings=Settings(traditional="hk")), "zheli")[0] == "這裏"


@pairs("chi=吃 li=里裡 tai=台臺颱檯 fan=范範 fa=發髮 gan=干乾幹")
def test_every_variant_can_be_picked(taiwan, keys, text):
    assert set(text) <= set(page(taiwan, keys, k=40))


def test_simplified_forms_are_no_variants_and_a_surname_stays(taiwan):
    assert "与" not in page(taiwan, "yu", k=40)
    assert page(taiwan, "fanyutong")[0][0] in "范樊"


def test_three_picks_make_a_variant_the_first(tmp_path):
    with Predictor.load("zh", user=tmp_path / "u.db", settings=Settings(traditional=True)) as zh:
        for _ in range(3):
            composition = typed(zh, "mian")
            shown = [candidate.text for candidate in composition.candidates(40)]
            assert shown[0] == "面"
            composition.select(shown.index("麵"))
        assert (page(zh, "mian")[0], page(zh, "qianmian")[0]) == ("麵", "前面")


@pytest.mark.parametrize(("keys", "name"), [("fantaifeng", "范台峰"), ("yutaili", "于台里")])
def test_an_added_word_comes_out_as_it_was_added(tmp_path, keys, name):
    with Predictor.load("zh", user=tmp_path / "u.db", settings=Settings(traditional=True)) as zh:
        zh.add(name)
        assert page(zh, keys)[0] == name
        assert page(zh, f"woshi{keys}")[0] == f"我是{name}"
        zh.forget(name)
        assert zh.entries() == [] and page(zh, keys)[0] != name
