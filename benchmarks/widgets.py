"""In real JupyterLab: how long the lessons take, each click in the course, and edits and steps on larger models."""

import shutil
import statistics
import tempfile
import time
from pathlib import Path
from random import Random

import mbtlab as mbt
from benchmarks import amounts, scaling
from benchmarks.harness import Figure
from mbtlab.core.files.writing import write_file
from mbtlab.core.files.yaml_text import yaml_text
from mbtlab.course.answers import Answers
from mbtlab.course.lessons import lesson_files
from mbtlab.course.library import Library
from tests.browser.lab import Lab

TIMING = Path(__file__).with_suffix(".js").read_text("utf-8")
SIZES = {scaling.machine: 10, scaling.table: 10, scaling.process: 10, scaling.net: 6, scaling.parameters: 5}
"""About the size of the course's models."""


def tangle(states, transitions, seed):
    """A random machine in which every state is reachable, and a third of the transitions have guards."""
    random = Random(seed)
    lines = [f"S{random.randrange(max(n - 5, 0), n)} --> S{n} : go{n % 20}" for n in range(1, states)]
    while len(lines) < transitions:
        guard = f" [x > {random.randrange(100)}]" * (random.random() < 0.5)
        lines.append(f"S{random.randrange(states)} --> S{random.randrange(states)} : e{random.randrange(20)}{guard}")
    return "\n".join(lines) + "\n"


def opened(lab, widget, text):
    lab.close_all()
    page = lab.run(f"mbt.{widget}(mbt.read({text!r}))")
    page.wait_for_selector(".mbt[data-widget]")
    page.evaluate(TIMING)
    return page


def median_edit(lab, texts):
    """Each text is new, so no cache can answer it."""
    page = opened(lab, "edit", texts[0])
    if not page.locator("textarea.mbt-code").count():
        page.get_by_role("button", name="Text", exact=True).click()
        page.wait_for_selector("textarea.mbt-code")
    times = [page.evaluate("(text) => timing.type(text)", text) for text in texts[1:]]
    assert not page.locator(".mbt-problem").count()
    return statistics.median(times)


def with_new_guards(text, state, name, edits):
    return [f"{text}{state} --> {state} : new{n} [{name} > {n + 200}]" for n in range(edits + 1)]


def edit_time(lab, make, size):
    return median_edit(lab, [make(size, Random(next(scaling.SEEDS))) for _ in range(6)])


def step_time(lab, make, size):
    page = opened(lab, "simulate", make(size, Random(next(scaling.SEEDS))))
    return statistics.median(page.evaluate("timing.click('[data-do=random]')") for _ in range(5))


def course(lab):
    lessons, clicks = {}, {}

    def click_through(page, where):
        page.wait_for_timeout(1500)
        page.evaluate(TIMING)
        for widget, action, taken in page.evaluate("timing.everything()"):
            clicks.setdefault(widget, []).append((taken, f"{action} in {where}"))
        lab.close_all()

    for path in lesson_files(lab.course):
        page = lab.open(path.relative_to(lab.course).as_posix(), run=False)
        start = time.perf_counter()
        lab.command(page, "notebook:run-all-cells")
        lessons[path.stem] = time.perf_counter() - start
        click_through(page, path.stem)
    for name in Library().names():
        click_through(lab.open(f"exercises/{name}.ipynb"), f"{name}, blank")
        solved = Answers(name, parts=Library().files(name)[1]["answers"])
        write_file(lab.course / "answers" / f"{name}.yaml", yaml_text(solved.to_data()))
        click_through(lab.run(f"mbt.exercise({name!r})"), f"{name}, solved")
    slowest = max(lessons, key=lessons.get)
    yield Figure(f"the slowest of {len(lessons)} lessons, top to bottom", lessons[slowest], at_most=10, note=slowest)
    for widget, times in sorted(clicks.items()):
        note = f"{max(times)[1]}; the median of {len(times)} is {statistics.median(t for t, _ in times):.0f} ms"
        yield Figure(f"the slowest click, {widget}", max(times)[0], "ms", at_most=100, note=note)


def measure():
    if not shutil.which("chromium"):
        yield Figure("widgets", None, note="there is no `chromium` on PATH")
        return
    with tempfile.TemporaryDirectory() as folder, Lab(Path(folder, "course")) as lab:
        yield from course(lab)
        charger = with_new_guards(Library().load("ev-charger").spec["model"], "Ended", "charged", 21)
        yield Figure("edit → lint → redraw, the charger", median_edit(lab, charger), "ms", at_most=100)
        edits = {}
        for path in amounts.MODELS:
            machine = mbt.load(path)
            guarded = with_new_guards(path.read_text("utf-8"), machine.states[0].name, machine.variables[0].name, 3)
            edits[path.stem] = median_edit(lab, guarded)
        yield from amounts.figures("the same, a model with amounts", edits, "ms", 300)
        large = with_new_guards(tangle(100, 300, 1), "S7", "x", 7)
        yield Figure("the same, 100 states and 300 transitions", median_edit(lab, large), "ms", at_most=1000)
        for make, size in SIZES.items():
            steps = make not in (scaling.table, scaling.parameters)
            for what, cost in [("an edit", edit_time), ("a step", step_time)][: 1 + steps]:
                small, large = cost(lab, make, size), cost(lab, make, 10 * size)
                title = f"{what}, {make.__name__}, {10 * size} against {size}"
                yield Figure(title, large / small, "×", at_most=15, note=f"{small:.0f} and {large:.0f} ms")
