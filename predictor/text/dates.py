"""The date, time or weekday that a word such as 日期 stands for.

There is no `strftime` here, since what it writes depends on the locale.
"""

from collections.abc import Callable
from datetime import datetime, timedelta

_PARTS_OF_DAY = ["凌晨"] * 6 + ["上午"] * 6 + ["中午"] + ["下午"] * 5 + ["晚上"] * 6  # by hour


def _dates(now: datetime) -> list[str]:
    day = f"{now.month}月{now.day}日"
    return [
        f"{now.year}年{day}",
        now.date().isoformat(),
        f"{now.year}/{now.month}/{now.day}",
        day,
        f"{now.year}年{day} {_weekdays(now)[0]}",
    ]


def _times(now: datetime) -> list[str]:
    clock = now.time().isoformat("minutes")
    hour = now.hour - 12 if now.hour > 12 else now.hour
    return [
        clock,
        now.time().isoformat("seconds"),
        f"{_PARTS_OF_DAY[now.hour]}{hour}:{now.minute:02}",
        f"{_dates(now)[0]} {clock}",
        f"{now.date()} {now.time().isoformat('seconds')}",
    ]


def _weekdays(now: datetime) -> list[str]:
    day = "一二三四五六日"[now.weekday()]
    return [f"星期{day}", f"周{day}", f"礼拜{day.replace('日', '天')}"]


# A word's forms, and its distance from today in days.
_WORDS: dict[str, tuple[Callable[[datetime], list[str]], int]] = {
    "日期": (_dates, 0),
    "前天": (_dates, -2),
    "昨天": (_dates, -1),
    "今天": (_dates, 0),
    "今日": (_dates, 0),
    "明天": (_dates, 1),
    "后天": (_dates, 2),
    "时间": (_times, 0),
    "现在": (_times, 0),
    "星期": (_weekdays, 0),
    "星期几": (_weekdays, 0),
    "周几": (_weekdays, 0),
    "礼拜": (_weekdays, 0),
    "礼拜几": (_weekdays, 0),
}
DATE_WORDS = frozenset(_WORDS)


def dates_for(word: str, now: datetime) -> list[str]:
    """The usual forms, best first. A word that is not in `DATE_WORDS` has none."""
    if word not in _WORDS:
        return []
    forms, days = _WORDS[word]
    # The form that uses the word itself leads: 周一 for 周几.
    return sorted(forms(now + timedelta(days)), key=lambda form: form[0] != word[0])
