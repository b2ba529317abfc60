# ruff: noqa: E501
import re
from functools import cache

import pytest
from pages import page, typed

from predictor import Predictor, Settings

# Each layout, written apart from the shipped table: the keys of zh, ch and sh, then of these.
FINALS = "ai an ang ao ei en eng ia ian iang iao ie in ing iong iu ong ou ua uai uan uang ue ui un uo v ve"
LAYOUTS = {
    "xiaohe": ("viu", "djhcwfgxmlnpbksqszxkrltvyovt"),
    "ziranma": ("viu", "ljhkzfgwmdcxnysqsbwyrdtvpovt"),
    "microsoft": ("viu", "ljhkzfgwmdcxn;sqsbwyrdtvpoyv"),
    "sogou": ("viu", "ljhkzfgwmdcxn;sqsbwyrdtvpoyt"),
    "ziguang": ("uai", "prsqkwtxfgbdy;hjhzxylgnnmovn"),
    "abc": ("aev", "ljhkqfgdwtzxcysrsbdcptmmnovm"),
    "jiajia": ("vui", "sfgdwrtbjhkmlqynypbxchxvzovx"),
}
# The keys of a, ai, an, ang, ao, e, ei, en, eng, er, o and ou, in libime or Rime.
WITHOUT_INITIAL = {
    "xiaohe": "aa ai,ad an,aj ah ao,ac ee ei,ew en,ef eg er oo ou,oz",
    "ziranma": "aa,oa ai,al,ol an,aj,oj ah,oh ao,ak,ok ee,oe ei,ez,oz en,ef,of eg,og er,or oo ou,ob",
    "microsoft": "aa,oa ai,al,ol an,aj,oj ah,oh ao,ak,ok ee,oe ei,ez,oz en,ef,of eg,og er,or oo ou,ob",
    "sogou": "aa,oa al,ol aj,oj ah,oh ak,ok ee,oe ez,oz ef,of eg,og er,or oo ou,ob",
    "ziguang": "oa ai,op an,or os ao,oq oe ei,ok en,ow ot er,oj oo ou,oz",
    "abc": "oa ai,ol an,oj oh ao,ok oe ei,oq en,of og er,or oo ou,ob",
    "jiajia": "aa,oa ai,as,os an,af,of ag,og ao,ad,od ee,oe ei,ew,ow en,er,or et,ot eq,oq oo ou,op",
}


@cache
def load(scheme):
    return Predictor.load("zh", settings=Settings(double_pinyin=scheme))


def spellings(scheme, syllable):
    if syllable in ("m", "n", "ng", "hm", "hng"):
        return [syllable[0]]
    if syllable[0] in "aeo":
        order = "a ai an ang ao e ei en eng er o ou"
        return WITHOUT_INITIAL[scheme].split()[order.split().index(syllable)].split(",")
    sounds = f"zh ch sh {FINALS}".split()
    keys = dict(zip(sounds, "".join(LAYOUTS[scheme]), strict=True))
    parts = re.fullmatch("([zcs]h|.)(.+)", syllable).groups()
    return ["".join(keys.get(part, part) for part in parts)]


@pytest.mark.parametrize("scheme", LAYOUTS)
def test_every_syllable_can_be_typed(scheme):
    predictor = load(scheme)
    for number, syllable in enumerate(predictor.pinyin.lexicon.syllables):
        for keys in spellings(scheme, syllable):
            sounds = predictor.engine.speller.sounds(keys)
            assert any(sound.allows(number) for sound in sounds), (syllable, keys)


@pytest.mark.parametrize("scheme", LAYOUTS)
@pytest.mark.parametrize("text", ["我爱北京上海", "儿子这个月只想吃安全的绿色食品"])
def test_a_sentence_converts(zh, scheme, text):
    keys = "".join(spellings(scheme, syllable)[-1] for syllable in zh.read(text))
    assert page(load(scheme), keys)[0] == text


@pytest.mark.parametrize(
    ("scheme", "keys", "text"),
    [("abc", "ai", "爱"), ("abc", "an", "按"), ("ziguang", "ai", "爱"), ("jiajia", "er", "而")],
)
def test_a_layout_keeps_its_own_meaning_for_two_keys(scheme, keys, text):
    assert page(load(scheme), keys)[0] != text


def test_the_preedit_shows_pairs_and_a_lone_initial_is_taken():
    composition = typed(load("xiaohe"), "vsgor")
    assert (composition.preedit, composition.candidates(1)[0].text) == ("vs go r", "中国人")
