"""Puts a site together, and writes it to its folder.

| In the site | What it is |
|---|---|
| `index.html` | The front page |
| `lab/`, `build/`, `extensions/`, `api/`, `files/` | JupyterLite, and the course as its file browser shows it |
| `kernel/` | Pyodide, Graphviz, HiGHS, the packs, the course as Python sees it, and the lessons' saved outputs |
| `kernel/site.json` | The address of each of those, which changes with its content, and the texts of the scripts |
"""

import json
import re
from collections.abc import Callable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import quote

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, language
from mbtlab.core.pictures.markup import environment
from mbtlab.course.copying import FOLDERS, START_PAGE, copy_course, read_record, write_record
from mbtlab.course.lessons import read_lesson
from mbtlab.course.progress import progress
from mbtlab.course.records import WRITTEN, fingerprint, fingerprint_of, read_json, write_generated
from mbtlab.site import downloads
from mbtlab.site.packs import Pack, files_in, packed, packs, zipped
from mbtlab.site.saved_outputs import saved_outputs
from mbtlab.site.shell import STATIC, shell

_FROM_NPM = {
    "pyodide/pyodide.js": "pyodide/pyodide.mjs",  # some web servers do not know `.mjs` for a script
    "pyodide/pyodide.asm.js": "pyodide/pyodide.asm.mjs",
    "pyodide/pyodide.asm.wasm": "pyodide/pyodide.asm.wasm",
    "graphviz.js": "@viz-js/viz/dist/viz.js",
    "highs.js": "highs/build/highs.js",
    "highs.wasm": "highs/build/highs.wasm",
    "highs.LICENSE.txt": "highs/LICENSE",
}
INDEX = "kernel/site.json"
_UNVERSIONED = re.compile(
    r"(lab/)?(index\.html|jupyter-lite\.json)|(api|files|extensions/mbtlab)/[^.].*|build/schemas/all.*"
    r"|kernel/(.*worker\.js|pyodide/.*\.wasm)"
)
"""The files whose address stays the same when their content changes. A page fetches them afresh after an update."""
_OF_THE_HOST = ("CNAME", "README.md", "LICENSE")
"""What a new repository for GitHub Pages may hold already, besides hidden files."""


def build(folder: Path, release: Path | None, report: Callable[[str], None], *, for_room: bool = False) -> int:
    """Build the site of a release, or with none of the built-in course. Gives its size in bytes.

    The pages of a site `for_room` send the learner's answers to the room that serves it.
    """
    _require_own_folder(folder)
    downloads.program("npm")
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        course = Path(scratch).resolve()
        _copy_course(course, release)
        report(gettext("Fetching and compiling Python for browsers, and running the lessons. This can take minutes."))
        with ThreadPoolExecutor(1) as meanwhile:
            outputs = meanwhile.submit(saved_outputs, course)
            libraries = packs(course)
            files = shell(course)
        files |= _kernel(course, libraries, outputs.result())
        files["index.html"] = _front_page(course, for_room).encode()
        files[INDEX] = _index(course, libraries, files, for_room)
        files[".nojekyll"] = b""  # or GitHub Pages would leave out the files whose names start with `_`

    _remove_outdated(folder, files)
    for note in write_generated(folder, files):
        report(note)
    return sum(map(len, files.values()))


def _require_own_folder(folder: Path) -> None:
    """All that the folder holds will be published, so it must be a site's alone."""
    if folder.is_file():
        raise MbtError(gettext("This is a file. Name a folder for the site."), file=str(folder))
    if folder.is_dir() and INDEX not in read_json(folder / WRITTEN):
        others = [path.name for path in folder.iterdir() if path.name[0] != "." and path.name not in _OF_THE_HOST]
        if others:
            message = gettext("This folder holds other things, such as {name}. Name a new one.", name=min(others))
            raise MbtError(message, file=str(folder))
    for above in (folder.resolve(), *folder.resolve().parents):
        if above.name in FOLDERS and (above.parent / START_PAGE).is_file():
            message = gettext("A site cannot lie among a course's own files. Name a folder outside them.")
            raise MbtError(message, file=str(folder))


