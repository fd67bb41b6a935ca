import json

import pytest

import mbtlab as mbt
from mbtlab.machines.model import Output


def arrows(machine):
    return [(t.source, t.event, t.target) for t in machine.transitions]


def findings(machine):
    return {(f.rule, f.elements[0], f.certain) for f in mbt.lint(machine).findings if f.criterion != 6}


def mermaid(body):
    return mbt.machine(f"stateDiagram-v2\n{body}")


def plantuml(body):
    return mbt.machine(f"@startuml\n{body}\n@enduml")


def scxml(body):
    return mbt.machine(f'<scxml xmlns="http://www.w3.org/2005/07/scxml" datamodel="ecmascript">{body}</scxml>')


@pytest.mark.slow
def test_the_corpus(corpus):
    expected = json.loads((corpus / "machines/expected.json").read_text())
    for name, case in expected.items():
        machine = mbt.load(corpus / "machines" / name)
        labelled_ends = sum(machine.state[t.target].kind == "end" for t in machine.transitions)
        assert machine.counts()["states"] == case["states"], name
        assert machine.counts()["transitions"] - labelled_ends == case["transitions"], name
        assert mbt.lint(machine).complete == (not machine.unread), name
        assert len(machine.transitions) > 200 or "<svg" in mbt.draw(machine).svg()
        if steps := case.get("optimal_tour_steps_resets_free"):
            tests = mbt.generate(machine, "transitions").tests
            assert sum(len(test.steps) for test in tests) == steps, name
            assert len(tests) == case.get("fewest_tests_at_that_length", len(tests)), name


def test_mermaid_drops_only_looks_and_remarks():
    machine = mermaid(
        """%% a comment
        direction LR
        accDescr {
          A --> Nowhere
        }
        classDef bad fill:#f00
        state "Signed in" as in
        [*] --> Out:::bad : power on
        Out --> in: log<br/>in [tries #lt; 3] / tries = 0
        note right of in
          in --> Nowhere
        end note
        in : just a description
        in --> Out : GET /logout
        state Deep
        {
          X-->Y: x > 5
        }
        """
    )
    assert arrows(machine) == [("Out", "log in", "Signed in"), ("Signed in", "GET /logout", "Out"), ("X", "x > 5", "Y")]
    assert machine.state["X"].parent == "Deep"
    assert not machine.unread
    assert "power on" in machine.assumed[0]


def test_plantuml_drops_only_looks_and_remarks():
    machine = plantuml(
        """skinparam state {
          BackgroundColor<<x>> red
        }
        /' A --> Nowhere
        '/
        state A #pink : entry / n = 1\\nexit / bye
        state "Long name" as B <<x>> #line.dotted;text:red
        state over <<end>>
        [*] -> A
        A -[#red,dashed]down-> B : go
        A <-left- B : back
        B -[hidden]-> over
        note on link
          A --> Nowhere
        end note
        B --> over : quit"""
    )
    assert arrows(machine) == [("A", "go", "Long name"), ("Long name", "back", "A"), ("Long name", "quit", "over")]
    assert machine.state["A"].exit == (Output("bye"),)
    assert not machine.unread


def test_without_labels_each_arrow_is_an_event():
    machine = mermaid("[*] --> A\nA --> B\nA --> C\nB --> A\nC --> [*]")
    assert machine.events == ("A to B", "A to C", "B to A")
    assert not findings(machine)


def test_yes_and_no_answer_a_choice():
    machine = mermaid("state ok <<choice>>\n[*] --> A\nA --> ok : check\nok --> B : Yes\nok --> A : No\nB --> [*]")
    assert not findings(machine)
    assert mbt.replay(machine, "check(ok=true)").active == ("B",)


def test_several_initial_arrows_are_the_testers_pick():
    machine = mermaid("[*] --> A : new\n[*] --> B : import\nA --> B : e\nB --> [*]")
    assert machine.counts() == {"states": 2, "transitions": 1, "events": 3}
    assert mbt.replay(machine, "import").active == ("B",)


@pytest.mark.parametrize(
    "body",
    [
        "!include more.puml",
        "A --> [H] : back",
        "state P {\n[*] --> X\n}\nstate Q {\n[*] --> X\nY --> X : e\n}",
        "state F <<fork>>\nA --> F : f\nF --> A\nF --> B",
    ],
)
def test_unread_flow_makes_every_finding_uncertain(body):
    report = mbt.lint(plantuml(f"[*] --> A\nA --> B : e\nLost --> A : e\n{body}"))
    assert not report.complete
    assert report.findings
    assert not any(finding.certain for finding in report.findings)


@pytest.mark.parametrize("action", ["n = 0", "bump(n)", "if (x) { n++; }", "n = arr[0]", "raise n somehow"])
def test_code_that_may_change_a_variable_makes_it_unknown(action):
    machine = plantuml(f"[*] --> A : / n = 0\nA --> A : e / {action}\nA --> B : f [n > 3]\nB --> [*]")
    assert (("unreachable-state", "B", True) in findings(machine)) == (action == "n = 0")
    assert bool(machine.unread) == (action != "n = 0")


