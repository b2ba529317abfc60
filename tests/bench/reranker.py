"""The reranker beside the default engine and libime. It must be installed.

Run as a program, this compares its scores with the `transformers` library's, which needs PyTorch:
python reranker.py FOLDER, where the folder holds the model as the hub has it.
"""

import math
import sys
from statistics import mean

from accuracy import OURS, compare

from predictor import Predictor, Settings
from predictor.evaluation.clauses import readable_clauses
from predictor.evaluation.typist import CLAUSE
from predictor.files.reading import read_lines

CLAUSES = 60  # of each set
GAPS = [
    ("明天", ("在", "再"), "来吧，"),
    ("这是最好的", ("时机", "实际"), "，"),
    ("他跑", ("得", "的", "地"), "很快，"),
    ("我们", ("已经", "一经", "意境"), "到了，"),
    ("请把文件发", ("给", "个"), "我，"),
    ("每个人都有受教育的", ("权利", "权力", "全力"), "，"),
]


def tables(sets, peers, chinese, scratch):
    engines = {
        "predictor": [*OURS, "pinyin"],
        "with the reranker": [*OURS, "pinyin", "--rerank"],
        "libime": [str(peers / "libime_pinyin")],
    }
    files = sorted(sets.glob("*.pinyin.tsv"))
    # Every key of a whole set would take an hour. weights.tsv has the accuracy on whole sets.
    yield from compare("Whole clause first", "pinyin", "top1", files, engines, lines=CLAUSES)
    yield "Learning: clause first, %", [row for file in chinese for row in learning(file, scratch)]


def learning(file, scratch):
    """Each clause is learned once it is scored, as by `predictor eval --learn`."""
    for rerank in (False, True):
        stores = (None, scratch / f"{file.name}-{rerank}.db")
        before, after = (_first_choices(file, store, rerank) for store in stores)
        figures = {
            "without": before,
            "with": after,
            "fewer wrong": 100 * (after - before) / (100 - before),
        }
        yield {"text": file.name, "reranker": rerank} | {k: round(v, 1) for k, v in figures.items()}


def _first_choices(file, store, rerank):
    hits = []
    with Predictor.load("zh", user=store, settings=Settings(rerank=rerank)) as zh:
        for line in map(str.strip, read_lines(file)):
            for match in CLAUSE.finditer(line):
                for clause in readable_clauses(zh, line[: match.end()], match.start()):
                    composition = zh.compose(clause.context)
                    composition.type(clause.keys)
                    hits.append(composition.candidates(1)[0].text == clause.text)
                zh.learn(match[0], line[: match.start()])
    return 100 * mean(hits)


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
