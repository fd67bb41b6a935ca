"""The colours of every picture and badge."""

from typing import NamedTuple

INK, PAPER, FILL, FAINT = "#263238", "#ffffff", "#f3f6fa", "#66737c"


class Tone(NamedTuple):
    line: str
    fill: str
    sign: str
    """So that colour is never the only signal."""


TONES = {
    "error": Tone("#c62828", "#fdecea", "✖"),
    "warning": Tone("#a85b00", "#fff4e0", "▲"),
    "note": Tone("#1565c0", "#e8f1fc", "●"),
    "active": Tone("#1b6e2d", "#dff3e2", "▶"),
    "passed": Tone("#1b6e2d", FILL, "✔"),
}
