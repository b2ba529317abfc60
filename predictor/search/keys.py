"""The form in which typed text and stored queries are compared."""

import unicodedata

from ..text.units import spelling

MAX_QUERY = 256  # characters; a longer line is neither stored nor looked up
END = b"\0"  # ends each stored key, and sorts before all that a key can hold


def search_key(text: str) -> str:
    """Without case, accents or full-width forms. A space at the end is kept: it ends a word."""
    folded = spelling(unicodedata.normalize("NFKC", text)).replace("\0", " ")
    key = " ".join(folded.split())
    return key + " " if key and folded[-1].isspace() else key


def encoded(key: str) -> bytes:
    """A lone surrogate is let through, and matches nothing."""
    return key.encode(errors="surrogatepass")
