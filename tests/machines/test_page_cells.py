"""What people write in the cells and labels of a page, besides the plain names of states and events."""

import pytest

import mbtlab as mbt
from mbtlab.core.files.grid import grids
from mbtlab.core.files.source import Source
from mbtlab.core.loading import load_all, readings
from tests.machines.pages import DOOR, LIST, arrows, diagram, findings, table

THERE_AND_BACK = {"A go B", "B back A"}


def ways(machine):
    return {f"{one.source} {one.target}" for one in machine.transitions}


def errors(path):
    return [one.rule for one in findings(path) if one.severity == "error"]


@pytest.mark.parametrize(
    "target",
    ["[B](#b)", "<code>B</code>", "<b>B</b>", "🟢 B", "B ⭐", "→ B", "→ B (at once)", "go to B", "Bへ", "B로 전이"],
)
def test_what_adorns_a_name_is_no_part_of_it(page, target):
    assert arrows(mbt.load(page(table(LIST, f"A|go|{target}", "B|back|A")))) == THERE_AND_BACK
    assert arrows(mbt.load(page(table("state|go|back", f"A|{target}|-", "B|-|A")))) == THERE_AND_BACK


@pytest.mark.parametrize("aside", ["(soon)", "(soon (or late))"])
def test_a_remark_in_italics_loses_its_underscores(page, aside):
    [grid] = grids(Source(table("a|b", f"_{aside}_|B _{aside}_"), "page.md"))
    assert grid.rows[1] == [aside, f"B {aside}"]


@pytest.mark.parametrize("targets", ["B<br>C", "- B<br>- C", "B / C", "→ B, → C", "B (soon)<br>C (late)"])
def test_several_next_states(page, targets):
    assert ways(mbt.load(page(table("from|next state", f"A|{targets}", "B|D")))) == {"A B", "A C", "B D"}


@pytest.mark.parametrize("refusal", ["❌ too late", "409 Conflict", "StaleException", "예외 발생"])
def test_a_refusal_in_words(page, refusal):
    expected = {*THERE_AND_BACK, "B go refused"}
    assert arrows(mbt.load(page(table(LIST, "A|go|B", "B|back|A", f"B|go|{refusal}")))) == expected
    assert arrows(mbt.load(page(table("state|go|back", "A|B|-", f"B|{refusal}|A")))) == expected


@pytest.mark.parametrize("words", ["操作不可", "전이 불가", "no further transitions"])
def test_a_row_that_says_that_nothing_can_be_done(page, words):
    assert arrows(mbt.load(page(table(LIST, "A|go|B", "B|back|A", f"A/B|-|{words}")))) == THERE_AND_BACK


@pytest.mark.parametrize("words", ["최종 상태", "終端", "terminal state"])
def test_an_end_in_words(page, words):
    machine = mbt.load(page(table(LIST, "A|go|B", f"B|-|{words}")))
    assert [(state.name, state.final) for state in machine.states] == [("A", False), ("B", True)]


@pytest.mark.parametrize(
    ("words", "sources"),
    [
        ("어떤 상태든", "ABCZ"),
        ("いずれの状態でも", "ABCZ"),
        ("All other states", "AB"),
        ("모든 활성 상태", "AB"),
        ("B以外のすべて", "ACZ"),
        ("* (B 제외)", "ACZ"),
        ("B 외 다른 상태", "ACZ"),
    ],
)
def test_words_for_many_states(page, words, sources):
    machine = mbt.load(page(table(LIST, "A|go|B", "B|go|C", f"{words}|kill|Z")))
    assert {one.source for one in machine.transitions if one.event == "kill"} == set(sources)


def test_a_route_goes_through_its_states(page):
    machine = mbt.load(page(table(LIST, "A|go|B → C", "C|back|A", "A|hop|A → C")))
    assert arrows(machine) == {"A go B", "B B to C C", "C back A", "A hop C"}


