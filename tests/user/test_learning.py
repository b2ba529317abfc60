import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from commands import wait_until
from pages import texts
from stores import candidates, listed, page, pick

from predictor import Predictor, PredictorError


def test_one_pick_lifts_a_rare_word_and_about_three_make_it_first(zh):
    places = [
        page(zh, "shijian", k=500).index("石涧") if "石涧" in page(zh, "shijian", k=500) else 500
    ]
    pick(zh, "shijian", "石", "涧")
    for _ in range(3):
        places.append(page(zh, "shijian").index("石涧"))
        pick(zh, "shijian", "石涧")
    assert places[0] > places[1] > 0
    assert places[3] == 0


@pytest.mark.parametrize("saved", [False, True])
def test_undo_leaves_the_ranking_exactly_as_it_was(zh, saved):
    zh.learn("时间到了，石头在山涧里")
    before = candidates(zh, "shijian"), zh.next("石"), zh.entries(everything=True)
    pick(zh, "shijian", "石", "涧")
    if saved:
        zh.entries()
    assert candidates(zh, "shijian") != before[0]
    zh.undo()
    assert (candidates(zh, "shijian"), zh.next("石"), zh.entries(everything=True)) == before
    assert candidates(zh, "shijian") == before[0]


def test_undoing_everything_leaves_an_empty_store(en, tmp_path):
    for line in ["Ask Zorblax now", "Zorblax will know", "ask again"]:
        en.learn(line)
        en.entries()
    for _ in range(5):
        en.undo()
    en.export_user(tmp_path / "out")
    assert all(line[0] == "#" for line in (tmp_path / "out").read_text("utf-8-sig").splitlines())


def test_a_name_put_together_once_becomes_a_word(zh, store):
    first = page(zh, "chong")[0]
    assert "李翀" not in page(zh, "lichong")
    pick(zh, "lichong", "李", "翀")
    zh.close()
    with Predictor.load("zh", user=store) as again:
        assert "李翀" in page(again, "lichong")
        assert page(again, "chong")[0] == first


def test_a_pick_counts_only_for_its_reading(zh):
    for _ in range(3):
        pick(zh, "hang", "航")
    before = page(zh, "hang")
    for _ in range(50):
        pick(zh, "xing", "行")
    assert page(zh, "hang").index("行") >= before.index("行") > 0


def test_a_capital_at_a_sentences_start_is_not_learned(en):
    for _ in range(10):
        en.learn("Maybe we can go.")
    assert texts(en.complete("I think that mayb"))[0] == "maybe"


def test_added_words_and_shortcuts_are_offered(zh, en):
    zh.add("单乐", "shàn yuè")
    zh.add("北京市海淀区 1 号", shortcut="dz")
    en.add("Zorblax")
    en.add("be right back", shortcut="BRB")
    assert page(zh, "shanyue")[0] == "单乐"
    assert page(zh, "dz")[0] == "北京市海淀区 1 号"
    assert texts(en.complete("ask zorb"))[0] == "Zorblax"
    assert texts(en.complete("ok brb"))[0] == "be right back"


def test_nothing_is_stored_without_a_store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Predictor.load("zh") as predictor:
        before = candidates(predictor, "lichong")
        pick(predictor, "lichong", "李", "翀")
        predictor.learn("李翀明天到")
        assert candidates(predictor, "lichong") == before
        predictor.block("时间")
        assert "时间" not in page(predictor, "shijian")
        with pytest.raises(PredictorError, match="user=PATH"):
            predictor.add("李翀")
    assert not [*tmp_path.iterdir()]


def test_queries_leave_the_stores_bytes_alone(store):
    with Predictor.load("zh", user=store) as predictor:
        predictor.learn("李翀明天到")
    before = store.read_bytes()
    with Predictor.load("zh", user=store) as predictor:
        assert "李翀" in page(predictor, "lichong", predictor.document("王五是新来的"))
    assert store.read_bytes() == before


def test_learning_reaches_the_disk_without_close(en, store):
    en.learn("Zanzibar")
    assert wait_until(lambda: "Zanzibar" in listed(store))


def test_a_closed_predictor_says_so(en):
    en.close()
    with pytest.raises(PredictorError, match="closed"):
        en.learn("too late")


def test_eight_threads_share_one_learning_predictor(zh, store):
    names = [f"{surname}翀" for surname in "李王张刘陈杨黄赵"]

    def work(name):
        chance = random.Random(name)
        for turn in range(40):
            zh.learn(name)
            assert page(zh, chance.choice(["lichong", "jintian", "wc"]))
            assert zh.next(name[0])
            if turn % 20 == 0:
                zh.block("某词", wait=chance.random() < 0.5)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(work, names))
    zh.close()
    entries = listed(store)
    assert [entries[name].uses for name in names] == [40] * 8
