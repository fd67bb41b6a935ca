import re
import shutil
from pathlib import Path

import pytest

import mbtlab as mbt
from mbtlab import MbtError

RETURNS = Path(__file__).parents[2] / "notebooks" / "returns"
TO_INSPECTION = "Request return, Collect, Receive"


@pytest.fixture
def returns(tmp_path):
    """The returns example, with some text replaced in all its files."""

    def load(old="", new=""):
        for path in shutil.copytree(RETURNS, tmp_path / "반품 예제").iterdir():
            path.write_text(path.read_text("utf-8").replace(old, new), "utf-8")
        return mbt.load(tmp_path / "반품 예제" / "returns.layers")

    return load


@pytest.mark.slow
def test_the_example_is_clean_and_runs_through_all_layers(returns):
    model = returns()
    assert mbt.lint(model).summary == "No findings."
    paid = mbt.replay(model, f"{TO_INSPECTION}, Inspect(reason=changed mind, grade=regular, days=7), Pay")
    assert {"Inspect", "R5", "T4", "Accepted?"} <= set(paid.moments[-2].move.fired)
    assert (paid.active, paid.moments[-1].view.values) == (("Paid", "Refunded"), {"owed": 90})
    late = mbt.replay(model, f"{TO_INSPECTION}, Inspect(reason=changed mind, grade=regular, days=8)")
    assert late.active == ("Send back", "SentBack")
    assert all(text in mbt.draw(paid).svg() for text in ("Warehouse", "Inspecting", "changed mind"))


def test_each_rule_shows_in_a_move(returns):
    fired = {name for move in mbt.explore(returns()).moves for name in move.fired}
    assert {f"R{n}" for n in range(1, 7)} <= fired


@pytest.mark.parametrize(
    ("old", "new", "rule", "first"),
    [
        ("Receive sends arrive", "Receive sends pay", "refused-event", "Receive"),
        ("yes [state == Approved]", "yes [accepted]", "refused-event", "Pay"),
        ("<= 7,> 7", "< 7,> 7", "rule-gap", None),
        ("judge [else]", "judge [refund >= 100]", "nondeterminism", "T4"),
        ("judge [else]", "judge [refund < 0]", "dead-transition", "T5"),
        ("var owed: 0..100", "var owed: 0..95", "range", "T4"),
        ("no [else]", "no [state == Expired]", "guard-gap", "Accepted?"),
        ("100,0,100,0,90,0", "100,1,100,1,90,1", "dead-activity", "Send back"),
        ("Accepted? -> Pay : yes", "Accepted? -> Paid : yes", "dead-activity", "Pay"),
    ],
)
def test_faults_between_the_layers(returns, old, new, rule, first):
    report = mbt.lint(returns(old, new))
    assert (rule, first) in [(f.rule, next(iter(f.elements), None)) for f in report.errors]


def test_the_path_to_a_refusal_replays(returns):
    model = returns("yes [state == Approved]", "yes [accepted]")
    (finding,) = mbt.lint(model).errors
    assert "says nothing of `pay` in SentBack" in mbt.replay(model, [*finding.path, "Pay"]).moments[-1].outcome


def test_a_process_that_leaves_the_case_open():
    parts = {
        "flow": mbt.read("process\nstart s\nxor g\ntask Close : it is shut\nend e\ns -> g -> Close, e"),
        "case": mbt.read("final: Closed\nOpen --> Closed : close"),
    }
    (finding,) = mbt.lint(mbt.read("layers\nuse flow, case\nClose sends close", resolve=parts.get)).findings
    assert (finding.rule, finding.elements) == ("unfinished-case", ("Open",))


