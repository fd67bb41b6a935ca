"""The suite for the criterion `faults`, and the measure of any suite by it.

The walker catches most faults. Those that lie deep are caught by the tests of the ordinary criteria, or by comparing
their mutant with the model, which also proves that the rest cannot be caught.
"""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import NamedTuple

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.criterion import Request
from mbtlab.core.testing.faults import Seed
from mbtlab.core.testing.sight import Sight
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Trace, spell_steps
from mbtlab.suites.criteria import FAULTS, names_of
from mbtlab.suites.faults.choices import Chooser
from mbtlab.suites.faults.herd import Herd
from mbtlab.suites.faults.walking import Search, Test, Walker
from mbtlab.suites.player import Player
from mbtlab.suites.telling import Examiner, picked
from mbtlab.suites.touring import toured

MAX_APART = 2000
"""The most mutants that are each run by themselves. A large suite leaves room for fewer."""
_MAX_APART_STEPS = 200_000
MAX_COMPARED = 20_000
"""How much may be compared by the solver, counted as the elements of the model for each mutant."""
_WHOLE_SEARCH = 20_000
_IN_GUARDS = ("boundaries", "mcdc")


class Basis(NamedTuple):
    """The suite of an ordinary criterion, whose items the suite for `faults` must cover too."""

    suite: Suite
    items_of: Callable[[Trace], set[str]]
    untestable: Collection[str] = ()


class Planner:
    def __init__(self, model: Model, request: Request) -> None:
        self._model = model
        self._budget = budget = request.budget
        self._player = player = Player(notation_of(model).for_tests(model), budget)
        start, _ = player.advance(None, player.starts[0])
        sight = Sight.of(model, start.view.values, request.unseen)
        seeds = _seeds(model, sight)

        self._bases = _bases(model, request)
        self._given = [test for basis in self._bases for test in basis.suite]
        self._untestable = self._bases[0].untestable
        seeds, self._skipped = _affordable(seeds, sum(len(test.moments) for test in self._given), request.seed)
        self._herd = Herd(player.model, seeds, sight, budget)
        examples = (step for test in self._given for step in test.steps)
        self._chooser = Chooser(self._herd, player.starts, self._untestable, examples, Random(request.seed))
        self._walker = Walker(self._herd, self._chooser, request.max_length)
        self._examiner = Examiner(player, budget)
        self._comparisons_left = MAX_COMPARED // sum(model.counts().values())
        self._equivalent: set[int] = set()
        self._out_of_sight: set[int] = set()

    def suite(self) -> Suite:
        self._plan()
        tests = [self._player.play([call.step for call in test]) for test in self._pruned(self._walker.tests)]
        for basis in self._bases:
            tests += _lacking(basis, tests)
        return Suite(model=self._player.model, tests=tuple(tests), coverage=self._coverage(self._walker.left))

    def measure(self, tests: Sequence[Trace]) -> Coverage:
        """Which faults cannot be caught is known only once a suite has been planned."""
        self._plan()
        missed = set(range(len(self._herd.seeds)))
        for test in tests:
            missed -= self._herd.follow(self._herd.outset, self._calls(test), missed).caught
        return self._coverage(missed)

    def _plan(self) -> None:
        walker = self._walker
        walker.walk()
        for test in self._given:
            walker.adopt(self._calls(test))
        for count, fault in enumerate(sorted(walker.left), 1):
            self._settle(fault)
            if count % 100 == 0:
                self._budget.report(ngettext("{count} mutant", "{count} mutants", count))

    def _settle(self, fault: int) -> None:
        """Find a test for a fault that is left, or the proof that there is none."""
        walker = self._walker
        # A fault is at least set off, even if this sight cannot notice it: a crash would still show.
        if fault in walker.dormant:
            search = self._search(fault, noticed=False)
            if search.is_proof:
                self._equivalent.add(fault)
            if search.calls is None:
                return
            walker.adopt(search.calls)
        if fault in walker.left:
            search = self._search(fault, noticed=True)
            if search.is_proof:
                self._out_of_sight.add(fault)
            if search.calls:
                walker.adopt(search.calls)

    def _search(self, fault: int, *, noticed: bool) -> Search:
        """Call by call, where the calls are few enough. Otherwise the solver compares the mutant with the model."""
        herd = self._herd
        if self._chooser.is_complete:
            search = self._walker.search(fault, herd.outset, noticed=noticed, effort=_WHOLE_SEARCH)
            if search.calls or search.is_proof:
                return search
        if self._comparisons_left <= 0:
            return Search(None)
        self._comparisons_left -= 1
        try:
            runs, is_same = self._examiner.runs_apart(herd.seeds[fault].make(), herd.sight if noticed else None)
        except MbtError:
            return Search(None)
        for run in runs:
            if not any(step.event in self._untestable for step in run.steps):
                calls = self._calls(run)
                result = herd.follow(herd.outset, calls, {fault})
                if result.caught if noticed else result.set_off:
                    return Search(calls)
        return Search(None, is_proof=is_same)

    def _calls(self, test: Trace) -> Test:
        return [self._herd.call(moment.step) for moment in test.moments]

    def _pruned(self, tests: list[Test]) -> list[Test]:
        """The later tests were made for the harder faults, and may do the work of the earlier ones in passing."""
        walker = Walker(self._herd, self._chooser, longest=None)
        walker.left -= self._equivalent
        for test in reversed(tests):
            walker.replay(test)
        return walker.tests[::-1]

    def _only_unseen(self) -> set[int]:
        """Of the faults that no test can notice, those that the tests would if they saw everything."""
        herd = self._herd
        faults = sorted(self._out_of_sight) if herd.sight.unseen else []
        full_sight = herd.sight._replace(unseen=frozenset())
        seeing = Herd(self._player.model, [herd.seeds[fault] for fault in faults], full_sight, self._budget)
        left = set(range(len(faults)))
        for test in self._walker.tests if faults else ():
            left -= seeing.follow(seeing.outset, [seeing.call(call.step) for call in test], left).caught
        return {fault for index, fault in enumerate(faults) if index not in left}

    def _coverage(self, missed: set[int]) -> Coverage:
        """A mutant that does nothing but what the model allows has no fault, so it is no item."""
        unseen = self._only_unseen()
        elements: dict[str, tuple[str, ...]] = {}
        reached = set()
        infeasible = {}
        undecided = {}
        for fault, seed in enumerate(self._herd.seeds):
            if fault in unseen:
                names = ", ".join(sorted(self._herd.sight.unseen))
                infeasible[seed.change] = gettext("it shows only in what is unseen: {names}", names=names)
            elif fault not in self._equivalent and fault not in self._out_of_sight:
                elements[seed.change] = (seed.element,)
                if fault not in missed:
                    reached.add(seed.change)
                elif fault in self._walker.left:
                    undecided[seed.change] = gettext("neither a test nor a proof that there is none was found")
        if self._skipped:
            further = ngettext("{count} further fault", "{count} further faults", self._skipped)
            elements[further] = ()
            undecided[further] = gettext("the model is too large to try them all")
        return Coverage(
            model=self._model,
            criterion=FAULTS,
            elements=elements,
            reached=frozenset(reached),
            infeasible=infeasible,
            undecided=undecided,
        )


