from itertools import combinations, product
from random import Random

import pytest

import mbtlab as mbt
from mbtlab.core.errors import MbtError
from mbtlab.machines.formats.fsm.edit import apply
from tests.machines.random_machines import flat_arrows, flat_text


def found(model, **options):
    report = mbt.lint(mbt.machine(model) if isinstance(model, str) else model, **options)
    return {(f.rule, *f.elements): f for f in report.findings if f.rule != "unspecified-events"}


@pytest.mark.parametrize(
    ("file", "error", "settled", "paused"),
    [("ev-charger.fsm", "Error", "Settled", "Paused"), ("ev-charger.ko.fsm", "오류", "정산완료", "일시정지")],
)
def test_the_ev_charger(cases, file, error, settled, paused):
    machine = mbt.load(cases / "machines" / file)
    report = mbt.lint(machine)
    assert machine.counts() == {"states": 7, "transitions": 10, "events": 9}
    assert [(f.rule, f.elements) for f in report.errors] == [
        ("dead-end", (error,)),
        ("trap", (settled,)),
        ("nondeterminism", ("T7", "T8")),
        ("guard-gap", ("T5", paused)),
    ]
    assert [f.rule for f in report.warnings] == ["stuck", "unspecified-events"]
    assert "54 of 63" in report.warnings[1].why
    assert [([*f.witness.values()], len(f.path)) for f in report.errors[2:]] == [([1], 2), ([0], 3)]
    assert [(row["exclusive?"][:2], row["complete?"][:2]) for row in report.sheet] == [("ye", "no"), ("no", "ye")]


@pytest.mark.parametrize(
    ("file", "rules"),
    [
        ("machines/cancel-prose.fsm", {"nondeterminism?", "guard-gap?", "stuck?"}),
        ("machines/cancel-split.fsm", {"guard-gap", "stuck"}),
        ("machines/refusal.fsm", set()),
        ("machines/login.fsm", set()),
        ("machines/shop.fsm", set()),
        ("reports/orphan.fsm", {"unreachable-state"}),
        ("reports/one-shot.fsm", {"guard-gap", "stuck"}),
        ("reports/counter.fsm", set()),
        ("reports/pass-through.fsm", set()),
    ],
)
def test_the_known_cases(cases, file, rules):
    assert {f.rule + "?" * (not f.certain) for f in found(mbt.load(cases / file)).values()} == rules


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Boot --> A : go\nA --> B : e\nB --> A : f", []),
        ("final: Z\nS --> A : go\nS --> Z : end\nA --> B : e\nB --> A : f", [("trap", "A", "B")]),
        ("A --> B : e\nreject B : e", [("dead-end", "B")]),
        ("final: B\nA --> B : e [x > 0]\nA --> B : e [x < 2]", [("guard-overlap", "T1", "T2")]),
        ("final: B, C\nA --> B : e [x > 0]\nA --> C : e\npriority T1 > T2", []),
        ("final: B, C\nA --> B : e [p]\nA --> C : e [q]\nassume p != q", []),
        ("final: B\nA --> B : e [x > 0]\nA --> B : f\nreject A : e [else]", []),
        ("final: B, Q\nstate P {\nA --> B : e [x > 0]\n}\nP --> Q : e", []),
        ("final: B\nstate C <<choice>>\nA --> C : e\nC --> B : [x > 0]", [("guard-gap", "T2", "C")]),
        (
            "final: C\nhidden: B\ninternal: f\nA --> B : e\nB --> C : f",
            [("unobservable-state", "B"), ("uncontrollable-event", "T2")],
        ),
        (
            "final: 실패3회\n실패1회 --> 실패2회 : e\n실패2회 --> 실패3회 : e",
            [("counted-states", "실패1회", "실패2회", "실패3회")],
        ),
        ("S --> A : a\nS --> B : b\nA --> S : back\nB --> S : back", [("equivalent-states", "A", "B")]),
        ("final: X, Y\nS --> A : a\nS --> B : b\nA --> X : e\nB --> Y : e", []),
        ("A --> PG_API_호출중 : e\nPG_API_호출중 --> A : f", [("implementation-name", "PG_API_호출중")]),
        (
            "O --> U : on\n" + "\n".join(f"U --> U : {e}" for e in "abcde") + "\nU --> O : off",
            [("catch-all-state", "U")],
        ),
        ("var n: 0..1 = 0\nA --> A : e / n += 1", [("range", "T1")]),
        ("input x: 0..3\nvar r: real = 0\nA --> A : e / r = 1 / x", [("range", "T1")]),
        ("A --> B : log in\nB --> A : Login", [("similar-names", "Login", "log in")]),
    ],
)
def test_each_rule(text, expected):
    assert list(found(text)) == expected


