"""The faults that the default run catches in real code, beside Hypothesis, and with the state unseen, beside AALpy.

Faults are seeded in the Python source of the programs in `programs/`. A mutant counts unless it behaves like the right
program on every test of either tool, on our suites from five further seeds, and on 200,000 random steps.
"""

import ast
import copy
import random
import time
from pathlib import Path

import mbtlab as mbt
from benchmarks.harness import CORPUS, Figure
from benchmarks.programs import mutating
from mbtlab.core.notation import stepper_of
from mbtlab.machines.model.cells import row

PROGRAMS = Path(__file__).parent / "programs"
COURSE = Path(__file__).parent.parent / "notebooks"
RANDOM_STEPS = 200_000


def measure():
    yield from seeded_in_code(PROGRAMS)
    yield from wrong_targets()
    yield from times()


# Faults in code


def observed(program, test):
    """All that a perfect oracle sees after each step: the answer or the exception, and every public attribute."""
    instance = program()
    yield public(instance)
    for event, inputs in test:
        try:
            answer = getattr(instance, event)(**inputs)
        except Exception as error:
            answer = type(error)
        yield answer, public(instance)


def public(instance):
    return {name: str(value) for name, value in vars(instance).items() if not name.startswith("_")}


def told_apart(right, mutants, tests):
    """The mutants that some test tells from the right program."""
    expected = [list(observed(right, test)) for test in tests]

    def differs(mutant):
        runs = (
            zip(observed(mutant.program, test), wanted, strict=True)
            for test, wanted in zip(tests, expected, strict=True)
        )
        try:
            return any(seen != wanted for run in runs for seen, wanted in run)
        except Exception:  # it cannot be made
            return True

    return set(filter(differs, mutants))


def hypothesis_tests(model, right, *, preconditions):
    """The tests that a stateful run with the default settings makes. They depend on the code only once one fails."""
    from hypothesis import HealthCheck, settings, stateful
    from hypothesis import strategies as st

    tests = []

    class Machine(stateful.RuleBasedStateMachine):
        def __init__(self):
            super().__init__()
            self.steps = []
            self.configuration = next(iter(stepper.initial()))[1]
            tests.append(self.steps)

        @stateful.precondition(lambda self: not any(map(self.accepts, model.events)))
        @stateful.rule()
        def rest(self):
            """Hypothesis needs some rule to be open in a final state."""

        def accepts(self, event):
            cell = row(model, stepper.view(self.configuration).active[0]).get(event, ())
            return not preconditions or any(not transition.rejects for transition in cell)

    def rule_for(event):
        def step(self, **inputs):
            self.steps.append((event, inputs))
            self.configuration = stepper.fire(self.configuration, event, inputs)[0][1]

        step.__name__ = event
        drawn = {var.name: strategy(var.domain) for var in stepper.inputs(event)}
        return stateful.precondition(lambda self: self.accepts(event))(stateful.rule(**drawn)(step))

    def strategy(domain):
        if domain.kind == "text":
            return st.text(min_size=domain.low or 0, max_size=domain.high)
        return st.integers(domain.low, domain.high) if domain.numeric else st.sampled_from(domain.members(100))

    stepper = stepper_of(model, mbt.Budget())
    rules = type("Rules", (Machine,), {event: rule_for(event) for event in model.events})
    default = settings(derandomize=True, database=None, deadline=None, suppress_health_check=list(HealthCheck))
    stateful.run_state_machine_as_test(rules, settings=default)
    return tests


