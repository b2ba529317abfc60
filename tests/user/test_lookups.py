"""A key asks the store little, and still finds long terms."""

import pytest
from stores import page

from predictor import Predictor
from predictor.user.facts import TERM, FactTable, reading_fact
from predictor.user.store.tables import Store

TERM_OF_EIGHT, READING = "翀昶珩琰璟翊晟旻", "chong chang heng yan jing yi sheng min"


def first(predictor, keys, document=None):
    composition = predictor.compose("", document)
    composition.type(keys)
    return composition.candidates(1)[0].text


@pytest.mark.parametrize("length", [4, 5, 8])
def test_a_long_added_word_is_found_in_mid_sentence(zh, length):
    word, reading = TERM_OF_EIGHT[:length], READING.split()[:length]
    zh.add(word, reading)
    assert first(zh, "woxihuan" + "".join(reading) + "de") == f"我喜欢{word}的"
    assert word in page(zh, "".join([syllable[0] for syllable in reading]))


def test_a_long_term_is_found_unsaved_and_in_a_document(zh):
    keys, plain = "".join(zh.read(TERM_OF_EIGHT)), Predictor.load("zh")
    assert first(plain, keys) != TERM_OF_EIGHT
    assert first(plain, keys, plain.document(f"{TERM_OF_EIGHT}。" * 3)) == TERM_OF_EIGHT
    zh.learn(f"{TERM_OF_EIGHT}。" * 3)
    assert first(zh, keys) == TERM_OF_EIGHT


def test_a_key_asks_once_and_not_about_spans_that_no_term_begins(zh, monkeypatch):
    zh.add("李翀", "li chong")
    matching, asked = Store.matching, []
    monkeypatch.setattr(Store, "matching", lambda s, q: asked.append(q) or matching(s, q))
    composition = zh.compose()
    composition.type("womenmingtianyiqiqutushuguankansh")
    composition.candidates(1)
    asked.clear()
    composition.type("u")
    composition.candidates(1)
    [queries] = asked
    assert max(start.count("'") for _, start in queries) == 4


def test_a_stem_goes_with_its_last_term():
    table, readings = FactTable(), ("a ba ca da e", "a ba ca da fa")
    facts = [{reading_fact(TERM, "一二三四五", reading.split()): 1} for reading in readings]
    for fact in facts:
        table.add(fact)
    table.add(facts[0], -1)
    assert table.has_longer("abcd")
    table.add(facts[1], -1)
    assert not table.has_longer("abcd")
