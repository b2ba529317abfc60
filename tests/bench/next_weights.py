"""Fits the weights in predictor/pinyin/predicting.py, and prints them. It needs SciPy.

Usage: python next_weights.py SETS. It takes the *.next.tsv sets, whose rows lie between words, and
a sample of all the places in the Chinese running texts, so that words are still finished well.
"""

import random
import sys
from pathlib import Path

import numpy as np
from scipy.optimize import minimize

from predictor import Predictor
from predictor.files.reading import read_lines
from predictor.pinyin import predicting
from predictor.pinyin.context import as_modelled

PLACES = 250  # from each running text


def cases(sets):
    for file in sorted(sets.glob("*.next.tsv")):
        yield from (line.split("\t") for line in read_lines(file) if line)
    for file in sorted(set(sets.glob("*.txt")) - set(sets.glob("*-en.txt"))):
        places = [(line, at) for line in read_lines(file) for at in range(1, len(line))]
        yield from ((line[:at], line[at]) for line, at in random.Random(0).sample(places, PLACES))


def fit(sets):
    zh, features, right, owners = Predictor.load("zh"), [], [], []
    for number, (text, wanted) in enumerate(cases(sets)):
        plain = zh.model.following(zh.model.history(text := as_modelled(text)), "")
        found = dict(predicting.rivals(zh.engine.scorer, text, plain))
        if wanted in found:
            features += found.values()
            right += [character == wanted for character in found]
            owners += [number] * len(found)
    features, right, owners = np.log(10) * np.array(features), np.array(right), np.array(owners)

    def loss(weights):
        odds = np.exp(features @ weights)
        shares = odds / np.bincount(owners, odds)[owners]
        return -np.log(shares[right]).sum(), (shares - right) @ features

    return predicting.NextFeatures(
        *minimize(loss, predicting.WEIGHTS, jac=True).x.round(2).tolist()
    )


if __name__ == "__main__":
    print(fit(Path(sys.argv[1])))
