"""Tests of a net that need no graph: random walks, and sequences that someone wrote down."""

import random
from math import inf

from mbtlab.core.budget import Budget
from mbtlab.core.errors import MbtError, Span, in_file
from mbtlab.core.messages import gettext
from mbtlab.core.statespace.graph import step_for
from mbtlab.core.stepping import Move, TooLarge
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
    """Walks of so many steps in all. A new one begins when the last is stuck, refused or `longest` steps long."""
    chance = random.Random(seed)
    stepper = net_stepper(net)
    refusals = [move for _, move in Space(net, Budget(states=GLIMPSE)).attempts] if negative else []

    def next_step(marking: int) -> tuple[Move, int] | None:
        try:
            offered = stepper.moves(marking)
        except TooLarge:
            return None
        options = [(move, after) for move, after in offered if not move.fault]
        if not options:
            return None
        if refusals and chance.random() < _REFUSING:
            enabled = {(move.event, move.args) for move, _ in offered}
            options = [(move, marking) for move in refusals if (move.event, move.args) not in enabled] or options
        return chance.choice(options)

    def can_move(marking: int) -> bool:
        return any(not move.fault for move, _ in stepper.moves(marking))

    starts = [(move, marking) for move, marking in stepper.initial() if can_move(marking)]
    tests = []
    while steps and starts:
        move, marking = chance.choice(starts)
        moments = [Moment(Step("", {}, move.fired), move, stepper.view(marking))]
        while steps and len(moments) <= (longest or inf) and not move.fault:
            outcome = next_step(marking)
            if outcome is None:
                break
            move, marking = outcome
            moments.append(Moment(step_for(stepper, marking, move), move, stepper.view(marking)))
            steps -= 1
        tests.append(Trace(net, tuple(moments)))
    return tuple(tests)


def given(net: Net, sequences: Tests | None, negative: bool, longest: int | None, budget: Budget) -> Suite:
    """A sequence with a step that is not enabled is infeasible, unless refusals are wanted."""
    if sequences is None and not net.sequences:
        raise MbtError(
            gettext("There are no sequences. Add a SEQUENCE line to the net, or give a file with `--sequences`.")
        )
    with in_file(net.file if sequences is None else None):
        own = (stored.script(Span.at(one.text, one.line), net.parameters, one.line) for one in net.sequences)
        written = list(own) if sequences is None else scripts(sequences, net.parameters)
    player = Player(net, budget)
    tests: dict[str, Trace] = {}
    infeasible = {}
    undecided = {}
    for number, script in enumerate(written, 1):
        trace, departures = player.follow(script, number)
        item = f"{number}. {spell_steps(step for step in script.steps if step.event)}"
        if departures and departures[-1].ends:
            raise MbtError(str(departures[-1]), script.line)
        if departures and not negative:
            infeasible[item] = gettext(
                "step {number}: {reason}", number=departures[0].step, reason=departures[0].why.removesuffix(".")
            )
        elif len(trace.steps) > (longest or inf):
            undecided[item] = gettext("it has more than {count} steps", count=longest)
        else:
            tests[item] = trace
    elements = {item: _transitions_in(test) for item, test in tests.items()}
    measured = Coverage(
        model=net,
        criterion="sequences",
        elements=elements | dict.fromkeys(undecided, ()),
        reached=frozenset(tests),
        infeasible=infeasible,
        undecided=undecided,
    )
    return Suite(model=net, tests=tuple(tests.values()), coverage=measured)


def _transitions_in(test: Trace) -> tuple[str, ...]:
    return tuple(moment.move.fired[0] for moment in test.moments[1:] if moment.move.fired)
