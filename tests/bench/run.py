"""Prints every figure in docs/benchmarks.md, as Markdown tables. Run it on an idle machine."""

import sys
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

import click

sys.path.append(str(Path(__file__).parents[1]))  # the tests' helpers

FOLDER = click.Path(exists=True, file_okay=False, resolve_path=True, path_type=Path)
PARTS = (
    "accuracy",
    "reranker",
    "queries",
    "search",
    "context",
    "learning",
    "store",
    "bulk",
    "demo",
    "lsp",
    "ibus",
    "training",
    "scoring",
    "strain",
    "fuzz",
)


@click.command(help=__doc__)
@click.option("--sets", type=FOLDER, required=True, help="The folder of test sets.")
@click.option("--peers", type=FOLDER, required=True, help="What peers/setup.sh built.")
@click.option("--corpus", type=FOLDER, required=True, help="The training text.")
@click.option("--only", type=click.Choice(PARTS), multiple=True, help="Run just this part.")
@click.option("--large", is_flag=True, help="Add the runs that take many minutes.")
def main(sets, peers, corpus, only, large):
    english = sorted(sets.glob("*-en.txt"))
    chinese = sorted(set(sets.glob("*.txt")) - set(english))
    # A pinyin set is unrelated if no running text shares its name.
    unrelated = [
        file
        for file in sorted(sets.glob("*.pinyin.tsv"))
        if sets / file.name.replace(".pinyin.tsv", ".txt") not in chinese
    ]
    for part in only or PARTS:
        with TemporaryDirectory() as folder:
            scratch = Path(folder)
            arguments = {
                "accuracy": (sets, peers),
                "reranker": (sets, peers, chinese, scratch),
                "queries": (chinese, english, scratch),
                "search": (scratch,),
                "context": (sets,),
                "learning": (chinese, english, unrelated, scratch),
                "store": (corpus, chinese[0], scratch),
                "bulk": (corpus, chinese, scratch),
                "demo": (large,),
                "lsp": (large,),
                "ibus": (sets,),
                "training": (corpus, peers, scratch, large),
                "strain": (1_000_000 if large else 50_000, scratch),
                "fuzz": (120 if large else 10, scratch),
                "scoring": (corpus, peers, scratch),
            }
            for title, rows in import_module(part).tables(*arguments[part]):
                show(title, rows)


def show(title, rows):
    columns = list(dict.fromkeys(column for row in rows for column in row))
    lines = [columns, ["---"] * len(columns), *([row.get(c, "") for c in columns] for row in rows)]
    print(f"### {title}\n")
    print(
        "\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines),
        end="\n\n",
        flush=True,
    )


if __name__ == "__main__":
    main()
