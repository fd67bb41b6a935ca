"""Making, measuring, running and judging tests."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from mbtlab.core.arguments import checked
from mbtlab.core.budget import DEFAULT

if TYPE_CHECKING:
    from mbtlab.core.budget import Budget
    from mbtlab.core.files.writing import StrPath
    from mbtlab.core.model import Model
    from mbtlab.core.testing.criterion import Unseen
    from mbtlab.core.testing.suite import Coverage, Suite
    from mbtlab.inputs.building import Given, Rule
    from mbtlab.inputs.design import Design
    from mbtlab.suites.criteria import Criteria
    from mbtlab.suites.harness import Adapter, MappingFile
    from mbtlab.suites.matrix import Matrix
    from mbtlab.suites.player import Tests
    from mbtlab.suites.running import Run
    from mbtlab.suites.scores import Mutation, Tradeoff


@checked
def generate(
    model: Model,
    criterion: Criteria = None,
    *,
    max_length: int | None = None,
    seed: int = 0,
    steps: int = 100,
    unseen: Unseen = (),
    budget: Budget = DEFAULT,
    **options: object,
) -> Suite:
    """Tests that cover every feasible item of a criterion, in the fewest steps.

    Args:
        model: Any model that steps, or an SMV model.
        criterion: A name such as `"transitions"`, a list of names, or `"random"`. By default, the notation's first.
        max_length: The most steps in one test.
        seed: Picks the inputs that the criterion leaves free, and a random walk.
        steps: How long a random walk is in all.
        unseen: For `"faults"`, what the tests cannot see: `"state"`, `"outputs"`, `"refusals"`, or variables.
        budget: The limits of the search.
        options: A net takes `negative`, `depth` and `sequences`.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> print(mbt.generate(door, "transitions").summary)
    1 test, 2 steps: proved shortest. transitions: 2 of 2 items covered (100%).
    """
    from mbtlab.suites import generation

    return generation.generate(
        model, criterion, max_length=max_length, seed=seed, steps=steps, unseen=unseen, budget=budget, **options
    )


@checked
def suite(model: Model, tests: Tests, *, budget: Budget = DEFAULT) -> Suite:
    """Written or stored tests as a suite, with the model's expected result for every step.

    Args:
        model: The model that says what to expect.
        tests: A file, text with one test a line, or a list of tests and suites.
        budget: The limits of the solver.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.suite(door, ["push, pull", "pull"]).steps
    3
    """
    from mbtlab.suites import player

    return player.suite(model, tests, budget=budget)


@checked
def coverage(
    model: Model,
    tests: Tests,
    criterion: Criteria = None,
    *,
    unseen: Unseen = (),
    budget: Budget = DEFAULT,
    **options: object,
) -> Coverage:
    """The items that some tests cover and miss, and where a test leaves the model.

    Args:
        model: The model to measure against.
        tests: A suite, a file, text with one test a line, or a list of tests. Of a sheet with results, only the steps
            that passed count.
        criterion, unseen: As for `generate`.
        budget: The limits of the search.
        options: A net takes `negative` and `depth`.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.coverage(door, "push", "transitions").missed
    ['Open -pull-> Shut (T2)']
    """
    from mbtlab.suites import measuring

    return measuring.coverage(model, tests, criterion, unseen=unseen, budget=budget, **options)


@checked
def matrix(model: Model, tests: Tests | Run, *, budget: Budget = DEFAULT) -> Matrix:
    """The model's requirements against the tests that exercise them. Its `save` writes .xlsx or .csv.

    Args:
        model: A model that states requirements.
        tests: As for `coverage`. A sheet that testers have filled in, or the result of `run`, adds the results.
        budget: The limits of the search.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull\\nrequirement D-1 : T1, T2")
    >>> mbt.matrix(door, "push").lines[0].lacking
    ('T2',)
    """
    from mbtlab.suites import matrix

    return matrix.matrix(model, tests, budget=budget)


@checked
def run(
    suite: Suite | Model,
    adapter: Adapter = None,
    *,
    mapping: MappingFile = None,
    timeout: float | None = 5.0,
    shrink: bool = True,
    wait: float = 0,
    instances: int = 1,
    cover: Criteria = None,
    seed: int = 0,
    budget: Budget = DEFAULT,
    **options: Any,
) -> Run:
    """Run each test on a new instance of the code, and shrink each failure.

    Args:
        suite: The tests. A model stands for its suite by `"faults"`, made for what the adapter shows.
        adapter: A class, any function that makes a new instance, or `"FILE.py:CLASS"`.
        mapping: A file, text or dict that ties the model's names to the code's.
        timeout: Seconds for each step. With None, the tests run in the calling thread, and may hang it.
        shrink: Whether to look for a shorter test that fails in the same place.
        wait: Seconds that the expected state, or an event that the system causes, may take to arrive.
        instances: So many tests run at once and take turns, each on its own instance.
        cover, options: With a model, the criterion and the other arguments of `generate`.
        seed: Picks the inputs that are left free, and the order of turns.
        budget: The limits of the search.

    >>> class Door:
    ...     state = "Shut"
    ...
    ...     def push(self):
    ...         self.state = "Open"
    >>> mbt.run(mbt.machine("Shut --> Open : push"), Door).summary
    '1 passed, 0 failed. Compared: state.'
    """
    from mbtlab.suites import running

    return running.run(
        suite,
        adapter,
        mapping=mapping,
        timeout=timeout,
        shrink=shrink,
        wait=wait,
        instances=instances,
        cover=cover,
        seed=seed,
        budget=budget,
        **options,
    )


@checked
def tests(
    model: StrPath | Model | Suite,
    *,
    cover: Criteria = None,
    suite: StrPath | None = None,
    mapping: MappingFile = None,
    timeout: float | None = None,
    shrink: bool = True,
    wait: float = 0,
    instances: int = 1,
    seed: int = 0,
    budget: Budget = DEFAULT,
    **options: Any,
) -> Callable[[Any], Any]:
    """Decorate a pytest function, which then runs once for each test of a model, with that as its `case`.

    Args:
        model: A model or a suite, or a model's file, which is looked for from the test's own folder upwards.
        suite: A file of stored tests, to run in place of generated ones.
        timeout: As for `run`. By default there is none, so the code stays on the thread that made the fixtures.
        cover, mapping, shrink, wait, instances, seed, budget, options: As for `run`.

    >>> @mbt.tests(mbt.machine("Shut --> Open : push"), cover="transitions")
    ... def test_door(case):
    ...     case.run(Door())
    >>> test_door.pytestmark[0].kwargs["ids"]
    ['01-push']
    """
    from mbtlab.suites import cases
    from mbtlab.suites.settings import Settings

    settings = Settings(timeout, shrink, wait, instances, seed, budget).checked()
    return cases.tests(model, cover, suite, mapping, settings, options)


tests.__test__ = False  # type: ignore[attr-defined]  # or pytest would collect it wherever it is imported by name


@checked
def export(
    suite: Suite,
    path: StrPath,
    adapter: Adapter = None,
    *,
    mapping: MappingFile = None,
    template: StrPath | None = None,
    timeout: float | None = 5.0,
    wait: float = 0,
) -> None:
    """Write a suite for other tools, or for people.

    Args:
        suite: The tests.
        path: Its suffix names the format: .py, .java, .feature, .csv, .xlsx, .json or .txt.
        adapter, mapping, timeout, wait: As for `run`. A pytest or JUnit file needs an adapter or a mapping.
        template: A Jinja template to use in place of the built-in one, for any suffix.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.export(mbt.generate(door), "tests.csv")
    >>> mbt.coverage(door, "tests.csv").percent
    100.0
    """
    from mbtlab.suites import exporting

    exporting.export(suite, path, adapter, mapping=mapping, template=template, timeout=timeout, wait=wait)


@checked
def mutate(
    model: Model,
    tests: Tests | Mapping[str, Tests] | None = None,
    *,
    most: int = 500,
    seed: int = 0,
    budget: Budget = DEFAULT,
) -> Mutation | Tradeoff:
    """Seed faults in a model, and see which of them a suite catches.

    Args:
        model: A state machine, decision table, process, net or layered model.
        tests: The suite to score. Named suites are compared. With none, one for each criterion is.
        most: The most faults to seed.
        seed: Picks them, where there are more.
        budget: The limits of the search.

    >>> door = mbt.machine("Shut --> Open : push\\nOpen --> Shut : pull")
    >>> mbt.mutate(door, mbt.generate(door)).survivors
    []
    """
    from mbtlab.suites import mutation

    return mutation.mutate(model, tests, most=most, seed=seed, budget=budget)


@checked
def combine(
    model: Given,
    strength: int | None = None,
    *,
    strategy: str = "t-way",
    constraints: Rule | Iterable[Rule] = (),
    submodels: Mapping[Sequence[str], int] | None = None,
    require: Any = (),
    base: Mapping[str, Any] | None = None,
    seed: int = 0,
    effort: float = 1,
    budget: Budget = DEFAULT,
) -> Design:
    """A covering array: rows in which any few parameters take every combination of values that they can.

    Args:
        model: Values by name, PICT's text or file, or a machine or table, whose boundary values are then used.
        strength: How many parameters are combined. By default 2, which is pairwise.
        strategy: Another way to choose the rows, such as `"base-choice"`.
        constraints: PICT's text, or functions of some parameters that are true of valid rows.
        submodels: A strength of their own for some groups of parameters.
        require: Rows, whole or partial, that come first.
        base: For base choice, the usual value of each parameter.
        seed: Another seed gives other rows.
        effort: Scales the number of steps of the search.
        budget: Its `progress` is told of long work.

    >>> len(mbt.combine({"os": ["mac", "linux"], "browser": ["a", "b"], "font": ["small", "large"]}))
    4
    """
    from mbtlab.inputs import combining

    return combining.combine(
        model,
        strength,
        strategy=strategy,
        constraints=constraints,
        submodels=submodels,
        require=require,
        base=base,
        seed=seed,
        effort=effort,
        budget=budget,
    )
