"""Why a count is wrong. Each usual slip is made on the part's own model, to see which number it gives."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

from mbtlab.core.messages import N_, gettext
from mbtlab.core.testing.suite import Coverage
from mbtlab.machines.model import Machine
from mbtlab.machines.model.cells import row
from mbtlab.machines.model.flatten import flatten
from mbtlab.suites import coverage, generate, suite


class Slip(NamedTuple):
    number: int
    why: str


class Count(NamedTuple):
    """Something that a question can ask to count."""

    slips: Callable[[Machine, str], Iterator[Slip]]
    """`slips(machine, test)`, the likeliest first. The test is empty unless the question is about one."""
    method: str
    """How to count it, for a wrong number that no slip explains."""


def _blank_cells(machine: Machine) -> list[str]:
    """The state of each blank cell of the state table."""
    return [state for state in machine.state for event in machine.events if not row(machine, state).get(event)]


def _in_final_states(machine: Machine) -> int:
    return sum(machine.state[state].final for state in _blank_cells(machine))


def _measured(machine: Machine, criterion: str, test: str = "") -> Coverage:
    return coverage(machine, [test] if test else [], criterion)


def _valid(machine: Machine) -> int:
    return _measured(machine, "transitions").items


def _whole_table(machine: Machine) -> int:
    return len(machine.states) * len(machine.events)


def _transitions(machine: Machine, test: str) -> Iterator[Slip]:
    yield Slip(len(machine.transitions), gettext("You counted the refusals too. A refusal is not a valid transition."))
    yield Slip(len(machine.events), gettext("That is the number of events. One event can stand on several arrows."))
    yield Slip(len(machine.states), gettext("That is the number of states. Count the arrows between them."))


def _blanks(machine: Machine, test: str) -> Iterator[Slip]:
    blank = len(_blank_cells(machine))
    states, events = len(machine.states), len(machine.events)
    yield Slip(_whole_table(machine), gettext("That is the whole table. Take away the cells that hold an arrow."))
    yield Slip(_whole_table(machine) - blank, gettext("Those are the filled cells. Count the others."))
    yield Slip(blank - _in_final_states(machine), gettext("You left out the final states. Their rows count too."))
    yield Slip(
        _whole_table(machine) - len(machine.transitions),
        gettext("You took away a cell for each arrow, but arrows with the same state and event share one."),
    )
    yield Slip(
        states * states - (states * events - blank),
        gettext("You gave the table a column for each state. Its columns are the events."),
    )


def _all_transitions(machine: Machine, test: str) -> Iterator[Slip]:
    items = _measured(machine, "all-transitions").items
    blank = len(_blank_cells(machine))
    yield Slip(_valid(machine), gettext("Those are the valid transitions. You forgot the blank cells."))
    yield Slip(blank, gettext("Those are the blank cells. The valid transitions are items too."))
    yield Slip(_whole_table(machine), gettext("That is the number of cells. A cell can hold more than one item."))
    yield Slip(items - _in_final_states(machine), gettext("You left out the final states. Their rows count too."))
    yield Slip(len(machine.states) ** 2, gettext("You multiplied states by states. The columns are the events."))


def _tests_for_all_transitions(machine: Machine, test: str) -> Iterator[Slip]:
    items = _measured(machine, "all-transitions").items
    yield Slip(items, gettext("That is a test for each item. The valid transitions can be covered on the way."))
    yield Slip(
        len(_blank_cells(machine)), gettext("Those are the blank cells. A stated refusal is an invalid attempt too.")
    )
    yield Slip(_valid(machine), gettext("Those are the valid transitions. You forgot the blank cells."))


def _pairs(machine: Machine, test: str) -> Iterator[Slip]:
    valid = [arrow for arrow in machine.transitions if not arrow.rejects]
    pairs = [(first, second) for first in valid for second in valid if second.source in first.targets]
    without_loops = [pair for pair in pairs if all(arrow.source not in arrow.targets for arrow in pair)]
    yield Slip(len(valid), gettext("Those are the single transitions, or 0-switches. A 1-switch is two in a row."))
    yield Slip(len(pairs), gettext("That is every pair in the diagram, but the guards make some impossible."))
    yield Slip(len(without_loops), gettext("You left out the loops. A loop is both an arrow in and an arrow out."))
    yield Slip(2 * len(valid), gettext("You added each state's arrows in to its arrows out. Multiply them."))
    yield Slip(len(valid) ** 2, gettext("You paired every arrow with every arrow. The two must meet in a state."))


def _round_trips(machine: Machine, test: str) -> Iterator[Slip]:
    # The round trips of one loop have the same transitions, in another order.
    loops = {frozenset(trip) for trip in _measured(machine, "round-trips").elements.values()}
    yield Slip(len(loops), gettext("That is the number of loops. Each counts once for each state on it."))


def _fewest_steps(machine: Machine, test: str) -> Iterator[Slip]:
    yield Slip(_valid(machine), gettext("That is each arrow once. Some must be taken again, to get to the others."))
    yield Slip(len(generate(machine, "transitions")), gettext("That is a number of tests. Count their events."))
    yield Slip(len(machine.states) - 1, gettext("That would only visit the states. Every arrow must be taken."))


def _covered_transitions(machine: Machine, test: str) -> Iterator[Slip]:
    events = [step.event for step in suite(machine, [test])[0].steps]
    yield Slip(len(events), gettext("That is the number of steps. A transition that is taken twice counts once."))
    yield Slip(len(set(events)), gettext("You counted the different events. One event can take different arrows."))


def _covered_pairs(machine: Machine, test: str) -> Iterator[Slip]:
    steps = suite(machine, [test]).steps
    yield Slip(steps - 1, gettext("That is every pair of neighbours. A pair that comes twice counts once."))
    yield Slip(steps // 2, gettext("You cut the test into twos. Pairs overlap: each step also begins the next pair."))
    yield Slip(steps, gettext("That is the number of steps. A 1-switch is two steps in a row."))
    yield Slip(
        _measured(machine, "1-switch").items, gettext("Those are all the model's pairs. Count those in the test.")
    )


def _covered_round_trips(machine: Machine, test: str) -> Iterator[Slip]:
    visited = [moment.view.active for moment in suite(machine, [test])[0].moments]
    returns = len(visited) - len(set(visited))
    yield Slip(
        returns, gettext("You counted each return to a state. A round trip visits no other state twice on its way.")
    )
    yield Slip(
        _measured(machine, "round-trips").items,
        gettext("Those are all the model's round trips. Count those in the test."),
    )


def _flat_states(machine: Machine, test: str) -> Iterator[Slip]:
    parents = {state.parent for state in machine.states}
    plain = [state for state in machine.states if state.name not in parents]
    outside = sum(not state.parent for state in plain)
    flat = len(flatten(machine).states)
    yield Slip(len(plain), gettext("You added the regions' states. Each goes with each of the others, so multiply."))
    yield Slip(len(machine.states), gettext("Those are the states that are drawn. Count their combinations."))
    yield Slip(flat - outside, gettext("Those are the combinations inside. Add the states that lie outside."))
    yield Slip(flat + 1, gettext("A composite state is never active alone, so it is no flat state of its own."))


COUNTS = {
    "transitions": Count(_transitions, N_("Count each arrow once, loops too, but no refusal.")),
    "blank-cells": Count(_blanks, N_("Multiply the states by the events, and take away the filled cells.")),
    "all-transitions": Count(_all_transitions, N_("Add up the transitions and the blank cells of the state table.")),
    "tests-for-all-transitions": Count(_tests_for_all_transitions, N_("Each invalid attempt ends a test of its own.")),
    "1-switch": Count(_pairs, N_("At each state, multiply the arrows in by the arrows out, and add up.")),
    "round-trips": Count(_round_trips, N_("List the loops that repeat no state. Each counts once for each state.")),
    "fewest-steps": Count(_fewest_steps, N_("Take each arrow once, and add the steps that lead back to the rest.")),
    "covered-transitions": Count(_covered_transitions, N_("Write the test as transition ids, and count each once.")),
    "covered-1-switch": Count(_covered_pairs, N_("List each step with the next one, and strike out the repeats.")),
    "covered-round-trips": Count(
        _covered_round_trips, N_("From each step, follow the test until a state repeats. It must be the first one.")
    ),
    "flat-states": Count(_flat_states, N_("Multiply the regions' numbers of states, and add the states outside.")),
}
