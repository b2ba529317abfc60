"""A number in Chinese numerals, and as an amount of money.

Amounts in capitals follow the People's Bank's 正确填写票据和结算凭证的基本规定.
"""

import re

MAX_DIGITS = 16  # before the point; the everyday units end at 千万亿

_NUMBER = re.compile(r"(?=\.?[0-9])([0-9]*)\.?([0-9]*)")
_UNITS = ((10**8, "亿"), (10**4, "万"), (1000, "千"), (100, "百"), (10, "十"))
# Each form is first spelled with Arabic digits, such as 1千05 for 一千零五.
_PLAIN = str.maketrans("0123456789.", "零一二三四五六七八九点")
_CAPITAL = str.maketrans("0123456789.十百千", "零壹贰叁肆伍陆柒捌玖点拾佰仟")
_SERIAL = str.maketrans("0123456789.", "〇一二三四五六七八九点")


def numerals(number: str) -> list[str]:
    """For 12.5: 十二点五, 壹拾贰元伍角, 十二元五角, 壹拾贰点伍 and 一二点五.

    `number` is digits with at most one point; anything else gives nothing. Money is never rounded,
    so more than two decimals give no amount. Beyond `MAX_DIGITS`, it is only read digit by digit.
    """
    if not (match := _NUMBER.fullmatch(number)):
        return []
    whole, decimals = match[1] or "0", match[2]
    fraction = f".{decimals}" if decimals else ""
    serial = (whole + fraction).translate(_SERIAL)
    if len(whole) > MAX_DIGITS:
        return [serial]
    plain, formal = (_with_units(int(whole), banking) for banking in (False, True))
    plain = re.sub("^1十", "十", plain)
    forms = [(plain + fraction).translate(_PLAIN)]
    if len(decimals) <= 2:
        forms += [
            re.sub("元$", "元整", _amount(formal, decimals)).translate(_CAPITAL),
            _amount(plain, decimals).translate(_PLAIN),
        ]
    forms.append((formal + fraction).translate(_CAPITAL))
    is_code = whole != "0" and whole.startswith("0")  # such as 007: the other forms lose its zeros
    return [*dict.fromkeys([serial, *forms] if is_code else [*forms, serial])]


def _with_units(number: int, banking: bool) -> str:
    """107000 is 1十万7千, but 1十万07千 for a bank, where every run of inner zeros is marked."""
    for size, unit in _UNITS:
        high, low = divmod(number, size)
        if high:
            head = _with_units(high, banking) + unit
            # In speech, the zeros that end a group of four digits are silent, unless they fill it.
            gap = low < size // 10 or high % (10 if banking else 10_000) == 0
            return head + "0" * gap + _with_units(low, banking) if low else head
    return str(number)


def _amount(yuan: str, decimals: str) -> str:
    jiao, fen = decimals[:1] or "0", decimals[1:] or "0"
    change = (f"{jiao}角" if jiao != "0" else "") + (f"{fen}分" if fen != "0" else "")
    if yuan == "0" and change:
        return change
    return f"{yuan}元0{change}" if jiao == "0" and change else f"{yuan}元{change}"
