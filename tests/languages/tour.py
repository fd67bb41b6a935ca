"""Goes through all that a learner or an instructor sees, and notes each word of it that is in plain Latin letters.

`python -m tests.languages.tour FOLDER STAGE` leaves them in FOLDER/words.json. It is a program of its own, because it
runs on a copy of mbtlab that has the pseudo-language. All cells run in this one process.
"""

import base64
import gc
import json
import os
import re
import sys
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import lxml.html
import openpyxl
import yaml
from IPython.core.interactiveshell import InteractiveShell
from IPython.utils.capture import capture_output

import mbtlab as mbt
from mbtlab import showing
from mbtlab.cli import main
from mbtlab.core import loading
from mbtlab.core.files.comments import code_of
from mbtlab.core.model import Shown
from mbtlab.course import practice
from mbtlab.course.checking import check
from mbtlab.course.grading import marking
from mbtlab.course.library import Library
from mbtlab.course.translating.exercises import in_own_words
from mbtlab.notebook import register
from mbtlab.widgets.exercise_form import ExerciseForm, Head
from mbtlab.widgets.panel import Panel
from tests.languages.pseudo import marked
from tests.room.classroom import CHARGER, LESSON, Classroom, answer_file, eventually, short_release

WORD = re.compile(r"(?<![\w-])[A-Za-z][\w-]*[a-z][\w-]*", re.ASCII)
"""What has no small letter after its first is an id, an acronym or an operator: T1, BPMN, AG, p."""
CODE = re.compile(r"`[^`]*`|\S+\.[a-z]{2,7}\b|\S*/\S+/\S*|practice-\S+|Ctrl\+\w+|-- (?:specification|invariant) .*")
"""With the names of files, addresses, keys, and the lines that are worded as NuSMV's are."""
KEYWORDS = {"state", "event", "input", "var", "reject", "entry", "exit", "process", "task", "net", "action", "error"}
"""That a model has one of these does not excuse it in a picture or a table."""
WIDGET = "application/vnd.jupyter.widget-view+json"
NOT_PROSE = {"code", "pre", "textarea", "style", "script", "math", "metadata"}
LABELS = ("aria-label", "title", "placeholder", "alt", "label", "data-text", "data-heading")


class Reader:
    """Keeps the Latin words of all that it is shown, by the lesson, exercise or report that showed them."""

    def __init__(self):
        self.units = {}
        self._seen = set()

    def begin(self, unit):
        self.unit = self.units.setdefault(unit, {"shown": {}, "names": [], "marked": 0})
        self._seen.clear()

    def names(self, code):
        """A model's or a program's own words, which may be shown as they are."""
        for line in code.splitlines():
            self.unit["names"] += set(WORD.findall(str(code_of(line)))) - KEYWORDS

    def ids(self, exercise):
        """What an answer file holds as keys, and a form shows beside the question."""
        self.unit["names"] += [exercise.name, *WORD.findall(exercise.name)]
        for part in exercise.parts.values():
            self.unit["names"] += list(part.spec.get("items", ()))
            if part.spec["kind"] in ("model", "table", "process", "net"):  # an editor reads these by itself
                self.names(f"{part.spec.get('start', '')}\n{part.solution}")

    def text(self, text):
        self.unit["marked"] += marked("e") in text
        for line in CODE.sub(" ", text).splitlines():
            for word in WORD.findall(line):
                self.unit["shown"].setdefault(word, " ".join(line.split())[:200])

    def html(self, html):
        if html.strip() and html not in self._seen:
            self._seen.add(html)
            self._element(lxml.html.document_fromstring(f"<meta charset=utf-8>{html}".encode()))

    def _element(self, element):
        for text in re.findall(r'[ {;]content: *"([^"]*)"', element.text or "") if element.tag == "style" else ():
            self.text(text)
        for name in LABELS:
            self.text(re.sub(r"\{\w+\}", "", element.get(name, "")))
        if element.get("src", "").startswith("data:image/svg+xml;base64,"):
            self.html(base64.b64decode(element.get("src").partition(",")[2]).decode())
        if element.tag not in NOT_PROSE:
            self.text(element.text or "")
            for child in element:
                if isinstance(child.tag, str):  # it is no comment
                    self._element(child)
                self.text(child.tail or "")

    def output(self, data, *_, **__):
        if "text/html" in data:
            self.html(re.sub(r" \(\w+\)</th>", "</th>", data["text/html"]))  # a frame shows its keys too
        elif WIDGET not in data:
            self.text(data.get("text/markdown") or data.get("text/plain", ""))

    def result(self, value):
        """Both ways in which it shows: in a notebook, and printed."""
        self.html(showing.html(value))
        self.text(repr(value))


reader = Reader()
panels = []
"""Those that were made and have not been clicked through yet."""
clicked = Counter()


