"""JupyterLite itself: JupyterLab as static files, with the course in its file browser and our extension in it."""

import json
import shutil
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path
from tempfile import TemporaryDirectory

from mbtlab.core.messages import gettext
from mbtlab.course.translating.jupyter import lab_settings
from mbtlab.site import downloads, translations
from mbtlab.site.packs import files_in

STATIC = Path(__file__).with_name("static")
_SCRIPTS = ("files.js", "kernel.js", "notebooks.js", "extension.js", "room.js")
"""They are joined into one, which is our extension."""
_UNUSED = (
    "audio",
    "cell-toolbar",
    "celltags",
    "console",
    "help",
    "htmlviewer",
    "inspector",
    "lsp",
    "metadataform",
    "pdf",
    "settingeditor",
    "terminal",
    "vega5",
    "video",
    "workspaces",
)
"""JupyterLab's extensions that a learner can do without. Each one slows the start."""
_NEED_THE_UNUSED = (
    "@jupyterlab/fileeditor-extension:language-server",
    "@jupyterlab/notebook-extension:language-server",
    "@jupyterlab/notebook-extension:update-raw-mimetype",
    "@jupyterlab/tooltip-extension:consoles",
    "@jupyterlite/application-extension:lsp-connection-manager",
)
_CONFIGURATION = {
    "appName": "mbtlab",
    "defaultKernelName": "python3",
    "exposeAppInBrowser": True,
    # A page opens only the notebook of its address, since each further one would start a Python of its own.
    "enableMemoryStorage": True,
    "workspacesStorageDrivers": ["memoryStorageDriver"],
    "contentsStorageDrivers": ["asyncStorage"],  # IndexedDB, and never memory in silence
    "disabledExtensions": [
        *(f"@jupyterlab/{name}-extension" for name in _UNUSED),
        *_NEED_THE_UNUSED,
        "@jupyterlab/apputils-extension:splash",  # the page has one of its own
        "@jupyterlite/application-extension:opener",  # see `static/notebooks.js`
        "@jupyterlite/pyodide-kernel-extension:kernel",  # ours builds on its classes
        "@jupyterlite/application-extension:service-worker-manager",  # plain HTTP allows none, so nothing may need one
    ],
    "settingsOverrides": {
        "@jupyterlab/docmanager-extension:plugin": {
            "autosaveInterval": 3,
            "defaultViewers": {"markdown": "Markdown Preview"},
        },
        "@jupyterlab/notebook-extension:tracker": {
            "windowingMode": "none",
            "kernelShutdown": True,
            "autoStartDefaultKernel": True,
        },
    },
}


def shell(course: Path) -> dict[str, bytes]:
    """Its files, by their paths in the site."""
    with TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        shutil.copytree(course, folder / "files")
        extensions = [downloads.kernel_extension(), *_widget_extensions(), _own_extension(folder / "mbtlab")]
        build = {
            "apps": ["lab"],
            "no_sourcemaps": True,
            "no_unused_shared_packages": True,
            "ignore_sys_prefix": True,
            "federated_extensions": list(map(str, extensions)),
        }
        configuration = {"jupyter-lite-schema-version": 0, "jupyter-config-data": _CONFIGURATION}
        (folder / "jupyter_lite_config.json").write_text(json.dumps({"LiteBuildConfig": build}))
        (folder / "overrides.json").write_text(json.dumps(lab_settings()))
        (folder / "jupyter-lite.json").write_text(json.dumps(configuration))
        downloads.run("JupyterLite", [sys.executable, "-m", "jupyterlite_core", "build"], folder)
        files = files_in(folder / "_output")
    files["lab/index.html"] = _own_page(files["lab/index.html"].decode()).encode()
    return files | translations.language_pack()


def _own_page(page: str) -> str:
    """JupyterLite's page, whose first deed is now to start Python, so that this loads while JupyterLab does."""
    script = '<script>mbtlabWorker = new Worker("../kernel/worker.js", { type: "module" })</script>'
    page = page.replace("</title>", "</title>" + script, 1)
    return page.replace("Loading JupyterLite...", gettext("Starting Python in your browser…"))  # not a message


def _widget_extensions() -> Iterator[Path]:
    """The scripts that belong to the installed ipywidgets and anywidget."""
    for name in ("jupyterlab_widgets", "anywidget"):
        for path in metadata.files(name) or ():
            if "labextensions" in path.parts and path.name == "package.json":
                folder = Path(path.locate()).resolve().parent
                if (folder / "static").is_dir():
                    yield folder


def _own_extension(folder: Path) -> Path:
    script = b"(() => {\n" + b"\n".join((STATIC / name).read_bytes() for name in _SCRIPTS) + b"})();\n"
    built = {"load": "extension.js", "extension": "./extension"}
    folder.mkdir()
    (folder / "extension.js").write_bytes(script)
    (folder / "package.json").write_text(
        json.dumps({"name": "mbtlab", "version": "1", "jupyterlab": {"_build": built}})
    )
    return folder