def test_a_table_can_read_the_machine_and_give_a_formula():
    parts = {
        "account": mbt.read(
            "var n: 0..2\nvar paid: 0..20\ninput fee: int\n"
            "A --> A : buy [n < 2] / n += 1; paid = fee\nreject A : buy [else]"
        ),
        "fees": mbt.read("condition,n,0,> 0\ncondition,price: 1..10,-,-\naction,fee,0,price * 2"),
    }
    model = mbt.read("layers\nuse account, fees", resolve=parts.get)
    trace = mbt.replay(model, "buy(price=3), buy(price=4)")
    assert [(m.move.fired, m.view.values["paid"]) for m in trace.moments[1:]] == [(("R1", "T1"), 0), (("R2", "T1"), 8)]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("Pay sends pay", "Pay sends py", "returns.layers:10: The machine has no event `py`. Did you mean `pay`?"),
        ("Inspect sends", "Inspct sends", "Did you mean `Inspect`?"),
        ("== Approved", "== Aproved", "Did you mean `Approved`?"),
        ("action,refund", "action,rate", "reads no result"),
        ("action,refund,100", "action,refund,120", "the machine takes 0..100"),
        ("use refund.csv", "use refunds.csv", "cannot be read"),
    ],
)
def test_layers_that_do_not_fit_are_refused(returns, old, new, message):
    with pytest.raises(MbtError, match=re.escape(message)):
        returns(old, new)


def layers(ties="", **texts):
    parts = {name: mbt.read(text) for name, text in texts.items()}
    return mbt.read(f"layers\nuse {', '.join(parts)}\n{ties}", resolve=parts.get)


LOAN = "final: 승인, 거절\n접수 --> 승인 : judge [한도 > 5]\n접수 --> 거절 : judge [else]"
DESK = "process\nstart s\ntask 심사 : x\nxor g\nend 예, 아니오\n"
DESK += "s -> 심사 -> g\ng -> 예 : [state == 승인]\ng -> 아니오 : [else]"
LIMITS = "조건,나이,19세 미만,19세 이상\n액션,한도,0,100"


def test_a_gateway_asks_for_a_state_in_any_script():
    model = layers("심사 sends judge", p=DESK, m=LOAN, t=LIMITS)
    assert mbt.lint(model).findings == ()
    assert mbt.replay(model, "심사(나이=19)").active == ("예", "승인")
    with pytest.raises(mbt.MbtError, match=r"`심사` has no input `나의`.*나이"):
        mbt.replay(model, "심사(나의=19)")
    with pytest.raises(mbt.MbtError, match="the name of a state"):
        layers("심사 sends judge", p=DESK.replace("== 승인", "> 1"), m=LOAN, t=LIMITS)


@pytest.mark.parametrize(("policy", "state"), [("C+", "승인"), ("C>", "거절"), ("C#", "거절")])
def test_a_table_collects_formulas_for_the_machine(policy, state):
    model = layers(m=LOAN, t=f"input,n: 0..5\ncondition,a,Y,-\naction,한도,5,n * 2\nhit policy,{policy}")
    assert mbt.replay(model, "judge(a=true, n=1)").active == (state,)


@pytest.mark.slow
def test_a_search_of_costly_states_ends_in_layers_too():
    machine = mbt.machine("var n: 0..999 = 0\ninput a: 0..999\nA --> A : set / n = n + 0 * a + 1")
    layers = mbt.read("layers L\nuse costly", resolve=lambda name: machine)
    alone, layered = (mbt.explore(model, budget=mbt.Budget(states=2000)) for model in (machine, layers))
    assert not layered.complete
    assert len(layered) <= len(alone) + 1 < 100


def test_layers_that_hold_an_amount_are_decided():
    flow = "process\nstart s\ntask Bill : it is billed\ntask Pay : it is paid\ntask Close : it is shut\nend e\n"
    case = """
        var due: 0.. = 0
        input amount: 1..1000000
        final: Closed
        New --> Billed : bill / due = 2 * amount
        Billed --> Paid : pay [due != {}] / due = 0
        reject Billed : pay [else]
        Paid --> Closed : close
    """

    def layers(unlucky):
        parts = {"flow": mbt.read(flow + "s -> Bill -> Pay -> Close -> e"), "case": mbt.read(case.format(unlucky))}
        return mbt.read("layers\nuse flow, case\nBill sends bill\nPay sends pay\nClose sends close", resolve=parts.get)

    (refusal,) = mbt.lint(layers(1300)).errors
    assert (refusal.rule, refusal.certain, list(map(str, refusal.path))) == (
        "refused-event",
        True,
        ["Bill(amount=650)"],
    )
    never_odd = mbt.lint(layers(1301))
    assert never_odd.complete
    assert [finding.rule for finding in never_odd.errors] == ["dead-transition"]
    assert mbt.verify(layers(1301), "AG due != 7")[0].holds
    assert mbt.generate(layers(1301), "transitions").coverage.percent == 100
