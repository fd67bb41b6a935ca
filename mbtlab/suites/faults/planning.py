"""The suite for the criterion `faults`, and the measure of any suite by it.

The walker catches most faults. Those that lie deep are caught by the tests of the ordinary criteria, or by comparing
their mutant with the model, which also proves that the rest cannot be caught.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from mbtlab.core.errors import MbtError
from mbtlab.core.messages import gettext, ngettext
from mbtlab.core.model import Model
from mbtlab.core.notation import notation_of
from mbtlab.core.testing.criterion import Request
from mbtlab.core.testing.faults import Seed
from mbtlab.core.testing.sight import Sight
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Step, Trace
from mbtlab.suites.criteria import FAULTS, names_of
from mbtlab.suites.faults.choices import Chooser
from mbtlab.suites.faults.herd import Herd
from mbtlab.suites.faults.sites import Sites, is_searchable, whole_graph
from mbtlab.suites.faults.walking import Search, Test, Walker
from mbtlab.suites.player import Player
from mbtlab.suites.telling import Examiner, faults_of, picked
from mbtlab.suites.touring import completing, toured, without_beginnings

MAX_APART = 2000
"""The most mutants that are each run by themselves. A large suite leaves room for fewer."""
_MAX_APART_STEPS = 200_000
MAX_COMPARED = 8000
"""How much may be compared by the solver, counted as the elements of the model for each mutant."""
_HARD_SEARCHES, _HARD_COMPARISONS = 20, 2
"""After so many that decide nothing, no more are tried."""
_PAIRS = 200
_SHARE = 16
_WHOLE_SEARCH = 5000
_IN_GUARDS = ("boundaries", "mcdc")


class Planner:
    def __init__(self, model: Model, request: Request) -> None:
        self._model = model
        self._budget = budget = request.budget
        self._player = player = Player(notation_of(model).for_tests(model), budget)
        start, _ = player.advance(None, player.starts[0])
        sight = Sight.of(model, start.view.values, request.unseen)
        seeds = _seeds(model, sight)

        # The default criterion's suite is a first guide to the model, and refuses one whose tests would be flaky.
        self._request = request._replace(criterion=names_of(model)[0])
        notation = notation_of(model)
        self._given = (notation.generate if notation.plans_own_tests else toured)(model, self._request)
        self._untestable = player.stepper.internal
        seeds, self._skipped = _affordable(seeds, self._given.steps, request.seed)
        self._herd = Herd(player.model, seeds, sight, budget)
        examples = (step for test in self._given for step in test.steps)
        # Hundreds of questions may go to the solver, so each gets little of its effort.
        pairs = budget.states or _PAIRS + 4 * len(model.state_names())
        sparing = replace(budget, states=pairs, rlimit=budget.rlimit // _SHARE)
        self._graph = whole_graph(model, budget) if any(seed.local for seed in seeds) else None
        is_finite = self._graph is not None and self._graph.is_exact
        self._chooser = Chooser(self._herd, player.starts, examples, Random(request.seed), is_finite=is_finite)
        self._walker = Walker(self._herd, self._chooser, request.max_length)
        self._examiner = Examiner(player, sparing if self._graph else budget)
        self._comparisons_left = MAX_COMPARED // sum(model.counts().values())
        self._failed_searches = self._failed_comparisons = 0
        self._equivalent: set[int] = set()
        self._too_hard: set[int] = set()
        self._out_of_sight: set[int] = set()

    def suite(self) -> Suite:
        self._plan()
        tests = [self._player.play([call.step for call in test]) for test in self._pruned(self._walker.tests)]
        tests = self._completed(tests)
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
        self._settle_at_sites()
        for count, fault in enumerate(sorted(walker.left - self._equivalent - self._too_hard), 1):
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
        """By the cheapest means that decides: call by call, or else by the solver."""
        walker = self._walker
        if self._chooser.is_complete or (noticed and self._graph and self._failed_searches < _HARD_SEARCHES):
            search = walker.search(fault, self._herd.outset, noticed=noticed, effort=_WHOLE_SEARCH)
            if search.calls or search.is_proof:
                return search
            self._failed_searches += 1
        return self._compare(fault, noticed=noticed)

    def _settle_at_sites(self) -> None:
        """Set off the local faults that are still dormant, or prove that nothing does."""
        walker = self._walker
        faults = {}
        for fault in sorted(walker.dormant):
            local = self._herd.seeds[fault].local
            if local and is_searchable(local):
                faults[fault] = local
        if not (faults and self._graph):
            return
        for fault, (steps, is_proof) in Sites(self._graph).search(faults).items():
            if is_proof:
                self._equivalent.add(fault)
            elif steps is None:
                self._too_hard.add(fault)
            elif fault in walker.dormant and (calls := self._confirmed(fault, [steps], noticed=False).calls):
                walker.adopt(calls)

    def _compare(self, fault: int, *, noticed: bool) -> Search:
        herd = self._herd
        if self._comparisons_left <= 0 or self._failed_comparisons == _HARD_COMPARISONS:
            return Search(None)
        self._comparisons_left -= 1
        try:
            runs, is_same = self._examiner.runs_apart(herd.seeds[fault].make(), herd.sight if noticed else None)
        except MbtError:
            return Search(None)
        scripts = [[moment.step for moment in run.moments] for run in runs]
        search = self._confirmed(fault, scripts, noticed=noticed)._replace(is_proof=is_same)
        if not (runs or is_same):
            self._failed_comparisons += 1
        return search

    def _confirmed(self, fault: int, runs: list[list[Step]], *, noticed: bool) -> Search:
        """The first of the solver's runs that a test can take, and that does to the mutant what was asked."""
        herd = self._herd
        for steps in runs:
            calls = [herd.call(step) for step in steps]
            result = herd.follow(herd.outset, calls, {fault})
            is_shown = result.caught if noticed else result.set_off
            if is_shown and all(step.event not in self._untestable for step in steps) and self._can_play(steps):
                return Search(calls)
        return Search(None)

    def _can_play(self, steps: list[Step]) -> bool:
        try:
            return all(moment.move.sure for moment in self._player.play(steps).moments)
        except MbtError:
            return False

    def _calls(self, test: Trace) -> Test:
        return [self._herd.call(moment.step) for moment in test.moments]

    def _pruned(self, tests: list[Test]) -> list[Test]:
        """The later tests were made for the harder faults, and may do the work of the earlier ones in passing."""
        walker = Walker(self._herd, self._chooser, longest=None)
        walker.left -= self._equivalent
        for test in reversed(tests):
            walker.replay(test)
        return walker.tests[::-1]

    def _completed(self, tests: list[Trace]) -> list[Trace]:
        """With tests for what the ordinary criteria still lack, such as a boundary on which both sides act alike."""
        if notation_of(self._model).plans_own_tests:
            return without_beginnings([*tests, *self._given])
        default, *others = names_of(self._model)
        for name in (default, *(name for name in others if name in _IN_GUARDS)):
            tests = tests + completing(self._model, tests, self._request._replace(criterion=name))
        return tests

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
    for fault in (*faults_of(model), *notation.finer_faults(model, sight)):
        listed.setdefault(fault.change, fault)
    return list(listed.values())


def _affordable(seeds: list[Seed], steps: int, seed: int) -> tuple[list[Seed], int]:
    """Those that can be run beside so many steps, and how many are left out."""
    local = [fault for fault in seeds if fault.local]
    apart = [fault for fault in seeds if not fault.local]
    tried = picked(apart, min(MAX_APART, _MAX_APART_STEPS // max(steps, 1)), seed)
    return [*local, *tried], len(apart) - len(tried)
