"""The protocol by which the core and the engines know a notation, and the registry in which they find it.

A notation needs a `kind`, a way to be read, and a `stepper`. With those its models simulate, get tests, run on code and
are model-checked. Every other member has a default. Each method imports what it needs when it is called, so that a
command pays only for what it uses.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext

if TYPE_CHECKING:
    from mbtlab.core.budget import Budget
    from mbtlab.core.difference import Comparison
    from mbtlab.core.files.format import Format
    from mbtlab.core.findings import Finding, Report, Rule
    from mbtlab.core.model import Model
    from mbtlab.core.pictures.picture import Marks, Picture
    from mbtlab.core.pictures.view import ResultView
    from mbtlab.core.stepping import Stepper, View
    from mbtlab.core.testing.conditions import Conditions
    from mbtlab.core.testing.criterion import Criterion, Request
    from mbtlab.core.testing.expectation import Expect
    from mbtlab.core.testing.faults import Seed
    from mbtlab.core.testing.sight import Sight
    from mbtlab.core.testing.suite import Coverage, Suite
    from mbtlab.core.testing.verdicts import Question, Reachable, Run, Verdict, Visits
    from mbtlab.core.testing.wiring import Wiring
    from mbtlab.core.trace import Moment, Trace

M = TypeVar("M", bound="Model")


class Notation(Protocol[M]):
    """All that is particular to one kind of model. A notation subclasses this, and overrides what it has."""

    kind: str
    """The `kind` of its models."""

    # Reading and writing

    suffixes: Sequence[str] = ()
    """Those of the files that it reads or writes, in lower case and with their dot."""

    def formats(self, suffix: str) -> Sequence[Format]:
        """Its formats for one of its suffixes. The empty suffix stands for typed text, such as a notebook cell."""
        return ()

    # Stepping

    def stepper(self, model: M, budget: Budget, *, reduced: bool = False) -> Stepper[Any]:
        """How the model runs. With `reduced`, configurations that no events tell apart may be merged."""
        raise MbtError(
            gettext("This kind of model ({kind}) has no steps. Give a state machine, process or net.", kind=self.kind)
        )

    def for_tests(self, model: M) -> M:
        """The model that its tests are played on, if it cannot be stepped as it is."""
        return model

    def count(self, model: M, budget: Budget) -> Reachable | None:
        """The size of a state space that is counted rather than explored. None leaves it to the explorer."""
        return None

    def compare(self, old: Model, new: Model, budget: Budget, most: int) -> Comparison | None:
        """Its own way to compare one of its models with another. None leaves it to the search of their runs."""
        return None

    # The lint

    def rules(self) -> Sequence[Rule]:
        return ()

    def lint(self, model: M, budget: Budget) -> Report:
        raise MbtError(gettext("The lint has no rules for this kind of model ({kind}).", kind=self.kind))

    # Pictures

    has_picture: bool = True
    """With False, a report on its models shows only the findings."""

    def picture(self, model: M, marks: Marks) -> Picture | None:
        """Its diagram, with the named elements marked. With None, a model is drawn as its reachability graph."""
        return None

    def html(self, model: M) -> str | None:
        """How it shows in a notebook. With None, that is its picture."""
        return None

    def marked(self, finding: Finding) -> Sequence[str]:
        """The elements of the picture on which a finding is marked."""
        return finding.elements

    def at(self, model: M, view: View) -> M | None:
        """The model as it looks in one configuration, where its picture shows that by more than marks."""
        return None

    def visits(self, model: M, run: Run) -> Visits | None:
        """Where a counterexample that is no trace of events goes. None if there is no picture to show it on."""
        return None

    def views(self) -> Sequence[ResultView[Any]]:
        """How the results that its folder defines look."""
        return ()

    # Generating and measuring tests

    def criteria(self) -> Sequence[str]:
        """The names of its coverage criteria, the default first. With none, it gets those that any stepper has."""
        return ()

    def criterion(self, model: M, name: str, budget: Budget) -> Criterion:
        """One of its `criteria`, for the engine that finds the shortest tour."""
        raise MbtError(gettext("Tests of {model} are not made in this way.", model=model.called))

    plans_own_tests: bool = False
    """Whether `generate` and `measure` take the place of `criterion`."""
    options: Sequence[str] = ()
    """The further keywords that those two take from the user."""

    def generate(self, model: M, request: Request) -> Suite:
        raise MbtError(gettext("Tests of {model} are not made in this way.", model=model.called))

    def measure(self, model: M, tests: Sequence[Trace], request: Request) -> Coverage:
        raise MbtError(gettext("Tests of {model} are not made in this way.", model=model.called))

    def faults(self, model: M) -> Iterable[Seed] | None:
        """The faults to seed in the model, to judge a suite by. None if this notation seeds none."""
        return None

    def finer_faults(self, model: M, sight: Sight) -> Iterable[Seed]:
        """Further faults, too many to list for a person, which the criterion `faults` must catch as well."""
        return ()

    def conditions(self, model: M) -> Conditions | None:
        """Its inputs and what it asks of them, from which partitions and boundary values are derived."""
        return None

    # Running tests on code

    def expect(self, model: M, moment: Moment, plain: Expect) -> Expect:
        """What the code must show after a step. `plain` has the state, the variables and the outputs."""
        return plain

    def wiring(self, model: M) -> Wiring | None:
        """How it is tied to code, if not by events, states and variables."""
        return None

    # Model checking

    def verify(self, model: M, question: Question, budget: Budget) -> Sequence[Verdict] | None:
        """Its own way to answer. None leaves it to the checker, which explores the model step by step."""
        return None


_loaders: dict[str, Callable[[], Notation[Any]]] = {}
_loaded: dict[str, Notation[Any]] = {}


def register(kind: str, load: Callable[[], Notation[Any]]) -> None:
    """Add a notation, which is loaded when it is first needed. Where two claim a file, the later one wins."""
    _loaders[kind] = load
    _loaded.pop(kind, None)


def notation_of(model: Model) -> Notation[Any]:
    return notation_named(model.kind)


def notations() -> Iterator[Notation[Any]]:
    """Each one that is installed, the latest first."""
    for kind in reversed(list(_loaders)):
        try:
            notation = notation_named(kind)
        except ModuleNotFoundError:
            continue
        yield notation


def stepper_of(model: Model, budget: Budget, *, reduced: bool = False) -> Stepper[Any]:
    return notation_of(model).stepper(model, budget, reduced=reduced)


def notation_named(kind: str) -> Notation[Any]:
    if kind not in _loaded:
        if kind not in _loaders:
            raise MbtError(gettext("No notation is registered for this kind of model ({kind}).", kind=kind))
        _loaded[kind] = _loaders[kind]()
    return _loaded[kind]
