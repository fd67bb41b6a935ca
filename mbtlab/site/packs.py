"""The Python of a site, as packs: one for each library, which a page fetches when that is first imported.

A library is taken from this very installation, so the browser runs the versions that the author runs. Its native
speed-ups are left out. All is compiled beforehand, since that is most of what an import would cost.

A pack is an uncompressed zip inside a gzip, which a browser can open without Python. Only the standard library is an
ordinary zip, since Pyodide imports from it as it is.
"""

import gzip
import io
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from importlib import metadata
from pathlib import Path, PurePosixPath
from typing import NamedTuple, TypeAlias

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from mbtlab.course.records import fingerprint
from mbtlab.site import downloads, translations

Files: TypeAlias = Mapping[str, bytes]
"""By relative path."""

_PACKAGE = Path(__file__).parents[1]
_NOT_SERVED = re.compile(r"material/|locale/|room/|site/static/")
_LIBRARIES = (
    "anywidget",
    "chardet",
    "graphviz",
    "ipywidgets",
    "jinja2",
    "lark",
    "markdown-it-py",
    "mdit-py-plugins",
    "networkx",
    "openpyxl",
    "polib",
    "pyyaml",
)
"""What lessons and exercises import of mbtlab's dependencies. What these need in turn is found."""
_NOT_NEEDED = ("jedi", "jupyterlab-widgets", "widgetsnbextension")
"""Completion works without the first, and the others are scripts for the page."""
_NATIVE_OR_UNUSED = (".so", ".pyd", ".dll", ".dylib", ".pyc", ".pyi", ".pxd", ".pyx", ".c", ".h", ".a", ".map")
_BROWSER = {"sys_platform": "emscripten", "platform_system": "Emscripten", "os_name": "posix", "extra": ""}
_STANDARD_LIBRARY = "python"


class Pack(NamedTuple):
    file: str
    modules: list[str]
    """The names under which it is imported."""
    content: bytes


def packs(course: Path) -> list[Pack]:
    sources = {"mbtlab": own_files(course), "pyodide-kernel": _kernel_files()}
    for name, requirement in downloads.COMPILED.items():
        sources[name] = _compiled_library(downloads.wheel(requirement))
    for name, distribution in _installed(_LIBRARIES).items():
        sources[name] = _installed_files(distribution)

    zips = {name: zipped(files) for name, files in sources.items()}
    zips[_STANDARD_LIBRARY] = (downloads.node_modules() / "pyodide" / "python_stdlib.zip").read_bytes()
    # mbtlab changes more often than its libraries, so it is compiled and cached apart.
    compiled = _compile({"mbtlab": zips.pop("mbtlab")}) | _compile(zips)
    standard_library = Pack(f"packs/{_STANDARD_LIBRARY}.zip", [], compiled.pop(_STANDARD_LIBRARY))
    others = [
        Pack(f"packs/{name}.pack", _modules(sources[name]), packed(content)) for name, content in compiled.items()
    ]
    return [standard_library, *others]


def packed(uncompressed_zip: bytes) -> bytes:
    return gzip.compress(uncompressed_zip, compresslevel=6, mtime=0)


def zipped(files: Files) -> bytes:
    """The same files always give the same bytes."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name in sorted(files):
            archive.writestr(zipfile.ZipInfo(name), files[name])
    return content.getvalue()


def files_in(folder: Path) -> dict[str, bytes]:
    paths = (path for path in sorted(folder.rglob("*")) if path.is_file() and "__pycache__" not in path.parts)
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def own_files(course: Path) -> Files:
    """Without the built-in course and its whole catalogues, which hold its solutions."""
    files = {name: content for name, content in files_in(_PACKAGE).items() if not _NOT_SERVED.match(name)}
    files |= translations.catalogues(course)
    return {f"mbtlab/{name}": content for name, content in files.items()}


def _kernel_files() -> Files:
    """The Python half of JupyterLite's kernel, and its stand-in for ipykernel."""
    files: dict[str, bytes] = {}
    wheels = downloads.kernel_extension() / "static" / "pypi"
    for path in [*wheels.glob("pyodide_kernel-*.whl"), *wheels.glob("ipykernel-*.whl")]:
        with zipfile.ZipFile(path) as archive:
            files |= {name: archive.read(name) for name in archive.namelist()}
    return files


def _compiled_library(wheel: Path) -> Files:
    """Z3's wheel has its library twice: the second has a number after `.so`."""
    files = files_in(wheel)
    return {name: files[name] for name in files if name.endswith(".so") or (_is_used(name) and ".so." not in name)}


def _installed(names: Iterable[str]) -> dict[str, metadata.Distribution]:
    """These libraries, and all that they need in a browser."""
    found: dict[str, metadata.Distribution] = {}
    waiting = list(names)
    while waiting:
        name = canonicalize_name(waiting.pop())
        if name not in found and name not in _NOT_NEEDED:
            found[name] = metadata.distribution(name)
            waiting += _needs(found[name])
    return found


def _needs(distribution: metadata.Distribution) -> Iterator[str]:
    for requirement in map(Requirement, distribution.requires or ()):
        if not requirement.marker or requirement.marker.evaluate(_BROWSER):
            yield requirement.name


def _installed_files(distribution: metadata.Distribution) -> Files:
    return {path.as_posix(): path.read_binary() for path in distribution.files or () if _is_used(path.as_posix())}


def _is_used(name: str) -> bool:
    path = PurePosixPath(name)
    if path.parts[0].endswith(".dist-info"):  # its other files may name this machine's paths
        return path.name == "METADATA" or "licen" in name.lower()
    return not {"..", "tests", "labextension", "nbextension"} & set(path.parts) and path.suffix not in _NATIVE_OR_UNUSED


def _modules(files: Files) -> list[str]:
    return sorted({name.split("/")[0].removesuffix(".py") for name in files if name.endswith(".py")})


def _compile(zips: Mapping[str, bytes]) -> dict[str, bytes]:
    """The zips with their Python compiled by the browser's own version of it, which Node.js runs."""
    script = Path(__file__).with_name("static") / "compile.mjs"

    def compile_in(folder: Path) -> None:
        for name, content in zips.items():
            (folder / f"{name}.zip").write_bytes(content)
        shutil.copy(script, folder)
        pyodide = downloads.node_modules() / "pyodide" / "pyodide.mjs"
        downloads.run("Node.js", [downloads.program("node"), script.name, pyodide.as_uri()], folder)

    contents = {name: fingerprint(content) for name, content in zips.items()}
    folder = downloads.cached("packs", (contents, downloads.NPM_PACKAGES, script.read_bytes()), compile_in)
    return {name: (folder / f"{name}.zip").read_bytes() for name in zips}
