"""The colours, the status line, the hints and the help."""

from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.styles import Style

from predictor.editors.prompt import InputMethod
from predictor.editors.prompt.cells import cells, clipped
from predictor.files.printable import printable

# Text keeps the terminal's own colours. The rest is of middle brightness, or sets both colours.
STYLE = Style.from_dict(
    {
        "dim": "#808080",
        "rule": "#808080",
        "key": "#0087d7",
        "heading": "bold",
        "matched": "#0087d7 bold",
        "notice": "#d75f00",
        "badge": "bg:#00875f #ffffff bold",
        "badge.pinyin": "bg:#005fd7",
    }
)

HELP = [
    ("Space 1-9", "pick a candidate"),
    ("- = ↑ ↓", "page; move the highlight"),
    ("Enter Esc", "keep the letters; cancel"),
    ("Shift-Tab", "mend a doubtful word"),
    ("Ctrl-← Ctrl-→", "mend another word"),
    ("[ ]", "first; last character"),
    ("Tab Alt-1…9", "take a prediction"),
    ("→ Ctrl-→", "take grey text; one word"),
    ("F8", "forget the highlighted"),
    ("Ctrl-T F9", "language; punctuation"),
    ("Ctrl-Z Ctrl-Y", "undo; redo"),
    ("F2", "why this suggestion"),
    ("Ctrl-S", "save"),
    ("Ctrl-D", "save or print, and leave"),
    ("Ctrl-C", "leave the file as it was"),
]


def help_rows() -> list[StyleAndTextTuples]:
    return [[("class:key", f"{keys:14}"), ("", effect)] for keys, effect in HELP]


def status(
    method: InputMethod, name: str, seconds_per_key: float | None, width: int
) -> StyleAndTextTuples:
    predictor, saved = method.context.predictor, method.context.keys_saved
    badge = ("class:badge.pinyin", " 中 ") if method.converts else ("class:badge", " Aa ")
    name = clipped(printable(name), max(5, width - 38))
    time = "–" if seconds_per_key is None else f"{seconds_per_key * 1e3:.1f}"
    learning = "learning" if predictor.learns else "not learning"
    learning += " · reranker" * predictor.reranks
    kind = f"{predictor.model.unit} {predictor.model.order}-gram"
    wordings = [
        f" {name} {kind} · {time} ms/key · {saved} keys saved · {learning}",
        f" {name} · {time} ms · {saved} saved · {learning}",
        f" {name} {time}ms {saved} saved {learning}",
    ]
    if predictor.reranks:
        wordings.append(f" {name} {time}ms {learning.replace(' · ', ' ')}")
    room = width - cells(badge[1])
    return [badge, ("", next((w for w in wordings if cells(w) <= room), wordings[-1]))]


def hints(method: InputMethod, saves: bool, width: int) -> StyleAndTextTuples:
    """The keys that matter just now, the most needed first."""
    settings = method.context.predictor.settings
    page = (" ".join(settings.paging_keys), "page")
    if method.update.focus:
        keys = [("1-9", "pick"), ("⇧Tab", "next doubt"), ("← →", "word"), page, ("Esc", "back")]
        return _as_many_as_fit(keys, width)
    if method.composing:
        choose = page if method.update.digits_pick else ("↓", "choose")
        keys = [
            ("Space", "pick"),
            choose,
            ("⇧Tab", "mend"),
            ("Enter", "letters"),
            ("Esc", "cancel"),
        ]
        return _as_many_as_fit([*keys, ("F8", "forget"), ("F2", "why")], width)
    switch = [key.upper().replace("C-", "^").replace("M-", "Alt-") for key in settings.switch_keys]
    keys = [("Tab", "take"), ("^D", "save, leave" if saves else "done"), ("F1", "help")]
    keys += [(key, "中/Aa") for key in switch[:1] if method.takes("switch")]
    keys += [("F2", "why"), ("→", "grey text") if method.update.ghost else ("Alt-1…9", "others")]
    return _as_many_as_fit(keys, width)


def _as_many_as_fit(keys: list[tuple[str, str]], width: int) -> StyleAndTextTuples:
    row: StyleAndTextTuples = []
    gap = "   " if width >= 70 else " "
    for key, effect in keys:
        if (width := width - cells(f"{key} {effect}{gap}")) < -len(gap):
            break
        row += [("class:key", key), ("class:dim", f" {effect}{gap}")]
    return row
