"""Masks what may be secret, before anything is learned.

Only hanzi and the letters of plain words are ever learned, so digits and symbols never are. What
is masked here is the letters around them, and whatever is said about a password. Patterns cannot
find every secret, so `learner.py` also keeps unknown words off the disk.
"""

import re
import unicodedata
from functools import lru_cache

from ..text.commit import CONTEXT
from ..text.hanzi import HANZI
from ..text.keyboard import one_edit
from ..text.unicode import SOUTHEAST_ASIAN, WORD_CHARACTER, ZERO_WIDTH_SPACE, UnicodePattern
from .facts import MASK

_CHUNK = re.compile(rf"[^\s{ZERO_WIDTH_SPACE}{HANZI}\u3000-\u33ff，！？；：（）]+")
_QUOTES = "\"'“”„‘’‚«»‹›*_—–"
_PLAIN = re.compile(
    rf"""[{_QUOTES}(\[¿¡,;:…]* [^\W\d_]+ (?: (?:[-'’—–/…]|--|\.\.\.) [^\W\d_]+ ){{0,2}}
    [-{_QUOTES})\].,;:!?…]*""",
    re.VERBOSE,
)
# What `_PLAIN` should read as one letter: a letter with its marks, or a run with no word spaces,
# whose length says nothing. Other scripts' punctuation reads as a full stop.
_LETTER_GROUP = UnicodePattern(rf"{SOUTHEAST_ASIAN}+|\p{{L}}[\p{{M}}\p{{Join_Control}}]+", "(?!)")
_STOP = UnicodePattern(r"\p{Terminal_Punctuation}", "(?!)")
_LONGEST_CHUNK = 64
_RANDOM_LETTERS = re.compile(
    r"""(?:[a-z][A-Z].*){2} | [a-z][A-Z]{2,}[a-z] | [A-Z]{16} | [^\W\d_]{40}
    | \b(?:[sprk]k|xox.|glpat)-
    | (?i: (?>sch|[cgpst]h|ck|st|ng|[b-df-hj-np-tv-xz]){6} | \b[a-f]{12} )""",
    re.VERBOSE,
)
_MENTION = re.compile(  # in lower case
    r"""(?:pas|(?<![a-z])p[a@4*]?[s$5*]) [s$5*]* [ -]? (?:[wo0*]{1,2}r[dt]|phrase|code|key|wd)
    | kennwort | mot\ de\ passe
    | contraseña | wachtwoord | парол | パスワード | 暗証番号 | 비밀번호
    | şifre | पासवर्ड | รหัส | ពាក្យសម្ងាត់
    | (?<![a-z]) (?: (?:api|secret|access|private|pin|key|wifi|door)?(?:key|code|token)s?
                   | pins? | p[sw]?wd? | pword | clave | parola[a-z]*
                   | p/w | otp | 2fa | cvv | credentials? | log-?in | mima | senha | hasło | pass
                   | (?:seed|recovery|safe|magic)\ (?:words?|phrase|answer) | combination
                   | secrets?(?!\ is\ (?:that|to)\b)
                 ) (?![a-z])
    | 口令 | 暗[号號] | 令牌 | [钥鑰]匙 | 助[记記][词詞] | [密秘私金][钥鑰]
    | (?: 密 | [验驗认認][证證] | 校[验驗] | 授[权權] | 激活 | 取件 | 提取 | 兑换
        | [动動][态態] | 安全 | 解[锁鎖] | 邀[请請] | [门門]禁 | [开開][门門]
        | [开開][机機] | 恢复 | 注册 ) \ ?[码碼]""",
    re.VERBOSE,
)
_PASSWORD_WORDS = (  # long enough that one slip makes no other word, but for passport
    *("password", "passphrase", "passcode"),
    *("passwort", "kennwort", "wachtwoord", "contraseña"),
)
_LONG_WORD = re.compile(r"[^\W\d_]{7,}")
_POINTS_BACK = re.compile(
    r"""\W* (?:[a-z]+\W+)?
    (?: (?:that|this|it)(?:['’]s|\ is|\ was)\b | above\b | [这這那][个個]?就?是 | 以上 | 上面 )""",
    re.VERBOSE | re.IGNORECASE,
)
_NOT_ABBREVIATED = r"(?<!\b\w)(?<!\b[A-Z][a-z])(?<!\bMrs)"  # e.g. and Dr. end no sentence
_SENTENCE = re.compile(rf".+?(?:[。！？]+|(?:[!?]|{_NOT_ABBREVIATED}\.)[.!?]*(?=\s)|$)")
_FIRST_WORD = re.compile(r"\s*[^\s，。]*")
_IN_HANZI = re.compile(
    rf"""(?:[零〇幺一二三四五六七八九][ -]?){{6,}}
    | (?:(?<![{HANZI}])[{HANZI}]+[@＠] | (?<=\w)[@＠](?=[{HANZI}])) [^\s，。]*""",
    re.VERBOSE,
)
_SYMBOLS = r"#-&*+/<=>@\\^_`{|}~"
_NOT_PINYIN = re.compile(f"[0-9{_SYMBOLS}]")
_DOMAIN = "[.。](?i:com|net|org|edu|gov|cn|io)(?![a-zA-Z])"
_RUNS_ON = re.compile(rf"(?:——|￥)?[0-9{_SYMBOLS}]|[！!][0-9]|{_DOMAIN}|[^\s，]{{0,30}}@")
_RUNS_FROM = re.compile(rf"(?:[{_SYMBOLS}]|@[^\s，]*)\Z")
_FOREIGN_WORD = UnicodePattern(f"(?:(?![{HANZI}]){WORD_CHARACTER})+", for_ascii=r"\w+")
_NOT_SPACE = re.compile(r"\S+")