def test_an_endless_run_is_a_range_error():
    assert any(
        f.rule == "range" and f.certain and f.event == "e" for f in found("A --> B : e\nB --> C\nC --> B").values()
    )


def test_a_finding_that_rests_on_an_unknown_is_a_question():
    gap = found("final: C\nA --> B : e / t = now()\nB --> C : f [t > 0]")["guard-gap", "T2", "B"]
    assert (gap.certain, gap.severity, gap.why[-1]) == (False, "warning", "?")


@pytest.mark.slow
def test_a_search_cut_short_claims_only_what_the_arrows_prove():
    machine = mbt.machine("final: B, C\nA --> A : up / n += 1\nA --> B : e [n > 5000]\nstate C")
    report = mbt.lint(machine, budget=mbt.Budget(states=100))
    assert not report.complete
    assert "Incomplete" in report.summary
    assert {f.state: f.certain for f in report.findings if f.rule == "unreachable-state"} == {"B": False, "C": True}


def test_an_unbounded_counter_is_searched_completely_and_shown_exactly():
    text = "final: B\nA --> A : up / n += 10\nA --> B : e [n < 15]"
    assert mbt.lint(mbt.machine(text)).complete
    assert found(text)["guard-gap", "T2", "A"].witness == {"n": 20}


def test_a_waived_finding_stays_in_the_report(tmp_path):
    (tmp_path / "pyproject.toml").write_text('[tool.mbtlab]\nallow = ["dead-end C : later"]')
    (tmp_path / "m.fsm").write_text("A --> B : e\nA --> C : f\nA --> D : g\nallow dead-end B : on purpose")
    report = mbt.lint(mbt.load(tmp_path / "m.fsm"))
    assert {f.state: f.waived for f in report.findings if f.rule == "dead-end"} == {
        "B": "on purpose",
        "C": "later",
        "D": None,
    }
    assert len(report.errors) == 1


def test_each_complete_fix_removes_its_finding(cases):
    machine = mbt.load(cases / "machines/ev-charger.ko.fsm")
    fixes = [(key, remedy) for key, f in found(machine).items() for remedy in f.remedies if remedy.complete]
    assert len(fixes) == 5
    for key, remedy in fixes:
        assert key not in found(apply(machine.source, remedy.edit, remedy.arguments))


