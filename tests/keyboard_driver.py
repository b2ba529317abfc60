"""Types into a prompt_toolkit application through a pipe, and reads its screen."""

import asyncio
import io
import select
from contextlib import contextmanager

from prompt_toolkit.application import create_app_session
from prompt_toolkit.data_structures import Size
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.output.vt100 import Vt100_Output

ESC, TAB, ENTER, BACKSPACE = "\x1b", "\t", "\r", "\x7f"
UP, DOWN, RIGHT, LEFT, HOME, END = (f"\x1b[{letter}" for letter in "ABCDHF")
DELETE, PAGE_UP, PAGE_DOWN, F8, F9 = (f"\x1b[{number}~" for number in (3, 5, 6, 19, 20))
CTRL_RIGHT, CTRL_LEFT, CTRL_HOME, CTRL_END = (f"\x1b[1;5{letter}" for letter in "CDHF")
F1, F2, SHIFT_TAB = "\x1bOP", "\x1bOQ", "\x1b[Z"
WORDS = "ni hao shi jie zhong guo xi'an zh q lv the Thank you let me kn I 3.14"


def ctrl(letter):
    return chr(ord(letter) & 31)


def alt(key):
    return ESC + key


def sequence_of(key):
    """What a terminal sends for a key of the keystroke table."""
    named = {
        **{"escape": ESC, "tab": TAB, "enter": ENTER, "backspace": BACKSPACE, "delete": DELETE},
        **{"up": UP, "down": DOWN, "left": LEFT, "right": RIGHT, "home": HOME, "end": END},
        **{"pageup": PAGE_UP, "pagedown": PAGE_DOWN, "c-right": CTRL_RIGHT, "s-tab": SHIFT_TAB},
        **{"switch": ctrl("t"), "c-left": CTRL_LEFT, "f9": F9},
    }
    return named.get(key) or {"c-": ctrl, "m-": alt}.get(key[:2], str)(key[-1])


def pasted(text):
    return f"\x1b[200~{text}\x1b[201~"


def random_keys(rng, count):
    """Mostly pinyin and words, among all the other keys but those that leave or save."""
    words = WORDS.split()
    others = [
        *" ,.'\";-=01259?😀é气",
        *(TAB, ENTER, BACKSPACE, BACKSPACE, UP, DOWN, RIGHT, LEFT, HOME, END, DELETE),
        *(PAGE_UP, PAGE_DOWN, CTRL_RIGHT, CTRL_LEFT, CTRL_HOME, CTRL_END, F1, F2, SHIFT_TAB),
        *map(ctrl, "tzywukoxrg"),
        *map(alt, "0129fb#"),
        pasted("今天\r\n\x1b[31m\t\u202e e\u0301\0"),
    ]
    keys = []
    while len(keys) < count:
        keys += rng.choice(words) if rng.random() < 0.3 else [rng.choice([*others, *" " * 8])]
    return keys[:count]


class Keyboard:
    def __init__(self, pipe, runner, columns, rows):
        self.pipe, self.runner, self.written = pipe, runner, io.StringIO()
        self.size = Size(rows, columns)
        self.output = Vt100_Output(self.written, lambda: self.size, "xterm", enable_cpr=False)
        self.task = None

    def start(self, app, running=None):
        async def begin():
            self.task = asyncio.create_task(running or app.run_async(set_exception_handler=False))
            asyncio.get_running_loop().set_exception_handler(lambda _, it: self.faults.append(it))

        self.app, self.faults = app, []
        app.max_render_postpone_time = (
            None  # `_settle` keeps the loop busy, which would delay frames
        )
        self.runner.run(begin())
        self.type("")

    def type(self, *bursts):
        """Each burst arrives at once, and is drawn before the next. It must fit in a pipe."""
        for burst in bursts:
            self.pipe.send_bytes(burst.encode(errors="surrogateescape"))
            self.runner.run(self._settle(burst.endswith(ESC)))
            assert not self.faults
        return self

    def resize(self, columns, rows):
        self.size = Size(rows, columns)
        self.app.invalidate()
        return self.type("")

    @property
    def rows(self):
        cells = self.app.renderer.last_rendered_screen.data_buffer
        return [
            "".join(cells[y][x].char for x in range(self.size.columns)).rstrip()
            for y in range(self.size.rows)
        ]

    @property
    def screen(self):
        return "\n".join(self.rows)

    @property
    def cursor(self):
        screen = self.app.renderer.last_rendered_screen
        return tuple(screen.get_cursor_position(self.app.layout.current_window))

    async def _settle(self, lone_escape):
        drawn = self.app.render_counter
        while lone_escape and self.app.render_counter == drawn:
            await asyncio.sleep(0.01)
        for _ in range(4):
            await asyncio.sleep(0)
            while not self.task.done() and (
                self.app.invalidated or select.select([self.pipe.fileno()], [], [], 0)[0]
            ):
                await asyncio.sleep(0)


@contextmanager
def keyboard(columns=80, rows=24):
    with create_pipe_input() as pipe:
        board = Keyboard(pipe, asyncio.Runner(), columns, rows)
        with create_app_session(pipe, board.output), board.runner:
            yield board
