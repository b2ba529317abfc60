"""Writes the files that `test_released.py` opens, with the release that is installed.

Run it once for each new format, at the commit that releases it: `python write.py FOLDER`.
The folder `format-1` was written by commit df3aa32, and is never written again.
"""

import lzma
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from predictor import Predictor, export_arpa, train
from predictor.cli import main

CHINESE = ["今天天气晴朗", "今天是个好日子", "天气阴"]
ENGLISH = ["I love tea", "I love Zoë's café", "Tea is great"]
RECIPE = """
licence = "CC BY-SA 4.0"
[zh]
credits = ["words and readings: wordfreq, jieba, pypinyin and pypinyin-dict; see data/CREDITS.md"]
groups = { chat = ["chat"] }
[zh.characters]
order = 3
min_count = 1
size = "1M"
keep_counts = true
weights = { everything = 1 }
[zh.words]
order = 3
min_count = 1
size = "1M"
listed_words = 300
weights = { open-gram = 1, lists = 1, chat = 2 }
"""


def write_models(folder):
    train(CHINESE, 3, output=folder / "exact.trie")
    train(CHINESE, 3, compact=True, output=folder / "compact.trie")
    train(ENGLISH, 3, "word", output=folder / "word.trie")
    train(CHINESE + ENGLISH, 4, "byte", output=folder / "byte.trie")


def write_set(folder, corpus):
    (corpus / "zh").mkdir()
    (corpus / "zh" / "chat.txt").write_text("我们去银行，好吗？\n" * 3, "utf-8")
    (corpus / "zh" / "SOURCES.tsv").write_text("name\tcredit\tlicence\nchat\tthe tests\tCC0\n")
    (web := corpus / "open-gram").mkdir()
    export_arpa(train(["。 我们 去 银行 ， <unknown>"], 3, "token"), web / "words.arpa")
    arpa = (web / "words.arpa").read_text("utf-8").replace("<unk>", "<none>")
    (web / "words.arpa.xz").write_bytes(lzma.compress(arpa.encode()))
    lexicon = "银行 1 yin'hang\n行 2 hang:10% xing:90%\n"
    (web / "lexicon.txt.xz").write_bytes(lzma.compress(lexicon.encode()))
    (recipe := corpus / "recipe.toml").write_text(RECIPE)
    main(["build", str(corpus), "-o", str(folder), "--recipe", str(recipe)], standalone_mode=False)


def write_store(path):
    with Predictor.load("zh", user=path) as zh:
        for _ in range(3):
            zh.learn("李翀")
        zh.add("单乐", "shan yue")
        zh.add("马上到", shortcut="msd")
        zh.block("朋友")
    with Predictor.load("en", user=path) as en:
        for _ in range(3):
            en.learn("Please ask Zorblax about it.")
        en.add("Quillfeather")
        en.add("be right back", shortcut="brb")
        en.block("much")
    Path(f"{path}-lock").unlink()


if __name__ == "__main__":
    (output := Path(sys.argv[1])).mkdir()
    write_models(output)
    with TemporaryDirectory() as scratch:
        write_set(output, Path(scratch))
    write_store(output / "user.db")
