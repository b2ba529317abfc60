import random
from concurrent.futures import ThreadPoolExecutor

import pytest
from pages import page, texts, typed

from predictor import Predictor, PredictorError
from predictor.ngram.state import State

SYLLABLES = ["wo", "men", "jin", "tian", "xi", "an", "fang", "gan", "zhong", "guo", "shi", "de"]
SYLLABLES += ["er", "lv", "zh", "gn", *"ngshe'Av"]


def pick(composition, text):
    return composition.select(texts(composition.candidates(500)).index(text))


def test_a_long_input_is_settled_piece_by_piece(zh):
    composition = typed(zh, "lichongmingtiandao")
    assert pick(composition, "李") is None
    assert pick(composition, "翀") is None
    assert composition.preedit == "李翀ming tian dao"
    assert pick(composition, "明天到") == "李翀明天到"
    assert (composition.keys, composition.candidates()) == ("", [])


def test_a_pick_can_be_taken_back(zh):
    composition = typed(zh, "xi'anhuanyingni")
    before = composition.candidates()
    pick(composition, "西")
    assert composition.undo()
    assert (composition.keys, composition.candidates()) == ("xi'anhuanyingni", before)
    assert not composition.undo()


def test_the_cursor_moves_within_the_keys(zh):
    composition = typed(zh, "nimen")
    composition.move(-3)
    assert (composition.preedit, composition.preedit_cursor) == ("ni men", 2)
    composition.backspace()
    composition.backspace()
    composition.type("wo")
    assert composition.candidates(1)[0].text == "我们"
    composition.move(-99)
    assert composition.cursor == 0


def test_paging_only_adds_to_the_end(zh):
    composition = typed(zh, "shijianbuduo")
    long = page(zh, "shijianbuduo", k=200)
    assert len(set(long)) == len(long) > 100
    for k in (3, 10, 40):
        assert texts(composition.candidates(k)) == long[:k]


def test_picking_past_the_end_is_an_error(zh):
    with pytest.raises(PredictorError, match="no candidate"):
        typed(zh, "dia").select(10_000)


@pytest.mark.parametrize("seed", range(12))
def test_editing_gives_what_typing_afresh_does(zh, seed):
    rng = random.Random(seed)
    composition = zh.compose("我们说")
    for _ in range(60):
        action = rng.random()
        if action < 0.6:
            for key in rng.choice(SYLLABLES):
                composition.type(key)
                composition.candidates(rng.randint(1, 12))
        elif action < 0.75:
            composition.backspace()
        elif action < 0.8:
            composition.delete()
        else:
            composition.move(rng.randint(-6, 9))
        fresh = typed(zh, composition.keys, "我们说")
        fresh.move(composition.cursor - fresh.cursor)
        assert (composition.candidates(), composition.preedit) == (
            fresh.candidates(),
            fresh.preedit,
        )


@pytest.mark.parametrize("keys", ["womenjintianquchifan" * 15, "z" * 200, "zhshchszc" * 20])
def test_the_last_key_costs_no_more_look_ups_than_an_early_one(zh, monkeypatch, keys):
    look_ups = []
    for name in ("logprob", "listed"):
        original = getattr(State, name)

        def counting(*arguments, original=original):
            look_ups[-1] += 1
            return original(*arguments)

        monkeypatch.setattr(State, name, counting)
    composition = zh.compose()
    for key in keys:
        look_ups.append(0)
        composition.type(key)
        composition.candidates()
    assert sum(look_ups[-20:]) <= 2 * sum(look_ups[5:25])


def test_an_empty_memory_changes_nothing(zh):
    rng = random.Random(0)
    words = ["meiguo", "duojia", "meiti", "xian", "fangan", "jigou", "xieyi", "liangjiao", "bj"]
    for _ in range(30):
        keys = "".join(rng.choices(words, k=9))
        assert page(zh, keys, document=zh.document()) == page(zh, keys)


def test_keys_past_the_limit_are_kept_as_typed(zh):
    first = typed(zh, "nihao" * 202).candidates(1)[0]
    assert (first.text, first.replaces) == ("你好" * 200 + "nihaonihao", 1010)


def test_eight_threads_share_one_predictor(zh):
    rng = random.Random(0)
    inputs = ["".join(rng.choices(SYLLABLES, k=6)) for _ in range(200)]

    def answers(predictor, keys):
        shown = page(predictor, keys)
        return shown, predictor.next(shown[0]), predictor.ghost(shown[0])

    fresh = Predictor.load("zh")
    with ThreadPoolExecutor(8) as pool:
        together = list(pool.map(lambda keys: answers(fresh, keys), inputs))
    assert together == [answers(zh, keys) for keys in inputs]
