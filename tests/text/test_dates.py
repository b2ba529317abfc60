from datetime import UTC, datetime

import pytest

from predictor.text.dates import DATE_WORDS, dates_for

MONDAY = datetime(2027, 1, 4, 14, 5, 9, 123)


def test_the_usual_forms_come_first():
    assert dates_for("日期", MONDAY)[:4] == ["2027年1月4日", "2027-01-04", "2027/1/4", "1月4日"]
    assert dates_for("时间", MONDAY)[:3] == ["14:05", "14:05:09", "下午2:05"]
    assert dates_for("星期", MONDAY) == ["星期一", "周一", "礼拜一"]


@pytest.mark.parametrize(
    ("word", "now", "first"),
    [
        ("昨天", datetime(2027, 1, 1), "2026年12月31日"),
        ("明天", datetime(2028, 2, 28), "2028年2月29日"),
        ("后天", datetime(2027, 2, 28), "2027年3月2日"),
        ("周几", MONDAY, "周一"),
        ("星期", datetime(2027, 1, 3), "星期日"),
        ("礼拜", datetime(2027, 1, 3), "礼拜天"),
        ("现在", datetime(2027, 1, 3, 9, 0, tzinfo=UTC), "09:00"),
    ],
)
def test_each_word_has_its_own_day_and_form(word, now, first):
    assert dates_for(word, now)[0] == first


@pytest.mark.parametrize(
    ("hour", "spoken"),
    [(0, "凌晨0:05"), (11, "上午11:05"), (12, "中午12:05"), (13, "下午1:05"), (23, "晚上11:05")],
)
def test_the_part_of_the_day(hour, spoken):
    assert spoken in dates_for("时间", MONDAY.replace(hour=hour))


def test_only_the_date_words_have_forms():
    assert all(dates_for(word, MONDAY) for word in DATE_WORDS)
    assert dates_for("你好", MONDAY) == dates_for("", MONDAY) == []
