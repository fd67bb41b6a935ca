"""For lesson 6: models drawn in the wrong notation, on purpose, and what that costs."""

from itertools import product

import pandas as pd

import mbtlab as mbt


def as_machine(table):
    """A state for each combination of a table's yes/no conditions, and an event that changes each."""
    conditions = [condition.name for condition in table.conditions]

    def state(true):
        return " ".join(name for name in conditions if name in true) or "plain"

    machine = mbt.MachineBuilder()
    for values in product([False, True], repeat=len(conditions)):
        true = {name for name, value in zip(conditions, values, strict=True) if value}
        for name in conditions:
            machine.transition(state(true), state(true ^ {name}), name)
    return machine.build()


def with_flat_rates(table, groups):
    """The table, with one more condition and one more rule for each group that gets 30%."""
    rules = table.to_frame()
    for group in groups:
        rules.insert(0, ("condition", group), "N")
        others = ["-"] * (len(rules.columns) - 2)
        rules.loc[group] = ["Y", *others, "30%"]
    return mbt.load(rules)


def growth(table, groups):
    """The sizes of the table and of its state machine, as the groups are added one by one."""
    rows = []
    for count in range(len(groups) + 1):
        grown = with_flat_rates(table, groups[:count])
        machine = as_machine(grown)
        rows.append([len(grown.conditions), len(grown.rules), len(machine.states), len(machine.transitions)])
    columns = ["conditions", "rules in the table", "states in the machine", "transitions in the machine"]
    return pd.DataFrame(rows, ["at first", *(f"+ {group}" for group in groups)], columns)


def without_lanes(process):
    """The state machine that allows the same runs: a state for each way that the tokens can lie."""
    graph, machine = mbt.explore(process), mbt.MachineBuilder()
    states = ["at " + " and ".join(graph.view(n).active) for n in range(len(graph))]
    for n, state in enumerate(states):
        for move, target in graph.successors(n):
            labels = [flow.name for flow in process.flows if flow.id in move.fired and flow.name not in move.event]
            machine.transition(state, states[target], " ".join([move.event, *labels]))
    return machine.build()


def tests_about_roles(process):
    """What only the lanes can tell a tester."""
    lane = {node.id: node.lane for node in process.nodes}
    return {
        "hand-overs between roles": sum(lane[flow.source] != lane[flow.target] for flow in process.flows),
        "attempts by the wrong role": len(process.tasks) * (len(process.lanes) - 1),
    }


def side_by_side(count):
    """A process whose tasks can be done in any order."""
    jobs = ", ".join(f"job {n + 1}" for n in range(count))
    lines = ["process", "start Begin", "and Split, Join", f"task {jobs}", "end Done"]
    return mbt.read("\n".join([*lines, f"Begin -> Split -> {jobs} -> Join -> Done"]))