def test_the_previous_state_is_each_that_leads_here(page):
    machine = mbt.load(page(table(LIST, "A|go|B", "A, B|hold|H", "H|resume|직전 상태")))
    assert {one.target for one in machine.leaving["H"]} == {"A", "B"}


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("B → C → D", {"B C", "C D"}),
        ("B ↔ C", {"B C", "C B"}),
        ("B → C, C → D", {"B C", "C D"}),
        ("B → C<br>B ⇒ D", {"B C", "B D"}),
        ("B → done. Then x → y is sent", {"B done"}),
    ],
)
def test_several_arrows_in_a_cell(page, cell, expected):
    assert ways(mbt.load(page(table("상태 변화|Why", "A → B|x", f"{cell}|y")))) == {"A B", *expected}


def test_an_arrow_from_nowhere_to_an_end_leaves_any_state(page):
    machine = mbt.load(page(table("Transition|Event", "A → B|go", "→ (deleted)|drop")))
    assert {one.source for one in machine.transitions if one.event == "drop"} == {"A", "B"}


@pytest.mark.parametrize(
    "text",
    [
        table("Current|사건|Next", "A|go|B", "B|back|A"),
        "## States\n" + table("from|Button|to", "A|go|B", "B|back|A"),
        table("Action|Allowed state|Resulting state", "go|A|B", "back|B|A"),
        table("状態|トリガー|結果", "A|go|Bに遷移する", "B|back|Aに遷移する"),
        "## 상태 전이\n" + table("AS-IS|TO-BE|트리거", "A|B|go", "B|A|back"),
        "## 상태 전이\n" + table("|A|B", "A|-|go", "B|back|-"),
        table("状態|遷移元|コマンド", "B|A|go", "A|B|back"),
        table("State|Screen|Transitions", "A|home|go → B", "B|list|→ A (back)"),
        "".join(f"> {line}" for line in table(LIST, "A|go|B", "B|back|A").splitlines(keepends=True)),
    ],
)
def test_the_cells_show_what_the_columns_are(page, text):
    assert arrows(mbt.load(f"{page(DOOR, text)}#2")) == THERE_AND_BACK


@pytest.mark.parametrize(
    "text",
    [
        "**Forbidden transitions**\n\n" + table(LIST, "Open|push|Open", "Shut|pull|Shut"),
        "## Transitions\n" + table("State|Parent", "A|B", "B|C", "D|B"),
        table("Status|Tracker status|Issue state", "open|open|open", "done|closed|closed", "closed|closed|closed"),
        table("id|member|agreed", "1|1|1", "2|1|1", "3|2|1"),
        table("|Type|Description", "Input|Times|the turn", "Output|Times|the next turn"),
        table("Mode|Fast|Slow", "Fast|Fast|Slow", "Slow|Slow|Slow"),
        table("State|Result of cancel", "New|Gone", "Paid|Gone", "Gone|-"),
        table("Part|Current state|Target state", *(f"p{n}|old|new" for n in range(5)), "q|new|done"),
        table("Transition|When", "→ A|M1", "→ B|M2", "A → C|M3"),
    ],
)
def test_tables_that_only_name_states(page, text):
    assert [one.kind for one in readings(page(DOOR, text))] == ["diagram", "passed over"]


def test_a_list_that_repeats_a_state_is_no_state_table(page):
    assert ways(mbt.load(page("## 状態遷移", table("現在|次|備考", "A|B|x", "B|A|y", "B|C|z")))) == {
        "A B",
        "B A",
        "B C",
    }


def test_the_last_row_may_look_like_headings(page):
    assert readings(page(DOOR, table("Doors|Doors|Doors", "Current state|Event|Next state")))[1].kind == "passed over"


