"""A file is read with the meaning that it has where it came from, or it is refused with the cause."""

import json
import os
import subprocess
import sys
from xml.sax.saxutils import escape, quoteattr

import pytest

import mbtlab as mbt
from mbtlab.core.files.sheets import excel_bytes
from mbtlab.core.files.source import Source
from mbtlab.core.loading import write
from mbtlab.core.logic.domain import INT, REAL
from mbtlab.core.logic.expr import Op, Var, all_of, evaluate
from mbtlab.core.logic.solver import solve


@pytest.fixture
def load(cases):
    return lambda name: mbt.load(cases / "formats/misread" / name)


def rules(model):
    return [finding.rule for finding in mbt.lint(model).findings if finding.severity == "error"]


def arrows(machine):
    return {(t.source, t.event, t.target) for t in machine.transitions}


def parents(machine):
    return {state.name: state.parent for state in machine.states if state.kind == "state"}


# What a sheet is


def test_a_table_without_rule_names_is_no_machine(load):
    assert sorted(rules(load("no-rule-names.csv"))) == ["rule-conflict", "rule-gap"]


@pytest.mark.parametrize(
    "text",
    [
        "조건,회원,Y,N\n조건,대량,N,Y\n액션,무료,Y,N",
        "condition,a,T,F\naction,b,F,T",
        "condition,status,new,old\naction,y,1,2",
        "Conditions,,\nmember,Y,N\nbig,N,Y\nActions,,\nfree,Y,N",
        "condition,condition,action\nfrom,to,fare\nA,B,1\nB,A,2",
        "condition,grade,gold,silver\naction,upgrade,silver,gold",
    ],
)
def test_decision_tables_that_look_like_machines(text):
    assert mbt.read(text, ".csv").kind == mbt.read(text).kind == "table"


def test_an_event_called_next_makes_no_transition_list(load):
    expected = {("Stopped", "play", "Playing"), ("Playing", "next", "Playing"), ("Playing", "stop", "Stopped")}
    assert arrows(load("player.csv")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("state,start,end\nA,B,\nB,,A", "A --> B : start\nB --> A : end"),
        ("state,on,off,next\nA,B,A,B\nB,B,A,A", "A --> B : on\nA --> A : off\nA --> B : next\n"
         "B --> B : on\nB --> A : off\nB --> A : next"),
        ("event,Start,End\ngo,End,\nback,,Start", "Start --> End : go\nEnd --> Start : back"),
        ("state,next\n→ A,B\nB,A", "A --> B : next\nB --> A : next"),
        ("state,event,next\nOff,on,On\nOn,off,Off", "Off --> On : on\nOn --> Off : off"),
        ("state,input,next\nA,go,B\nB,back,A", "A --> B : go\nB --> A : back"),
        ("from,event,condition,action,to\nA,go,ok,beep,B", "A --> B : go [ok] / beep"),
        ("state,go,back\nInput,Output,\nOutput,,Input", "Input --> Output : go\nOutput --> Input : back"),
        ("state,go,back\nY,N,\nN,,Y", "Y --> N : go\nN --> Y : back"),
    ],
)  # fmt: skip
def test_machines_that_look_like_another_kind_of_sheet(text, expected):
    assert arrows(mbt.read(text, ".csv")) == arrows(mbt.machine(expected))


@pytest.mark.parametrize("suffix", [".csv", None])
@pytest.mark.parametrize("text", ["state,next\nA,B\nB,A", "state,on,next\nA,B,B\nB,A,A"])
def test_a_sheet_with_two_good_readings_is_refused(text, suffix):
    with pytest.raises(mbt.MbtError, match=r"as a transition list and a state table.*`from` and `to`.*`→`"):
        mbt.read(text, suffix)


# Numbers, durations and dates


def test_a_row_counts_in_its_own_unit(load):
    table = load("days.csv")
    assert [table.decide(late=late).result for late in (10, "10", "2 days", "72h", 2)] == [50, 50, 0, 50, 0]


@pytest.mark.parametrize("row", ["late,< 3d,>= 3d", "late >= 3 days,N,Y", "late,< 72 hours,>= 3 days"])
def test_a_typed_duration_needs_its_unit(row):
    table = mbt.read(f"condition,{row}\naction,fee,0,50")
    assert table.decide(late="10d").result == 50
    with pytest.raises(mbt.MbtError, match="Give 10 its unit"):
        table.decide(late="10")