def without_secrets(text: str) -> str:
    """The text at its own length, with `MASK` over whatever may be secret."""
    if _mentions_secret(text):
        text = _without_mentions(text)
    return _CHUNK.sub(_mask_unless_plain, _IN_HANZI.sub(_mask, text))


def without_foreign_words(text: str, stop: int) -> str:
    """Masks the words that begin before `stop`, which are not the user's own."""
    if stop <= 0:
        return text
    pattern = _FOREIGN_WORD.suited_to(text)
    word = pattern.match(text, stop - 1)
    stop = word.end() if word else stop
    return pattern.sub(_mask, text[:stop]) + text[stop:]


def is_garbled(text: str, start: int, stop: int) -> bool:
    """A password or an address typed as pinyin turns into hanzi among digits and symbols."""
    return bool(
        _NOT_PINYIN.search(text, start, stop)
        or _RUNS_ON.match(text, stop)
        or _RUNS_FROM.search(text, max(0, start - 30), start)
    )


def _mentions_secret(text: str) -> bool:
    text = unicodedata.normalize("NFKC", text).replace("İ", "i").lower()  # full-width letters too
    return bool(_MENTION.search(text)) or any(map(_is_misspelt_password, _LONG_WORD.findall(text)))


@lru_cache(1 << 10)
def _is_misspelt_password(word: str) -> bool:
    word = word.removesuffix("s")
    return word != "passport" and any(
        word in one_edit(meant, alphabet=word)
        for meant in _PASSWORD_WORDS
        if abs(len(meant) - len(word)) < 2 and len({*meant} - {*word}) < 2
    )


def _without_mentions(text: str) -> str:
    """Masks each sentence that mentions a secret, the word after it, and the next line.

    After "That is my password" and the like, the sentence before goes too.
    """
    parts: list[str] = []
    is_next_line, previous = False, 0  # the place in `parts` of the last sentence
    for line in text.split("\n"):
        is_mentioned = is_next_sentence = False
        for sentence in _SENTENCE.findall(line):
            mentions = _mentions_secret(sentence)
            hidden = len(sentence) if mentions or is_next_line else 0
            if is_next_sentence and not hidden and (word := _FIRST_WORD.match(sentence)):
                hidden = word.end()
            if mentions and parts and _POINTS_BACK.match(sentence):
                parts[previous] = _NOT_SPACE.sub(_mask, parts[previous])
            previous = len(parts) if sentence.strip() else previous
            parts.append(_NOT_SPACE.sub(_mask, sentence[:hidden]) + sentence[hidden:])
            is_next_sentence, is_mentioned = mentions, is_mentioned or mentions
        parts.append("\n")
        is_next_line = is_mentioned if line.strip() else is_next_line
    return "".join(parts[:-1])


def _mask(match: re.Match[str]) -> str:
    return MASK * len(match[0])


def _mask_unless_plain(match: re.Match[str]) -> str:
    return chunk if len(chunk := match[0]) < CONTEXT and _is_plain(chunk) else MASK * len(chunk)


@lru_cache(1 << 10)
def _is_plain(chunk: str) -> bool:
    if not any(map(str.isalnum, chunk)):
        return True
    chunk = unicodedata.normalize("NFC", chunk)
    chunk = _LETTER_GROUP.suited_to(chunk).sub("ä", _STOP.suited_to(chunk).sub(".", chunk))
    is_short = len(chunk) < _LONGEST_CHUNK
    return is_short and bool(_PLAIN.fullmatch(chunk)) and not _RANDOM_LETTERS.search(chunk)
