import subprocess
import sys
from dataclasses import dataclass

import pytest

import mbtlab as mbt
from mbtlab import showing as views
from mbtlab.machines.model import Machine

COUNTER = "MODULE main VAR x : 0..3; INIT x = 0 TRANS next(x) = x + 1\n"
HUGE = "MODULE main VAR a : 0..65535; b : 0..65535; c : 0..4294967295; INIT c = a * b"  # large in any order


@pytest.fixture(scope="module")
def charger(cases):
    return mbt.load(cases / "machines" / "ev-charger.fsm")


@pytest.mark.parametrize(
    ("formula", "holds"),
    [
        ("AG EF Idle", False),
        ("AG (state = Paused -> EX state in {Charging, Idle})", True),
        ("G (Charging -> O Authenticating)", True),
        ("G (tag_card -> X Authenticating)", True),
        ("G (event = stop -> next(Ended))", True),
        ("G !T7", False),
        ("AG (deadlock <-> Error)", True),
        ("AG (Error -> AX Error)", True),
        ("EF final", False),
    ],
)
def test_states_events_and_transitions_are_atoms(charger, formula, holds):
    assert mbt.verify(charger, formula).holds is holds


def test_variables_nesting_and_awkward_names():
    model = mbt.machine("""
        var mode: {Off, Eco, Unused} = Off
        var level: real = 0
        state "켜진 상태" {
          [*] --> A
          A --> F : "a b" / mode = Eco; level = 0.5
        }
        "켜진 상태" --> Off : stop
    """)
    assert mbt.verify(
        model,
        'AG (A | F <-> "켜진 상태")',
        "AG (F -> mode = Eco & level * 2 = 1) & AG mode != Unused & mode = Off",
        'G ("a b" -> X F) & F Off & (A U (F | Off))',
        "E [A U F] & EF level > 0.25",
    )


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("AG Idel", "Did you mean `Idle`?"),
        ("G !state = Idle", "Write `!(state = Idle)` or `state != Idle`."),
        ("AG charged > 0", "is an input"),
        ("AG stop", "An LTL formula can."),
        ("Idle --> X Error", "would start a comment"),
        ("AG F Idle", "mixes CTL"),
        ("AG Idle + 1", "needs a number"),
        ("", "Expected an expression"),
        (3, "A formula is text"),
    ],
)
def test_a_bad_formula_is_named(charger, formula, message):
    with pytest.raises(mbt.MbtError) as caught:
        mbt.verify(charger, formula)
    assert message in str(caught.value)
    assert caught.value.line is None


@pytest.mark.slow
def test_a_counterexample_is_a_run_with_inputs(charger):
    run = mbt.verify(charger, "G !T7")[0].run
    assert [str(step) for step in run.trace.steps] == ["tag_card", "auth_ok", "unplug(charged=1)"]
    assert "then event" in views.html(run)
    assert "▶ 3" in mbt.draw(run).svg()


def test_a_run_that_ends_stays_in_its_last_state():
    verdict = mbt.verify(mbt.machine("A --> B : go\nB --> [*]"), "G F A")[0]
    assert ([row["state"] for row in verdict.run.states], verdict.run.loop_start) == (["A", "B"], 1)
    assert "ends in `B`" in verdict.notes[0]


def test_fairness_rules_out_a_loop():
    model = mbt.machine("A --> A : wait\nA --> B : go\nB --> A : back")
    assert not mbt.verify(model, "F B")
    assert mbt.verify(model, "F B", "AF B", fairness="event != wait")


@pytest.mark.parametrize(
    ("formula", "note"),
    [
        ("AG (Idle & Paused -> AF Settled)", "`Idle & Paused` never happens"),
        ("G (Idle -> X (Authenticating | Settled))", "anything in place of `Settled`"),
        ("AG (Error -> AG !Idle)", "only because of a deadlock, as in `Error`"),
    ],
)
def test_true_for_a_poor_reason(charger, formula, note):
    verdict = mbt.verify(charger, formula)[0]
    assert verdict.holds and verdict.vacuous != verdict.by_deadlock
    assert note in verdict.notes[0]


def test_true_for_a_good_reason_has_no_note(charger):
    assert [v.notes for v in mbt.verify(charger, "G (Idle -> X Authenticating)", "EF Settled")] == [(), ()]


def test_smv_ignores_runs_that_end_and_we_say_so():
    invariant, always = mbt.verify(mbt.read(COUNTER), "INVARSPEC x < 2", "AG x < 2")
    assert (invariant.holds, always.holds, always.by_deadlock) == (False, True, True)
    assert "x = 3" in always.notes[0]
    assert "no initial state" in mbt.verify(mbt.read(COUNTER + "INIT x = 1"), "AG x = 7")[0].notes[0]
    unfair = mbt.read("MODULE main VAR b : boolean; FAIRNESS b & !b")
    assert "no fair" in mbt.verify(unfair, "G b")[0].notes[0]


def test_the_longest_delay_is_undefined_without_a_fair_run():
    verdict = mbt.verify(mbt.read(COUNTER), "MAX [x = 0, x = 2]")[0]
    assert verdict.value == "undefined" and "no state of a fair, endless run" in verdict.notes[0]


def test_a_missing_run_is_named(charger):
    assert mbt.verify(charger, "AG (!Idle -> EF Idle)")[0].notes[0].startswith("`EF Idle` is false in the last state")


