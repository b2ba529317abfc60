import random
import re
from decimal import Decimal

import pytest

from predictor.text.numerals import MAX_DIGITS, numerals

DIGITS = {
    c: n for row in ("〇一二三四五六七八九", "零壹贰叁肆伍陆柒捌玖") for n, c in enumerate(row)
}
PLACES = {"十": 1, "拾": 1, "百": 2, "佰": 2, "千": 3, "仟": 3}


def read(text):
    """Reads from the right, giving each digit the place that the units after it name."""
    text = re.sub("^十", "一十", text.removesuffix("整"))
    text, _, decimals = text.partition("点")
    total = Decimal("0." + "".join(str(DIGITS[c]) for c in decimals))
    yi = wan = place = 0
    for c in reversed(text):
        if c in DIGITS:
            total += DIGITS[c] * Decimal(10) ** (yi + wan + place)
        elif c == "亿":
            yi, wan, place = 8, 0, 0
        elif c == "万":
            wan, place = 4, 0
        else:
            place = (PLACES | {"元": 0, "角": -1, "分": -2})[c]
    return total


@pytest.mark.parametrize(
    ("number", "forms"),
    [
        (
            "1234.56",
            "一千二百三十四点五六 壹仟贰佰叁拾肆元伍角陆分 一千二百三十四元五角六分 "
            "壹仟贰佰叁拾肆点伍陆 一二三四点五六",
        ),
        ("2027", "二千零二十七 贰仟零贰拾柒元整 二千零二十七元 贰仟零贰拾柒 二〇二七"),
        ("12.", "十二 壹拾贰元整 十二元 壹拾贰 一二"),
        ("0", "零 零元整 零元 〇"),
        (".05", "零点零五 伍分 五分 零点零伍 〇点〇五"),
        ("007", "〇〇七 七 柒元整 七元 柒"),
        ("1.999", "一点九九九 壹点玖玖玖"),
    ],
)
def test_the_forms_and_their_order(number, forms):
    assert numerals(number) == forms.split()


@pytest.mark.parametrize(
    ("number", "amount"),
    [
        # The six examples in the People's Bank's rule.
        ("1409.50", "壹仟肆佰零玖元伍角"),
        ("6007.14", "陆仟零柒元壹角肆分"),
        ("1680.32", "壹仟陆佰捌拾元叁角贰分"),
        ("107000.53", "壹拾万零柒仟元伍角叁分"),
        ("16409.02", "壹万陆仟肆佰零玖元零贰分"),
        ("325.04", "叁佰贰拾伍元零肆分"),
        ("10.00", "壹拾元整"),
        ("100001000", "壹亿零壹仟元整"),
    ],
)
def test_amounts_follow_the_banking_rule(number, amount):
    assert numerals(number)[1] == amount


@pytest.mark.parametrize(
    ("number", "plain"),
    [
        ("110", "一百一十"),
        ("107000", "十万七千"),
        ("100010", "十万零一十"),
        ("100001000", "一亿零一千"),
        ("1000100000000", "一万零一亿"),
    ],
)
def test_plain_numbers_are_as_spoken(number, plain):
    assert numerals(number)[0] == plain


@pytest.mark.parametrize("text", ["", ".", "1.2.3", "-1", "1e3", "1,000", "１", "²", "1\n", " 1"])
def test_anything_else_gives_nothing(text):
    assert numerals(text) == []


@pytest.mark.parametrize("length", [MAX_DIGITS + 1, 5000])
def test_a_very_long_number_is_only_read_digit_by_digit(length):
    assert numerals("9" * length) == ["九" * length]


def test_every_form_reads_back_as_the_number():
    rng = random.Random(0)

    def digits(most):
        return "".join(rng.choices("0000000123456789", k=rng.randint(0, most)))

    for _ in range(3000):
        whole, decimals = rng.choice("123456789") + digits(MAX_DIGITS - 1), digits(3)
        forms = numerals(number := f"{whole}.{decimals}")
        assert len(set(forms)) == len(forms)
        assert sum("元" in form for form in forms) == (2 if len(decimals) <= 2 else 0)
        for form in forms:
            if re.search("[十拾百佰千仟万亿元]", form):
                assert read(form) == Decimal(number), form
            else:
                assert "".join(str(DIGITS.get(c, ".")) for c in form) == number.rstrip(".")
        if len(decimals) <= 2:
            yuan, change = forms[1].split("元")
            assert yuan.count("零") == len(re.findall("0+[1-9]", whole)), number
            assert not re.search("零[^壹贰叁肆伍陆柒捌玖]", forms[1]), number
            assert (change == "整") == (not decimals.strip("0"))
            assert change.startswith("零") == bool(re.fullmatch("0[1-9]", decimals))
