"""A search box over a made-up log, beside a bare marisa prefix search with sorting."""

import random
from itertools import accumulate
from time import process_time

import marisa_trie
from timing import micros, percentiles

from predictor import Model, Predictor, train
from predictor.ngram.catalog import locate

QUERIES = 1_000_000
SAMPLES = 1_000
MARISA_SAMPLES = 200  # a short prefix takes it tens of milliseconds


def tables(scratch, size=QUERIES):
    rng = random.Random(0)
    counts = made_up_log(size, rng)
    log = scratch / "queries.tsv"
    log.write_text("".join(f"{query}\t{count}\n" for query, count in counts.items()), "utf-8")
    rows = [_training(log, scratch / "queries.trie", stored) for stored in (False, True)]
    yield f"Training on {size:,} queries", rows

    box, trie = Predictor.load(scratch / "queries.trie"), marisa_trie.Trie(counts)

    def bare(prefix):
        return sorted(trie.keys(prefix), key=counts.__getitem__, reverse=True)[:10]

    rows = []
    for name, texts in _typed(counts, rng).items():
        ours = percentiles(micros(lambda text: box.phrases(text, 10), texts))
        theirs = percentiles(micros(bare, texts[:MARISA_SAMPLES]))
        rows.append({"typed": name, **ours, **{f"marisa {p}": t for p, t in theirs.items()}})
    yield f"The top ten of {size:,} queries", rows


def made_up_log(size, rng):
    """One to five English words, each as likely as it is in text; counts follow Zipf's law."""
    model = Model.load(locate("en").main)
    ids = [i for i in model.text_ids if model.vocabulary.text(i).isalpha()]
    words = [model.vocabulary.text(i).lower() for i in ids]
    weights = list(accumulate(10 ** -model.unigrams.costs[i] for i in ids))
    counts = {}
    while len(counts) < size:
        query = " ".join(rng.choices(words, cum_weights=weights, k=rng.randint(1, 5)))
        counts.setdefault(query, size // (len(counts) + 1))
    return counts


def _training(log, output, stored):
    start = process_time()
    model = train(log, 5, "token", queries=stored, workers=1, output=output)
    seconds, megabytes = round(process_time() - start, 1), round(model.size / 1e6, 1)
    return {"list": "stored" if stored else "not stored", "CPU, s": seconds, "MB": megabytes}


def _typed(counts, rng):
    made = rng.choices(list(counts), list(counts.values()), k=SAMPLES)
    distinct = rng.sample([query for query in counts if len(query) > 5], SAMPLES)

    def begun(queries):
        return [query[: rng.randint(1, len(query))] for query in queries]

    def swapped(query):
        at = rng.randrange(len(query) - 1)
        return query[:at] + query[at + 1] + query[at] + query[at + 2 :]

    return {
        "one letter": [query[0] for query in made],
        "three letters": [query[:3] for query in made],
        "any prefix, of queries drawn by count": begun(made),
        "any prefix, of queries drawn evenly": begun(distinct),
        "a whole query with a slip": [swapped(query) for query in distinct],
    }
