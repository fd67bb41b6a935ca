import json
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from mbtlab.cli import main

ROOT = Path(__file__).parents[1]
CORPUS = Path(os.environ.get("MBTLAB_CORPUS", ROOT.parent / "shared" / "corpus"))

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")
collect_ignore = ["cases"]  # its notebooks are stored files to open, not tests


def skip_unless_ci(reason):
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


@pytest.fixture(autouse=True)
def language_is_restored(monkeypatch):
    """A command that takes `--lang` sets this for its process, which here is that of all tests."""
    monkeypatch.setenv("MBTLAB_LANG", "")


@pytest.fixture(scope="session")
def missing():
    """Call with a reason when a test lacks something: that skips it, but fails it in CI."""
    return skip_unless_ci


@pytest.fixture(scope="session")
def corpus():
    """Other people's files, which are not part of this repository."""
    if not CORPUS.is_dir():
        skip_unless_ci("the corpus is missing: set MBTLAB_CORPUS")
    return CORPUS


@pytest.fixture(scope="session")
def cases():
    """Small inputs whose right results are known."""
    return ROOT / "tests" / "cases"


@pytest.fixture
def cli(capsys):
    """Run a command. Gives its status, its output (parsed, if JSON was asked for) and its messages."""

    def run(*words):
        status = main([str(word) for word in words])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out and "json" in words else out, err

    return run


def pytest_collection_modifyitems(items):
    """Whatever starts a kernel or a browser is slow."""
    for item in items:
        if item.path.suffix == ".ipynb" or item.path.parent.name == "browser":
            item.add_marker(pytest.mark.slow)
