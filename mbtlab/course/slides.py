"""A lesson as slides: one HTML file that needs no network. Widgets appear as they first look."""

import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from markupsafe import Markup

from mbtlab.core.errors import MbtError, in_file
from mbtlab.core.messages import gettext
from mbtlab.course.lessons import read_lesson, read_notebook
from mbtlab.course.pages import page
from mbtlab.course.slide_content import output_html, prose, with_images

_STATE = "application/vnd.jupyter.widget-state+json"
_STEP = re.compile(r"mbt\.step\((?P<names>[^()=]*)\)")  # mbt.step("01-state-machines", "cancel")


@dataclass
class Slide:
    minutes: int = 0
    notes: list[Markup] = field(default_factory=list)
    blocks: list[Markup] = field(default_factory=list)


def slides(lesson: Path) -> str:
    """Run the lesson, and cut it where its cells' slide types say."""
    notebook = run_lesson(lesson, blank_steps=True)
    widgets = notebook["metadata"].get("widgets", {}).get(_STATE, {}).get("state", {})
    deck: list[Slide] = []
    for cell in notebook["cells"]:
        slide_type = cell["metadata"].get("slideshow", {}).get("slide_type")
        for_speaker = cell["metadata"].get("mbtlab", {})
        with in_file(str(lesson)):
            if slide_type in ("slide", "subslide") or not deck:
                deck.append(Slide(for_speaker.get("minutes", 0), [prose(for_speaker.get("notes", ""))]))
            if slide_type == "skip":
                continue
            attachments = cell.get("attachments", {})
            blocks = [with_images(block, lesson.parent, attachments) for block in _blocks(cell, widgets)]
        if slide_type == "notes":
            deck[-1].notes += blocks
        else:
            deck[-1].blocks += blocks
    styles = {model["state"]["_css"] for model in widgets.values() if "_css" in model["state"]}
    return page("slides.html", lesson=read_lesson(lesson), deck=deck, styles=Markup("\n".join(sorted(styles))))


def run_lesson(lesson: Path, *, blank_steps: bool = False) -> Any:
    """The notebook with fresh outputs. It runs in this very Python, whatever kernels are installed.

    With `blank_steps`, its checked steps do not show the answers that are saved beside it.
    """
    import nbformat
    from jupyter_client.kernelspec import KernelSpecManager
    from jupyter_client.manager import AsyncKernelManager
    from nbclient import NotebookClient
    from nbclient.exceptions import CellExecutionError

    notebook = nbformat.from_dict(read_notebook(lesson))
    for cell in notebook["cells"]:
        if blank_steps and cell["cell_type"] == "code":
            cell["source"] = _STEP.sub(r"mbt.step(\g<names>, save=False)", cell["source"])
    own_kernel = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    client = NotebookClient(notebook, own_kernel, resources={"metadata": {"path": str(lesson.parent)}})
    try:
        return client.execute(cleanup_kc=True, stderr=subprocess.DEVNULL)
    except CellExecutionError as error:
        # The author wrote that cell, so they get the error as Jupyter would show it.
        message = gettext("A cell of this lesson fails: {error}", error=f"{error.ename}: {error.evalue}")
        raise MbtError(message, file=str(lesson)) from None


def _blocks(cell: Any, widgets: dict[str, Any]) -> Iterator[Markup]:
    """What a cell puts on its slide: its prose, or its code and outputs."""
    if cell["cell_type"] != "code":
        yield prose(cell["source"])
        return
    code = cell["source"].removeprefix("import mbtlab as mbt").strip()  # not a message
    if code and not (code.startswith("mbt.step(") and "\n" not in code):  # a step speaks for itself
        yield Markup('<pre class="code">{}</pre>').format(code)
    for output in cell["outputs"]:
        yield output_html(output, widgets)