def _copy_course(course: Path, release: Path | None) -> None:
    copy_course(course, release)
    record = read_record(course)
    record.pop("follows", None)  # a path of this machine
    write_record(course, record)


def _kernel(course: Path, libraries: list[Pack], outputs: Mapping[str, bytes]) -> dict[str, bytes]:
    """The folder `kernel`."""
    modules = downloads.node_modules()
    files = {name: (modules / source).read_bytes() for name, source in _FROM_NPM.items()}
    files["worker.js"] = (STATIC / "worker.js").read_bytes()
    files["jupyterlite-worker.js"] = next(downloads.kernel_extension().glob("static/comlink.worker.*.js")).read_bytes()
    files["course.pack"] = packed(zipped(files_in(course)))
    files |= {pack.file: pack.content for pack in libraries}
    files |= {f"outputs/{lesson}.json": content for lesson, content in outputs.items()}
    return {f"kernel/{name}": content for name, content in files.items()}


def _index(course: Path, libraries: list[Pack], files: Mapping[str, bytes], for_room: bool) -> bytes:
    """What the scripts need to know of the site. Browsers never take it from their cache."""
    versions = {name: fingerprint(content) for name, content in sorted(files.items())}
    in_kernel = {name.removeprefix("kernel/"): versions[name] for name in files if name.startswith("kernel/")}
    pyodide_lock = downloads.node_modules() / "pyodide" / "pyodide-lock.json"
    site = {
        "build": fingerprint(repr(versions).encode()),
        "addresses": {name: f"{quote(name)}?{version}" for name, version in in_kernel.items()},
        "unversioned": ["./", *(quote(name) for name in files if _UNVERSIONED.fullmatch(name))],
        "packs": {module: pack.file for pack in libraries for module in pack.modules},
        "pyodide": json.loads(pyodide_lock.read_bytes())["info"],
        "notebooks": sorted(path.relative_to(course).as_posix() for path in course.rglob("*.ipynb")),
        "start": START_PAGE,
        "room": for_room,
        "language": language(),
        "texts": _texts(),
    }
    return json.dumps(site).encode()


def _texts() -> dict[str, str]:
    """What the scripts say. They fill in the places themselves."""
    return {
        "kernel": gettext("Python in this browser"),
        "starting": gettext("Starting Python in your browser…"),
        "failed": gettext("Python could not start. Check your connection and reload the page. {cause}"),
        "unsaved": gettext(
            "This browser could not store {file}. Before you close this page, download your work on the start page."
        ),
        "missing": gettext("This course has no {file}, so here is its start page."),
        "renewed": gettext("Kept your {file}; the new version is {new}."),
        "room": gettext("Room"),
        "sent": gettext("The room has your answers."),
        "sending": gettext("Sending your answers…"),
        "cut": gettext("The room cannot be reached. Your answers are saved here, and are sent once it is back."),
        "refused": gettext("The room did not take {file}. {cause}"),
        "large": gettext("It is too large. Shorten your answers."),
        "stranger": gettext("This room does not know you. Reload the page to join it."),
    }


def _front_page(course: Path, for_room: bool) -> str:
    with chdir(course):
        items = progress().items
    template = environment(Path(__file__).with_name("templates")).get_template("front.html")
    return template.render(
        title=read_lesson(course / START_PAGE).title,
        start=START_PAGE,
        items=items,
        for_room=for_room,
        language=language(),
    )


def _remove_outdated(folder: Path, files: Mapping[str, bytes]) -> None:
    """Take away what an earlier build wrote and this one does not, such as the solutions."""
    for name, as_written in read_json(folder / WRITTEN).items():
        path = folder / name
        if name not in files and folder.resolve() in path.resolve().parents and fingerprint_of(path) == as_written:
            path.unlink()
