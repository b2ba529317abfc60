"""Candidates that no model ranks: emoji and dates after their word, and numerals after `v`."""

import re
from collections.abc import Iterable
from datetime import datetime

from ..settings import Settings
from ..text.dates import DATE_WORDS, dates_for
from ..text.numerals import numerals
from ..text.symbols import symbols_for

NUMBER = re.compile(r"[vV]([0-9]+\.?[0-9]*)")
_VERSION = re.compile(r"V.*|v[0-9]|v[0-9]{1,2}\.[0-9]*")
_PLACE = 5  # late enough to leave the usual homophones their digits
_ON_FIRST_PAGE = 2

Places = dict[str, int]  # each text's position among the candidates, from 1


class Extras:
    def __init__(self, settings: Settings) -> None:
        self.page_size, self._emoji = settings.page_size, settings.emoji
        self.place = max(2, min(_PLACE, self.page_size - 1))

    def for_keys(self, keys: str) -> Places:
        """The keys themselves come first only if they look like a version: v2, v1.5."""
        if not (number := NUMBER.fullmatch(keys)):
            return {}
        texts = numerals(number[1])
        texts.insert(0 if _VERSION.fullmatch(keys) else len(texts), keys)
        return {text: at for at, text in enumerate(texts, 1)}

    def for_words(self, words: Iterable[str]) -> Places:
        """Those of the first word that has any. All but two wait on the second page."""
        for word in words:
            texts = dates_for(word, datetime.now()) if word in DATE_WORDS else []
            texts += symbols_for(word.lower()) if self._emoji else ()
            if texts:
                later = max(self.page_size + 1 - _ON_FIRST_PAGE, self.place)
                return {
                    text: at + (self.place if at < _ON_FIRST_PAGE else later)
                    for at, text in enumerate(texts)
                }
        return {}
