"""The steps that every shipped model shares: train each group of texts, mix, prune, credit."""

import csv
import hashlib
import json
import math
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, compress
from pathlib import Path
from typing import Any

import numpy as np

from ..arrays.sorting import Array
from ..errors import PredictorError
from ..files.atomic import PRIVATE, replacing
from ..files.reading import read_lines
from ..ngram.vocabulary import FIRST_TEXT_ID, UNK_ID
from ..training.packing import Description
from ..training.shaping.mixing import fit_mixture, interpolate
from ..training.shaping.pruning import prune_table
from ..training.sizes import parse_size
from ..training.smoothing import log10
from ..training.table import Rows, Table
from ..training.trainer import train
from ..training.unpacking import as_model, unpack

Section = Mapping[str, Any]
EVERYTHING = "everything"  # as a weight's name: all the groups, trained as one text
UNKNOWN = "\ufffd"  # in no vocabulary, so it is trained as the unknown token
_PRIOR_USES, _PRIOR_LENGTH = 1.0, 8  # so that neither a rare word nor a short line counts for much


@dataclass(frozen=True)
class Steps:
    """One language's corpus folder, and a folder for the steps' results."""

    texts: Path
    groups: Mapping[str, list[str]]
    home: Path  # the recipe's folder, which has the lists that were written for it
    cache: Path
    report: Callable[[str], None]
    permissions: int  # of the set: those of the most private file in the corpus

    def files(self, group: str) -> list[Path]:
        files = []
        for name in self.groups[group]:
            folder = self.home if is_written(name) else self.texts
            if not (found := sorted(folder.glob(f"{name}.txt*"))):
                raise PredictorError(
                    f"the recipe names {name}, but {folder} has no {name}.txt; "
                    "add the file, or take it out of the recipe"
                )
            files += found
        return files

    def lines(self, group: str) -> Iterable[str]:
        """A written file has comments, and may give a line's count after a tab."""
        for file in self.files(group):
            if file.is_relative_to(self.texts):
                yield from read_lines(file)
                continue
            for line in read_lines(file):
                text, _, count = line.partition("\t")
                yield from [text] * int(count or 1) * (not line.startswith("#"))

    def step(self, name: str, inputs: object, make: Callable[[Path], object]) -> Path:
        """The file that `make` writes, reused for as long as its inputs stay the same."""
        digest = hashlib.sha256(json.dumps(inputs, default=_stamp).encode()).hexdigest()[:12]
        path = self.cache / f"{self.texts.name}-{name}-{digest}"
        if not path.exists():
            self.report(f"{self.texts.name}: {name}")
            make(path)
        return path

    def rewritten(
        self, name: str, inputs: object, rewrite: Callable[[str], str]
    ) -> dict[str, Path]:
        """Each group's text with `rewrite` applied to every line."""

        def step(group: str) -> Path:
            def make(path: Path) -> None:
                with replacing(path, PRIVATE) as file:
                    file.writelines(f"{rewrite(line)}\n".encode() for line in self.lines(group))

            return self.step(f"{name}-text-{group}", [inputs, self.files(group)], make)

        return {group: step(group) for group in self.groups}

    def trained(
        self, texts: Mapping[str, Path], unit: str, vocabulary: Collection[str], settings: Section
    ) -> dict[str, Path]:
        """A model for each of the settings' weights that names a group."""

        def step(name: str) -> Path:
            # The cut-offs keep other people's sentences out of a model. Our own may stay.
            is_own = all(map(is_written, self.groups.get(name, [""])))
            min_count = 1 if is_own else settings["min_count"]
            options = {"order": settings["order"], "min_count": min_count, "unit": unit}
            pooled = [group for group in texts if group not in settings.get("apart", ())]
            files = [texts[group] for group in (pooled if name == EVERYTHING else [name])]
            return self.step(
                f"{unit}-model-{name}",
                [options, files, sorted(vocabulary)],
                lambda path: train(
                    files,
                    **options,
                    vocabulary=vocabulary,
                    encoding="utf-8",
                    queries=False,
                    output=path,
                ),
            )

        return {name: step(name) for name in _part_names(settings) if name in (*texts, EVERYTHING)}

    def selected(self, name: str, texts: Mapping[str, Path], like: str, share: float) -> Path:
        """That share of the other groups' lines which is most like one group, by the difference
        of their unigram cross-entropies (Moore and Lewis 2010).
        """

        def lines(groups: Iterable[str]) -> Iterator[str]:
            return (line for group in groups for line in read_lines(texts[group], "utf-8"))

        def make(path: Path) -> None:
            others = [group for group in texts if group != like]
            own, general = (
                Counter(chain.from_iterable(map(str.split, lines(g)))) for g in ([like], others)
            )
            scale = own.total() / general.total()
            gains = {
                word: math.log((own[word] + _PRIOR_USES) / (uses * scale + _PRIOR_USES))
                for word, uses in general.items()
            }
            scores = np.array(
                [
                    sum(map(gains.__getitem__, words)) / (len(words) + _PRIOR_LENGTH)
                    for words in map(str.split, lines(others))
                ]
            )
            chosen = compress(lines(others), scores >= np.quantile(scores, 1 - share))
            with replacing(path, PRIVATE) as file:
                file.writelines(f"{line}\n".encode() for line in chosen)

        return self.step(f"text-{name}", [texts, like, share], make)


