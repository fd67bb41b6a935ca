"""How a model is tied to the code under test: what a mapping file may say, and what drives the code."""

from collections.abc import Callable, Collection, Mapping
from typing import Any, Literal, NamedTuple

from mbtlab.core.testing.suite import Suite


class Section(NamedTuple):
    """One key of a mapping file."""

    shape: Literal["code", "table", "list"]
    """One piece of code, an entry for each of some names, or a list of names."""
    mode: Literal["eval", "exec"] | None = None
    """How its code is compiled. None if it holds names rather than code."""
    names: Collection[str] | None = None
    """The names that it may have. None allows any."""
    arities: Mapping[str, int] | None = None
    """Where an entry may name its values, as in `on(x, y): …`, how many each has."""
    needs_values_named: bool = False
    """Whether code in it is of no use unless it names those values."""
    needs_all_names: bool = False


class Wiring(NamedTuple):
    sections: Mapping[str, Section]
    """The keys of a mapping, besides those that every one has."""
    driver: type[Any]
    """A subclass of `suites.driver.driving.Driver`. An exported file carries a copy of its module."""
    facts: Callable[[Suite], Mapping[str, Any]]
    """What the driver must know besides the user's mapping."""
    nothing_shown: str
    """What to say of code that shows nothing to compare."""
    junit: Callable[[Suite, Mapping[str, Any], str], dict[str, Any]] | None = None
    """Given a suite, a mapping and a class name, what the template for JUnit needs."""
