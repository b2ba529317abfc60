"""Runs a recipe: every model set that it describes, from one corpus folder."""

import tomllib
from collections.abc import Callable, Collection
from itertools import chain
from pathlib import Path

from ..errors import PredictorError, missing_extra
from ..files.atomic import permissions_of
from ..files.reading import read_lines
from ..text.symbols import TABLE
from .recipe import Steps, credits


def build_sets(
    recipe_file: Path,
    corpus: Path,
    output: Path,
    cache: Path,
    only: Collection[str],
    report: Callable[[str], None],
) -> None:
    try:
        from . import chinese, english, symbols
    except ImportError as error:
        raise missing_extra("rebuilding the shipped models", "data") from error
    permissions = permissions_of(corpus.rglob("*"))
    try:
        recipe = tomllib.loads("\n".join(read_lines(recipe_file)))
        for name, build in (("zh", chinese.build), ("en", english.build)):
            if name in recipe and (not only or name in only):
                groups, lists = recipe[name]["groups"], recipe[name].get("lists", {})
                steps = Steps(corpus / name, groups, recipe_file.parent, cache, report, permissions)
                sources = [
                    *credits(corpus / name, {*chain(*groups.values())}),
                    *credits(corpus / "lists", {*chain(*lists.values())} - {"jieba", "wordfreq"}),
                    *recipe[name]["credits"],
                ]
                about = {"licence": recipe["licence"], "sources": sources}
                build(steps, recipe[name], about, output / name)
                if "symbols" in recipe[name]:
                    symbols.build(steps, recipe[name]["symbols"], output / TABLE)
    except (tomllib.TOMLDecodeError, KeyError) as error:
        raise PredictorError(
            f"{recipe_file} is not a whole recipe ({error}); compare it with data/recipe.toml"
        ) from error
