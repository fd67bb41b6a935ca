"""What testers wrote down about the tests that they ran."""

from enum import StrEnum
from typing import Any, NamedTuple

from mbtlab.core.messages import N_, gettext


class Result(StrEnum):
    """From the best to the worst."""

    PASSED = "passed"
    NOT_RUN = "not run"
    BLOCKED = "blocked"
    UNCLEAR = "unclear"
    """Something was written that is no result we know."""
    FAILED = "failed"


LABELS = {
    Result.PASSED: N_("passed"),
    Result.NOT_RUN: N_("not run"),
    Result.BLOCKED: N_("blocked"),
    Result.UNCLEAR: N_("unclear"),
    Result.FAILED: N_("failed"),
}


class Entry(NamedTuple):
    """What a sheet holds about a step, besides the step."""

    row: int | None = None
    result: Result | None = None
    written: str = ""
    """The result, as it was typed."""
    note: str = ""
    problem: str = ""
    """Why the row matches nothing in the model."""
    assumed: str = ""
    """How its words were understood, if they are not the model's."""
    is_compared: bool = True
    """False if it expects something in words that the model cannot confirm."""


class Tried(NamedTuple):
    """How one test went."""

    test: str
    result: Result
    step: int = 0
    """The first step that did not pass."""
    event: str = ""
    entry: Entry = Entry()
    """The row of that step."""
    place: tuple[str, ...] = ()
    """Where that step lies on the diagram."""

    def __str__(self) -> str:
        places = {"row": self.entry.row, "test": self.test, "step": self.event or gettext("start")}
        if self.result is Result.UNCLEAR:
            text = gettext(
                "Row {row}: `{written}` is no result that mbtlab knows, so test {test} counts only up to there. "
                "Write pass, fail or blocked.",
                written=self.entry.written,
                **places,
            )
        elif self.result is Result.FAILED:
            text = gettext("Row {row}: test {test} failed at `{step}`.", **places)
        else:
            text = gettext("Row {row}: test {test} was blocked at `{step}`.", **places)
        return f"{text} {self.entry.note}".strip()

    @property
    def needs_attention(self) -> bool:
        return self.result not in (Result.PASSED, Result.NOT_RUN)

    def to_json(self) -> dict[str, Any]:
        data = {"test": self.test, "result": self.result.value}
        if self.result is Result.PASSED:
            return data
        return {**data, "step": self.step, "row": self.entry.row, "note": self.entry.note, "elements": list(self.place)}
