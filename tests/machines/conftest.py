import pytest


@pytest.fixture
def page(tmp_path):
    def write(*parts, name="page.md"):
        (tmp_path / name).write_text("\n".join(parts), encoding="utf-8")
        return tmp_path / name

    return write