def is_written(name: str) -> bool:
    """Whether a group's file lies beside the recipe, and not in the corpus."""
    return name.startswith("written/")


def credits(folder: Path, names: Collection[str]) -> list[str]:
    used = [name for name in names if not is_written(name)]
    listing = folder / "SOURCES.tsv"
    rows = csv.DictReader(
        read_lines(listing) if used else [], delimiter="\t", quoting=csv.QUOTE_NONE
    )
    lines = {row["name"]: f"{row['name']}: {row['credit']} ({row['licence']})" for row in rows}
    if uncredited := set(used) - lines.keys():
        raise PredictorError(f"add {min(uncredited)} to {listing}")
    return [lines[name] for name in sorted(used)]


def unigram_table(frequencies: Mapping[str, float], unit: str) -> Table:
    probs = np.array([0] * FIRST_TEXT_ID + [*frequencies.values()], float)
    blank = np.zeros(len(probs), np.int64)
    rows = Rows(np.arange(len(probs))[None], log10(probs / probs.sum()), blank, blank)
    return Table.from_rows(Description(1, unit, "mle", 0), [*frequencies], [rows])


def mixed(
    parts: Mapping[str, Path | Table], settings: Section, tuning: Sequence[str] = ()
) -> Table:
    """By the settings' `weights`, or with those under which the tuning text is likeliest."""
    names = _part_names(settings)
    if unknown := set(names) - parts.keys():
        raise PredictorError(f"the recipe mixes {min(unknown)}, which is no group; mend the name")
    if "weights" in settings:
        weights = [*settings["weights"].values()]
    elif tuning:
        weights = fit_mixture(np.stack([_probs(parts[name], tuning) for name in names], axis=1))
    else:
        raise PredictorError("the recipe gives neither weights nor tuning text; add one of them")
    tables, trust = {name: _load(name, parts[name]) for name in names}, settings.get("trust", {})
    table = interpolate(
        [*tables.values()], weights, tables.get(trust.get("group")), trust.get("weight", 0)
    )
    mixture = dict(zip(names, np.round(weights, 3).tolist(), strict=True))
    return replace(table, about=replace(table.about, about={"mixture": mixture}))


def finish(
    steps: Steps, table: Table, settings: Section, about: dict[str, Any], output: Path
) -> None:
    table = replace(
        table,
        about=replace(table.about, about=about | table.about.about, permissions=steps.permissions),
    )
    table = table.stored(compact=True, keep_counts=settings.get("keep_counts", False))
    output.parent.mkdir(parents=True, exist_ok=True)
    prune_table(table, parse_size(settings["size"])).save(output)


def _part_names(settings: Section) -> list[str]:
    return [*(settings.get("weights") or settings["parts"])]


def _probs(part: Path | Table, lines: Sequence[str]) -> Array:
    """Without each line's ends, which not every part marks."""
    model = part.compile() if isinstance(part, Table) else as_model(part)
    terms = [term for line in lines for term in [*model.scored(line)][1:-1]]
    return np.array([(token != UNK_ID) * 10**logprob for token, logprob in terms])


def _load(name: str, part: Path | Table) -> Table:
    """Only the model of everything brings its counts: a group's would count its text twice."""
    table = part if isinstance(part, Table) else unpack(as_model(part))
    if name == EVERYTHING:
        return table
    counts = [np.zeros_like(counts) for counts in table.counts]
    return replace(table, counts=counts, about=replace(table.about, counted_order=0))


def _stamp(path: Path) -> list[object]:
    return [path.name, path.stat().st_size, path.stat().st_mtime_ns]
