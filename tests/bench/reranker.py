"""The reranker beside the default engine and libime. It must be installed.

Run as a program, this compares its scores with the `transformers` library's, which needs PyTorch:
python reranker.py FOLDER, where the folder holds the model as the hub has it.
"""

import math
import sys

from accuracy import OURS, compare

from predictor import Predictor, Settings

GAPS = [
    ("明天", ("在", "再"), "来吧，"),
    ("这是最好的", ("时机", "实际"), "，"),
    ("他跑", ("得", "的", "地"), "很快，"),
    ("我们", ("已经", "一经", "意境"), "到了，"),
    ("请把文件发", ("给", "个"), "我，"),
    ("每个人都有受教育的", ("权利", "权力", "全力"), "，"),
]


def tables(sets, peers):
    engines = {
        "predictor": [*OURS, "pinyin"],
        "with the reranker": [*OURS, "pinyin", "--rerank"],
        "libime": [str(peers / "libime_pinyin")],
    }
    files = sorted(sets.glob("*.pinyin.tsv"))
    # Every key of a whole set would take an hour. weights.tsv has the accuracy on whole sets.
    yield from compare("Whole clause first", "pinyin", "top1", files, engines, lines=100)


def check(folder):
    import torch
    from transformers import BertForMaskedLM, BertTokenizer

    model, ids = BertForMaskedLM.from_pretrained(folder), BertTokenizer.from_pretrained(folder)

    def logprob(before, gap, after, at, character):
        tokens = ids.convert_tokens_to_ids(["[CLS]", *before, *gap, *after, "[SEP]"])
        with torch.no_grad():
            logits = model(torch.tensor([tokens])).logits[0, 1 + len(before) + at]
        return logits.log_softmax(0)[ids.convert_tokens_to_ids(character)].item() / math.log(10)

    def chain(before, option, after, first):
        blank = ["[MASK]"] * len(option)
        given = [*blank[:first], option[first], *blank[first + 1 :]]
        return sum(
            logprob(before, blank if at == first else given, after, at, character)
            for at, character in enumerate(option)
        )

    fill = Predictor.load("zh", settings=Settings(rerank=True)).reranker.load().fill
    for before, options, after in GAPS:
        for option, ours in zip(options, fill(before, options, after), strict=True):
            theirs = sum(chain(before, option, after, at) for at in (0, len(option) - 1)) / 2
            print(f"{before}[{option}]{after}\tours {ours:.2f}\ttransformers {theirs:.2f}")


if __name__ == "__main__":
    check(sys.argv[1])
