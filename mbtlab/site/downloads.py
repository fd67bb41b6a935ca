"""What a site needs from outside. It comes through pip and npm, with the user's own settings, and is cached."""

import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.course.records import fingerprint

# These versions belong together, and with that of jupyterlite-core: the kernel names its Pyodide, which names the
# Python and the platform. `static/` builds on the kernel's classes, and on the text of HiGHS's loader.
NPM_PACKAGES = ("pyodide@314.0.8", "@viz-js/viz@3.31.0", "highs@1.15.4")
KERNEL = "jupyterlite-pyodide-kernel==0.8.8"
PYTHON_VERSION = "3.14"
_PLATFORM = "pyemscripten_2026_0_wasm32"
COMPILED = {"numpy": "numpy==2.6.0", "z3-solver": "z3-solver==5.3.3.0"}
"""The libraries whose native code is published for browsers."""


def cached(kind: str, key: object, make: Callable[[Path], object]) -> Path:
    """A folder that `make` fills once for each key. One that was cut short is never taken for finished."""
    cache = user_cache_path("mbtlab", appauthor=False) / "site"
    folder = cache / f"{kind}-{fingerprint(repr(key).encode())}"
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f".{folder.name}.lock"):  # a build that needs the same waits for it, and does not repeat it
        if not folder.is_dir():
            with tempfile.TemporaryDirectory(dir=cache, prefix=".draft-", ignore_cleanup_errors=True) as scratch:
                draft = Path(scratch, kind)
                draft.mkdir()
                make(draft)
                draft.rename(folder)
    return folder


def program(name: str) -> str:
    """The path of `npm` or `node`."""
    path = shutil.which(name)
    if not path:
        message = gettext("Building a site needs `{program}`, which is not on PATH. Install Node.js 20 or later.")
        raise MbtError(message.format(program=name))
    return path


def run(name: str, command: Sequence[str | Path], folder: Path) -> None:
    """Run a tool in a folder. If it fails, the error ends with its last words."""
    done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
    if done.returncode:
        last_lines = (done.stdout + done.stderr).decode(errors="replace").strip().splitlines()[-12:]
        message = gettext("The site cannot be built, since {program} failed:", program=name)
        raise MbtError("\n".join([message, *last_lines]))


def node_modules() -> Path:
    def install(folder: Path) -> None:
        (folder / "package.json").write_text("{}")  # or npm would look for a project further up
        options = ["--no-audit", "--no-fund", "--no-package-lock", "--ignore-scripts"]
        run("npm", [program("npm"), "install", *options, *NPM_PACKAGES], folder)

    return cached("npm", NPM_PACKAGES, install) / "node_modules"


def wheel(requirement: str) -> Path:
    """The folder of an unpacked wheel for browsers."""

    def download(folder: Path) -> None:
        target = ["--only-binary=:all:", f"--platform={_PLATFORM}", f"--python-version={PYTHON_VERSION}"]
        run("pip", [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", *target, requirement], folder)
        (file,) = folder.glob("*.whl")
        with zipfile.ZipFile(file) as archive:
            archive.extractall(folder)
        file.unlink()

    return cached("wheel", (requirement, _PLATFORM), download)


def kernel_extension() -> Path:
    """JupyterLite's Python kernel. It is not installed, since JupyterLab would then try to load it too."""
    return next(wheel(KERNEL).glob("*.data/data/share/jupyter/labextensions/*/*"))