@pytest.mark.parametrize("name", ["date.csv", "date.fsm"])
def test_a_date_is_no_arithmetic(load, name):
    with pytest.raises(mbt.MbtError, match="looks like a date"):
        load(name)


@pytest.mark.parametrize("date", ["2024/11/30", "31-1-2024", "1/31/24", "2024-11"])
def test_nor_is_any_other_date(date):
    with pytest.raises(mbt.MbtError, match="looks like a date"):
        mbt.machine(f"A --> B : e [day < {date}]")
    assert mbt.machine("A --> B : e [x < 2024 - 11 - 30]").inputs


def test_the_other_numbers_show_what_a_point_means(load):
    assert load("thousands.csv").decide(amount=5).result == 4.95
    for limit, fee in (("1.000,50", "4"), ("1,000", "4.95"), ("1.000.000", "4")):
        assert mbt.read(f"condition;x;< {limit};>= {limit}\naction;fee;{fee};0", ".csv").decide(x=999).rules == ("R1",)
    assert mbt.read("condition;x;< 1.500;>= 1.500\naction;fee;4.95;0", ".csv").decide(x=2).rules == ("R2",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("condition;x;< 1.000;>= 1.000\naction;y;1;2", "thousands or decimals"),
        ("condition;x;< 50,000;>= 50,000\naction;y;1;2", "thousands or decimals"),
        ("condition\tx\t< 1.000\t>= 1.000\naction\ty\t4,95\t0", "thousands or decimals"),
        ("condition,x,< 12/31,>= 12/31\naction,y,1,2", "a date or a fraction"),
        ("condition\tx\t< 4,95\t>= 4,95\naction\ty\t1\t2", "one number or two"),
    ],
)
def test_a_number_with_two_readings_is_refused(text, message):
    with pytest.raises(mbt.MbtError, match=message):
        mbt.read(text, ".csv")


def test_shift_jis_is_japanese(load, cases):
    assert arrows(load("shift-jis.fsm")) == {("注文", "支払", "発送")}
    roster = cases / "formats/misread/roster-shift-jis.csv"
    assert Source.open(roster).text == roster.read_text("cp932")


# JavaScript


def scxml(cond="true", script="", data="i:-7", datamodel="ecmascript"):
    declared = "".join('<data id="{}" expr="{}"/>'.format(*pair.split(":")) for pair in data.split())
    return mbt.read(
        f"""<scxml datamodel="{datamodel}"><datamodel>{declared}</datamodel>
        <state id="A"><onentry>{f"<script>{escape(script)}</script>" if script else ""}</onentry>
        <transition event="go" cond={quoteattr(cond)} target="B"/></state><final id="B"/></scxml>"""
    )


@pytest.mark.parametrize("name", ["mod.scxml", "mod.json"])
def test_a_remainder_takes_the_sign_of_its_left_side(load, name):
    machine = load(name)
    for copy in (machine, mbt.read(write(machine, ".fsm")), mbt.read(write(machine, ".scxml"))):
        assert mbt.replay(copy, "prev, show").active == ("Crashed",)


@pytest.mark.parametrize("domain", [INT, REAL])
def test_the_solver_agrees_on_remainders(domain):
    a, b = Var("a", domain), Var("b", domain)
    for dividend, divisor, expected in [(7, 3, 1), (-7, 3, -1), (7, -3, 1), (-7, -3, -1), (-6, 3, 0)]:
        assert evaluate(Op("rem", (dividend, divisor)), {}) == expected
        other = [Op("==", (a, dividend)), Op("==", (b, divisor)), Op("!=", (Op("rem", (a, b)), expected))]
        assert solve(all_of(other)).possible is False


@pytest.mark.parametrize(
    ("cond", "script"),
    [
        ("i % 3 == -1", ""),
        ("i == -1", "i %= 3"),
        ("i == -1", "i %= 2 + 1"),
        ("i == 3 // it's three", "i = 3 // attempts; i = 4"),
        ("i /* now */ === 3", "/* a = 1;\n b = 2 */ var i = 6 / 2;"),
        ("i < 1e3 && i > -0x10 && i / 2 == -3.5", ""),
        ("i < 0 == true", ""),
        ("s == 'café'", "s = 'caf\\u00e9'"),
        ("s == 'http://x'", "s = 'http://x'"),
        ("s == 'i' && s != 'j'", "s = 'i'; j = 1"),
        ("Math.floor(i / 2) == -4", ""),
        ("i == -6.5", "i = i + 0.5"),
    ],
)
def test_what_is_true_in_javascript(cond, script):
    machine = scxml(cond, script, "i:-7.0" if "." in script else "i:-7")
    assert not machine.unread
    assert mbt.replay(machine, "go").active == ("B",)