def test_cells_of_a_state_table_in_words(page):
    text = table("|go|back|stop", "S1: A|S2<br>start it|同左|-", "S2: B|S1|S1|✅ Noted")
    assert arrows(mbt.load(page("## 状態遷移表", text))) == {
        "S1: A go S2: B",
        "S1: A back S2: B",
        "S2: B go S1: A",
        "S2: B back S1: A",
        "S2: B stop S2: B",
    }


@pytest.mark.parametrize(
    "second",
    [table("id|from|event|guard|to", "T3|A|go|n < 5|C"), table("id|from|event|guard|to", "T3|C|go||A", "T4|B|hop||C")],
)
def test_exceptions_under_their_own_heading(page, second):
    first = table("id|from|event|guard|to", "T1|A|go|n >= 5|B", "T2|B|back||A")
    assert len(list(load_all(page("## Usual", first, "## Exceptions", second)))) == 1


def test_a_row_with_no_event_does_not_cut_off_the_others(page):
    path = page(table("from|to|조건", "A|B|filled in", "A|C|—", "B|A|again", "C|A|again"))
    assert "A A to C C" in arrows(mbt.load(path)) and not errors(path)


def test_a_blank_row_with_a_guard_is_another_case_of_the_event(page):
    machine = mbt.load(page(table("from|event|guard|to", "A|go|n < 5|B", "||n >= 5|C")))
    assert arrows(machine) == {"A go B", "A go C"}


def test_a_slash_in_a_page_with_few_actions_is_part_of_the_name(page):
    lines = ("A --> B : Back/Close", "B --> C : go", "C --> A : back")
    assert "A Back/Close B" in arrows(mbt.load(page(diagram(*lines))))
    assert "A Enter / Blur B" in arrows(mbt.load(page(table(LIST, "A|Enter / Blur|B", "B|go|C", "C|back|A"))))
    assert "A coin B" in arrows(mbt.load(page(diagram("A --> B : coin/unlock", "B --> A : push/lock"))))
    assert "A push B" in arrows(mbt.load(page(diagram("A --> B : push / creak", *lines[1:]))))


@pytest.mark.parametrize("guards", [("result == ok", "result == failed"), ("결과 = 성공", "결과 = 실패")])
def test_a_value_in_a_page_needs_no_capital(page, guards):
    path = page(diagram(f"A --> B : go [{guards[0]}]", f"A --> C : go [{guards[1]}]"))
    assert [one.domain.kind for one in mbt.load(path).inputs] == ["enum"] and not errors(path)


def test_names_that_are_also_ordered_stay_numbers(page):
    machine = mbt.load(page(diagram("A --> B : go [n == low]", "A --> C : go [n == high]", "B --> A : go [n > 0]")))
    assert {one.name for one in machine.inputs} == {"n", "low", "high"}


@pytest.mark.parametrize(
    ("guards", "expected"),
    [
        (("n > 0", ""), []),
        (("n < most", "n == most"), []),
        (("n > 0", "n > 10"), ["nondeterminism"]),
        (("n < most", "n > most"), ["guard-gap"]),
    ],
)
def test_what_a_writer_leaves_out_of_guards(page, guards, expected):
    assert errors(page(table("from|event|guard|to", f"A|go|{guards[0]}|B", f"A|go|{guards[1]}|C"))) == expected


def test_numbered_states_count_nothing(page):
    lines = ("{0}1 --> {0}2 : no", "{0}2 --> {0}3 : no", "{0}3 --> {0}1 : yes")
    for stem, counts in (("n", False), ("Try", True)):
        found = findings(page(diagram(*(line.format(stem) for line in lines))))
        assert any(one.rule == "counted-states" for one in found) == counts


def test_drift_names_a_row_once_and_forgives_a_particle(page):
    drawn = diagram("A --> B : ボタンを押下", "B --> C : go", "C --> A : back")
    listed = table(LIST, "A|ボタン押下|B", "B|go|C", "C|back|A", "A, B|stop|D")
    [drift] = [one for one in findings(page(listed, drawn)) if one.rule == "diagram-differs"]
    assert drift.why.endswith("Only the table has A / B → D (line 6).")


