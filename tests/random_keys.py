"""A typist who presses keys at random in several text fields, and checks what each one does."""

import random
from collections import deque
from contextlib import contextmanager
from string import ascii_letters, digits, punctuation

from keystrokes import TextBox, keys_of

from predictor import Predictor
from predictor.input.punctuation import full_width

MODES = ("chinese", "english", "auto")
PIECES = """
    nihao shi de women jintian tianqi xuqiudepaiqi zhongguo xi'an lve zhrmghg mingtain weixiao riqi
    wozaiyongpython mima the thank you very Hello don't password www. .com ann@ http:// README.md
    user_id v1.5 v300 P0 K8s 3.14 12:30 main() 1.
"""
PICKS = [*"      1123459[]=-", "tab", "tab", "m-1", "m-2", "m-9", "m-0", "enter", "right"]
MENDS = ["<s-tab>2", "<s-tab><s-tab>1", "<c-left><down> ", "<c-right><right>=3", "<s-tab><escape>"]
UNUSUAL = "é好，😊ßİ\u0301\u3000²٣"
_LONGEST_TEXT = 3_000  # after which it is sent, so that the fields themselves take no more memory


class RandomTypist:
    def __init__(self, predictors, seed):
        self.pressed = 0
        self._rng = random.Random(seed)
        self._recent = deque(maxlen=60)
        self._boxes = [
            TextBox(*predictors),
            TextBox(*predictors, mode="auto"),
            TextBox(*predictors, mode="auto", eager=False, learn="picks", fit=lambda *_: 3),
        ]
        self._box = self._boxes[0]
        keymap = self._box.context.keymap
        self._named = sorted({*keymap.composing, *keymap.direct, "f5", "insert"})

    def press_until(self, total):
        while self.pressed < total:
            try:
                if self._rng.random() < 0.06:
                    self._interrupt()
                for key in self._next_keys():
                    self._press(key)
            except Exception as error:
                error.add_note(f"at key {self.pressed:,}, after {[*self._recent]}")
                raise

    def _next_keys(self):
        rng = self._rng
        if rng.random() < 0.0005:  # a key that is held down, past the longest composition
            return rng.choice(ascii_letters + "'.1") * 300
        kinds = [
            (35, rng.choice(PIECES.split())),
            (22, [rng.choice(PICKS)]),
            (18, rng.choices(ascii_letters + digits + punctuation + UNUSUAL, k=2)),
            (14, [rng.choice(self._named)]),
            (6, ["backspace"] * rng.randint(1, 6)),
            (5, keys_of(rng.choice(MENDS))),
        ]
        weights, keys = zip(*kinds, strict=True)
        return rng.choices(keys, weights)[0]

    def _press(self, key):
        box = self._box
        shown, before, written = box.update, box.before, _written(box)
        self._recent.append(key)
        self.pressed += 1
        update = box.type([key]).update
        assert update.erase <= len(before)
        assert 0 <= update.preedit_cursor <= len(update.preedit)
        assert 0 <= update.highlight < max(1, len(update.candidates))
        assert all(word.stop <= len(update.preedit) for _, word in update.marks)
        assert box.before[-20:] == box.context.text_before[-20:], "the context is out of step"
        if len(key) == 1:
            assert _had_effect(key, shown, written, box), f"{key!r} was lost after {shown}"

    def _interrupt(self):
        """What happens between keys: the focus, the cursor, the text or the mode changes."""
        rng, box = self._rng, self._box
        event = rng.choice(["focus", "jump", "delete", "paste", "mode", "send"])
        self._recent.append(event.upper())
        if event == "mode":
            box.apply(box.context.set_mode(rng.choice(MODES)))
            return
        if event in ("focus", "send") or rng.random() < 0.5:
            box.apply(box.context.finish(pause=event not in ("focus", "send")))
        if event == "focus":
            self._box = box = rng.choice(self._boxes)
        elif event == "jump":
            text, at = box.text, rng.choice([rng.randint(0, len(box.text)), len(box.text)])
            box.before, box.after = text[:at], text[at:]
        elif event == "delete":
            box.before = box.before[: -rng.randint(1, 12)]
        elif event == "paste":
            box.before += rng.choice(["今天天气真不错。", "see you\n", "密码：", UNUSUAL])
        elif rng.random() < 0.2 or len(box.text) > _LONGEST_TEXT:
            box.before = box.after = ""
        box.apply(box.context.set_text_before(box.before, box.after))


def _written(box):
    """All before the cursor. The preedit would not do, as it shows slips already corrected."""
    if not box.update.preedit:
        return box.before
    composition = box.context._session.composition
    return box.before + composition.picked + composition.keys[: composition.cursor]


def _had_effect(key, shown, earlier, box):
    """Whether a character was typed, or picked a candidate, or did what it is bound to."""
    update, written = box.update, _written(box)
    if key == " ":  # it may also end a mend, or stand for the space that came with a word
        is_same = (written, update.preedit, update.focus) == (earlier, shown.preedit, shown.focus)
        return not is_same or earlier.endswith(" ")
    if shown.preedit:
        if key in digits and shown.digits_pick and 0 < int(key) <= len(shown.candidates):
            return shown.candidates[int(key) - 1].text in box.before + update.preedit
        if key in "-=" and update.preedit == shown.preedit:
            return bool(update.candidates)  # a page was turned, or there was none to turn to
        if key in "[]":
            return written != earlier
        if shown.preedit_cursor < len(shown.preedit) and key.isalpha() and not update.preedit:
            return key in written[-len(shown.preedit) - 1 :]  # it made the letters English
    forms = (key, full_width(key, ""), *{'"': "”", "'": "’"}.get(key, ""))
    return written != earlier and written.endswith(forms)


@contextmanager
def learning_typist(store, seed, settings=None):
    with (
        Predictor.load("zh", user=store, settings=settings) as zh,
        Predictor.load("en", user=store, settings=settings) as en,
    ):
        yield RandomTypist([zh, en], seed)
