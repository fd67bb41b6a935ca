"""Each run tests the code as it is on disk now, though Python keeps whatever it has once imported."""

import importlib
import sys
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple


class _Import(NamedTuple):
    """A module that a run found in its own folders."""

    harness: Hashable
    file: Path
    modified: int | None


_imported: dict[str, _Import] = {}


@contextmanager
def importing_afresh(harness: Hashable, project: Path | None) -> Iterator[None]:
    """Forget what earlier runs imported, if it has been edited since or was another harness's.

    The folders that the run puts on `sys.path` are taken off again. What the user imported is left alone.
    """
    if any(earlier.harness != harness or earlier.modified != _modified(earlier.file) for earlier in _imported.values()):
        for name in _imported:
            sys.modules.pop(name, None)
        _imported.clear()
    importlib.invalidate_caches()
    path_before = list(sys.path)
    modules_before = set(sys.modules)
    if project:
        sys.path.append(str(project))
    try:
        yield
    finally:
        added_folders = [Path(entry) for entry in Counter(sys.path) - Counter(path_before)]
        sys.path[:] = path_before
        for name in sys.modules.keys() - modules_before:
            file = Path(getattr(sys.modules[name], "__file__", None) or "")
            if any(_was_found_in(folder, name, file) for folder in added_folders):
                _imported[name] = _Import(harness, file, _modified(file))


def _was_found_in(folder: Path, module: str, file: Path) -> bool:
    """Lying below the folder is not enough: a virtual environment may lie there too."""
    package = module.partition(".")[0]
    return file == folder / f"{package}.py" or folder / package in file.parents


def _modified(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None
