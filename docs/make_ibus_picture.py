"""Makes ibus.png: a GTK program with IBus's own panel, on a virtual screen.

It needs what `.ci/install-ibus` installs, ImageMagick, and a font with hanzi.
"""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from commands import wait_until
from ibus_screen import Program, Screen

PANEL = "/usr/libexec/ibus-ui-gtk3"
CROP = "-crop", "720x68+0+0", "+repage", "-strip"


def picture(screen: Screen) -> bytes:
    screen.run("import", "-window", "root", *CROP, str(file := screen.home / "screen.png"))
    return file.read_bytes()


with Screen() as screen:
    screen.install()
    screen.run(
        "gsettings", "set", "org.freedesktop.ibus.general", "preload-engines", "['predictor']"
    )
    screen.env["GDK_DPI_SCALE"] = "1.3"
    screen.open(f"--panel={PANEL}", size="720x96")
    wait_until(lambda: "predictor" in screen.run("sh", "-c", "ibus engine 2>&1 || true"))
    program = Program(screen, "gtk3")
    screen.type("mingtianxiawukaihui,taolunxinfangan")
    program.wait_for(text="明天下午开会，", preedit="tao lun xin fang an")
    screen.run("xdotool", "search", "--sync", "--onlyvisible", "--name", "ibus-ui-gtk3")
    still = wait_until(lambda: (seen := picture(screen)) == picture(screen) and seen)
    Path(__file__).with_name("ibus.png").write_bytes(still)
