import pytest
from keyboard_driver import BACKSPACE, ENTER, F8, LEFT, TAB, ctrl, pasted

from predictor import Predictor


@pytest.fixture
def store(tmp_path):
    return tmp_path / "user.db"


@pytest.fixture
def stored(demo, store):
    """What the store's files hold, in lower case, after some keys."""

    def after(model, *keys, text=""):
        demo(model, text=text, user=store).type(*keys).demo.close()
        files = store.parent.glob("user.db*")
        return b"".join(file.read_bytes() for file in files).decode(errors="ignore").lower()

    return after


def test_typed_words_are_offered_in_the_next_run(demo, stored, store):
    stored("en", "I met Zorblat. Zorblat said Zorblat")
    assert demo("en", user=store).type("I met Zorb" + TAB).demo.sheet.text == "I met Zorblat "


@pytest.mark.parametrize(
    "keys",
    [
        "zanzibar and more " + BACKSPACE * 18,
        "zanzibar" + ENTER + ctrl("z") * 2,
        pasted("zanzibar "),
        pasted("zanzi") + "bar ",
        "zanzibar" + pasted("@example.org "),
        "zanzibar@example.org ",
        "zanzibar&3x ",
        "zanzibar" + ctrl("s") + "@example.org ",
        "zanzibar " + LEFT + "99" + ctrl("e"),
        "my password is zanzibar" + ENTER,
        pasted("password: ") + "zanzibar" + ENTER,
        pasted("x " * 300) + "zanzibar99" + " and so" * 100 + ENTER,
    ],
)
def test_what_was_deleted_pasted_or_secret_is_not_stored(stored, keys):
    held = stored("en", "quixote" + ENTER, keys)
    assert "zanz" not in held and "quixote" in held


def test_a_loaded_text_ranks_but_is_not_stored(demo, stored):
    assert "1 Zanzibar" in demo("en", text="Ask Zanzibar. Ask Zanzibar. ").type("Ask Za").screen
    assert "zanzibar" not in stored("en", "quixote ", text="Ask Zanzibar ")


def test_a_text_is_learned_while_it_is_typed(demo, store):
    board = demo("en", user=store).type("Ask Zorblat ")
    assert board.demo.method.context.predictor.complete("Ask Zorb")[0].text == "Zorblat"


def test_a_finished_composition_is_stored(stored):
    assert "世界" in stored("zh", "shijie ")


@pytest.mark.parametrize("regret", [ctrl("z"), BACKSPACE, "," + BACKSPACE * 2])
def test_a_pick_undone_at_once_leaves_the_ranking_as_it_was(demo, store, regret):
    def ranking(predictor):
        composition = predictor.compose()
        composition.type("shijian")
        return composition.candidates()

    board = demo("zh", user=store).type("shijian3")
    predictor, fresh = board.demo.method.context.predictor, ranking(Predictor.load("zh"))
    assert ranking(predictor) != fresh
    board.type(regret)
    assert ranking(predictor) == fresh


def test_the_drop_key_removes_a_learned_word_from_the_disk(stored):
    assert "zanzibar" in stored("en", "ask zanzibar quixote")
    held = stored("en", "ask zanz", F8, ctrl("u"))
    assert "zanzibar" not in held and "quixote" in held