@pytest.mark.parametrize(
    ("script", "content", "reachable"),
    [
        ("", "<log label='n'/>", False),
        ("", "<script>other = 1</script>", False),
        ("", "<script>n = n + 1;</script>", True),
        ("", "<script>while (ok()) n++</script>", True),
        ("<script>function bump() { n += 1 }</script>", "<script>bump()</script>", True),
        ("<script src='lib.js'/>", "<script>bump()</script>", True),
        ("", "<if cond='x'><assign location='n' expr='9'/></if>", True),
        ("", "<foreach array='xs' item='n'/>", True),
    ],
)
def test_an_scxml_script_may_change_what_it_names(script, content, reachable):
    machine = scxml(
        f"""<datamodel><data id="n" expr="0"/></datamodel>{script}
        <state id="A"><transition event="e">{content}</transition>
        <transition event="f" cond="n > 3" target="B"/></state>
        <final id="B"/>"""
    )
    assert (("unreachable-state", "B", True) not in findings(machine)) == reachable


def test_scxml_sends_to_itself_and_keeps_text_data():
    machine = scxml(
        """<datamodel><data id="mode" expr="'eco'"/></datamodel>
        <state id="A"><transition event="go" target="B"><send event="next"/></transition></state>
        <state id="B"><transition event="next" cond="mode === 'eco'" target="C"/></state><final id="C"/>"""
    )
    assert mbt.replay(machine, "go").active == ("C",)
    assert not machine.unread


def graphwalker(*models):
    def model(name, vertices, edges, **rest):
        keys = ("id", "name", "sourceVertexId", "targetVertexId", "guard", "actions")
        listed = [dict(zip(("id", "name", "sharedState"), vertex, strict=False)) for vertex in vertices]
        return {"name": name, "vertices": listed, "edges": [dict(zip(keys, e, strict=False)) for e in edges], **rest}

    return mbt.machine(json.dumps({"models": [model(*m[:3], **m[3]) for m in models]}, indent=1))


def test_in_graphwalker_the_tester_picks_the_edge():
    edges = [("e0", "go", "n0", "n1"), ("e1", "go", "n0", "n2"), ("e2", "back", "n1", "n0"), ("e3", "on", "n2", "n0")]
    machine = graphwalker(("M", [("n0", "v"), ("n1", "w"), ("n2", "w")], edges, {"startElementId": "n0"}))
    assert arrows(machine)[:2] == [("v", "go (e0)", "w (n1)"), ("v", "go (e1)", "w (n2)")]
    assert not findings(machine)


def test_graphwalker_models_share_states_but_not_variables():
    machine = graphwalker(
        ("A", [("n0", "a", "S")], [("e0", "set", "n0", "n0", "", ["x = 1;"])], {"startElementId": "n0"}),
        ("B", [("n0", "b", "S")], [("e0", "use", "n0", "n0", "x == 1")], {"actions": ["var x = 0;"]}),
    )
    assert machine.state_names() == {"a"}
    assert ("dead-transition", "T2", True) in findings(machine)


def test_dot():
    machine = mbt.machine(
        """digraph { rankdir=LR; node [shape=doublecircle] b; node [shape=circle]
        "" [shape=none]; "" -> a
        a -> b [label="x, y / out/put"]; b -> b [label="SYN(V,0)/reject\\nACK/-"]
        subgraph cluster_0 { b -> a [label=<p | q<br/>r &amp; s>] } }"""
    )
    assert [(t.source, t.event, t.actions[0].text) for t in machine.transitions] == [
        *[("a", "x", "out/put"), ("a", "y", "out/put"), ("b", "SYN(V,0)", "reject"), ("b", "ACK", "-")],
        *[("b", "p", "r & s"), ("b", "q", "r & s")],
    ]
    assert machine.root.initial == ("a",)
    assert machine.state["b"].final
    assert not any(t.rejects for t in machine.transitions)


DOOR = "Shut --> Open : push [key] / creak\nShut --> Shut : push [else]\nOpen --> Shut : pull\nreject Open : push"


@pytest.mark.parametrize(
    "text",
    [
        "From,Event,Guard,Action,To\nShut,push,key,creak,Open\n,push,else,,Shut\nOpen,pull,-,-,Shut\nOpen,push,,,reject",
        "문\n\n현재 상태;이벤트;다음 상태\nShut;push [key] / creak;Open\n"
        "Shut;push [else];Shut\nOpen;pull;Shut\nOpen;push;거부",
        'State \\ Event,push,pull\nShut,"[key] Open / creak\n[else] Shut",-\nOpen,invalid,shut',
        "\tShut\tOpen\npush\tOpen [key] / creak; Shut [else]\treject\npull\tN/A\t→ Shut",
        "| State | push [key] | push [else] | pull | push |\n|---|---|---|---|---|\n"
        "| Open | | | Shut | reject |\n| → Shut | Open / creak | Shut | | |",
    ],
)
def test_tables_in_each_layout(text):
    assert mbt.diff(mbt.machine(text), mbt.machine(DOOR)).same


