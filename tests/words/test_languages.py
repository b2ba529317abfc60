"""Models of the user's own text, in eight languages. The sentences are model-written."""

import subprocess
import sys

import pytest
from pages import texts
from stores import on_disk

from predictor import Predictor, train

ZWSP = "\u200b"
TEXTS = {
    "french": "Je veux une orange.|Elle vient d'écrire à l'école.|Un écran montre une île.",
    "german": "Die Straße ist schön.|Wir gehen über die Straße.|Viele Grüße aus Köln.",
    "turkish": "İyi akşamlar.|Hava çok iyi.|Bu ışık az.|Işık yandı.|İşçi İzmir'de.|Irmak aktı.",
    "russian": "Большое спасибо за помощь.|Спасибо, ещё увидимся.",
    "hindi": "मुझे हिन्दी पसंद है।|यह किताब अच्छी है।",
    "khmer": "ខ្ញុំ ស្រឡាញ់ ភាសា ខ្មែរ។|ខ្ញុំ ទៅ សាលារៀន។".replace(" ", ZWSP),
    "thai": "ฉันไปโรงเรียนทุกวัน|โรงเรียนอยู่ใกล้บ้าน|วันนี้อากาศดี",
    "japanese": "ありがとうございます。|わたしは学校へ行きます。|コーヒーをください。",
}


@pytest.fixture
def load(tmp_path):
    def load(language, unit=None, user=None):
        unit = unit or ("char" if language in ("thai", "japanese") else "word")
        path = tmp_path / f"{language}-{unit}.trie"
        train(TEXTS[language].split("|"), 4, unit, queries=False, output=path)
        return Predictor.load(path, user=user)

    return load


def taken(text, suggestion):
    return text[: len(text) - suggestion.replaces] + suggestion.text


@pytest.mark.parametrize(
    ("language", "typed", "result"),
    [
        ("french", "un jus d'oran", "un jus d'orange"),
        ("french", "un jus d’oran", "un jus d’orange"),
        ("french", "sur l'écra", "sur l'écran"),
        ("french", "pour l'écri", "pour l'écrire"),
        ("french", "à l'ec", "à l'école"),
        ("french", "L'il", "L'île"),
        ("french", "L'ÉCRA", "L'ÉCRAN"),
        ("french", "va jusqu'Oran", "va jusqu'Orange"),
        ("german", "Viele gru", "Viele Grüße"),
        ("german", "die STRA", "die STRASSE"),
        ("german", "gehen u\u0308", "gehen über"),
        ("turkish", "İy", "İyi"),
        ("turkish", "iy", "İyi"),
        ("turkish", "çok iy", "çok iyi"),
        ("turkish", "İY", "İYİ"),
        ("turkish", "Iş", "Işık"),
        ("turkish", "İş", "İşçi"),
        ("turkish", "IŞI", "IŞIK"),
        ("turkish", "Bu ış", "Bu ışık"),
        ("turkish", "Bu isik", "Bu ışık"),
        ("turkish", "Bu ırm", "Bu Irmak"),
        ("turkish", "Bu izm", "Bu İzmir'de"),
        ("russian", "❤️спа", "❤️спасибо"),
        ("russian", "Большое сапсибо", "Большое спасибо"),
        ("hindi", "मुझे हि", "मुझे हिन्दी"),
        ("hindi", "यह कितब", "यह किताब"),
        ("khmer", f"ខ្ញុំ{ZWSP}ស្រ", f"ខ្ញុំ{ZWSP}ស្រឡាញ់"),
        ("khmer", f"ភាសា{ZWSP}", f"ភាសា{ZWSP}ខ្មែរ"),
    ],
)
def test_a_word_is_completed(load, language, typed, result):
    assert taken(typed, load(language).complete(typed, 1)[0]) == result


@pytest.mark.parametrize("before", ["ใช้", "อ", "これ", "我用"])
def test_a_word_after_unspaced_text_replaces_none_of_it(en, before):
    assert taken(f"{before}compan", en.complete(f"{before}compan", 1)[0]) == f"{before}company"


def test_no_suggestion_drops_an_article(load):
    french = load("french")
    for typed in ("d'oran", "l'écr", "d'oarn", "l'veu"):
        for suggestion in french.complete(typed, 9) + french.phrases(typed, 9):
            assert taken(typed, suggestion).lower().startswith(typed[:2])


def test_a_turkish_sentence_opens_with_the_same_word(load):
    model = load("turkish").model
    assert (model.count("İyi"), model.count("Işık")) == (2, 2)


def test_khmer_is_cut_at_zero_width_spaces_and_written_with_them(load):
    khmer = load("khmer")
    assert khmer.model.tokenize(f"ភាសា{ZWSP}ខ្មែរ។") == ["ភាសា", "ខ្មែរ", "។"]
    assert khmer.phrases(f"ខ្ញុំ{ZWSP}ស្រ", 1)[0].text.startswith(f"ស្រឡាញ់{ZWSP}ភាសា")