def test_a_comment_is_no_division(load):
    machine = load("comment.scxml")
    assert not machine.unread and not machine.inputs
    assert mbt.replay(machine, "fill, go").active == ("A",)


def test_what_javascript_has_otherwise_is_never_certain(load):
    doubtful = [
        load("not.scxml"),
        load("flt.scxml"),
        scxml("a + b == c", data="a:0.1 b:0.2 c:0.3"),
        scxml("i / 49 * 49 == i"),
        scxml("!i > 3"),
        scxml("i == 010"),
        scxml("i != NaN"),
        scxml("i / 2 == -3", datamodel="jexl"),
    ]
    for machine in doubtful:
        assert machine.unread and not mbt.lint(machine).complete


def test_written_javascript_has_our_arithmetic(load):
    machine = load("neg.fsm")
    text = write(machine, ".scxml")
    assert 'expr="(((i - 1) % 3) + 3) % 3"' in text and 'cond="Math.floor(i / 2) == 1"' in text
    assert mbt.read(text).transitions == machine.transitions
    coins = mbt.machine("var c: real 0..1 = 0\nA --> A : add / c += 0.1\nA --> B : buy [c == 0.3]")
    text = write(coins, ".scxml")
    assert 'expr="Math.round((c + 0.1) * 1e9) / 1e9"' in text
    assert mbt.read(text).transitions == coins.transitions


def test_what_the_first_release_wrote_keeps_its_meaning(load):
    assert mbt.replay(load("released-neg.scxml"), "prev, show").active == ("B",)
    odd, _ = (flow.condition for flow in load("released-mod.bpmn").flows if flow.condition is not None)
    assert evaluate(odd, {"order size": -1}) is True


def test_an_event_called_done_does_not_hear_the_engine(load):
    text = write(load("done.fsm"), ".scxml")
    assert """event="done" cond="_event.name === 'done'\"""" in text
    assert mbt.replay(mbt.read(text), "save, done").active == ("Closed",)


# FEEL


def dmn(*tests, output="1", type="number"):
    rows = "".join(
        f"<rule><inputEntry><text>{escape(test)}</text></inputEntry>"
        f"<outputEntry><text>{escape(output)}</text></outputEntry></rule>"
        for test in tests
    )
    return mbt.read(
        f"""<definitions><decision name="d"><decisionTable><input><inputExpression typeRef="{type}"><text>x</text>
        </inputExpression></input><output/>{rows}</decisionTable></decision></definitions>""",
        ".dmn",
    )


def test_feel_has_comments_escapes_and_functions(load):
    assert load("comment.dmn").decide(age=18).result == "full"
    assert load("comment2.dmn").decide(price=100).result == 90
    assert load("esc.dmn").decide(s="café").result == "a"
    assert [load(name).decide(amount=150, limit=200).rules for name in ("min.dmn", "min.csv")] == [("R1",)] * 2


@pytest.mark.parametrize(
    ("output", "result"),
    [
        ('"a" // or "b"', "a"),
        ('"http://x"', "http://x"),
        ('"\\uD83D\\uDE00"', "😀"),
        ("/* half */ x / 2 // rounded", -3.5),
        ("modulo(x, 3)", 2),
        ("1 + (if x < 0 then 1 else 2)", 2),
        ("x in (1, < -5, [3..4))", True),
        ("x + 1 between -7 and 2 - 1 and true", True),
        ("max([x, .5])", 0.5),
    ],
)
def test_feel_expressions(output, result):
    assert dmn("-", output=output).decide(x=-7).result == result


@pytest.mark.parametrize("output", ["0 < x < 10", "x % 2", "x in sizes", "sum(sizes)", "x + null", "3 days"])
def test_what_is_not_simple_feel_is_named(output):
    assert dmn("-", output=output).unread


@pytest.mark.parametrize(
    ("test", "type"),
    [(">= 18 // adults", "number"), ("< 5 /* or */, 1e3", "number"), ("limit", "number"), ('"caf\\u00e9"', "string")],
)
def test_a_dmn_cell_means_the_same_in_a_sheet(test, type):
    table = dmn(test, type=type)
    assert mbt.diff(table, mbt.read(write(table, ".tsv"), ".tsv")).same