PAGE = """# Orders

| Name | Meaning |
|---|---|
| a | b |

```mermaid
flowchart LR
A --> B
```

- In a list:
  ```mermaid
  stateDiagram-v2
  [*] --> A
  A --> B : e
  ```

```plantuml
@startuml
[*] --> C
C --> C : e
Lost --> C : e
@enduml
```
"""


def test_every_diagram_of_a_page_is_linted_with_the_pages_lines(tmp_path, cli):
    (page := tmp_path / "README.md").write_text(PAGE)
    status, report, _ = cli("lint", page, "--format", "json")
    assert (status, report["complete"]) == (1, True)
    errors = [(f["rule"], f["line"]) for f in report["findings"] if f["severity"] == "error"]
    assert errors == [("unreachable-state", 23)]
    assert ("dead-end", 16) in [(f["rule"], f["line"]) for f in report["findings"] if f["severity"] == "warning"]


def test_loading_one_diagram_names_the_others(tmp_path):
    (page := tmp_path / "README.md").write_text(PAGE)
    assert [(("#2" in what), line) for what, line in mbt.load(page).unread] == [(True, 20)]
    assert mbt.load(f"{page}#2").state_names() == {"C", "Lost"}
    assert not mbt.load(f"{page}#1").unread
    with pytest.raises(mbt.MbtError, match="no model 3"):
        mbt.load(f"{page}#3")


def test_many_transitions_with_one_effect_share_a_label(corpus):
    ftp = mbt.draw(mbt.load(corpus / "machines/scxml/qt-ftp.scxml")).svg()
    assert ftp.count("cmd.DELE") == 1
    tls = mbt.draw(mbt.load(corpus / "machines/dot/OpenSSL_1.0.2_server_regular.dot")).svg()
    assert tls.count('data-sort="transition"') < 20


def test_an_invoked_machine_and_the_engines_errors_are_not_ours():
    machine = scxml(
        """<state id="A"><invoke><content><scxml><state id="A"><transition event="inner"/></state></scxml></content>
        </invoke><transition event="*" target="A"/><transition event="error.execution" target="A"/></state>"""
    )
    assert "inner" not in machine.events
    assert (len(machine.unread), machine.partial) == (2, True)


@pytest.mark.parametrize(
    ("entry", "heard", "certain"),
    [
        ('<raise event="go"/>', "error", True),
        ('<raise event="go"/><assign location="a.b.c" expr="2"/>', "error", False),
        ('<send event="x" target="nowhere"/><raise event="go"/>', "other", False),
        ('<send event="x" target="#_parent"/><raise event="go"/>', "other", True),
        ('<send event="go" namelist="missing"/>', "other", False),
        ('<assign location="_name" expr="1"/><raise event="go"/>', "other", False),
    ],
)
def test_no_finding_is_certain_where_an_scxml_engine_may_raise_an_error(entry, heard, certain):
    machine = mbt.read(
        f"""<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
        <state id="A"><onentry>{entry}</onentry>
        <transition event="go" target="B"/><transition event="{heard}" target="C"/></state>
        <final id="B"/><final id="C"/></scxml>""",
        ".scxml",
    )
    assert any(f.certain and f.rule == "unreachable-state" for f in mbt.lint(machine).findings) == certain


@pytest.mark.parametrize(
    ("language", "guard", "certain"),
    [("ecmascript", "n = 1", False), ("ecmascript", "n == 1", True), ("xpath", "n = 1", True)],
)
def test_an_assignment_in_an_scxml_guard_is_not_a_comparison(language, guard, certain):
    machine = mbt.read(
        f"""<scxml datamodel="{language}"><datamodel><data id="n" expr="0"/></datamodel>
        <state id="A"><transition event="go" cond="{guard}" target="B"/></state><final id="B"/></scxml>""",
        ".scxml",
    )
    assert any(f.certain and f.rule == "unreachable-state" for f in mbt.lint(machine).findings) == certain


@pytest.mark.parametrize("diagram", ["stateDiagram-v2\n{}\n", "@startuml\n{}\n@enduml\n"])
def test_the_lints_reject_line_works_in_the_diagram(diagram):
    lines = "[*] --> A\nA --> B : go\nB --> A : back"
    fix = mbt.lint(mbt.read(diagram.format(lines))).findings[0].fix
    repaired = mbt.read(diagram.format(lines + "\n" + fix.split("`")[1]))
    assert (mbt.state_table(repaired).blanks, repaired.unread) == ([("B", "go")], ())
