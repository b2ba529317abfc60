"""Where a source file takes prose: in its comments and strings, as Pygments finds them.

Lexing resumes at the last line known to start in code, so a key costs about one line's work.
"""

import re
from bisect import bisect_right
from dataclasses import replace

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Error, String, Token
from pygments.util import ClassNotFound

from ...input.context import InputContext, Update
from .text import Text

# Pygments has lexers for these, but their main text is prose.
_PROSE = frozenset(
    {"asciidoc", "bibtex", "context", "diff", "groff", "html", "latex", "markdown", "nroff", "org"}
    | {"restructuredtext", "rst", "tex", "text", "typst", "vue", "xhtml", "xml", "yaml"}
)
# Editors' names for languages, where Pygments has others.
_LEXERS = {
    "cuda-cpp": "cuda",
    "javascriptreact": "jsx",
    "jsonc": "json",
    "objective-cpp": "objective-c++",
    "shellscript": "sh",
    "typescriptreact": "tsx",
}
_CODE = (
    *(Comment.Hashbang, Comment.Preproc, Comment.PreprocFile),
    *(String.Affix, String.Char, String.Escape, String.Interpol, String.Regex, String.Symbol),
)
_QUOTES = ('"', "'", "`")
_SYNTAX = (*_QUOTES, "\\", "$")  # their full-width forms would break a string
# The start of %5d or {name}, which few lexers know, and none until it is whole. 50% starts none.
_PLACEHOLDER = re.compile(r"(?:(?<![\d%])%[-+#.\d]*[hlz]*|\{[\w:.!]*)\Z", re.ASCII)
_PLACEHOLDER_LENGTH = 40

_BEHIND = 20_000  # characters lexed at most, some 500 lines
_AHEAD = 500  # characters after the cursor, in which a lexer may look for a string's end
_CLOSERS = "\n*/ ]] `\n"  # many lexers see a block comment only once it is closed
_TOP_LEVEL = re.compile(r"\n\r?\n(?=\w)")  # a likely start in code, when no certain one is in reach


class Scopes:
    """Those of one open text. A text in no known programming language is prose throughout."""

    def __init__(self, text: Text, language: str) -> None:
        self._text, self._lexer = text, _lexer_for(language)
        self._starts = [0]  # offsets of lines that start in code

    def edited(self, start: int) -> None:
        del self._starts[bisect_right(self._starts, start) :]

    def is_prose(self, offset: int, typed: str = "") -> bool:
        """Whether a letter here, after `typed`, would be in a comment or a string."""
        if self._lexer is None:
            return True
        start = self._start_before(offset)
        before, after = self._text.read(start, offset), self._text.read(offset, offset + _AHEAD)
        # The letter is n so that it makes an escape of a backslash.
        source = f"{before}{typed}n{after}{_CLOSERS}".replace("\r", " ")
        end, is_unclosed = 0, False
        for _, kind, token in self._lexer.get_tokens_unprocessed(source):
            end += len(token)
            if end > len(before) + len(typed):
                is_string = is_unclosed or kind in String
                if is_string and _PLACEHOLDER.search((before + typed)[-_PLACEHOLDER_LENGTH:]):
                    return False
                is_text = is_string or kind in Comment
                return is_unclosed or (is_text and not any(kind in code for code in _CODE))
            if kind in Error and token.startswith(_QUOTES):
                is_unclosed = True
            elif kind in Token.Text and "\n" in token:
                is_unclosed, line = False, start + end - len(token.rpartition("\n")[2])
                if self._starts[-1] < line:
                    self._starts.append(line)
        return False

    def press(
        self, context: InputContext, offset: int, key: str, composing: bool, more: bool
    ) -> Update:
        """Like `context.press`, but code and the marks that delimit it are left to the editor."""
        if self._is_syntax(offset, key, composing):
            erase, commit = 0, ""
            while composing:
                update = context.press(" ")
                erase += max(0, update.erase - len(commit))
                commit = commit[: max(0, len(commit) - update.erase)] + update.commit
                composing = bool(update.preedit)
            return replace(context.finish(), handled=False, erase=erase, commit=commit)
        if composing or self.is_prose(offset):
            return context.press(key, more)
        update = context.finish()  # nothing is on offer now, so a named key can only be a switch
        if len(key) > 1 and context.takes(key):
            return context.press(key)
        return replace(update, handled=False)

    def _is_syntax(self, offset: int, key: str, composing: bool) -> bool:
        if self._lexer is None or key not in _SYNTAX:
            return False
        separates_syllables = key == "'" and composing and self.is_prose(offset, key)
        return not separates_syllables

    def _start_before(self, offset: int) -> int:
        start = self._starts[bisect_right(self._starts, offset) - 1]
        if start >= (limit := offset - _BEHIND):
            return start
        window = self._text.read(limit, offset)
        found = _TOP_LEVEL.search(window)
        start = limit + (found.end() if found else window.find("\n") + 1)
        self.edited(start)  # so that the lines found from here on are kept
        return start


def _lexer_for(language: str) -> Lexer | None:
    if language in _PROSE:
        return None
    try:
        return get_lexer_by_name(_LEXERS.get(language, language), startinline=True)  # for PHP
    except ClassNotFound:
        return None
