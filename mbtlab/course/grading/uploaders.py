"""Who uploaded a file, as Moodle, Canvas or a cloned repository writes it into the file's path."""

import re
from typing import Literal, NamedTuple

ANSWERS = "exercises/answers/"
# Ann Lee_101_assignsubmission_file/answers.yaml
_MOODLE = re.compile(r"(?:^|/)(?P<name>[^/]+?)_(?P<number>\d+)_assignsubmission_")
# leeann_LATE_4711_9001_answers.yaml, with the user and then the upload, or anon_Ab3xZ_9001_answers.yaml
_CANVAS = re.compile(
    r"(?:(?:LATE_)?(?P<anonymous>anon_[A-Za-z0-9]{5})|(?P<name>[^.]+?)_(?:LATE_|late_)?(?P<number>\d+))"
    r"_(?P<upload>\d+)_.+"
)
# 2026_10 or 05_10_2026
_DATE = re.compile(r"(19|20)\d\d_[01]?\d|[0-3]?\d_[0-3]?\d_(19|20)\d\d")
_CLONE = re.compile(rf"(?P<folder>.+)/{ANSWERS}")


class Uploader(NamedTuple):
    system: Literal["moodle", "canvas", "clone"]
    label: str
    """Stands for the uploader in the marking workbook, so it never changes."""
    name: str = ""
    number: str = ""
    """Moodle's number for a learner in one assignment, or Canvas's id."""


def uploader_of(path: str) -> Uploader | None:
    moodle = _MOODLE.search(path)
    if moodle:
        return Uploader("moodle", f"{moodle['name']}_{moodle['number']}", moodle["name"], moodle["number"])

    # Canvas renames each file that was uploaded, which may be a zip. It makes no folders.
    *folders, file = path.split("/")
    for name in [*(folder for folder in folders if folder.lower().endswith(".zip")), file]:
        canvas = _CANVAS.fullmatch(name)
        if canvas and canvas["anonymous"]:
            return Uploader("canvas", canvas["anonymous"])
        if canvas and not _is_date(name[canvas.start("number") :]):
            return Uploader("canvas", f"{canvas['name']}_{canvas['number']}", canvas["name"], canvas["number"])

    clone = _CLONE.match(path)
    return Uploader("clone", clone["folder"]) if clone else None


def _is_date(numbers: str) -> bool:
    """As in `class_2026_10_05.yaml`, whose numbers are not a user and an upload."""
    date = _DATE.match(numbers)
    return bool(date and not numbers[date.end() :][:1].isdigit())