def random_tests(model, suites):
    """Each begins as a part of one of our tests does, and goes on at random, often with the values that those use."""
    chance = random.Random(0)
    stepper = stepper_of(model, mbt.Budget())
    known = [test for suite in suites for test in as_calls(suite)]
    steps = [step for test in known for step in test]

    def drawn(domain):
        return chance.randint(domain.low, domain.high) if domain.numeric else chance.choice(domain.members(100))

    for _ in range(RANDOM_STEPS // 40):
        test = chance.choice(known)
        test = test[: chance.randint(0, len(test))]
        for event, inputs in chance.choices(steps, k=40):
            free = [var for var in stepper.inputs(event) if var.domain.kind != "text" and chance.random() < 0.5]
            test.append((event, inputs | {var.name: drawn(var.domain) for var in free}))
        yield test


def as_calls(suite):
    return [[(step.event, dict(step.inputs)) for step in test.steps] for test in suite]


def is_caught(suite, mutant):
    try:
        return mbt.run(suite, mutant.program, shrink=False, timeout=None).failed > 0
    except mbt.MbtError:  # it shows nothing, or lacks a method
        return True


def seeded_in_code(folder):
    faults = ours = our_steps = 0
    theirs = {False: 0, True: 0}
    their_steps = {False: 0, True: 0}
    for path in sorted(folder.glob("*.fsm")):
        model = mbt.load(path)
        source = path.with_suffix(".py").read_text(encoding="utf-8")
        right = mutating.loaded(ast.parse(source))
        mutants = list(mutating.mutants(source))
        runs = [mbt.run(model, right, seed=seed) for seed in range(6)]
        yield Figure(f"{path.stem}: tests that fail on the right code", sum(run.failed for run in runs), "", at_most=0)

        suite = runs[0].suite
        caught = {mutant for mutant in mutants if is_caught(suite, mutant)}
        real = set(caught)
        for preconditions in theirs:
            tests = hypothesis_tests(model, right, preconditions=preconditions)
            found = told_apart(right, mutants, tests)
            theirs[preconditions] += len(found)
            their_steps[preconditions] += sum(map(len, tests))
            real |= found
        suites = [run.suite for run in runs]
        further = [*(test for one in suites for test in as_calls(one)), *random_tests(model, suites)]
        real |= told_apart(right, set(mutants) - real, further)

        missed = "; ".join(sorted(mutant.change for mutant in real - caught))
        note = (
            f"{len(caught)} of {len(real)} in {suite.steps} steps, and {len(mutants) - len(real)} set aside. {missed}"
        )
        yield Figure(f"{path.stem}: faults caught", 100 * len(caught) / len(real), "%", note=note)
        faults += len(real)
        ours += len(caught)
        our_steps += suite.steps

    yield Figure("all programs: faults caught", 100 * ours / faults, "%", at_least=99, note=f"{ours} of {faults}")
    for preconditions, count in theirs.items():
        what = "Hypothesis with preconditions" if preconditions else "Hypothesis without preconditions"
        yield Figure(
            f"{what}: faults caught", 100 * count / faults, "%", note=f"{count} in {their_steps[preconditions]} steps"
        )
    better = their_steps[max(theirs, key=theirs.get)]
    yield Figure(
        "our steps, of those of Hypothesis at its better",
        our_steps / better,
        "",
        at_most=0.1,
        note=f"{our_steps} steps",
    )


# Wrong targets, with the state unseen


def mealy(model):
    """For each state and event, the output and the next state."""
    return {(t.source, t.event): (t.actions[0].text, t.target) for t in model.transitions}


def uncaught_targets(model, suite):
    """Counted on a plain table, with none of the code that made the suite."""
    table = mealy(model)
    start = suite[0].moments[0].view.active[0]
    tests_through = {cell: [] for cell in table}
    for test in suite:
        events = [step.event for step in test.steps]
        state, first_visits = start, {}
        for index, event in enumerate(events):
            first_visits.setdefault((state, event), index)
            state = table[state, event][1]
        for cell, index in first_visits.items():
            tests_through[cell].append(events[index:])

    def shows(cell, wrong, events):
        ours = theirs = cell[0]
        for event in events:
            (expected, ours), (actual, after) = table[ours, event], table[theirs, event]
            if expected != actual:
                return True
            theirs = wrong if (theirs, event) == cell else after
        return False

    faults = [(cell, state.name) for cell in table for state in model.states if state.name != table[cell][1]]
    return sum(not any(shows(cell, wrong, events) for events in tests_through[cell]) for cell, wrong in faults)


def wp_steps(model):
    from aalpy import MealyMachine, MealyState
    from aalpy.oracles import WpMethodEqOracle
    from aalpy.SULs import AutomatonSUL

    states = {state.name: MealyState(state.name) for state in model.states}
    for (source, event), (output, target) in mealy(model).items():
        states[source].transitions[event] = states[target]
        states[source].output_fun[event] = output
    machine = MealyMachine(states[mbt.replay(model, []).active[0]], list(states.values()))
    machine.compute_prefixes()
    oracle = WpMethodEqOracle(
        list(model.events), AutomatonSUL(copy.deepcopy(machine)), max_number_of_states=len(states)
    )
    assert oracle.find_cex(machine) is None
    return oracle.num_steps


def wrong_targets():
    ours = theirs = 0
    for path in sorted((CORPUS / "machines/dot").glob("*.dot")):
        model = mbt.load(path)
        start = time.perf_counter()
        suite = mbt.generate(model, "faults", unseen="state")
        yield Figure(f"{path.stem}: generate", time.perf_counter() - start, at_most=30, note=f"{suite.steps} steps")
        yield Figure(f"{path.stem}: wrong targets not caught", uncaught_targets(model, suite), "", at_most=0)
        try:
            steps = wp_steps(model)
        except ImportError:
            yield Figure(f"{path.stem}: steps, of those of Wp", None, note="AALpy is not installed")
            continue
        yield Figure(f"{path.stem}: steps, of those of Wp", suite.steps / steps, "", note=f"Wp takes {steps}")
        ours += suite.steps
        theirs += steps
    if theirs:
        yield Figure("all Mealy machines: steps, of those of Wp", ours / theirs, "", at_most=0.5)


# Time


def large_machine(*, guarded):
    """60 states and 12 events. The guarded one has blank cells, limits and a counter."""
    chance = random.Random(1)
    lines = ["input amount: 0..1000", "var tries: 0..3 = 0"] if guarded else []
    for state in range(60):
        for event in range(12):
            target = (state + 1) % 60 if event == 0 else chance.randrange(60)
            arrow = f"S{state} --> S{target} : e{event}"
            if not guarded:
                lines.append(f"{arrow} / o{chance.randrange(3)}")
            elif event == 0 or chance.random() < 0.4:
                lines.append(f"{arrow} / tries = 0")
            elif chance.random() < 0.2:
                lines.append(f"{arrow} [amount > {chance.randrange(1000)} and tries < 3] / tries += 1")
    return mbt.machine("\n".join(lines))


def times():
    jobs = [
        (path.name, mbt.load(path), (), 2)
        for pattern in ("*.fsm", "*.process", "*.layers", "*.csv")
        for path in COURSE.glob(f"*/{pattern}")
    ]
    jobs += [
        ("60 states, 12 events", large_machine(guarded=False), (), 30),
        ("60 states, 12 events, state unseen", large_machine(guarded=False), "state", 30),
        ("60 states, 12 events, guards", large_machine(guarded=True), (), 30),
    ]
    for name, model, unseen, limit in jobs:
        start = time.perf_counter()
        suite = mbt.generate(model, "faults", unseen=unseen)
        yield Figure(f"faults: {name}", time.perf_counter() - start, at_most=limit, note=suite.summary)