@pytest.mark.slow
def test_a_search_that_is_cut_short_claims_only_what_it_saw():
    endless = mbt.machine("var n: int = 0\nA --> A : tick / n += 1")
    formulas = "AG n < 5", "G n < 5", "EF n = 7", "AG n >= 0", "EF n = 900", "F n = 900", "AG EF n = 0"
    result = mbt.verify(endless, formulas, budget=mbt.Budget(states=50))
    assert [v.holds for v in result] == [False, False, True, True, None, None, None]  # the fourth by an invariant
    assert not result
    assert mbt.verify(endless, "EF n = 900", fairness="n > 1", budget=mbt.Budget(states=50))[0].holds is None


def test_a_notation_supplies_its_own_atoms_and_properties():
    @dataclass(frozen=True, kw_only=True, repr=False)
    class Special(Machine):
        def atom(self, name, args):
            return (lambda view: view.active[0].count(args[0])) if name == "count" else None

        def stated_properties(self):
            return [("EF count(e) = 2", 7), ("AG count(e) < 2", 8)]

    plain = mbt.machine("One --> Three : go")
    result = mbt.verify(Special(states=plain.states, transitions=plain.transitions))
    assert [(v.line, v.holds) for v in result] == [(7, True), (8, False)]


def test_inputs_that_make_no_difference_are_left_out_of_the_table():
    model = mbt.read("MODULE main IVAR a : boolean; b : 0..2; VAR x : boolean; ASSIGN init(x) := FALSE; next(x) := a;")
    run = mbt.verify(model, "G !x")[0].run
    assert run.changes() == [{"x": "FALSE", "a": "TRUE"}, {"x": "TRUE"}]
    assert run[0] == {"x": False, "a": True, "b": 0}


def test_the_command_prints_nusmvs_lines(cli, tmp_path):
    path = tmp_path / "m.smv"
    path.write_text(
        COUNTER.replace("x + 1", "(x + 1) mod 4") + "SPEC AF x = 3\nINVARSPEC x < 3\nCOMPUTE MAX [x=0, x=2]"
    )
    status, out, _ = cli("verify", path)
    assert status == 1
    assert [line for line in out.splitlines() if line.startswith("--")] == [
        "-- specification AF x = 3  is true",
        "-- invariant x < 3  is false",
        "-- the result of MAX [x=0, x=2]  is 2",
    ]
    assert cli("verify", path, "--spec", "G F x = 0")[0] == 0
    assert cli("verify", path, "--spec", "G y")[0] == 2


def test_outgrowing_the_memory_limit_is_a_clear_error(cli, tmp_path):
    (tmp_path / "huge.smv").write_text(HUGE)
    status, _, message = cli("explore", tmp_path / "huge.smv", "--max-memory", 4)
    assert status == 2
    assert "outgrew the memory limit of 4 MB" in message


def python(code, *args):
    done = subprocess.run([sys.executable, "-c", code, *args], capture_output=True, text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.mark.slow
def test_smv_loads_no_solver(tmp_path):
    (tmp_path / "m.smv").write_text(COUNTER + "LTLSPEC G x < 2")
    code = "import sys; from mbtlab.cli import main; main(['verify', sys.argv[1]]); print(*sys.modules)"
    assert not {"z3", "networkx", "lark", "numpy"} & set(python(code, tmp_path / "m.smv").split())


@pytest.mark.slow
def test_a_notebook_survives_a_check_that_is_interrupted_or_too_large():
    code = """if True:
        import sys
        from IPython.core.interactiveshell import InteractiveShell
        shell = InteractiveShell.instance()
        import mbtlab as mbt

        def interrupt(line):
            print(line)
            raise KeyboardInterrupt

        slow = mbt.read("MODULE main VAR x : 0..2000000000; INIT x = 0 TRANS next(x) = x + 1 SPEC AG x >= 0")
        for model, budget in (slow, mbt.Budget(progress=interrupt)), (mbt.read(sys.argv[1]), mbt.Budget(memory=4)):
            try:
                mbt.verify(model, budget=budget)
            except (KeyboardInterrupt, mbt.MbtError) as error:
                print(type(error).__name__, error)
        shell.run_cell("%%model m\\nMODULE main\\nVAR b : boolean;\\nSPEC EF b")
        print(mbt.verify(shell.user_ns["m"]), "oxidd" in sys.modules)
    """
    out = python(code, HUGE)
    assert "Checking AG x >= 0: step" in out
    assert "KeyboardInterrupt" in out and "outgrew the memory limit" in out
    assert "-- specification EF b  is true" in out


def test_a_name_with_spaces_is_shown_in_its_quotes():
    order = mbt.machine("Shipped --> Depot : nobody home")
    with pytest.raises(mbt.MbtError, match='double quotes: `"nobody home"`'):
        mbt.verify(order, "G (nobody home -> X Depot)")
    assert mbt.verify(order, 'G ("nobody home" -> X Depot)')


@pytest.mark.slow
def test_a_closed_pipe_does_not_pass_for_a_true_property(tmp_path):
    path = tmp_path / "false.smv"
    path.write_text("MODULE main VAR x : boolean;" + "\nINVARSPEC x" * 500)
    with subprocess.Popen([sys.executable, "-m", "mbtlab", "verify", path], stdout=subprocess.PIPE) as process:
        process.stdout.close()
    assert process.returncode != 0


def test_progress_is_shown_within_one_long_step(monkeypatch):
    monkeypatch.setattr("mbtlab.temporal.symbolic.space._QUIET_SECONDS", -1)
    lines = []
    mbt.explore(mbt.read(COUNTER), budget=mbt.Budget(progress=lines.append))
    assert sum("reachable states: step 2," in line for line in lines) > 1
