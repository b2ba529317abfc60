"""Makes the engine known to this user's ibus-daemon.

The daemon takes its components from the system's cache if that is fresh, else from the user's
cache if that is, and else from IBUS_COMPONENT_PATH, which replaces the system's folder.
"""

import os
import re
import shlex
import shutil
import subprocess
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_cache_path, user_config_path, user_data_path

from ...errors import PredictorError, missing_extra
from ...files.atomic import replacing
from . import sources
from .component import ENGINE, component_xml

_SYSTEM_CACHE = Path("/var/cache/ibus/bus/registry")
_PATH = "IBUS_COMPONENT_PATH"


def install() -> str:
    if find_spec("jeepney") is None:
        raise missing_extra("the IBus engine", "ibus")
    if not shutil.which("ibus"):
        raise PredictorError("IBus is not installed; install your system's ibus package first")
    component, environment, _ = _files()
    known = os.environ.get(_PATH, str(_system_folder())).split(":")
    path = ":".join(dict.fromkeys([*known, str(component.parent)]))
    _write(component, component_xml())
    # systemd reads this at login, and starts GNOME's daemon. It expands $ even within quotes.
    quoted = re.sub(r'["\\`]', r"\\\g<0>", path).replace("$", "$$")
    _write(environment, f'{_PATH}="{quoted}"\n')
    # With this, a daemon that lacks the variable finds the engine too.
    cached = subprocess.run(
        ["ibus", "write-cache"], env=os.environ | {_PATH: path}, capture_output=True
    )
    lines = [f"Wrote {component}", f"Wrote {environment}"]
    copy = shlex.join(["sudo", "cp", str(component), f"{_system_folder()}/"])
    if _SYSTEM_CACHE.exists() or cached.returncode:
        lines += ["IBus reads only the system's list of engines here. Run:", f"  {copy}"]
    lines += ["Now run this, or log out and in:", "  ibus restart"]
    if not sources.add():
        lines += [
            "Then add Chinese > Predictor: on GNOME in Settings > Keyboard > Input Sources,",
            "and elsewhere in ibus-setup > Input Method.",
        ]
    return "\n".join([*lines, "Super-Space then switches to it."])


def uninstall() -> str:
    component, environment, cache = _files()
    sources.remove()
    found = [file for file in (component, environment) if file.exists()]
    for file in [*found, cache] if found else []:  # the daemon makes its cache again
        file.unlink(missing_ok=True)
        with suppress(OSError):
            file.parent.rmdir()
            if file == cache:  # it lies two folders deep
                file.parent.parent.rmdir()
    lines = [f"Removed {file}" for file in found]
    if (copy := _system_folder() / component.name).exists():
        lines += ["Remove the system's copy:", f"  sudo rm {shlex.quote(str(copy))}"]
    if not lines:
        return "The IBus engine was not installed."
    return "\n".join([*lines, "Now run this, or log out and in:", "  ibus restart"])


def _files() -> tuple[Path, Path, Path]:
    """The component, the file that sets the variable, and IBus's cache."""
    return (
        user_data_path("ibus-predictor") / f"{ENGINE}.xml",
        user_config_path("environment.d") / "60-ibus-predictor.conf",
        user_cache_path("ibus") / "bus" / "registry",
    )


def _system_folder() -> Path:
    prefix = Path(shutil.which("ibus") or "/usr/bin/ibus").resolve().parents[1]
    return prefix / "share" / "ibus" / "component"


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as file:
        file.write(text.encode())