@pytest.mark.slow
def test_feel_that_doubles_at_each_level_is_given_up():
    for level in (" in (1, 2, 3, 4))", " between 1 and 2)"):
        assert dmn("-", output="(" * 25 + "x" + level * 25).unread


def test_null_is_a_value_of_its_own(load):
    table = load("null-gap.dmn")
    (gap,) = mbt.lint(table).findings
    assert (gap.rule, gap.witness["weight"]) == ("rule-gap", 20)
    assert [table.decide(weight=weight).result for weight in (None, "null", 3)] == ["weigh", "weigh", "belt"]


@pytest.mark.parametrize(
    ("test", "type", "passing"),
    [
        ("not(null)", "number", [1, 9]),
        ("null, < 5", "number", [None, 1]),
        ("not(null, 9)", "number", [1]),
        ("!= 9", "number", [None, 1]),
        ("not(< 5)", "number", [9]),
        ("true", "boolean", [True]),
        ('null, "a"', "string", [None, "a"]),
        ('not("a")', "string", [None, "b"]),
    ],
)
def test_which_tests_null_passes(test, type, passing):
    table = dmn(test, "null", type=type)
    values = {"number": [1, 9], "boolean": [True, False], "string": ["a", "b"]}[type]
    for copy in (table, mbt.read(write(table, ".tsv"), ".tsv")):
        matching = [x for x in (None, *values) if "R1" in copy.decide(x=x).rules]
        assert matching == passing


# BPMN


def gateway(*conditions, language=""):
    flows = "".join(
        f'<endEvent id="E{n}"/><sequenceFlow id="F{n}" sourceRef="G" targetRef="E{n}">'
        f'<conditionExpression language="{language}">{escape(text)}</conditionExpression></sequenceFlow>'
        for n, text in enumerate(conditions)
    )
    start = '<startEvent id="S"/><exclusiveGateway id="G"/><sequenceFlow id="SG" sourceRef="S" targetRef="G"/>'
    return mbt.read(f'<definitions><process id="p">{start}{flows}</process></definitions>', ".bpmn")


@pytest.mark.parametrize(("name", "inputs"), [("null", ["approver"]), ("div", ["total"]), ("feelc", ["amount"])])
def test_conditions_invent_no_inputs(load, name, inputs):
    process = load(f"{name}.bpmn")
    assert ([var.name for var in process.inputs], process.unread, rules(process)) == (inputs, (), [])


def test_an_odd_negative_number_is_a_gap_in_java(load):
    (gap,) = mbt.lint(load("mod.bpmn")).errors
    assert (gap.rule, gap.witness["n"] % 2, gap.witness["n"] < 0) == ("guard-gap", 1, True)


@pytest.mark.parametrize(
    ("conditions", "language", "expected"),
    [
        (["${empty name}", "${not empty name}"], "", []),
        (["${empty name}"], "", ["guard-gap"]),
        (["${n mod 2 eq 0}", "${n mod 2 ne 0}"], "", []),
        (["n mod 2 = 0", "n mod 2 = 1"], "", ["guard-gap"]),
        (["n % 2 == 0 // even", "n % 2 == 1"], "javascript", ["guard-gap"]),
        (["=modulo(n, 2) = 0", "=modulo(n, 2) = 1"], "", []),
        (["=(if a then n else -n) > 0", "=a and n <= 0 or not(a) and n >= 0"], "", []),
        (["=abs(n) > 5", "=n in [-5..5]"], "", []),
        (["${n == null}", "${n > 5}", "${n <= 5}"], "", []),
        (["${n != null && n > 5}", "${n <= 5}"], "", ["guard-gap"]),
        (["${n != null && n > 5}", "${!(n > 5)}"], "", []),
        (["=n != null and n > 5", "=not(n > 5)"], "", ["guard-gap"]),
    ],
)
def test_each_language_keeps_its_meaning(conditions, language, expected):
    process = gateway(*conditions, language=language)
    assert not process.unread
    for copy in (process, mbt.read(Source(write(process, ".bpmn")).text, ".bpmn"), mbt.read(mbt.to_text(process))):
        assert rules(copy) == expected


@pytest.mark.parametrize("condition", ["${0 < n < 10}", "${a + 0.1 == 0.3}", "=0 < n < 10", "${n + null > 1}"])
def test_a_condition_that_would_mean_something_else_is_named(condition):
    assert gateway(condition).unread