def brute_force(states, finals, arrows):
    """The rules as the manual words them, tried on every value, with the length of the shortest way there."""
    distance, todo, result, enabled_once, leads, idle = {(states[0], 0): 0}, [(states[0], 0)], {}, set(), {}, {}
    for state, n in todo:
        leads.setdefault(state, set())
        for x, ok in product(range(4), (False, True)):
            values, can_move = {"n": n, "x": x, "ok": ok}, False
            for event in "ab":
                own = [a for a in arrows if (a[1], a[3]) == (state, event)]
                enabled = [a for a in own if a[4] != "else" and eval(a[4] or "True", {}, values)]
                enabled = enabled or [a for a in own if a[4] == "else"]
                keys = [("guard-gap", state, event)] if own and not enabled else []
                for a, b in combinations(enabled, 2):
                    keys.append(("guard-overlap" if (a[2], a[5]) == (b[2], b[5]) else "nondeterminism", a[0], b[0]))
                for id, _, target, _, _, action in enabled:
                    enabled_once.add(id)
                    after = {"n += 1": n + 1, "n = 0": 0, "n = x": x}.get(action, n)
                    can_move |= bool(target)
                    if after > 2:
                        keys.append(("range", id))
                    elif target:
                        leads[state] |= {target} - {state}
                        if (target, after) not in distance:
                            distance[target, after] = distance[state, n] + 1
                            todo.append((target, after))
                for key in keys:
                    result.setdefault(key, distance[state, n])
            if not can_move:
                idle.setdefault(state, distance[state, n])

    def reach(state):
        seen = {state}
        while more := set().union(*(leads[s] for s in seen)) - seen:
            seen |= more
        return frozenset(seen)

    closed = {reach(s) for s in leads if all(s in reach(other) for other in reach(s))}
    for group in closed:
        nearest = min(d for (state, _), d in distance.items() if state in group)
        if len(group) == 1 and not any(a[1] in group and a[2] for a in arrows):
            result |= {} if group & set(finals) else {("dead-end", *group): nearest}
        elif not group & {states[0], *finals} and (len(group) == 1 or finals or sum(len(g) > 1 for g in closed) > 1):
            result["trap", *sorted(group)] = nearest
    result |= {("stuck", state): d for state, d in idle.items() if leads[state] and state not in finals}
    result |= {("unreachable-state", state): 0 for state in states if state not in leads}
    for id, source, *_ in arrows:
        if source in leads and id not in enabled_once:
            result["dead-transition", id] = min(d for (state, _), d in distance.items() if state == source)
    return result


@pytest.mark.slow
def test_the_lint_equals_brute_force():
    seen = set()
    for seed in range(400):
        parts = flat_arrows(Random(seed))
        machine = mbt.machine(flat_text(*parts))
        judged = [f for f in found(machine).values() if f.criterion != 5]
        keys = [(f.rule, f.state, f.event) if f.rule == "guard-gap" else (f.rule, *f.elements) for f in judged]
        assert {key: len(f.path) for key, f in zip(keys, judged, strict=True)} == brute_force(*parts), flat_text(*parts)
        for finding in judged:
            assert finding.certain
            if finding.rule not in ("unreachable-state", "trap"):
                assert mbt.replay(machine, finding.path).active == (finding.state,)
        seen |= {f.rule for f in judged}
    assert len(seen) == 9


def test_work_in_the_solver_counts_against_the_budget():
    machine = mbt.machine("A --> A : up / n += 1\nA --> A : down [n > x] / n -= 1")
    assert len(graph := mbt.explore(machine, budget=mbt.Budget(states=1000))) < 500
    assert not graph.complete


def test_regions_that_react_in_countless_ways_end_the_search():
    regions = "\n--\n".join(f"A{n} --> B{n} : e\nA{n} --> C{n} : e" for n in range(30))
    assert not mbt.lint(mbt.machine(f"state All {{\n{regions}\n}}")).complete


def test_long_chains_are_told_apart_to_the_end():
    chains = [f"{c}{n}x --> {c}{n + 1}x : {c if n == 299 else 'e'}" for c in "AB" for n in range(300)]
    text = "\n".join(["S --> A0x : a", "S --> B0x : b", "A300x --> S : back", "B300x --> S : back", *chains])
    assert [key for key in found(text) if key[0] == "equivalent-states"] == [("equivalent-states", "A300x", "B300x")]


def test_a_fix_is_written_as_a_person_would():
    assert (
        found("A --> B : e [t <= 24h]\nA --> C : e [t >= 24h]")["nondeterminism", "T1", "T2"].fix
        == "Guard T2 with `t > 24h`."
    )


def test_an_internal_event_goes_with_its_last_transition():
    text = "internal: tick, tock\nA --> B : tick\nB --> A : tock\n"
    assert "internal: tock\n" in apply(text, "delete_transition", {"id": "T1"})
    assert "internal" not in apply(text, "delete_state", {"name": "B"})


def test_a_history_state_has_no_name_of_its_own():
    with pytest.raises(MbtError, match="named after the state that holds it"):
        apply("A --> B[H] : go\nstate B {\nC --> D : on\n}", "put_state", {"old": "B[H]", "name": "Back"})
