"""What the source keeps to, where no linter can say it."""

import ast
import re
import string

import pytest

from mbtlab.core.statespace.components import components
from tests.conftest import ROOT

FILES = sorted((ROOT / "mbtlab").rglob("*.py"))
FOLDERS = sorted({path.relative_to(ROOT / "mbtlab").parts[0].removesuffix(".py") for path in FILES})
MARKS = ("gettext", "ngettext", "N_")


def module_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__")


TREES = {module_of(path): ast.parse(path.read_text("utf-8")) for path in FILES}


def nodes_in(folder):
    for module, tree in TREES.items():
        if module.split(".")[1:2] == [folder] or (module, folder) == ("mbtlab", "__init__"):
            yield from ((module, node) for node in ast.walk(tree))


def called(node):
    return getattr(node.func, "id", None) or getattr(node.func, "attr", None) if isinstance(node, ast.Call) else None


def imported_by(tree):
    """Imports inside functions count, and so do those for the type checker."""
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module in TREES:
            for alias in node.names:
                yield f"{node.module}.{alias.name}" if f"{node.module}.{alias.name}" in TREES else node.module


@pytest.mark.slow
@pytest.mark.parametrize("folder", FOLDERS)
def test_no_modules_import_each_other_in_a_circle(folder):
    imports = {module: set(imported_by(tree)) - {"mbtlab", module} for module, tree in TREES.items()}
    circles = [sorted(group) for group in components(imports) if len(group) > 1]
    assert [circle for circle in circles if circle[0].split(".")[1] == folder] == []


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_module_is_imported_by_a_name_built_at_run_time(folder):
    calls = [
        f"{module}:{node.lineno}"
        for module, node in nodes_in(folder)
        if called(node) in ("import_module", "find_spec", "iter_modules")
    ]
    assert [
        call for call in calls if not call.startswith("mbtlab.suites.driver.loading:")
    ] == []  # it imports the user's code


@pytest.mark.parametrize("folder", FOLDERS)
def test_no_text_is_multiplied_by_a_condition(folder):
    def is_text(node):
        return isinstance(node, ast.JoinedStr) or (
            isinstance(node, ast.Constant)
            and re.search(r"\w", str(node.value))
            and isinstance(node.value, str)
            and len(node.value) > 1
        )

    products = [
        (module, node)
        for module, node in nodes_in(folder)
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult)
    ]
    assert [f"{module}:{node.lineno}" for module, node in products if is_text(node.left) or is_text(node.right)] == []


@pytest.mark.parametrize("folder", FOLDERS)
def test_each_marked_message_is_given_its_places(folder):
    wrong = []
    for module, node in nodes_in(folder):
        if called(node) in ("gettext", "ngettext") and node.args and module != "mbtlab.core.messages":
            if isinstance(node.args[0], ast.JoinedStr | ast.BinOp):
                wrong.append(f"{module}:{node.lineno} is put together before it is translated")
            given = {keyword.arg for keyword in node.keywords} | ({"count"} if called(node) == "ngettext" else set())
            for text in node.args[:2]:
                if isinstance(text, ast.Constant) and isinstance(text.value, str) and given and None not in given:
                    places = {place for _, place, _, _ in string.Formatter().parse(text.value) if place is not None}
                    if not places <= given:
                        wrong.append(f"{module}:{node.lineno} lacks {places - given}")
    assert wrong == []


@pytest.mark.slow
@pytest.mark.parametrize("folder", FOLDERS)
def test_each_sentence_is_marked_for_translation(folder):
    """A sentence here is three words of prose in a row. Commands' help stays English, and so do programmers' errors."""
    exempt = set()
    for _, node in nodes_in(folder):
        if isinstance(node, ast.Expr | ast.Assert) and not isinstance(
            getattr(node, "value", None), ast.Call | ast.Yield | ast.YieldFrom
        ):
            exempt.update(ast.walk(node))
        elif called(node) in MARKS:
            exempt.update(node.args[:2])
        elif called(node) in ("add_argument", "ArgumentParser", "AttributeError", "ValueError", "TypeError"):
            exempt.update(ast.walk(node))
    lines = {module_of(path): path.read_text("utf-8").splitlines() for path in FILES}
    unmarked = [
        f"{module}:{node.lineno} {node.value[:50]!r}"
        for module, node in nodes_in(folder)
        if isinstance(node, ast.Constant)
        and isinstance(node.value, str)
        and node not in exempt
        and re.search(r"(?<![\w<\\|(])[A-Za-z]+,? [a-z]+,? [a-z]{2,}(?![\w=|)])", node.value)
        and not any("# not a message" in line for line in lines[module][max(node.lineno - 2, 0) : node.end_lineno + 1])
    ]
    assert not unmarked, "\n".join(unmarked)
