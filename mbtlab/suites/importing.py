"""Each run tests the code as it is on disk now, though Python keeps whatever it has once imported."""

import importlib
import sys
from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path

_imported: dict[str, tuple[Hashable, Path, int | None]] = {}
"""The modules that runs found in their own folders: for which harness, in which file, and when that had changed."""


@contextmanager
def importing_afresh(harness: Hashable, project: Path | None) -> Iterator[None]:
    """Forget what earlier runs imported, if it has been edited since or was another harness's.

    The folders that the run puts on `sys.path` are taken off again. What the user imported is left alone.
    """
    if any((owner, changed) != (harness, _changed(file)) for owner, file, changed in _imported.values()):
        while _imported:
            sys.modules.pop(_imported.popitem()[0], None)
    importlib.invalidate_caches()
    path, known = list(sys.path), set(sys.modules)
    sys.path += [str(project)] if project else []
    try:
        yield
    finally:
        folders = [Path(entry) for entry in Counter(sys.path) - Counter(path)]
        sys.path[:] = path
        for name in sys.modules.keys() - known:
            file, top = Path(getattr(sys.modules[name], "__file__", None) or ""), name.partition(".")[0]
            if any(file == folder / f"{top}.py" or folder / top in file.parents for folder in folders):
                _imported[name] = harness, file, _changed(file)


def _changed(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None
