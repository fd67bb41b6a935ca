"""An author's slip is named, and never drops a check unseen."""

import re
from pkgutil import iter_modules

import pytest

import mbtlab as mbt
from mbtlab.course import keys, kinds
from mbtlab.course.authoring import new_exercise, validate
from mbtlab.course.exercise import Part
from mbtlab.course.kinds.listing import kind_of
from mbtlab.course.library import Library
from mbtlab.course.releasing import release


def changed(course, folder, old, new, **options):
    new_exercise("door", course, **options)
    path = course / folder / "door.yaml"
    assert old in path.read_text("utf-8")
    path.write_text(path.read_text("utf-8").replace(old, new, 1), "utf-8")
    return Library(course)


def test_every_kind_has_its_keys():
    assert set(keys.KINDS) == {module.name for module in iter_modules(kinds.__path__)} - {"listing"}
    for name in keys.KINDS:
        assert kind_of(Part("any", {"kind": name})).check.__module__ == f"{kinds.__name__}.{name}"


@pytest.mark.parametrize(
    ("folder", "old", "new", "message"),
    [
        ("exercises", "points: 3", "point: 3", "`parts > repair` takes no `point`. Did you mean `points`?"),
        ("exercises", "points: 3", "points: three", "`parts > repair > points` must hold a number"),
        ("exercises", "parts:", "part:", "This file takes no `part`. Did you mean `parts`?"),
        ("exercises", "kind: number", "kind: numbr", "needs a `kind`. Did you mean `number`?"),
        ("exercises", "- Look at", "- Hint: look at", "Put text that holds `: ` in quotes"),
        ("exercises", "hints:\n      -", "hints:", "`parts > fault > hints` must hold a list"),
        ("exercises", "parts:", "shared: {lints: [stuck]}\nparts:", "`shared` takes no `lints`. Did you mean `lint`?"),
        ("solutions", "scenarios:", "scenario:", "Did you mean `scenarios`?"),
        ("solutions", "refused: true", "refuse: true", "`parts > repair > scenarios > 3` takes no `refuse`"),
        ("solutions", "refused: true", "refused: no", "must hold true or false"),
        ("solutions", '"lock, open"', "lock, open", "put text that holds a comma in quotes"),
        ("solutions", "says: The door opens and closes., ", "", "`parts > repair > scenarios > 1` needs `says`"),
        ("solutions", "blanks: 6", "blank: 6", "`answers` takes no `blank`. Did you mean `blanks`?"),
    ],
)
def test_a_wrong_key_is_refused_with_its_file_and_place(tmp_path, folder, old, new, message):
    library = changed(tmp_path, folder, old, new)
    for problems in (validate(library, "door"), release(library, tmp_path / "out", only=["door"]).problems):
        (problem,) = problems
        assert message in problem
        assert problem.startswith(str(tmp_path.resolve() / folder / "door.yaml"))
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"lock, open"', '"lock, opne"', "the event `opne`, which the solution lacks. Did you mean `open`?"),
        ('"lock, open"', '"lock, open(force=3)"', "the input `force`"),
        ("scenarios:", "lint: [stuk]\n    scenarios:", "`stuk`, which is no rule. Did you mean `stuck`?"),
        ("scenarios:", "never: [{says: No., observer: 'A --> Bad : open'}]\n    scenarios:", "no state `Wrong`"),
        ("scenarios:", "never: [{says: No., observer: 'A --> Wrong : kick'}]\n    scenarios:", "the event `kick`"),
    ],
)
def test_a_check_that_can_never_fail_is_reported(tmp_path, old, new, message):
    (problem,) = validate(changed(tmp_path, "solutions", old, new), "door")
    assert message in problem


def test_an_empty_definition_does_not_break_the_start_page(tmp_path, monkeypatch):
    new_exercise("door", tmp_path)[0].write_text("")
    monkeypatch.chdir(tmp_path)
    assert "must hold `key: value` entries" in mbt.progress().items[0].detail


def test_a_drawn_number_stays_a_number(tmp_path):
    library = changed(tmp_path, "exercises", "points: 10", "points: 10\n    most_states: ${limit}", homework=True)
    assert library.load("door", "s1").parts["repair"].spec["most_states"] in range(11, 41)


@pytest.mark.slow
def test_a_release_links_to_nothing_that_it_lacks(tmp_path):
    release(Library(), tmp_path, only=["ev-charger"])
    texts = [path.read_text("utf-8") for path in tmp_path.rglob("*.ipynb")]
    links = {link for text in texts for link in re.findall(r"]\(\.\./([^()#]*)\)", text)}
    assert "exercises/ev-charger.ipynb" in links
    assert all((tmp_path / link).exists() for link in links)
