import json

import pytest

import mbtlab as mbt
from mbtlab.core.loading import read
from mbtlab.temporal.syntax.properties import read_property
from mbtlab.temporal.syntax.tree import spell


@pytest.mark.slow
def test_every_verdict_and_state_count_is_that_of_nusmv(corpus):
    expected = json.loads((corpus / "smv" / "expected.json").read_text("utf-8"))
    assert len(expected) >= 22
    for name, known in expected.items():
        model = mbt.load(corpus / "smv" / name)
        size = mbt.explore(model)
        assert (size.states, bool(size.deadlocks)) == (known["reachable_states"], known["has_deadlock"]), name
        found = [(v.line, v.logic, v.answer) for v in mbt.verify(model)]
        wanted = [(p["line"], p["kind"], p.get("value") or str(p["holds"]).lower()) for p in known["properties"]]
        assert found == wanted, name


def test_the_vending_machine_gets_the_shortest_counterexamples(cli, corpus):
    status, data, _ = cli("verify", corpus / "smv" / "vending.smv", "--format", "json")
    assert status == 1
    assert [len(p["trace"]) for p in data["properties"][:5]] == [4, 4, 5, 6, 7]
    assert data["properties"][0]["trace"][-1]["state"] == "Inserting"
    assert [p["loop_start"] is not None for p in data["properties"]] == [False] * 6 + [True, True, False]


@pytest.mark.parametrize("name", ["vending", "semaphore", "mutex", "p-queue", "gigamax_ltl", "prod-cons"])
@pytest.mark.slow
def test_each_step_of_a_counterexample_is_a_step_of_the_model(corpus, name):
    model = mbt.load(corpus / "smv" / f"{name}.smv")
    run = next(v.run for v in reversed(list(mbt.verify(model))) if not v.holds)
    states = [*run.states, *([] if run.loop_start is None else [run[run.loop_start]])]
    told = [
        " & ".join(
            f"{n} = {str(v).upper() if isinstance(v, bool) else v}" for n, v in row.items() if n not in run.inputs
        )
        for row in states
    ]
    path = told[-1]
    for state in reversed(told[:-1]):
        path = f"{state} & EX ({path})"
    assert mbt.verify(model, f"({told[0]}) -> ({path})")
    assert not mbt.verify(model, f"!({told[0]})")


def test_formulas_are_spelt_so_that_they_read_back(corpus):
    for name in ("robot", "dme1", "reactor_base", "prod-cons", "bmc_tutorial", "syncarb5"):
        model = read((corpus / "smv" / f"{name}.smv").read_text("utf-8"))
        for node in [*(p.formula for p in model.properties), *(a.value for a in model.assignments)]:
            again = model.names.resolve(read_property(spell(node)).formula)
            assert spell(again) == spell(node)