def test_null_is_no_input_in_the_text_form():
    process = mbt.read("process\nstart S\nxor G\nend A, B\nS -> G\nG -> A : [boss == null]\nG -> B : [boss != null]")
    assert ([var.name for var in process.inputs], rules(process)) == (["boss"], [])


def test_an_error_without_a_code_catches_any(load):
    assert mbt.replay(load("anyerr.bpmn"), "Pay").active == ("Recover",)


# Diagrams, nets and parameters


def test_plantuml_nests_by_path_and_by_first_mention(load):
    dotted = load("dotted.puml")
    assert parents(dotted)["Wash.Drain"] == "Wash" and rules(dotted) == []
    assert mbt.replay(dotted, "full, lid").active == ("Halted",)
    assert parents(load("early.puml")) == {"Off": "", "X": "", "P": "", "Y": "P"}


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        ("A --> X\nstate P {\nstate X\n}", {"A": "", "P": "", "X": "P"}),
        ("state X\nstate P {\nstate X\nX --> Y\n}", {"X": "", "P": "", "Y": "P"}),
        ("state P {\nA --> X\n}\nstate X", {"P": "", "A": "P", "X": ""}),
        ("state P {\nstate X\n}\nP.X --> P.Z", {"P": "", "X": "P", "P.Z": "P"}),
        ("state P.Q.X\nX --> B", {"P": "", "P.Q": "P", "P.Q.X": "P.Q", "B": ""}),
        ("set separator none\nstate P.X", {"P.X": ""}),
    ],
)
def test_where_plantuml_puts_a_state(lines, expected):
    assert parents(mbt.read(f"@startuml\n{lines}\n@enduml")) == expected


def test_a_semicolon_ends_a_mermaid_statement(load):
    assert arrows(load("semi.mmd")) == {("A", "go", "B"), ("B", "on", "C")}
    (only,) = mbt.read("stateDiagram-v2\nA --> B : a#59; b --> c / n = 1; m = 2;").transitions
    assert only.target == "B"


@pytest.mark.parametrize(("name", "suffix"), [("root", ".mmd"), ("root_start", ".mmd"), ("restore", ".puml")])
def test_a_word_of_the_drawing_tool_is_no_id(name, suffix):
    assert f'state "{name}" as ' in write(mbt.machine(f"{name} --> B : go"), suffix)


def test_a_final_marking_is_exact(load):
    assert "unreachable-goal" in rules(load("final.pnml"))


def test_aliases_that_compare_differently_are_refused(load):
    with pytest.raises(mbt.MbtError, match=r"aliases in `1\|6\|9`"):
        load("alias-compare.pict")
    with pytest.raises(mbt.MbtError, match="aliases"):
        mbt.read("A: 0, 1|6\nB: x, y\n[A] < 5;", ".pict")
    assert mbt.read("A: 0, 1|2, 9\nB: x, y\n[A] < 5;", ".pict").constraints


@pytest.mark.parametrize("row", [["x"] * 16_385, ["x" * 32_768]])
def test_no_workbook_is_larger_than_excel_takes(row):
    with pytest.raises(mbt.MbtError, match=r"Write \.csv"):
        excel_bytes({"Sheet": [row]})


@pytest.mark.slow
def test_a_table_that_is_too_wide_for_excel(cli, cases, tmp_path):
    status, _, said = cli("minimise", cases / "formats/misread/wide.csv", "--expand", "-o", tmp_path / "wide.xlsx")
    assert (status, list(tmp_path.iterdir())) == (2, []) and "16,384 columns" in said


# The command line


@pytest.mark.slow
@pytest.mark.parametrize("words", [["lint", "--format", "csv"], ["lint", "--format", "github"], ["generate"]])
def test_redirected_output_is_utf_8(words, tmp_path):
    (tmp_path / "m.fsm").write_text("시작 --> 끝 : 가기", "utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(
        [sys.executable, "-m", "mbtlab", *words, tmp_path / "m.fsm"], env=environment, capture_output=True
    )
    assert "끝" in run.stdout.decode()


def test_wildcards_as_powershell_passes_them(cli, tmp_path):
    (folder := tmp_path / "[내 모델]").mkdir()
    for name in "ab":
        (folder / f"{name}.fsm").write_text("A --> B : go")
    _, report, _ = cli("lint", folder / "*.fsm", "--format", "json")
    assert "a.fsm" in json.dumps(report) and "b.fsm" in json.dumps(report)
    status, _, said = cli("lint", folder / "*.csv")
    assert status == 2 and "*.csv" in said
