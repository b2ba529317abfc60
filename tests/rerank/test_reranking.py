import os
import random
import subprocess
import sys
from pathlib import Path

import pytest
from commands import PREDICTOR, succeed, wait_until
from keyboard_driver import F2, keyboard
from keystrokes import TextBox
from predictor.demo import chrome, why
from predictor.demo.app import Demo

from predictor import InputContext, Predictor, Settings
from predictor.editors.prompt.cells import cells
from predictor.evaluation.clauses import read_clauses
from predictor.input.loading import load_predictors

CLAUSES = read_clauses(Path(__file__).parents[1] / "pinyin/clauses.tsv")
KEYS, WRONG, RIGHT = "zhegexuqiudepaiqi", "这个需求的排气", "这个需求的排期"


def first(predictor, keys, context=""):
    composition = predictor.compose(context)
    composition.type(keys)
    return composition.candidates(1)[0].text


def passes(predictor):
    return predictor.reranker.load().fill.cache_info().misses


def test_it_removes_a_fifth_of_the_wrong_first_choices(zh, reranking):
    plain, reranked = (
        sum(first(predictor, c.keys, c.context) != c.text for c in CLAUSES)
        for predictor in (zh, reranking)
    )
    assert reranked <= 0.8 * plain


def test_the_scores_are_those_of_the_transformers_library(reranking):
    """tests/bench/reranker.py gives these, from the 32-bit model."""
    fill = reranking.reranker.load().fill
    assert fill("明天", ("在", "再"), "来吧，") == pytest.approx((-3.44, -0.32), abs=0.25)
    assert fill("这是最好的", ("时机", "实际"), "，") == pytest.approx((-2.13, -4.64), abs=0.5)


def test_it_chooses_a_single_word_after_its_context(zh, reranking):
    assert (
        first(zh, "shao", "比赛结束后裁判吹响了")
        != first(reranking, "shao", "比赛结束后裁判吹响了")
        == "哨"
    )


def test_the_same_keys_give_the_same_text_at_any_speed(installed):
    for clause in random.Random(0).sample(CLAUSES, 3):
        slow, fast = (Predictor.load("zh", settings=Settings(rerank=True)) for _ in range(2))
        burst = InputContext(fast)
        for key in clause.keys[:-1]:
            assert burst.press(key, more=True).candidates == ()
        assert burst.press(clause.keys[-1]) == TextBox(slow).type(clause.keys).update
        assert passes(fast) <= 8


def test_passes_are_spent_only_on_whole_syllables_and_bounded(reranking):
    composition = reranking.compose()
    composition.type(KEYS * 20)
    assert len(composition.candidates(1)[0].text) == len(RIGHT) * 20
    assert 0 < (spent := passes(reranking)) <= 8
    composition.type("zh")
    composition.candidates(1)
    first(reranking, "jttqzbc")
    assert passes(reranking) == spent


def test_a_choice_holds_while_the_next_syllable_is_unfinished(zh, reranking):
    assert (first(zh, KEYS), first(reranking, KEYS)) == (WRONG, RIGHT)
    assert first(reranking, KEYS + "zh").startswith(RIGHT)


def test_what_the_user_added_or_picked_still_wins(installed, tmp_path):
    with Predictor.load("zh", user=tmp_path / "me.db", settings=Settings(rerank=True)) as zh:
        zh.add("李翀", "li chong")
        assert first(zh, "lichongshuotamingtianlai").startswith("李翀")
        for _ in range(3):
            TextBox(zh, text="这件事花了很长").type("shijian").pick("世间")
        assert first(zh, "shijian", "这件事花了很长") == "世间"


def test_what_it_does_not_know_is_neither_favoured_nor_punished(zh, reranking):
    assert not any(map(reranking.reranker.knows, ["鋆", "bug"]))
    for keys in ["wozaiyongpython", "zhegebughennanxiu", "maigeUSBxian"]:
        assert first(reranking, keys) == first(zh, keys)


def test_mending_follows_its_opinion(reranking):
    box = TextBox(reranking).type(KEYS + "<s-tab>")
    assert box.update.preedit == RIGHT
    assert box.page[0] in RIGHT
    assert box.pick(box.page[1]).page[0] != RIGHT


