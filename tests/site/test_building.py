"""What `mbtlab site` refuses, before it fetches anything."""

import sys

import pytest

from mbtlab import MbtError
from mbtlab.course.copying import copy_course
from mbtlab.site import downloads


def test_it_says_that_npm_is_missing(cli, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, message = cli("site", tmp_path / "site")
    assert status == 2 and "needs `npm`" in message and "Node.js" in message
    assert not (tmp_path / "site").exists()


def test_a_folder_with_other_things_is_not_published(cli, tmp_path):
    (tmp_path / "marks.csv").write_text("private")
    status, _, message = cli("site", tmp_path)
    assert status == 2 and "such as marks.csv" in message
    assert "This is a file" in cli("site", tmp_path / "marks.csv")[2]


def test_a_site_does_not_go_among_the_lessons(cli, tmp_path):
    copy_course(tmp_path)
    assert "among a course's own files" in cli("site", tmp_path / "notebooks" / "site")[2]


def test_a_course_with_its_solutions_is_no_release(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "program", str)
    copy_course(tmp_path / "course")
    assert "This is not a release" in cli("site", tmp_path / "site", "--from", tmp_path / "course")[2]


def test_a_failed_download_says_why_and_is_not_cached(tmp_path, monkeypatch):
    monkeypatch.setattr(downloads, "user_cache_path", lambda *_, **__: tmp_path)

    def fail(folder):
        (folder / "half").touch()
        downloads.run("pip", [sys.executable, "-c", "exit('No route')"], folder)

    with pytest.raises(MbtError, match="since pip failed:\nNo route"):
        downloads.cached("wheel", 1, fail)
    folder = downloads.cached("wheel", 1, lambda folder: (folder / "whole").touch())
    assert [path.name for path in folder.iterdir()] == ["whole"]
    assert downloads.cached("wheel", 1, fail) == folder
