"""Tests of a net that need no graph: random walks, and sequences that someone wrote down."""

import random
from math import inf

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, Span, in_file
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.stepping import TooLarge
from mbtlab.core.testing.suite import Coverage, Suite
from mbtlab.core.trace import Moment, Step, Trace, spell_steps
from mbtlab.nets.criteria.planning import GLIMPSE
from mbtlab.nets.criteria.space import Space
from mbtlab.nets.model import Net
from mbtlab.nets.model.running import net_stepper
from mbtlab.suites import stored
from mbtlab.suites.player import Player, Tests, scripts

_REFUSING = 0.2
"""The chance that a step of a negative walk is one to refuse. It ends the test."""


def at_random(net: Net, seed: int, steps: int, longest: int | None, negative: bool) -> tuple[Trace, ...]:
    chance, stepper = random.Random(seed), net_stepper(net)
    attempts = Space(net, Budget(states=GLIMPSE)).attempts if negative else []
    starts = [(move, c) for move, c in stepper.initial() if any(not m.fault for m, _ in stepper.moves(c))]
    tests = []
    while steps and starts:
        move, c = chance.choice(starts)
        moments = [Moment(Step("", {}, move.fired), move, stepper.view(c))]
        while steps and len(moments) <= (longest or inf) and not move.fault:
            try:
                offered = stepper.moves(c)
            except TooLarge:
                break
            if not (possible := [pair for pair in offered if not pair[0].fault]):
                break
            if attempts and chance.random() < _REFUSING:
                taken = {(one.event, one.args) for one, _ in offered}
                possible = [(one, c) for _, one in attempts if (one.event, one.args) not in taken] or possible
            move, c = chance.choice(possible)
            moments.append(Moment(step_for(stepper, c, move), move, stepper.view(c)))
            steps -= 1
        tests.append(Trace(net, tuple(moments)))
    return tuple(tests)


def given(net: Net, sequences: Tests | None, negative: bool, longest: int | None, budget: Budget) -> Suite:
    """A sequence with a step that is not enabled is infeasible, unless refusals are wanted."""
    if sequences is None and not net.sequences:
        raise MbtError("There are no sequences. Add a SEQUENCE line to the net, or give a file with `--sequences`.")
    with in_file(net.file if sequences is None else None):
        own = (stored.script(Span.at(one.text, one.line), net.parameters, one.line) for one in net.sequences)
        written = list(own) if sequences is None else scripts(sequences, net.parameters)
    player, tests, infeasible, undecided = Player(net, budget), dict[str, Trace](), {}, {}
    for number, script in enumerate(written, 1):
        trace, departures = player.follow(script, number)
        item = f"{number}. {spell_steps(step for step in script.steps if step.event)}"
        if departures and departures[-1].ends:
            raise MbtError(str(departures[-1]), script.line)
        if departures and not negative:
            infeasible[item] = f"step {departures[0].step}: {departures[0].why.removesuffix('.')}"
        elif len(trace.steps) > (longest or inf):
            undecided[item] = f"it has more than {longest} steps"
        else:
            tests[item] = trace
    elements = {
        item: tuple(name for m in test.moments[1:] for name in m.move.fired[:1]) for item, test in tests.items()
    }
    measured = Coverage(
        model=net,
        criterion="sequences",
        elements=elements | dict.fromkeys(undecided, ()),
        reached=frozenset(tests),
        infeasible=infeasible,
        undecided=undecided,
    )
    return Suite(model=net, tests=tuple(tests.values()), coverage=measured)
