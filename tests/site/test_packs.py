"""What a browser gets of mbtlab itself."""

from mbtlab.site.packs import _own_files


def test_no_catalogue_gives_a_solution_away():
    files = _own_files()
    assert "mbtlab/locale/ko/messages/widgets.po" in files
    assert not [name for name, content in files.items() if b"Settled can never be left" in content]
