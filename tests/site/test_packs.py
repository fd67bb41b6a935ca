"""What a browser gets of mbtlab itself."""

import polib
import pytest

from mbtlab.core import messages
from mbtlab.core.files.source import Source
from mbtlab.core.files.yaml_text import read_yaml
from mbtlab.course.library import Library
from mbtlab.course.releasing import release
from mbtlab.course.translating.catalogue import catalogue_of
from mbtlab.site.packs import own_files
from mbtlab.site.translations import language_pack
from tests.conftest import ROOT


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packs") / "release"
    release(Library(), folder, only=["ev-charger"])
    return folder


def test_an_english_site_holds_no_translation():
    assert not [name for name in own_files(ROOT) if "locale/" in name] and not language_pack()


@pytest.mark.slow
@pytest.mark.parametrize("language", messages.languages()[1:])
def test_no_catalogue_of_a_release_gives_a_solution_away(released, language, monkeypatch):
    monkeypatch.setenv(messages.VARIABLE, language)
    files = own_files(released)
    solution = read_yaml(Source.open(ROOT / "solutions/ev-charger.yaml"))
    secrets = [part["explanation"].strip() for part in solution["parts"].values()]
    secrets += map(catalogue_of("ev-charger", language).prose, list(secrets))
    assert len(set(secrets)) == 6

    catalogues = {name: polib.pofile(content.decode()) for name, content in files.items() if name.endswith(".po")}
    texts = {text for entries in catalogues.values() for entry in entries for text in (entry.msgid, entry.msgstr)}
    assert not texts & {*secrets, "Guard T8."}
    charger = catalogues[f"mbtlab/locale/{language}/course/ev-charger.po"]
    assert charger.find("Idle") and not charger.find("reset")  # only the solution has that event
    assert f"mbtlab/locale/{language}/course/practice.po" in catalogues
    assert not [name for name in catalogues if name.endswith("/car-hire.po")]
    assert not [name for name, content in files.items() if b"Settled can never be left" in content]
