"""The shortest suite that meets a criterion."""

from collections.abc import Collection
from dataclasses import replace

from mbtlab.core.budget import DEFAULT, Budget
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext
from mbtlab.core.model import Model, require_model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.criterion import REQUIREMENTS, Request, Unseen
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.suites.criteria import FAULTS, Criteria, check_options, check_unseen, each_of, resolve
from mbtlab.suites.measuring import coverage
from mbtlab.suites.requirements import suite_by_requirement
from mbtlab.suites.touring import toured, without_beginnings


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
    """Tests that cover every feasible item in the fewest steps, none longer than `max_length`.

    Given a list of criteria, it makes one suite for them all. `seed` picks the inputs that a criterion leaves free.
    The criterion `random` walks at random instead, from `seed`, for `steps` steps in all.
    The criterion `faults` makes do without what is `unseen`, and is the default if anything is.
    A net takes `negative`, `depth` and `sequences` too.
    """
    check_options(require_model(model, "generate"), options)
    if max_length is not None:
        _require_steps("max_length", max_length)
    _require_steps("steps", steps)
    names = [_chosen(model, name, options) for name in each_of(criterion, unseen)]
    check_unseen(names, unseen)
    suites = [_generate(model, Request(name, budget, options, max_length, seed, steps, unseen)) for name in names]
    return suites[0] if len(suites) == 1 else _joined(suites, unseen, budget, options)


def _require_steps(option: str, value: object) -> None:
    if not isinstance(value, int) or value < 1:
        message = gettext(
            "`{option}` is a whole number of steps, at least 1, and not {value}.", option=option, value=repr(value)
        )
        raise MbtError(message)


def _chosen(model: Model, name: str | None, options: Collection[str]) -> str:
    """The criterion that the user means. Any model can be walked at random, and given sequences imply their own."""
    if name == "random" and not notation_of(model).plans_own_tests:
        return name
    if not name and "sequences" in options:
        name = "sequences"
    return resolve(model, name)


def _joined(suites: list[Suite], unseen: Unseen, budget: Budget, options: dict[str, object]) -> Suite:
    """One suite for several criteria: the longest of theirs, and each other test that adds to it."""
    model = suites[0].model
    options = {name: value for name, value in options.items() if name != "sequences"}
    names = [suite.coverage.criterion for suite in suites if suite.coverage]
    wanted = Coverage.joined([suite.coverage for suite in suites if suite.coverage])
    longest, *others = sorted(suites, key=lambda suite: -suite.steps)
    measured = coverage(model, longest, names, unseen=unseen, budget=budget, **options)
    if measured.reached >= wanted.reached and all(suite.lower_bound is not None for suite in suites):
        return replace(longest, coverage=measured)  # whatever meets both criteria meets this one, so its bound holds

    kept = without_beginnings([test for suite in (longest, *others) for test in suite])
    bound = max(suite.lower_bound or 0 for suite in suites) or None
    measured = coverage(model, kept, names, unseen=unseen, budget=budget, **options)
    return Suite(model=model, tests=tuple(kept), coverage=measured, lower_bound=bound)


def _generate(model: Model, request: Request) -> Suite:
    """The suite for one criterion."""
    notation = notation_of(model)
    if request.criterion == FAULTS:
        from mbtlab.suites.faults.planning import Planner

        return Planner(model, request).suite()
    if notation.plans_own_tests:
        suite = notation.generate(model, request)
    else:
        suite = toured(model, request)
    return suite_by_requirement(suite) if request.criterion == REQUIREMENTS else suite