def _seeds(model: Model, sight: Sight) -> list[Seed]:
    """The faults to catch, each once."""
    notation = notation_of(model)
    listed: dict[str, Seed] = {}
    for fault in (*notation.faults(model), *notation.finer_faults(model, sight)):
        listed.setdefault(fault.change, fault)
    return list(listed.values())


def _affordable(seeds: list[Seed], steps: int, seed: int) -> tuple[list[Seed], int]:
    """Those that can be run beside so many steps, and how many are left out."""
    local = [fault for fault in seeds if fault.local]
    apart = [fault for fault in seeds if not fault.local]
    tried = picked(apart, min(MAX_APART, _MAX_APART_STEPS // max(steps, 1)), seed)
    return [*local, *tried], len(apart) - len(tried)


def _bases(model: Model, request: Request) -> list[Basis]:
    """The suites of the default criterion, and of those that look inside guards."""
    notation = notation_of(model)
    default, *others = names_of(model)
    if notation.plans_own_tests:
        return [Basis(notation.generate(model, request._replace(criterion=default)), _beginnings)]
    bases = []
    for name in (default, *(name for name in others if name in _IN_GUARDS)):
        suite, gauge = toured(model, request._replace(criterion=name))
        if name == default or gauge.reach.criterion.items:
            bases.append(Basis(suite, gauge.items_of, gauge.reach.criterion.untestable))
    return bases


def _beginnings(test: Trace) -> set[str]:
    """Where a criterion's items are its notation's secret, each of its tests stands for them."""
    script = test.script
    return {spell_steps(script[:length]) for length in range(len(script) + 1)}


def _lacking(basis: Basis, tests: list[Trace]) -> list[Trace]:
    """As much of the basis as covers the items that these tests do not."""
    covered = {item for test in tests for item in basis.items_of(test)}
    added = []
    for test in basis.suite:
        if new := basis.items_of(test) - covered:
            beginning = _shortest_beginning(test, new, basis)
            added.append(beginning)
            covered |= basis.items_of(beginning)
    return added


def _shortest_beginning(test: Trace, items: set[str], basis: Basis) -> Trace:
    def up_to(step: int) -> Trace:
        return Trace(test.model, test.moments[: step + 1])

    return up_to(bisect_left(range(len(test.moments)), True, key=lambda step: basis.items_of(up_to(step)) >= items))