def test_dots_that_only_group_names():
    text = """@startuml
    state group.Run {
      [*] --> step.Idle
      state step.Idle {
        step.Idle --> step.Busy : go
      }
      state step.Busy {
        step.Busy --> step.Idle : back
      }
    }
    @enduml"""
    assert ways(mbt.read(text, ".puml")) == {"step.Idle step.Busy", "step.Busy step.Idle"}


@pytest.mark.parametrize(
    ("text", "conditions", "actions"),
    [
        (
            "Below is the decision table:\n\n" + table("Test|a|b|ok", "TC-1-1|T|T|T", "TC-1-2|F|T|F", "TC-1-3|T|F|F"),
            2,
            1,
        ),
        (table("条件 \\ ケース|1|2", "設定あり|Y|N", "場所|共有|専用", "台帳|共有|専用"), 1, 2),
        (table("Conditions \\ Case|one|two|three", "a|Y|Y|N", "b|Y|N|-", "x|Y|N|N", "y|Y|Y|N"), 2, 2),
        (table("-w|-p|동작", "없음|없음|a", "없음|있음|b", "있음|없음|c", "있음|있음|d"), 2, 1),
        (table("Scenario|paid|stocked|Result", "usual|Y|Y|ship", "sold out|Y|N|wait", "unpaid|N|-|ask"), 2, 1),
        ("## 결정표\n" + table("회원|금액|배송비", "VIP|무관|0", "일반|3만원 이상|0", "일반|3만원 미만|3000"), 2, 1),
        ("## 결정표\n" + table("금액|할인율", "3만원 미만|0%", "3만원 이상|5%"), 1, 1),
        ("## 결정표\n" + table("관측|결정", "읽기가 많다|복제본 추가", "저장 공간 부족|분리"), 1, 1),
    ],
)
def test_further_decision_tables(page, text, conditions, actions):
    found = mbt.load(f"{page(DOOR, text)}#2")
    assert (len(found.conditions), len(found.actions)) == (conditions, actions)


@pytest.mark.parametrize(
    "text",
    [
        table("Path|Designed|Built|Result", "a.py|✅|✅|✅", "b.py|✅|✅|✅", "c.py|✅|✅|✅"),
        table("Action|Trigger|Result|Condition", "home|logo|/|-", "search|key|box|not typing"),
        table("State|Condition|Action", "Closed|normal|pass", "Open|3 failures|refuse"),
        table("#|Conditions|Action", "0|7 items and shirts|12%", "1|7 items and ties|7%"),
        table("Condition|Action", "file is no image|refuse it with code 422 and keep nothing", "over 10 MB|refuse it"),
    ],
)
def test_checklists_and_prose_are_no_decision_tables(page, text):
    assert [one.kind for one in readings(page(DOOR, text))] == ["diagram", "passed over"]


@pytest.mark.parametrize(
    "text",
    [
        table("|R1|R2|R3", "5000円以上|Y|Y|N", "10000円以上|Y|N|N", "Action|a|b|c"),
        table("|R1|R2|R3|R4", "mail|F|T|T|T", "name|T|F|T|T", "terms|T|T|F|T", "Result|a|b|c|ok"),
        table("aim|by|role|Result", "read|-|-|a", "make|user|-|b", "make|job|one|c", "judge|job|two|d").join(
            ["## Decision table\n", ""]
        ),
    ],
)
def test_a_gap_that_may_be_meant_is_a_question(page, text):
    assert [(one.rule, one.certain) for one in findings(page(text))] == [("rule-gap", False)]


@pytest.mark.parametrize("names", [("🔴 Light", "🟢 Light"), ("Menu", "Back to Menu"), ("Open", "Order<br>Sent")])
def test_names_that_only_look_adorned(page, names):
    first, second = names
    machine = mbt.load(page(table(LIST, f"{first}|go|{second}", f"{second}|back|{first}", f"{first}|end|Go to sleep")))
    assert {state.name for state in machine.states} == {first, second.replace("<br>", " "), "Go to sleep"}


