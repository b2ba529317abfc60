"""The shipped set's floor, and the beam against an exhaustive search."""

import random
from itertools import combinations, pairwise
from pathlib import Path
from statistics import mean

from pages import page

from predictor import Predictor
from predictor.evaluation.clauses import read_clauses
from predictor.pinyin.path import Span

# Model-written, and used neither in training nor in fitting.
CLAUSES = read_clauses(Path(__file__).with_name("clauses.tsv"))


def share_first(zh, spell):
    return mean(page(zh, spell(c), c.context, k=1) == [c.text] for c in CLAUSES)


def test_most_clauses_come_first(zh):
    assert len(CLAUSES) > 300
    assert share_first(zh, lambda clause: clause.keys) >= 0.78


def test_most_clauses_come_first_in_spite_of_two_swapped_keys(zh):
    def with_a_swap(clause):
        syllables = [*clause.syllables]
        at = max(range(len(syllables)), key=lambda at: len(syllables[at]))
        syllables[at] = syllables[at][:-2] + syllables[at][:-3:-1]
        return "".join(syllables)

    assert share_first(zh, with_a_swap) >= 0.72


def every_sentence(engine, decoder, syllables):
    """Each cut into words, with each word that the lexicon has for its sounds."""
    scorer, sounds = decoder.scorer, [engine.speller.sounds(keys)[0] for keys in syllables]
    places = range(1, len(sounds))
    for cuts in (cuts for count in range(len(sounds)) for cuts in combinations(places, count)):
        paths = [decoder.root]
        for start, stop in pairwise([0, *cuts, len(sounds)]):
            match, _ = scorer.lexicon.look_up(tuple(sounds[start:stop]))
            span, proposals = Span((start,), (), 0.0, match), []
            for path in paths if match else ():
                state = scorer.words.state(path.word_key)
                for _, cost, word_id, entry in scorer.lexicon.everything(match):
                    logprob, seen = state.logprob(word_id), state.matched(word_id) > 1
                    estimate = path.score + logprob - cost
                    proposals.append((estimate, logprob, seen, path, span, word_id, entry))
            paths = scorer.rescore(proposals, decoder.recent)
        yield from paths


def test_the_beam_finds_what_an_exhaustive_search_does():
    zh, rng, agreed = Predictor.load("zh"), random.Random(0), []
    for clause in rng.sample(CLAUSES, 60):
        start = rng.randrange(len(clause.text) - 2)
        syllables = clause.syllables[start : start + (3 if len(agreed) < 10 else 2)]
        context = clause.context + clause.text[:start]
        decoder = zh.engine.page(context, None, zh.profile.blocked).decoder
        best = max(map(decoder.scorer.final_score, every_sentence(zh.engine, decoder, syllables)))
        decoder.set_keys("'".join(syllables))
        found = max(map(decoder.scorer.final_score, decoder.last_column().beam))
        agreed.append(found >= best - 1e-6)  # it may find more: names, and sums over cuts
    assert mean(agreed) >= 0.95