def watch():
    """Have the reader see each frame of each widget, and the text of each model that is read."""
    redraw, typed, load = Panel.redraw, loading._typed, loading._load

    def redraw_and_read(panel):
        if not panel.frame:
            if isinstance(panel, Head) and panel.form.exercise:
                reader.ids(panel.form.exercise)
            panels.append(panel)
            reader.text(" ".join(panel.banners.values()))
        redraw(panel)
        reader.html(panel.frame["html"])

    def read_typed(text, *more):
        reader.names(text)
        return typed(text, *more)

    def read_file(path, *more):
        reader.names(Path(path).read_text("utf-8", errors="ignore"))
        return load(path, *more)

    Panel.redraw, loading._typed, loading._load = redraw_and_read, read_typed, read_file
    gc.collect = lambda: 0  # widgets call it to keep their first click quick


def click_through(most=2):
    """Press the buttons of the new widgets, and those that then appear. The tour presses like ones only a few times."""
    while panels:
        panel = panels.pop()
        pressed = set()
        while button := next(
            (one for one in _buttons(panel) if one[0] not in pressed and clicked[one[0]] < most), None
        ):
            sort, action, arguments = button
            pressed.add(sort)
            clicked[sort] += 1
            panel.act(action, **arguments)


def _buttons(panel):
    """Each with what sort of button it is, its action and its arguments. Tabs come last, as they hide the others."""
    page = lxml.html.fromstring(f"<div>{panel.frame['html']}</div>")
    found = page.xpath("//*[self::button or self::g or self::form][@data-do][not(@disabled)]")
    for element in sorted(found, key=lambda one: one.get("data-do") in ("tab", "mode", "cancel", "undo")):
        action, arguments = element.get("data-do"), json.loads(element.get("data-with"))
        detail = arguments.get("name") if action in ("tab", "mode") else arguments.get("sort")
        if element.tag == "form":
            fields = element.xpath(".//*[self::input or self::select or self::textarea][@name]")
            arguments |= {field.name: field.value or "" for field in fields}
        yield (panel.template, action, detail), action, arguments


@contextmanager
def output_read():
    with capture_output() as captured:
        yield
    printed = captured.stdout + captured.stderr
    for listing in Path().glob("*/mapping.yaml"):  # a lesson prints this code
        printed = printed.replace(listing.read_text("utf-8"), "")
    reader.text(printed)
    for output in captured.outputs:
        reader.output(output.data)


def command(*words):
    with output_read():
        assert main(list(map(str, words))) in (0, 1)


def notebooks(folder):
    """Run each lesson, exercise and worked solution, and use its widgets."""
    reader.begin("lab")
    command("lab", folder / "course", "--copy-only")
    shell = InteractiveShell.instance()
    sys.path.insert(0, "")
    register(shell)
    shell.displayhook.write_output_prompt = lambda: None
    shell.displayhook.write_format_data = reader.output
    shell.display_pub.publish = reader.output
    for path in sorted(folder.glob("course/*/*.ipynb")):
        reader.begin(f"{path.parent.name}/{path.stem}")
        os.chdir(path.parent)
        shell.reset()
        for cell in json.loads(path.read_bytes())["cells"]:
            source = "".join(cell["source"])
            if cell["cell_type"] == "code":
                run_cell(shell, source, may_fail="raises-exception" in cell["metadata"].get("tags", ()))
            else:
                reader.text(re.sub(r"(?s)```.*?```|\]\([^)]*\)|\$[^$]+\$|</?[a-z][^<>]*>|&\w+;", " ", source))
        click_through()


def run_cell(shell, source, may_fail):
    with output_read():
        ran = shell.run_cell(source)
    assert ran.success or may_fail or type(ran.error_in_exec).__name__ == "CheckFailed", (source, ran)
    if isinstance(ran.result, Shown):
        reader.text(repr(ran.result))


def wrong_answers(part):
    """The slip that its author foresaw, each option, and the solution without its first or its last piece."""
    yield from (part.spec[key] for key in ("slip", "start") if key in part.spec)
    yield from part.spec.get("options", ())
    solution = part.solution
    if isinstance(solution, str):
        yield from ("\n".join(lines) for lines in (solution.splitlines()[1:], solution.splitlines()[:-1]))
    elif isinstance(solution, list):
        yield from (solution[1:], solution[:-1])
    elif isinstance(solution, dict):
        yield dict(zip(solution, reversed(solution.values()), strict=True))
    elif isinstance(solution, int):
        yield solution + 1


def work(form: ExerciseForm):
    """Check each part when it is blank, wrong and solved, and see its hints and its solution."""
    for name, shown in form.parts.items():
        shown.question.act("open")
        shown.marking.act("check")
        for answer in [*wrong_answers(shown.part), shown.part.solution]:
            form.answer(name, answer)
            shown.marking.act("check")
        for _ in shown.part.spec.get("hints", ()):
            shown.marking.act("hint")
        shown.marking.act("reveal")
    reader.result(check(form.exercise, form.file.answers.parts))
    click_through()