@pytest.mark.parametrize(
    "sources", ["{A_WAIT, B_WAIT}", "Any _WAIT", "*_WAIT", "A_WAIT/B_WAIT", "결제 전 A_WAIT 또는 B_WAIT"]
)
def test_a_set_of_states(page, sources):
    machine = mbt.load(page(table(LIST, "A_WAIT|go|B_WAIT", "B_WAIT|go|DONE", f"{sources}|kill|GONE")))
    assert {one.source for one in machine.transitions if one.event == "kill"} == {"A_WAIT", "B_WAIT"}


@pytest.mark.parametrize("target", ["NEAR 고정", "(self, blocked)", "자기 자신"])
def test_staying_in_words(page, target):
    assert ways(mbt.load(page(table(LIST, "FAR|go|NEAR", f"NEAR|wait|{target}")))) == {"FAR NEAR", "NEAR NEAR"}


def test_words_that_deny_a_state_do_not_mean_it(page):
    machine = mbt.load(page(table(LIST, "FAR|go|NEAR", "NEAR|back|FAR", "NEAR가 아닌 곳|hop|FAR")))
    assert [one.source for one in machine.transitions if one.event == "hop"] == ["NEAR가 아닌 곳"]


def test_a_table_with_two_machines(page):
    rows = ("Draft|open|Live", "Live|shut|Over", "Asked|pay|Paid", "Paid|drop|Gone")
    assert [read().root.initial for read in load_all(page(table(LIST, *rows)))] == [("Draft",), ("Asked",)]
    assert len(list(load_all(page(table(LIST, *rows[:3]))))) == 1
    assert len(list(load_all(page(table(LIST, *rows[:2], "Lives|pay|Paid", rows[3]))))) == 1


def test_one_change_each_of_many_things_is_no_machine(page):
    text = table("Transition|Event", "idle → busy|a", "unread → gone|b", "guest → member|c")
    assert readings(page(DOOR, text))[1].kind == "passed over"


def test_status_codes_are_refusals(page):
    text = table("State|go|back|peek", "A|→ B|409|502", "B|409|→ A|502")
    assert {one for one in arrows(mbt.load(page(text))) if "refused" not in one} == THERE_AND_BACK


def test_a_matrix_of_ticks_with_an_end(page):
    text = table("Order|draft|sent|expired", "draft||✅|✅", "sent|✅||", "expired|||")
    assert ways(mbt.load(f"{page(DOOR, text)}#2")) == {"draft sent", "draft expired", "sent draft"}


def test_a_description_with_slashes(page):
    machine = mbt.load(page(diagram("A --> B : go", "A : hidden / idle / clean", "B : tick / beep")))
    assert (
        arrows(machine) == {"A go B", "B tick B"} and "`tick / beep` in B is an event and its action" in machine.assumed
    )


def test_a_table_in_html(page):
    text = """<table>
      <tr><th>From</th><th>Event</th><th>To</th></tr>
      <tr><td rowspan="2"><b>A</b></td><td>go</td><td>B</td></tr>
      <tr><td>R&amp;D</td><td>A</td></tr>
      <tr><td>B</td>
          <td>back</td><td>A</td></tr>
    </table>"""
    machine = mbt.load(page("# Door", text))
    assert arrows(machine) == {*THERE_AND_BACK, "A R&D A"} and [one.line for one in machine.transitions] == [4, 5, 6]
    assert readings(page(DOOR, "<!-- mbtlab: skip -->", text))[1].kind == "passed over"


def test_an_html_table_of_vast_cells_is_refused(page):
    with pytest.raises(mbt.MbtError, match="more than"):
        mbt.load(page("<table><tr>" + '<td colspan="999" rowspan="999">x</td>' * 3 + "</tr></table>"))