def test_mending_leaves_unknown_and_own_words_in_their_places(installed, tmp_path):
    def places(rerank, keys, context, texts):
        settings = Settings(rerank=rerank)
        with Predictor.load("zh", user=tmp_path / f"{rerank}.db", settings=settings) as zh:
            zh.add("石坚", "shi jian")
            composition = zh.compose(context)
            composition.type(keys)
            word = composition.sentence().words[0]._replace(modelled=texts[0])
            rivals = [rival.text for rival in composition.words_at(word, "", "")]
            return [rivals.index(text) for text in texts[1:]]

    for case in [("shijian", "这件事花了很长", ["时间", "石坚"]), ("shuo", "他", "说槊蒴搠")]:
        assert places(True, *case) == places(False, *case)


def test_onnx_runtime_keeps_no_telemetry(installed, tmp_path):
    """It leaves these files before it uploads, unless a variable such as CI holds it back."""
    (home := tmp_path / "home").mkdir()
    bare = {"HOME": str(home), "XDG_DATA_HOME": os.environ["XDG_DATA_HOME"], "PYTHONUTF8": "1"}
    assert (
        subprocess.check_output([*PREDICTOR, "convert", KEYS], env=bare).decode().strip() == RIGHT
    )
    assert [*home.iterdir()] == []


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
@pytest.mark.parametrize(
    "before",
    ["load()", "load_in_background()", "load_in_background()\nwhile 'numpy' not in sys.modules: 0"],
    ids=["loaded", "about to load", "loading"],
)
def test_a_forked_child_reranks_and_ends(installed, before):
    program = f"""
import os, signal, sys
from predictor import Predictor, Settings
zh = Predictor.load("zh", settings=Settings(rerank=True))
zh.reranker.{before}
if os.fork():
    sys.exit(os.wait()[1] != 0)
signal.alarm(30)
composition = zh.compose()
composition.type("{KEYS}")
print(composition.candidates(1)[0].text)
"""
    child = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert (child.returncode, child.stdout.strip()) == (0, RIGHT)
    assert "Exception" not in child.stderr


def test_commands_use_it_unless_the_settings_say_otherwise(installed, tmp_path):
    (off := tmp_path / "off.toml").write_text("rerank = false")
    assert succeed("convert", KEYS).strip() == RIGHT
    assert succeed("convert", KEYS, "--config", off).strip() == WRONG
    assert first(Predictor.load("zh"), KEYS) == WRONG


def test_the_demo_loads_it_in_the_background_and_shows_both_opinions(installed):
    (zh,) = load_predictors("zh", [], False, pytest.fail)
    wait_until(lambda: zh.reranks)
    with keyboard() as board:
        board.start((demo := Demo({"zh": zh})).app)
        screen = board.type(KEYS, F2).screen
        narrow = [chrome.status(demo.method, "zh", 0.01, 40), why.explanation(demo.method, 40)[-2]]
    for row in narrow:
        line = "".join(text for _, text in row)
        assert "reranker" in line and cells(line) <= 80
    assert f"1 {RIGHT}" in screen
    assert "· reranker" in screen
    assert "n-grams" in screen and "with the reranker" in screen


def test_a_damaged_copy_gives_one_message_and_typing_goes_on(installed):
    whole = installed.resolve()
    installed.unlink()
    installed.mkdir()
    for file in whole.iterdir():
        (installed / file.name).symlink_to(file)
    (installed / "vocabulary.txt").unlink()
    (installed / "vocabulary.txt").write_text("[PAD]")
    zh = Predictor.load("zh", settings=Settings(rerank=True))
    with pytest.warns(UserWarning, match="damaged.*predictor install reranker") as caught:
        assert [first(zh, KEYS), first(zh, KEYS)] == [WRONG, WRONG]
    assert (len(caught), zh.reranks) == (1, False)


def test_a_missing_copy_gives_a_message(data_folder):
    with pytest.warns(UserWarning, match="predictor install reranker"):
        assert first(Predictor.load("zh", settings=Settings(rerank=True)), KEYS) == WRONG


def test_without_it_nothing_more_is_imported(data_folder):
    program = (
        "import sys; from predictor.cli import main\n"
        "main(['convert', 'nihao'], standalone_mode=False); print(*sys.modules)"
    )
    modules = subprocess.check_output([sys.executable, "-c", program], text=True).split()
    assert not {"numpy", "onnxruntime", "huggingface_hub", "predictor.rerank.loading"} & {*modules}
