"""What mbtlab writes, it reads back the same: each notation in each of its formats, with awkward names."""

from random import Random

import pytest

import mbtlab as mbt
from mbtlab.core.files.sheets import csv_text
from mbtlab.core.files.source import Source
from mbtlab.core.loading import write
from mbtlab.core.logic.domain import quote
from mbtlab.core.logic.show import show

NAMES = """next end root done restore state Y N error start initial final event from to on id no condition action
    input output note else default and or not in if then null true div mod empty min var function Math reject stay
    ignore x X O any other class direction remove title as task pool lane check process net petri place read reset
    when init goal count MODULE TRUE case self assume allow hidden machine entry exit R1 T1 F1 1st 007 대기 조건 상태
    次 状態""".split()  # noqa: SIM905
NAMES += ["결제 완료", "sign in", "next state", "hit policy", "profit and loss", "a.b", "a-b", "50%", "it's", "ok?"]
SEEDS = range(40)


def again(model, folder, suffix):
    path = folder / f"{len(list(folder.iterdir()))}{suffix}"
    mbt.save(model.with_source(None), path)
    return mbt.load(path)


def names(random, count):
    """Names that differ in more than their case."""
    return list({name.lower(): name for name in random.sample(NAMES, count + 4)}.values())[:count]


def random_machine(random, *, nested):
    *states, counter, amount = names(random, random.randint(4, 6))
    events = names(random, random.randint(1, 3))
    builder = mbt.MachineBuilder(random.choice(["", *NAMES])).initial(states[0])
    guards, actions = [""], [""]
    if random.random() < 0.5:
        builder.var(counter, "-2..2", 0).input(amount, "-3..3")
        n, x = quote(counter), quote(amount)
        guards += [f"{x} % 2 > 0", f"{x} // 2 < {n}", f"0 < {x} < 2", f"{x} * 0.1 + 0.2 > 0.3"]
        actions += [f"{n} = ({n} - 1) % 3", f"{n} = rem({n} - 1, 3)", f"{n} = min(abs({n}) + 1, 2)"]
    if nested and len(states) > 2:
        builder.state(states[2], parent=states[1]).initial(states[2], of=states[1])
    for number, source in enumerate(states):
        for event in random.sample(events, random.randint(1, len(events))):
            target = random.choice([states[(number + 1) % len(states)], random.choice(states)])
            action = random.choice([*actions, quote(random.choice(events) + "!")])
            builder.transition(source, target, event, guard=random.choice(guards), action=action)
    return builder.state(states[-1], final=random.random() < 0.3).build()


def machine_parts(machine):
    arrows = {(t.source, t.event, t.targets, t.guard, t.actions) for t in machine.transitions}
    states = {(state.name, state.parent, state.final) for state in machine.states}
    data = {(v.name, v.domain, v.initial) for v in (*machine.variables, *machine.inputs)}
    return machine.name, machine.root.initial, states, arrows, data, machine.unread


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".fsm", ".mmd", ".puml", ".scxml", ".md"])
def test_machines_in_diagrams(suffix, tmp_path):
    for seed in SEEDS:
        machine = random_machine(Random(seed), nested=seed % 2)
        assert machine_parts(again(machine, tmp_path, suffix)) == machine_parts(machine), seed


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".states.csv", ".states.xlsx", ".states.md"])
def test_machines_in_sheets(suffix, tmp_path):
    for seed in SEEDS[:: 4 if "xlsx" in suffix else 1]:
        machine = random_machine(Random(seed), nested=False)
        assert machine_parts(again(machine, tmp_path, suffix)) == machine_parts(machine), seed


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".fsm", ".mmd", ".puml", ".scxml", ".csv", ".states.csv", ".states.md"])
def test_each_name_in_the_smallest_machine(suffix):
    for name in NAMES:
        for state, event in ((name, "go"), ("A", name)):
            machine = mbt.MachineBuilder().initial(state).transition(state, "B", event).build()
            text = Source(write(machine, suffix)).text
            assert machine_parts(mbt.read(text, suffix)) == machine_parts(machine), name


def test_a_state_table_with_the_events_start_and_end(cases, tmp_path):
    machine = mbt.load(cases / "formats/misread/job.fsm")
    assert machine_parts(again(machine, tmp_path, ".states.csv")) == machine_parts(machine)


