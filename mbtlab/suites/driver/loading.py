"""Loading the user's adapter from its file."""

import importlib
import sys
import types
from pathlib import Path
from typing import Any

from mbtlab.core.messages import gettext


class Unfit(Exception):
    """The adapter or mapping cannot run these tests at all."""


def load(path: Path, name: str) -> Any:
    """A class or function from a file, which may import its neighbours or be part of a package."""
    path = path.resolve()
    if not path.is_file():
        raise Unfit(gettext("There is no Python file `{path}`.", path=path))
    above_packages = next(folder for folder in path.parents if not (folder / "__init__.py").is_file())
    sys.path.insert(0, str(above_packages))
    if above_packages == path.parent:
        module = _run_as_module(path)
    else:
        sys.path.append(str(path.parent))
        module = importlib.import_module(".".join(path.relative_to(above_packages).with_suffix("").parts))
    if not hasattr(module, name):
        raise Unfit(gettext("`{file}` defines no `{name}`.", file=path.name, name=name))
    return getattr(module, name)


def _run_as_module(path: Path) -> types.ModuleType:
    """The file is compiled afresh, since cached bytecode could miss a quick edit."""
    name = path.stem
    if name in sys.modules and getattr(sys.modules[name], "__file__", None) != str(path):
        name = f"adapter_{name}"  # an adapter called `queue.py` must not replace Python's own
    module = types.ModuleType(name)
    module.__file__ = str(path)
    sys.modules[name] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module