def exercises(folder):
    """Work each exercise, checked step and kind of practice problem, and sit the exam."""
    library = Library()
    for name in library.names():
        reader.begin(f"exercises/{name}")
        work(mbt.exercise(name, save=False))
    for lesson in library.lessons():
        reader.begin(f"steps/{lesson}")
        for step in library.load(lesson).parts:
            work(mbt.step(lesson, step, save=False))
    reader.begin("practice")
    for subject in practice.SUBJECTS:
        for seed, topic in enumerate(practice._subject(subject).TOPICS):
            work(mbt.exercise(practice.practice_name(subject, seed, [topic]), save=False))
    for seed in range(3):
        sit(mbt.practice(practice.EXAM, seed))
    reader.unit["names"].clear()  # these models are made in the learner's language, so none has an English name


def sit(exam):
    exam.act("start")
    for key, question in exam.paper.questions.items():
        exam.act("show", key=key)
        exam.act("choose", key=key, text=question.options[0].text)
    exam.act("ask")
    exam.act("finish")
    for key in exam.paper.questions:
        exam.act("show", key=key)


def stored_answers(name):
    """Right ones and wrong ones, under the names that a file holds."""
    definition, solution = Library().as_written(name)
    right = yaml.safe_load(re.sub(r"(?m)^( *(?:why|fix): ).*", r"\1이유", yaml.dump(solution["answers"], width=999)))
    right |= dict.fromkeys(in_own_words(definition), "이유")
    return right, dict.fromkeys(right, definition.get("model", "?"))


def teaching(folder):
    """Release, grade a class, make slides, and hold a room."""
    reader.begin("grading")
    command("release", folder / "release", "--only", CHARGER)
    (folder / "handed").mkdir()
    for name in (CHARGER, "notation-choice", "leave-request", "break-even"):
        reader.ids(Library().load(name))
        for learner, answers in zip(("김하나", "이두리"), stored_answers(name), strict=True):
            text = answer_file(answers, name, learner=learner)["text"]
            (folder / "handed" / f"{learner}-{name}.yaml").write_text(text, "utf-8")
    (folder / "handed/메모.yaml").write_text("?")
    (folder / "roster.csv").write_text("id,name\n1,김하나\n2,이두리\n3,박세찬\n", "utf-8")
    command("grade", folder / "handed", "-o", folder / "marks", "--roster", folder / "roster.csv")
    for path in folder.glob("marks/**/*.html"):
        reader.html(path.read_text("utf-8"))
    for path in folder.glob("marks/*.xlsx"):
        read_workbook(path)

    reader.begin("slides")
    command("lab", folder / "course", "--copy-only")
    command("slides", folder / f"course/notebooks/{LESSON}.ipynb", "-o", folder / "slides")
    reader.html((folder / f"slides/{LESSON}.html").read_text("utf-8"))

    reader.begin("room")
    with Classroom(folder / "room", "--no-site", "--feedback", "--from", short_release(folder / "short")) as room:
        hold(room)


def read_workbook(path):
    """The marking workbook is a stored file, whose sheets and headings are keys. Answers and ids are data."""
    is_stored = path.name == marking.FILE
    for sheet in openpyxl.load_workbook(path):
        for heading, *cells in sheet.iter_cols(values_only=True):
            if not is_stored:
                reader.text(f"{sheet.title} {heading}")
            if heading not in ("answer", "answer id", "part", marked("part")):
                reader.text("\n".join(str(cell) for cell in cells if cell))


def hold(room):
    reader.html(room.view())
    links = [room.join(name) for name in ("김하나", "이두리")]
    for link, answers in zip(links, stored_answers(CHARGER), strict=True):
        assert link.send("file", answer_file(answers)).status == 200
    links[1].send("help", {"on": True})
    room.do("ask", question="왜?", options="하나\n둘")
    for part in Library().load(CHARGER).parts:
        room.do("solution", unit=CHARGER, part=part, on=True)
        room.do("project", unit=CHARGER, part=part, on=True)
        eventually(lambda part=part: "mbt-view" in room.view(part) or "<table" in room.view(part))
        reader.html(room.view(part))
        reader.html(room.projector())
    for page in ("", "board", "instructor", "projector"):
        reader.html(room.request(page)[1])
    reader.html(room.request("room/view", token=links[0].token)[1])
    reader.text(room.said)


STAGES = {"notebooks": notebooks, "exercises": exercises, "teaching": teaching}

if __name__ == "__main__":
    folder = Path(sys.argv[1])
    os.chdir(folder)
    watch()
    STAGES[sys.argv[2]](folder)
    (folder / "words.json").write_text(json.dumps(reader.units), "utf-8")
