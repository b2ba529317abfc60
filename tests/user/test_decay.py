"""Uses fade with days of use, and no value of the clock deletes or inflates them."""

import random
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from pages import texts
from stores import listed, page, pick

from predictor import Predictor

RELEASED = Path(__file__).parents[1] / "released" / "format-1" / "user.db"
TODAY = 368  # days since 2026-01-01; the released store was written on it
FIVE_YEARS = 1_826
WRONG_DATES = [
    TODAY + FIVE_YEARS,
    TODAY - FIVE_YEARS,
    -20_454,
    5_113,
    2_912_000,
]  # 1970, 2040, 9999


@pytest.fixture(autouse=True)
def set_date(monkeypatch):
    def set_date(date):
        monkeypatch.setattr(time, "time", lambda: (20_454 + date + 0.5) * 86_400)

    set_date(TODAY)
    return set_date


def uses(predictor):
    return {entry.text: entry.uses for entry in predictor.entries(everything=True)}


def write_as_released(store, *lessons):
    """Each lesson is a word, a date and a number of uses."""
    shutil.copy(RELEASED, store)
    with closing(sqlite3.connect(store)) as db, db:
        for word, date, times in lessons:
            for key in [(f"word {word[0].lower()}", word.lower(), word), ("total", "word", "")]:
                db.execute(
                    "INSERT INTO facts VALUES (?, ?, ?, ?, 0) ON CONFLICT (topic, detail, text) "
                    "DO UPDATE SET weight = weight + excluded.weight",
                    (*key, times * 2 ** (date / 120)),
                )


def test_daily_use_fades_old_uses_but_not_added_words(zh, set_date):
    def use_daily(dates):
        for date in dates:
            set_date(TODAY + date)
            zh.learn("你好")
            zh.entries()

    pick(zh, "shijian", "石", "涧")
    for _ in range(3):
        pick(zh, "shijian", "石涧")
    zh.add("李翀")
    before = uses(zh)["石涧"]
    assert page(zh, "shijian")[0] == "石涧"
    use_daily(range(1, 361))
    assert uses(zh)["石涧"] == before / 8
    assert page(zh, "shijian")[0] == "时间"
    use_daily(range(361, 1_100))
    assert "石涧" not in page(zh, "shijian")
    assert page(zh, "lichong")[0] == "李翀"


@pytest.mark.parametrize("date", WRONG_DATES)
@pytest.mark.parametrize("wrong_at_first", [False, True])
def test_a_wrong_clock_changes_nothing(en, set_date, date, wrong_at_first):
    dates = [date, TODAY, date] if wrong_at_first else [TODAY, date, TODAY]
    for date in dates:
        set_date(date)
        en.learn("Zanzibar")
        en.forget("Quixote")
        assert texts(en.complete("ask Zanz"))[0] == "Zanzibar"
    assert uses(en) == {"Zanzibar": 3}


@pytest.mark.parametrize("apart", [1, 7, FIVE_YEARS])
def test_clocks_that_disagree_count_each_date_once(en, store, set_date, apart):
    en.learn("Zanzibar")
    with Predictor.load("en", user=store) as other:
        for predictor, date in [(en, TODAY), (other, TODAY + apart)] * 50:
            set_date(date)
            predictor.learn("Quixote")
            predictor.entries()
    assert uses(en)["Zanzibar"] >= 0.99


def test_a_clock_that_jumps_about_fades_nothing(en, set_date):
    en.learn("Zanzibar")
    for date in random.Random(1).sample(range(-20_454, 2_912_000), 200):
        set_date(date)
        en.learn("Quixote")
        en.entries()
    assert uses(en) == {"Zanzibar": 1, "Quixote": 200}


def test_an_export_reads_the_same_on_any_date(en, tmp_path, set_date):
    for date in range(5):
        set_date(TODAY + date)
        en.learn("ask Zanzibar")
        en.export_user(tmp_path / "first")
    set_date(TODAY + FIVE_YEARS)
    with Predictor.load("en", user=tmp_path / "other.db") as other:
        other.import_user(tmp_path / "first")
        other.export_user(tmp_path / "second")
    assert (tmp_path / "first").read_bytes() == (tmp_path / "second").read_bytes()


@pytest.mark.parametrize("date", [TODAY, *WRONG_DATES])
def test_a_released_store_keeps_its_uses_on_any_date(store, set_date, date):
    write_as_released(store, ("Quixote", TODAY, 4), ("Frankfurt", TODAY, 500))
    set_date(date)
    with Predictor.load("en", user=store) as en:
        before = uses(en)
        assert [before[word] for word in ("Zorblax", "李翀", "Quixote", "Frankfurt")] == [
            3,
            3,
            4,
            500,
        ]
        en.forget("nothing")
        en.learn("Zorblax")
        assert uses(en) == before | {"Zorblax": 4}


@pytest.mark.parametrize("written", WRONG_DATES[:-1])
@pytest.mark.parametrize("read", [TODAY, 5_113])
def test_a_store_that_a_wrong_clock_wrote_to_is_mended(store, set_date, written, read):
    write_as_released(store, ("Quixote", written, 3), ("about", written, 1))
    set_date(read)
    with Predictor.load("en", user=store) as en:
        for _ in ("as it was written", "once it is converted"):
            assert [uses(en)[word] for word in ("Zorblax", "Quixote")] == [3, 3]
            assert 1 <= uses(en)["about"] <= 4
            assert texts(en.complete("ask Zorb"))[0] == "Zorblax"
            assert texts(en.complete("ask Quixo"))[0] == "Quixote"
            en.forget("nothing")


def test_a_known_word_that_a_wrong_clock_inflated_is_mended(store):
    write_as_released(store, ("Zorblax", TODAY + FIVE_YEARS, 1))
    entries = listed(store)
    assert (entries["Zorblax"].uses, entries["李翀"].uses) == (1, 3)


@pytest.mark.parametrize("days", [30, 400])
def test_a_released_store_of_many_days_reads_as_of_its_last(store, days):
    chance = random.Random(days)
    lessons = [
        (f"w{int(chance.paretovariate(0.15))}", TODAY + day, 1)
        for day in range(days)
        for _ in range(chance.randrange(50, 300))
    ]
    write_as_released(store, *lessons, ("Quixote", TODAY + days, 3))
    assert 3 <= listed(store)["Quixote"].uses < 3.3