def test_an_emoji_is_one_token(en):
    assert en.model.tokenize("so 👍🏽❤️x²") == ["so", "👍🏽", "❤️", "x²"]


@pytest.mark.parametrize(
    ("language", "unit", "typed", "added"),
    [
        ("thai", "char", "โรงเร", "ี"),
        ("hindi", "char", "यह क", "ि"),
        ("japanese", "char", "ありが", "とう"),
        ("japanese", "char", "コーヒ", "ー"),
    ],
)
def test_a_character_model_goes_on(load, language, unit, typed, added):
    assert load(language, unit).complete(typed, 1)[0].text.startswith(added)


def test_no_continuation_stops_before_a_mark(load):
    thai = load("thai")
    line = TEXTS["thai"].partition("|")[0]
    for at in range(1, len(line)):
        for suggestion in filter(None, [*thai.phrases(line[:at]), thai.ghost(line[:at])]):
            assert not (line[:at] + suggestion.text).endswith(("โรงเร", "นท", "กว", "อย", "ใกล"))
    assert not any(text[0] in "ัีุู่้" for text in texts(thai.phrases("ดี ", 30)))


@pytest.mark.parametrize(
    ("language", "word"),
    [
        ("french", "myrtille"),
        ("german", "Zwölfkampf"),
        ("turkish", "kıvılcım"),
        ("russian", "жужелица"),
        ("hindi", "खिड़की"),
        ("khmer", "កុំព្យូទ័រ"),
        ("thai", "ผีเสื้อ"),
        ("japanese", "ぬいぐるみ"),
    ],
)
class TestLearning:
    def test_a_character_model_learns_from_a_document(self, load, language, word):
        model = load(language, "char")
        usual = {s.text: s.prob for s in model.next(word[:3], 99)}
        shown = {s.text: s.prob for s in model.next(word[:3], 2, model.document(f"{word} {word}"))}
        assert shown[word[3]] > usual.get(word[3], 0)

    def test_letters_typed_once_are_offered_and_not_stored(self, load, tmp_path, language, word):
        with load(language, "char", tmp_path / "user.db") as model:
            model.learn(word * 4)
            assert word[3] in texts(model.next(word[:3]))
        assert on_disk(tmp_path / "user.db", "after") == []

    def test_letters_typed_often_are_kept_until_forgotten(self, load, tmp_path, language, word):
        with load(language, "char", tmp_path / "user.db") as model:
            for _ in range(3):
                model.learn(word)
        with load(language, "char", tmp_path / "user.db") as model:
            assert word[3] in texts(model.next(word[:3], 2))
            model.forget(word)
        assert on_disk(tmp_path / "user.db", "after") == []

    def test_an_announced_password_is_never_learned(self, load, tmp_path, language, word):
        with load(language, "char", tmp_path / "user.db") as model:
            for _ in range(3):
                model.learn(f"password: {word}")
        assert on_disk(tmp_path / "user.db", "after") == []


@pytest.mark.parametrize(("language", "word"), [("hindi", "खिड़की"), ("khmer", "កុំព្យូទ័រ")])
def test_a_word_is_learned_with_its_marks(load, tmp_path, language, word):
    with load(language, user=tmp_path / "user.db") as model:
        model.learn(f"{word}{ZWSP}{word}। {word}។")
        assert [(entry.text, entry.uses) for entry in model.entries()] == [(word, 3)]


def test_a_long_run_of_thai_is_not_taken_for_a_key(load, tmp_path):
    with load("thai", user=tmp_path / "user.db") as thai:
        thai.learn(TEXTS["thai"].replace("|", "") * 2 + "ผีเสื้อ")
        assert "ส" in texts(thai.next("ผีเ", 2))


def test_undo_takes_stored_letters_back(load, tmp_path):
    with load("thai", user=tmp_path / "user.db") as thai:
        for _ in range(3):
            thai.learn("zorb")
        thai.undo()
    assert on_disk(tmp_path / "user.db", "after") == []


def test_letters_and_words_share_a_store_and_do_not_mix(load, tmp_path):
    store = tmp_path / "user.db"
    with Predictor.load("en", user=store) as en, load("french", "char", store) as letters:
        for _ in range(3):
            en.learn("Giraffes see a giraffe")
            letters.learn("aж")
    with Predictor.load("en", user=store) as en, load("french", "char", store) as letters:
        assert "ж" not in texts(en.complete("see a ", 20))
        assert all(len(text) == 1 for text in texts(letters.next("a") + letters.next("")))


def test_chinese_and_plain_english_do_not_import_regex():
    script = """
import sys
from predictor import Predictor
zh, en = Predictor.load("zh"), Predictor.load("en")
zh.next("今天"), zh.phrases("今天，"), zh.ghost("中华人民"), en.complete("I don't recieve")
composition = zh.compose("你好", zh.document("今天天气好。"))
composition.type("nihao"), composition.candidates()
sys.exit("regex" in sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
