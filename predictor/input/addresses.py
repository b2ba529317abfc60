"""What the keys of addresses, file names, identifiers and codes look like."""

import re
from string import digits

from ..pinyin.composition import Composition
from ..pinyin.extras import NUMBER

# Without those that are also syllables, such as `de` and `me`.
_SUFFIXES = """com org net edu gov io cn hk tw uk jp us co cc tv dev app xyz info top vip tech
    txt md rst pdf doc docx xls xlsx ppt pptx csv tsv json jsonl xml yml yaml toml ini cfg conf log
    lock env db sql png jpg jpeg gif svg webp mp wav mov zip rar tar gz xz exe dll apk dmg iso bak
    py ipynb js jsx ts tsx vue css htm html php rb rs go java kt cs cpp hpp sh bat tex"""
_SUFFIX = rf"\.(?i:{'|'.join(_SUFFIXES.split())})"


def _ending(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{'|'.join(patterns)})\Z")


_BEGINNING = re.compile(
    r"""[~.]{1,2}                    # a path may follow
      | (?: [~.]*/ | \.[a-z] | \w )  # ./run.sh, .env, baidu.com
        [-\w~./\\:@+]{0,500}""",
    re.ASCII | re.VERBOSE,
)
_WEB = re.compile(rf"www\.|://|localhost:|@|{_SUFFIX}/")
_BEFORE_LETTERS = _ending(r"[^:~.]", r"\w\.")
_LAST_PART = _ending(
    _SUFFIX,
    r"\.(?:com?|org|net|edu|gov)\.(?:ar|au|br|de|in|kr|mx|my|nz|sg|tr|za)",  # mail.com.de
    r"\.[0-9]+-(?:rc|alpha|beta|dev)",  # 1.2.0-rc
)
_ADDRESS_OPENING = _ending(r"\bwww\.", "[a-z]://", "localhost:", "[a-zA-Z]@", r"\b[A-Z]:\\")
_IDENTIFIER_OPENING = _ending(
    r"[a-zA-Z][0-9]*[_\\]",  # user_, docs\
    r"^[~.]*/[\w.]+/",  # /usr/
)
_CODE = _ending(
    "[a-z](?:0|[0-9]{2})",  # p0, x86: digits that nobody picks with
    "[a-z]-[0-9]",  # utf-8
    r"[a-z][0-9]+\.[0-9]",  # python3.1
    r"\bNo\.[0-9]",
    f"{_SUFFIX}:[0-9]",  # main.py:1
)
_NEW_NAME = re.compile("[A-Z]|www|http")
_CAPITAL_OR_DIGIT = re.compile("[A-Z0-9]")


def may_begin_address(keys: str) -> bool:
    return bool(_BEGINNING.fullmatch(keys))


def may_take_letters(keys: str) -> bool:
    return bool(_BEFORE_LETTERS.search(keys))


def begins_name(letters: str) -> bool:
    """Whether they open a name, whatever went before: README, www."""
    return bool(_NEW_NAME.match(letters))


def opens_address(keys: str, after_pinyin: bool) -> bool:
    """Whether the letters that follow are no pinyin."""
    is_identifier = not after_pinyin and _IDENTIFIER_OPENING.search(keys)
    return bool(is_identifier or _ADDRESS_OPENING.search(keys))


def is_in_address(keys: str) -> bool:
    return bool(keys and (_WEB.search(keys) or "_" in keys.lstrip("_")))


def is_code(keys: str) -> bool:
    """Whether they are letters and digits that belong together, though pinyin may follow."""
    return bool(_CODE.search(keys))


def rank(head: str, letters: str, after_pinyin: bool, is_latin: bool) -> int | None:
    """Where `head + letters` goes among the candidates for the letters, if anywhere.

    `is_latin` says whether the first of those is a Latin word.
    """
    mark = head[-1]
    if _LAST_PART.search(head + letters):
        return 0
    if mark == "_":
        return 0 if is_latin else 1
    is_number = head != "." and not head.strip(f"{digits}.-")
    if after_pinyin or is_number or mark not in "./\\-@":
        return None
    return 0 if is_latin or mark + letters in (".c", ".h") else 1


def joins_address(keys: str, key: str) -> bool:
    if key.isalnum() or key in "-_/\\@+":
        return key.isascii()
    if not _WEB.search(keys):
        return False
    if key == ".":
        return not _LAST_PART.search(keys)  # or it may end a sentence
    if key in "()":  # /wiki/Mercury_(planet)
        return keys.endswith("_") if key == "(" else keys.count("(") > keys.count(")")
    return key in ":=&%#~" or (key == "?" and "/" in keys)


def joins_pinyin(composition: Composition, key: str, is_double: bool) -> bool:
    """After a capital, digits and hyphens are text: P0, Wi-Fi. So is a number after v."""
    keys = composition.keys
    if key == ".":
        return bool(NUMBER.fullmatch(keys + key))
    if key in digits and keys[-1] == "v" and not is_double and composition.spelling_cost:
        return True  # as ü, it would cost nothing
    return key in f"{digits}-" and bool(_CAPITAL_OR_DIGIT.search(keys))