def test_machines_in_smv(tmp_path):
    for seed in SEEDS[::2]:
        machine = random_machine(Random(seed), nested=False)
        assert mbt.explore(again(machine, tmp_path, ".smv")).states == len(mbt.explore(machine)), seed


def random_table(random):
    flag, size, sort, mark, result, *_ = (name for name in names(random, 6) if name != "else")  # no input's name
    values, rules = names(random, 3), random.randint(1, 4)
    rows = [
        ["condition", flag, *random.choices("YN-", k=rules)],
        ["condition", f"{size}: 0..9", *random.choices(["< 3", "[3..5]", "> 5", "-"], k=rules)],
        ["condition", sort, *map(quote, random.choices(values, k=rules))],
        ["action", mark, *random.choices("YN", k=rules)],
        ["action", result, *map(quote, random.choices(values, k=rules))],
    ]
    rows = [row for row in rows if row[1] in (flag, mark) or random.random() < 0.6]
    return mbt.read(csv_text([*rows, ["hit policy", "FIRST"]]), ".csv")


def table_parts(table):
    rules = [(rule.name, show(table.matching[rule.name]), rule.outputs) for rule in table.rules]
    inputs = [(one.name, one.domain._replace(values=frozenset(one.domain.values))) for one in table.inputs]
    return table.policy, inputs, [action.name for action in table.actions], rules


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".xlsx", ".md"])
@pytest.mark.slow
def test_decision_tables(suffix, tmp_path):
    for seed in SEEDS[:: 4 if "xlsx" in suffix else 1]:
        table = random_table(Random(seed))
        for version in (table, table.minimise().table):
            assert table_parts(again(version, tmp_path, suffix)) == table_parts(version), seed


def random_process(random):
    title, lane, start, task, gateway, other, end, amount, label = map(quote, names(random, 9))
    condition = random.choice(
        [f"{amount} % 2 > 0", f"{amount} // 2 < 1 and not {amount} < -1", f"0 < max({amount}, 1) < 2.5"]
    )
    return mbt.read(
        f"""process {title}
        input {amount}: -3..3
        lane {lane}
        start {start}
        task {task} : {label}
        xor {gateway}
        task {other}
        end {end}
        {start} -> {task} -> {gateway}
        {gateway} -> {other} : {label} [{condition}]
        {gateway} -> {end} : [else]
        {other} -> {end}
        allow no-check-point {other} : it is known""",
        ".process",
    )


def process_parts(process):
    nodes = {(node.id, node.kind, node.checks) for node in process.nodes}
    flows = {(f.source, f.target, f.name, f.default, f.condition) for f in process.flows}
    return process.name, nodes, flows, process.roles(), [waiver[:3] for waiver in process.waivers], process.unread


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".process", ".bpmn"])
def test_processes(suffix, tmp_path):
    for seed in SEEDS:
        process = random_process(Random(seed))
        assert process_parts(again(process, tmp_path, suffix)) == process_parts(process), seed


def random_net(random):
    title, first, second, third, go, back = map(quote, names(random, 6))
    return mbt.read(
        f"""petri {title}
        {go}: {first}, not {third} -> 2*{second}
        {back}: {second} -> {third}
        INIT {first}
        GOAL count({third}) == 2
        allow deadlock : it ends""",
        ".fnet",
    )


def net_parts(net):
    rules = {(rule.event, rule.takes, rule.gives, rule.inhibitors) for rule in net.rules}
    goals = [goal.condition for goal in net.goals]
    return net.name, set(net.places), rules, net.initial, goals, [waiver[:3] for waiver in net.waivers]


@pytest.mark.slow
@pytest.mark.parametrize("suffix", [".fnet", ".pnml"])
def test_nets(suffix, tmp_path):
    for seed in SEEDS:
        net = random_net(Random(seed))
        assert net_parts(again(net, tmp_path, suffix)) == net_parts(net), seed


def test_parameters(tmp_path):
    for seed in SEEDS:
        first, second, *values = names(Random(seed), 5)
        text = f'{first}: {", ".join(values)}\n{second}: 1, 2\nIF [{first}] = "{values[0]}" THEN [{second}] = 1;'
        model = mbt.read(text, ".pict")
        mbt.save(model, tmp_path / f"{seed}.pict")
        copy = mbt.load(tmp_path / f"{seed}.pict")
        assert (copy.names, copy.parameters, copy.constraints) == ((first, second), model.parameters, model.constraints)
