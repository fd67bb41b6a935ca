"""The public names: documented, with examples that run, and known to a type checker."""

import doctest
import inspect
import subprocess
import sys

import pytest

import mbtlab as mbt


@pytest.mark.parametrize("name", mbt.__all__)
def test_a_public_name_has_its_arguments_and_a_working_example(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    value = getattr(mbt, name)
    text = inspect.getdoc(value)
    assert [argument for argument in inspect.signature(value).parameters if argument not in text] == []
    example = doctest.DocTestParser().get_doctest(text, {"mbt": mbt, name: value}, name, None, None)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert attempted and not failed


def test_importing_loads_no_notation_and_no_engine():
    code = "import sys, mbtlab; print(*sorted(name for name in sys.modules if name.startswith('mbtlab.')))"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert {name.split(".")[1] for name in loaded} == {"core", "notations"}
    assert len(loaded) <= 6


@pytest.mark.slow
def test_an_editor_completes_the_names():
    import jedi

    found = {one.name: one for one in jedi.Script("import mbtlab as mbt\nmbt.").complete()}
    assert set(mbt.__all__) <= set(found)
    assert "criterion" in found["generate"].docstring()
