"""What `InputContext` adds to the time of a key, beside the `Composition` that it drives."""

from time import perf_counter_ns

from timing import percentiles

from predictor import InputContext, Predictor
from predictor.files.reading import read_lines


def tables(sets):
    """Each has its own predictor, so that neither warms the other's caches."""
    plain, with_document, driven = (Predictor.load("zh") for _ in range(3))
    times = {"Composition": [], "Composition, with the document": [], "InputContext": []}
    for file in sorted(sets.glob("*.pinyin.tsv")):
        for line in [*read_lines(file)][:200]:
            before, syllables, _ = line.split("\t")
            context = InputContext(driven)
            context.set_text_before(before)
            presses = [
                _presser(plain.compose(before)),
                _presser(with_document.compose(before, with_document.document(before))),
                context.press,
            ]
            for press, micros in zip(presses, times.values(), strict=True):
                for key in syllables.replace(" ", ""):
                    start = perf_counter_ns()
                    press(key)
                    micros.append((perf_counter_ns() - start) / 1000)
    yield "A pinyin key", [{"through": name, **percentiles(sorted(t))} for name, t in times.items()]


def _presser(composition):
    return lambda key: (composition.type(key), composition.candidates(10))
