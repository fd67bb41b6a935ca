import shutil
import subprocess

import pytest

import mbtlab as mbt
from mbtlab.core.loading import write

HEAD = "MODULE main\nVAR x : 0..3; b : boolean; state : {Idle, Busy}; a : array 0..2 of boolean;\nIVAR i : boolean;\n"


def verdicts(text):
    return [verdict.answer for verdict in mbt.verify(mbt.read(text))]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("SPEC AG (b && b)", "SMV has no `&&`. Write `&`."),
        ("SPEC AG (x == 1)", "Write `=`."),
        ("SPEC AG not b", "Write `!`."),
        ("SPEC A (b U x = 1)", "Write `A [b U x = 1]`."),
        ("LTLSPEC G (!state = Busy)", "Write `!(state = Busy)` or `state != Busy`."),
        ("LTLSPEC G (b -> AF b)", "mixes CTL (`AF`) with LTL (`G`)"),
        ("SPEC G b", "Write `LTLSPEC`"),
        ("LTLSPEC AG b", "Write `CTLSPEC`"),
        ("INVARSPEC G b", "Write `LTLSPEC`"),
        ("LTLSPEC GF b", "Write `G F`"),
        ("LTLSPEC [] b", "SMV has no `[]`. Write `G`."),
        ("LTLSPEC G (b -> <> b)", "SMV has no `<>`. Write `F`."),
        ("LTLSPEC G (b -> Fb)", "Write `F b`, with a space."),
        ("LTLSPEC g (b)", "written in capitals: `G`"),
        ("LTLSPEC G (b u b)", "written in capitals: `U`"),
        ("LTLSPEC G (never b)", "A formula is no sentence"),
        ("LTLSPEC G (b ＆ b)", "`＆` is full-width. Write the plain `&`."),
        ("SPEC AGEF(b)", "Write `AG EF`"),
        ("SPEC A G b", "Write `AG` as one word."),
        ("LTLSPEC b W b", "no weak until"),
        ("SPEC AG Busy", "Compare it, as in `state = Busy`."),
        ("SPEC AG state = Bsy", "Did you mean `Busy`?"),
        ("SPEC AG state = 1", "cannot be compared"),
        ("SPEC AG 0 < x < 3", "Join two comparisons with `&`"),
        ("SPEC AG x = {1, 2}", "Write `in`"),
        ("SPEC AG x-1 < 3", "`x - 1`"),
        ("SPEC AG true", "Write `TRUE`"),
        ("SPEC AG i", "cannot read `i`"),
        ("SPEC AG a", "is an array"),
        ("SPEC AG a[3]", "has the indexes 0..2"),
        ("SPEC AG a[x]", "leaves 0..2 when x = 3"),
        ("SPEC AG 6 / x > 1", "divides by zero when x = 0"),
        ("INIT next(b)", "cannot use `next`"),
        ("TRANS next(i)", "has no next value"),
        ("INVAR AG b", "belongs in a SPEC"),
        ("ASSIGN init(b) := 0;", "Write TRUE for 1 and FALSE for 0."),
        ("ASSIGN next(x) := x + 1;", "`x` is 0..3, but would get 4 when x = 3."),
        ("ASSIGN next(x) := 2..5;", "would get 5"),
        ("VAR t : {Off}; ASSIGN next(state) := Off;", "`state` is {Idle, Busy}, but would get Off."),
        ("ASSIGN next(x) := case state = Idle : 1; esac;", "No branch of this `case` applies when state = Busy."),
        ("ASSIGN next(x) := case b : 1; 1 : 0; esac;", "Write `TRUE`."),
        ("ASSIGN next(x) := case b : 1; TRUE : 0;", "has no `esac`"),
        ("ASSIGN next(x) := 1; next(x) := 2;", "already assigned"),
        ("ASSIGN x := 1; init(x) := 1;", "leaves no room"),
        ("ASSIGN next(i) := b;", "declared under IVAR"),
        ("ASSIGN next(b) := next(a[0]); next(a[0]) := next(b);", "depends on itself"),
        ("DEFINE p := q; q := !p;", "defined in terms of itself"),
        ("DEFINE p := q; q := p;", "defined in terms of itself"),
        ("VAR x : boolean;", "declared twice"),
        ("VAR n : integer;", "needs bounds"),
        ("VAR S : boolean;", "reserved word"),
        ("VAR m : main;", "contains itself"),
        ("VAR w : unsigned word[8];", "Words (bit vectors) are not supported"),
        ("SPEC x = 0ud2_1", "Words (bit vectors) are not supported"),
        ("PSLSPEC always b", "PSL is not supported"),
        ("COMPASSION (b, b)", "COMPASSION is not supported"),
        ("VAR y : boolean\nSPEC y", "A `;` is missing"),
    ],
)
def test_a_mistake_gets_its_line_and_what_to_write(line, message):
    with pytest.raises(mbt.MbtError) as caught:
        mbt.verify(mbt.read(HEAD + line))
    assert message in caught.value.message
    assert caught.value.line == 4


def test_nesting_too_deep_to_follow_is_an_error_like_any_other():
    with pytest.raises(mbt.MbtError, match="nested too deeply"):
        mbt.read(HEAD + "SPEC " + "(" * 5000 + "b" + ")" * 5000)


