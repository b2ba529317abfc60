import pickle

import pytest
from pages import texts

from predictor import Predictor, Settings, train

LOG = {
    "new york times": 90,
    "python tutorial": 85,
    "how to cook rice": 80,
    "北京天气": 75,
    "how to boil eggs": 70,
    "iPhone 15 Pro": 60,
    "rice cooker": 50,
    "重庆银行": 45,
    "北京地铁": 40,
    "new zealand": 30,
    "Café de Flore": 25,
    "iPhone 价格": 20,
    "臺北天氣": 15,
    "fucking hell": 12,
    "news": 10,
    "york minster": 5,
    "pyhton jokes": 1,
}


def trained(folder, unit):
    rows = [f"{query}\t{count}" for query, count in LOG.items()]
    train(rows, 5, unit, counted=True, output=folder / "queries.trie")
    return folder / "queries.trie"


@pytest.fixture(scope="module", params=["token", "word", "char", "byte"])
def path(request, tmp_path_factory):
    return trained(tmp_path_factory.mktemp("search"), request.param)


def applied(typed, suggestion):
    return typed[: len(typed) - suggestion.replaces] + suggestion.text


def offered(box, typed, k=10):
    return [applied(typed, suggestion) for suggestion in box.phrases(typed, k)]


@pytest.mark.parametrize(
    ("typed", "queries"),
    [
        ("ne", ["new york times", "new zealand", "news"]),
        ("rice cook", ["rice cooker"]),
        ("IP", ["iPhone 15 Pro", "iPhone 价格"]),
        ("ＩＰＨＯＮＥ  1", ["iPhone 15 Pro"]),
        ("cafe", ["Café de Flore"]),
        ("york", ["york minster", "new york times"]),
        ("天气", ["北京天气"]),
        ("pyhton", ["pyhton jokes", "python tutorial"]),
        ("pyhton t", ["python tutorial"]),
        ("ython", ["python tutorial"]),
        ("newyork", ["new york times"]),
        ("how to b", ["how to boil eggs"]),
        ("beijing", ["北京天气", "北京地铁"]),
        ("bei jing d", ["北京地铁"]),
        ("bjtq", ["北京天气"]),
        ("beijnig", ["北京天气", "北京地铁"]),
        ("tianqi", ["北京天气", "臺北天氣"]),
        ("chongqingyinhang", ["重庆银行"]),
        ("cqyh", ["重庆银行"]),
        ("iphone jiage", ["iPhone 价格"]),
        ("how to z", []),
        ("北京大", []),
        ("quantum", []),
        ("\u200b", []),
        ("\ud800ab\0", []),
        ("new " * 1000, []),
    ],
    ids=lambda value: ascii(value)[:20],
)
def test_what_is_offered(path, typed, queries):
    assert offered(Predictor.load(path), typed) == queries


def test_an_empty_box_offers_the_commonest(path):
    box = Predictor.load(path)
    assert offered(box, "", 3) == list(LOG)[:3]
    assert box.phrases("", 1)[0].prob == 90 / sum(LOG.values())
    assert box.phrases("", 0) == []


@pytest.mark.parametrize(
    ("unit", "typed", "text", "replaces"),
    [
        ("token", "how to ", "cook rice", 0),
        ("word", "new y", "york times", 1),
        ("char", "ne", "w york times", 0),
        ("word", "earlier\n  New y", "new york times", 5),
        ("char", "bjtq", "北京天气", 4),
    ],
)
def test_what_a_suggestion_replaces(tmp_path, unit, typed, text, replaces):
    (found,) = Predictor.load(trained(tmp_path, unit)).phrases(typed, 1)
    assert (found.text, found.replaces) == (text, replaces)


def test_ghost_text_is_a_likely_query_that_only_adds(path):
    box = Predictor.load(path)
    assert applied("ne", ghost := box.ghost("ne")) == "new york times"
    assert ghost.prob == 90 / (90 + 30 + 10)
    for typed in ["how to ", "rice cooker", "rice cook r", "IP", "beijing", "fuc", "cook "]:
        assert box.ghost(typed) is None


def test_an_obscenity_must_be_typed_in_full(path):
    box = Predictor.load(path)
    assert offered(box, "fuc") == offered(box, "hell") == []
    assert offered(box, "fucking") == ["fucking hell"]


def test_blocked_words_and_phrases_are_never_offered(path, tmp_path):
    with Predictor.load(path, user=tmp_path / "user.db") as box:
        for entry in ["new york", "Zealand", "地铁"]:
            box.block(entry)
        assert offered(box, "ne") == ["news"]
        assert offered(box, "bj") == ["北京天气"]
        assert offered(box, "york") == ["york minster"]
        assert box.ghost("new y") is None


def test_a_query_keeps_its_script(path):
    box = Predictor.load(path, settings=Settings(traditional=True))
    assert offered(box, "bjtq") == ["北京天气"]


def test_a_pickle_searches_too(path):
    assert texts(pickle.loads(pickle.dumps(Predictor.load(path))).phrases("bjtq")) == ["北京天气"]