@pytest.mark.parametrize(
    ("text", "conditions", "actions"),
    [
        (table("시간|반복|원본|다음", "없음|없음|a|b", "있음|없음|a|b", "없음|있음|a|c", "있음|있음|a|c"), 2, 2),
        (table("의도|복제|압축|스크립팅 동작", "둘 다|True|True|a", "하나만|True|False|b", "안 함|False|dc|c"), 2, 1),
        (table("|C1|C2|C3", "a?|T|T|F", "b?|T|F|DC", "Serve?|T|F|F"), 2, 1),
        (table("Tests|A|B|A or B|Result", "1|F|F|F|no", "2|F|T|T|go", "3|T|F|T|go", "4|T|T|T|go"), 2, 2),
        ("## 決定表\n" + table("公開|表示|予約|CTA", "No|任意|No|a", "Yes|few / many|Yes|b", "Yes|full|No|c"), 2, 2),
        (
            "## 결정표\n" + table("순서|조건|결과 Phase", "1|지운 것이 있음|GONE", "2|아픈 곳이 있음|ILL", "3|-|FINE"),
            1,
            1,
        ),
        ("## Decision table\n" + table("Current|Fuse|Result", "AC|Y|a", "AC|N|b", "DC|Y|c", "DC|N|d"), 2, 1),
    ],
)
def test_rules_that_cover_every_case_need_no_labels(page, text, conditions, actions):
    found = mbt.load(f"{page(DOOR, text)}#2")
    assert (len(found.conditions), len(found.actions), mbt.lint(found).findings) == (conditions, actions, ())


def test_the_slash_key_is_an_event(page):
    path = page(diagram("A --> B : / pressed", "A --> C : Esc", "B --> A : back", "C --> A : back"))
    assert "A / pressed B" in arrows(mbt.load(path)) and not errors(path)


def test_two_dashes_are_no_guard(page):
    assert not mbt.load(page(table("from|event|guard|to", "A|go|--|B", "B|back|--|A"))).inputs


def test_any_state_does_not_disagree_with_a_diagram_about_its_ends(page):
    drawn = diagram("A --> B : go", "B --> C : go", "A --> Z : kill", "B --> Z : kill")
    listed = table(LIST, "A|go|B", "B|go|C", "any|kill|Z")
    assert "diagram-differs" not in [one.rule for one in findings(page(listed, drawn))]


def test_a_table_of_a_few_arrows_is_an_excerpt(page):
    drawn = diagram("A --> B : a", "B --> C : b", "C --> A : c", "B --> A : d", "C --> B : e")
    assert "diagram-differs" not in [one.rule for one in findings(page(table(LIST, "A|a|B", "B|b|C"), drawn))]


def test_a_column_of_verdicts_needs_no_heading_that_says_so(page):
    text = table("From|Event|To|Expected|Built", "A|go|B|✅ Valid|❌", "B|back|A|✅ Valid|✅", "A|back|B|❌ Invalid|✅")
    assert arrows(mbt.load(page(text))) == THERE_AND_BACK


@pytest.mark.parametrize(
    ("line", "asked"), [("Terminal: B", ("C",)), ("종료 상태는 B, C이다", ()), ("B is non-terminal", ("B", "C"))]
)
def test_a_page_may_say_which_states_are_ends(page, line, asked):
    found = findings(page(line + "\n", table(LIST, "A|go|B", "A|hop|C")))
    assert tuple(state for one in found for state in one.elements) == asked


def test_what_a_table_lacks_of_its_diagram_is_one_finding(page):
    drawn = diagram("A --> B : go", "B --> C : auto", "C --> A : back", "C --> D : end")
    found = findings(page(table(LIST, "A|go|B", "C|back|A", "C|end|D"), drawn))
    assert [one.rule for one in found] == ["diagram-differs"]
