"""`predictor eval`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from ..errors import PredictorError, missing_extra
from ..evaluation import typist
from ..evaluation.tally import LIST_LENGTH, Figures
from ..files.atomic import check_not_input, replacing
from ..files.reading import read_lines
from ..ngram.ensemble import Extra
from ..predictor import Predictor
from ..rerank.folder import if_installed
from ..settings import Settings
from ..text.hanzi import HANZI_RUN
from . import common

_LABELS = {
    "perplexity": "perplexity",
    "unknown": "unknown tokens, %",
    "first": "first, %",
    "first_five": "in the first five, %",
    "keystrokes_saved": "keystrokes saved, %",
    "p50_us": "latency p50, µs",
    "p90_us": "latency p90, µs",
    "p99_us": "latency p99, µs",
    "ghost_shown": "ghost text shown, %",
    "ghost_right": "ghost text right, %",
    "ghost_saved": "ghost text saves, %",
    "pinyin_first": "pinyin: clause first, %",
    "pinyin_first_five": "pinyin: in the first five, %",
    "keys_per_character": "pinyin: keys a character, with repairs",
    "repair_median": "pinyin: extra keys to mend one word, median",
    "repair_within_four": "pinyin: mended within 4 keys, %",
    "fewer_wrong": "pinyin: fewer wrong first choices, %",
    "pinyin_p50_us": "pinyin: key p50, µs",
    "pinyin_p99_us": "pinyin: key p99, µs",
}


@click.command()
@click.argument("file", type=common.PATH)
@click.option("--model", "names", multiple=True, required=True, help="Repeat it to compare models.")
@common.extra_option
@click.option("--learn", is_flag=True, help="Also type it while learning, into a throw-away store.")
@click.option("--plot", type=common.PATH, help="Draw hit rate against list length into this image.")
@common.config_option
@common.encoding_option
@common.json_option
def evaluate(
    file: Path,
    names: tuple[str, ...],
    extra: list[Extra],
    learn: bool,
    plot: Path | None,
    config: Path | None,
    encoding: str | None,
    as_json: bool,
) -> None:
    """Type FILE with each model, and report hit rates, keystrokes saved and latency."""
    check_not_input(plot, [file, config, *names])
    draw = _plotter(plot) if plot else None
    lines = list(read_lines(file, encoding))
    settings = _settings_for("".join(lines), if_installed(Settings.load(config)), "zh" in names)
    predictors = {name: Predictor.load(name, extra, settings=settings) for name in names}
    results: dict[str, Figures] = {}
    for name, predictor in predictors.items():
        results[name] = plain = typist.evaluate(predictor, lines, all_cores=True)
        if learn:
            with (
                TemporaryDirectory() as folder,
                Predictor.load(name, extra, Path(folder, "user.db"), settings) as learning,
            ):
                results[f"{name}, learning"] = learned = typist.evaluate(learning, lines)
            if wrong := 100 - plain.get("pinyin_first", 100):
                gain = learned["pinyin_first"] - plain["pinyin_first"]
                learned["fewer_wrong"] = 100 * gain / wrong
    if as_json:
        common.show_json([{"model": name, **figures} for name, figures in results.items()])
    else:
        rows = [
            [
                label,
                *(
                    f"{each[key]:,.{2 if key == 'keys_per_character' else 1}f}"
                    if key in each
                    else ""
                    for each in results.values()
                ),
            ]
            for key, label in _LABELS.items()
            if any(key in each for each in results.values())
        ]
        common.show_table([["", *results], *rows], "<" + ">" * len(results))
    if draw:
        draw(results)


def _settings_for(text: str, settings: Settings, shipped: bool) -> Settings:
    """Sets aside what would make right answers count as wrong, and says what moves the figures."""
    if not (hanzi := "".join(HANZI_RUN.findall(text))):
        return settings
    # The text's script is the one whose character set holds more of it.
    simplified, traditional = (len(hanzi.encode(name, "ignore")) for name in ("gb2312", "big5"))
    notes = []
    if settings.double_pinyin:
        notes.append("double_pinyin is set aside, as the text is typed in full pinyin")
        settings = replace(settings, double_pinyin=None)
    if settings.traditional and simplified >= traditional:
        notes.append("traditional is set aside, as the text reads as Simplified")
        settings = replace(settings, traditional=False)
    elif shipped and not settings.traditional and traditional > simplified:
        notes.append("the text is Traditional, but is measured against Simplified output")
    if settings.fuzzy:
        notes.append(f"measured with the fuzzy pairs {', '.join(settings.fuzzy)}")
    if settings.rerank:
        notes.append("pinyin is measured with the reranker")
    for note in notes:
        click.echo(f"Note: {note}", err=True)
    return settings


def _plotter(path: Path) -> Callable[[dict[str, Figures]], None]:
    """Fails now, not after the measuring, if the plot cannot be drawn."""
    try:
        from matplotlib.figure import Figure
    except ImportError as error:
        raise missing_extra("--plot", "plot") from error
    figure, kind = Figure(layout="constrained"), path.suffix[1:].lower()
    if kind not in figure.canvas.get_supported_filetypes():
        raise PredictorError(f"cannot draw into {path}; end its name in .png, .svg or .pdf")

    def draw(results: dict[str, Figures]) -> None:
        axes, lengths = figure.subplots(), range(1, LIST_LENGTH + 1)
        curves = [
            axes.plot(lengths, figures["hit_rates"], marker="o")[0] for figures in results.values()
        ]
        axes.set(xlabel="suggestions shown", ylabel="hit rate, %", xticks=lengths, ylim=(0, None))
        axes.grid(alpha=0.3)
        for label in axes.legend(curves, list(results)).get_texts():
            label.set_parse_math(False)
        with replacing(path) as image:
            figure.savefig(image, format=kind)

    return draw
