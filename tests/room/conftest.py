import pytest

from tests.room.classroom import short_release


@pytest.fixture(scope="session")
def released(tmp_path_factory):
    return short_release(tmp_path_factory.mktemp("room") / "release")
