"""For lesson 6: models drawn in the wrong notation, on purpose, and what that costs."""

from itertools import product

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
    rows = [line.split(",") for line in mbt.to_text(table).splitlines() if line.strip()]
    for group in groups:
        *conditions, action = rows
        rule_count = len(action) - 2
        new_condition = ["condition", group, *["N"] * rule_count, "Y"]
        rows = [new_condition, *([*condition, "-"] for condition in conditions), [*action, "30%"]]
    return mbt.read("\n".join(",".join(row) for row in rows))


def growth(table, groups):
    """Print the sizes of the table and of its state machine, as the groups are added one by one."""
    row = "{:14} {:>10} {:>20} {:>23} {:>28}"
    print("               conditions   rules in the table   states in the machine   transitions in the machine")
    for count, step in enumerate(["at first", *(f"+ {group}" for group in groups)]):
        grown = with_flat_rates(table, groups[:count])
        machine = as_machine(grown)
        print(row.format(step, len(grown.conditions), len(grown.rules), len(machine.states), len(machine.transitions)))


def without_lanes(process):
    """The state machine that allows the same runs: a state for each way that the tokens can lie."""
    graph, machine = mbt.explore(process), mbt.MachineBuilder()
    # Each state is named after the places where tokens lie.
    states = ["at {}".format(" and ".join(graph.view(n).active)) for n in range(len(graph))]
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