def test_long_chains_and_the_preprocessors_line_marks():
    chain = " ".join(f"d{n} := !d{n + 1};" for n in range(300))
    text = f'# 1 "m.smv"\n{HEAD} DEFINE {chain} d300 := b; SPEC AG (d0 <-> b) SPEC AG {" + ".join(["x"] * 500)} <= 1500'
    assert [v.holds for v in mbt.verify(mbt.read(text, ".smv"))] == [True, True]


def test_a_guard_excuses_what_would_go_wrong_behind_it():
    text = "SPEC AG (x != 0 -> 6 / x > 1) SPEC AG (6 / x > 1 | x = 0) SPEC EF (x < 3 & a[x]) DEFINE unused := 1 / x;"
    assert verdicts(HEAD + text) == ["true"] * 3


def test_modules_parameters_arrays_and_inheritance():
    model = """
    /-- a comment
        of two lines --/
    MODULE resettable VAR n : 0..top; ASSIGN init(n) := 0;
    MODULE counter(top, go) ISA resettable
      ASSIGN next(n) := go ? (n + 1) mod (top + 1) : n;
      DEFINE full := n = top;
      SPEC NAME fills := AG AF full
    MODULE main
      FROZENVAR pick : 0..1;
      VAR c : array 0..1 of counter(N - 1, TRUE); grid : array 0..1 of array -1..0 of 0..N; copy : array -1..0 of 0..N;
      DEFINE N := 3; table := [[1, 2], [3, 4]]; row := grid[1]; choice := {1, 2};
      ASSIGN next(copy) := grid[0]; next(grid[1][0]) := choice;
      SPEC c[pick].n = 0 & table[pick][1] = 2 * pick + 2 & AX row[0] in choice
      SPEC AG (grid[0][-1] = 2 -> AX copy[-1] = 2)
      SPEC pick = 1 -> AG pick = 1
      SPEC EF full IN c[1]
      COMPUTE MIN [c[0].n = 0, c[0].full]
      JUSTICE pick < 2;
    """
    result = mbt.verify(mbt.read(model))
    assert [v.answer for v in result] == ["true"] * 6 + ["2"]
    assert [(v.instance, v.name) for v in result][:3] == [("c[0]", "fills"), ("c[1]", "fills"), ("", "")]
    assert result[0].headline == "-- specification AG AF full IN c[0] is true"


def test_an_instance_may_share_its_name_with_a_value():
    assert verdicts("MODULE main VAR a : m; SPEC a.s = a MODULE m VAR s : {a, b}; INIT s != b") == ["true"]


def test_a_process_starves_unless_it_is_fair():
    model = "MODULE main VAR p : process flip; SPEC AF p.on MODULE flip VAR on : boolean; ASSIGN next(on) := !on; "
    assert verdicts(model) == ["false"]
    assert verdicts(model + "FAIRNESS running") == ["true"]


def test_a_file_as_korean_windows_saves_it(tmp_path, cli):
    path = tmp_path / "내 모델.smv"
    path.write_bytes(
        "-- 자판기의 상태 모델입니다\r\nMODULE main\r\nVAR b : boolean;\r\nSPEC AG (b->b)\r\n".encode("cp949")
    )
    assert cli("verify", path, "--format", "json")[1]["properties"][0]["line"] == 4
    assert cli("describe", path, "--format", "json")[1]["counts"]["variables"] == 1
    assert cli("explore", path, "--format", "json")[1]["states"] == 2


def test_a_machine_with_a_state_called_module_is_still_a_machine():
    assert mbt.read("MODULE A --> B : go").kind == "machine"


AWKWARD = """
var mode: {A, next} = A
var on: bool = false
var state: -1..1 = 0
state "in" {
  [*] --> X
  X --> "a.b" : "a.b" / mode = next; on = true
  "a.b" --> X : none [state < 1] / state += 1
}
"in" --> 대기 : mode
대기 --> "in"[H] : back
"""


@pytest.fixture(scope="module")
def machines(cases):
    names = ("ev-charger.ko", "login", "shop", "hotel", "breaker", "claims")
    return [mbt.machine(AWKWARD), *(mbt.load(cases / "machines" / f"{name}.fsm") for name in names)]


def test_an_export_has_the_machines_states_and_deadlocks(machines):
    for machine in machines:
        exported, graph = mbt.read(write(machine, ".smv")), mbt.explore(machine)
        assert (mbt.explore(exported).states, mbt.explore(exported).deadlocks) == (len(graph), 0)
        assert mbt.verify(exported, "AG !deadlock").holds == (not graph.deadlocks)


@pytest.mark.skipif(not shutil.which("NuSMV"), reason="there is no `NuSMV` on PATH")
def test_nusmv_accepts_an_export(machines, tmp_path):
    for machine in machines:
        mbt.save(machine, tmp_path / "m.smv")
        done = subprocess.run(["NuSMV", "-r", tmp_path / "m.smv"], capture_output=True, check=True)
        assert f"reachable states: {len(mbt.explore(machine))} ".encode() in done.stdout


def test_what_smv_cannot_hold_is_not_exported():
    with pytest.raises(mbt.MbtError, match=r"cannot hold the decimal 0\.5"):
        write(mbt.machine("var r: real = 0\nA --> B : go / r = 0.5"), ".smv")
