"""Design pages as teams write them."""

import re

import pytest

import mbtlab as mbt
from mbtlab.core.loading import load_all, readings
from mbtlab.core.views.report import html as report_html
from tests.machines.pages import DOOR, LIST, arrows, diagram, findings, table


def settled(page, text, question):
    return page(text.replace("|", re.search("<!--.*?-->", question.fix)[0] + "\n|", 1))


@pytest.mark.parametrize(
    "prose",
    [
        table("Condition|Action", "Disk is full|Warn the user", "Lid is open|Stop it"),
        table("Condition|Action", "status == 500|retry", "body == null|fail"),
        table("アクション|表示|説明", "保存|青|書く", "閉じる|灰|戻る"),
        table("Aspect|Text", "Input|an id", "Caller|the owner", "Output|a row"),
        table("Input|Output", "a|A", "b|B"),
        table("Before|After", "getUser|user", "getName|name"),
        table("Metric|Before|After", "errors|9|2", "warnings|2|0"),
        table("条件|動作", "保存あり（n > 0）|表示", "保存なし|非表示", "破損|削除", "復元時|初期化", "終了時|保存"),
        table("Name|Use", "...|..."),
        "<!-- mbtlab: skip -->\n" + table(LIST, "A|go|B"),
        "<!-- mbtlab: skip -->\n" + DOOR,
    ],
)
def test_what_is_no_model_is_left_alone(page, prose):
    assert [read().kind for read in load_all(page(DOOR, prose))] == ["machine"]


def test_the_report_says_what_was_read_as_what(page, cli):
    path = page(DOOR, table("Name|Age", "Kim|3"), table(LIST, "A|go|B", "B|go|A"))
    status, out, _ = cli("lint", path)
    assert status == 0 and "Passed over as no model: line 8." in out and "Read as a transition list: line 12." in out
    read = cli("lint", path, "--format", "json")[1]["read"]
    assert [one["kind"] for one in read] == ["diagram", "passed over", "transition list"]


def test_a_comment_says_what_a_table_is(page):
    text = table("grade|day|fee", "gold|weekday|0", "plain|weekday|5")
    assert [one.kind for one in readings(page(text))] == ["passed over"]
    assert len(mbt.load(page("<!-- mbtlab: decision table -->", text)).rules) == 2


def test_a_table_that_cannot_be_read_stops_no_other(page, cli):
    broken = table("||1|2|3", "condition|a|Y|N|maybe", "action|x|1|2|3")
    status, out, err = cli("lint", page("# A", broken, "# B", table("||1", "condition|b|Y", "action|y|1")))
    assert status == 2 and "maybe" in err and "rule-gap" in out


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["`A` / `B`|x|**C**"], {"A x C", "B x C"}),
        (["*|x|C"], {"A x C", "B x C", "C x C"}),
        (["모든 상태|go|C"], {"B go C", "C go C"}),
        (["A以外|x|A"], {"B x A"}),
        (["B|x|変化なし", "〃|y|(エラー)"], {"B x B", "B y refused"}),
        (["B|x|A (again)"], {"B x A"}),
        (["B|x|I/O", "I/O|y|Error"], {"B x I/O", "I/O y Error"}),
        (["B|x|any", "any|y|A"], {"B x any", "any y A"}),
        (["B|x|A or B"], {"B x to A A", "B x to B B"}),
        (["A/B|x|A"], {"A x A", "B x A"}),
        (["B|x|A/late"], {"B x A/late"}),
        (["(new)|make|A"], set()),
        (["-|make|A", "-|copy|B"], {"(start) make A", "(start) copy B"}),
    ],
)
def test_conventions_of_a_list(page, rows, expected):
    assert arrows(mbt.load(page(table(LIST, "A|go|B", "B|back|A", *rows)))) == {"A go B", "B back A", *expected}


@pytest.mark.parametrize(
    "text",
    [
        table("state|event|state", "A|go|B", "B|back|A"),
        table("From|To|트리거 / 조건", "A|B|go", "B|A|back"),
        table("遷移|操作", "A → B|go", "B → A|back"),
        table("From \\ To|A|B", "A|-|go", "B|back|×"),
        table(LIST, "A|go|B") + "\nAnd then:\n\n" + table("to|from|event", "A|B|back"),
    ],
)
def test_shapes_of_a_list(page, text):
    assert [arrows(read()) for read in load_all(page(text))] == [{"A go B", "B back A"}]


def test_two_versions_of_a_list_are_two_machines(page):
    assert len(list(load_all(page(table(LIST, "A|go|B"), table(LIST, "A|go|C"))))) == 2


def test_error_cells_are_refusals(page):
    machine = mbt.load(page(table("状態|押す|引く", "閉|→ 開|Error", "開|エラー|→ 閉 (音)")))
    assert arrows(machine) == {"閉 押す 開", "閉 引く refused", "開 押す refused", "開 引く 閉"}


@pytest.mark.parametrize("name", ["any", "ditto", "unchanged", "A or B"])
def test_a_state_that_is_called_like_a_convention_is_written_back(tmp_path, name):
    machine = mbt.machine(f'A --> "{name}" : go\nA --> B : x')
    mbt.save(machine, tmp_path / "m.csv")
    assert arrows(mbt.load(tmp_path / "m.csv")) == arrows(machine)


@pytest.mark.parametrize(
    "text",
    [
        table(LIST, "Open|pay|Paid", "Open|drop|Dropped"),
        table(LIST, "Open|pay|Paid", "Open|drop|(deleted)"),
        table("from|event|guard|to", "A|go|is owner|B", "B|back|is admin|A"),
        table("||1|2|3", "条件|大人|Y|N|N", "|学生|N|Y|N", "|幼 児|N|N|Y", "動作|有料|X|X|-"),
    ],
)
def test_one_question_with_the_line_that_settles_it(page, text):
    [question] = findings(page(text))
    assert question.severity == "warning" and not question.certain
    assert all(one.waived for one in findings(settled(page, text, question)))


def test_what_a_table_does_say_is_held_against_it(page):
    assert findings(page(table(LIST, "A|x|B", "A|y|C", "C||[*]")))[0].severity == "error"
    [gap] = findings(page(table("from|event|guard|to", "A|go|n < 5|B", "A|go|n > 5|A", "B|back||A")))
    assert (gap.rule, gap.severity) == ("guard-gap", "error")
    [clash] = findings(page(table(LIST, "A|go|A", "A|go|B", "A|go|C", "B|b|A", "C|c|A")))
    assert (clash.severity, clash.elements) == ("error", ("T1", "T2", "T3"))


def test_words_that_may_be_no_state_are_asked_about(page):
    [question] = findings(page(table(LIST, "A|go|B", "B|drop|_(deleted)_", "while logged in|quit|A")))
    assert question.severity == "warning" and "`while logged in` the name of a state?" in question.why


def test_a_list_with_a_start_of_its_own_is_another_machine(page):
    parts = "# Files", table(LIST, "new|scan|failed"), "# Jobs", table(LIST, "-|make|queued", "failed|retry|queued")
    assert len(list(load_all(page(*parts)))) == 2


def test_an_unmarked_start_is_asked_about(page):
    text = table(LIST, "C|go|[*]", "A|go|B", "B|on|C")
    [question] = findings(page(text))
    assert question.elements == ("A", "B") and question.severity == "warning"
    assert not findings(page("<!-- mbtlab: initial: A -->", text))


def test_arrows_with_no_label_fire_by_themselves_unless_that_is_nonsense():
    start = "stateDiagram-v2\n[*] --> Home\nHome --> Search : find\nSearch --> Home\n"
    assert "Search None Home" in arrows(mbt.machine(start))
    machine = mbt.machine(start + "Home --> Help\nHelp --> Home")
    assert "Help Help to Home Home" in arrows(machine) and "no label" in machine.assumed[0]


def test_the_reading_of_a_tight_slash_is_stated():
    assert "`late` is an action" in mbt.machine("stateDiagram-v2\nA --> B : lost/late").assumed[0]
    assert not mbt.machine("stateDiagram-v2\nA --> B : push / beep").assumed


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        (table("Conditions|R1|R2|R3", "ticket|Y|Y|N", "bag|Y|N|-", "**Action**|Search|Admit|Refuse"), 3),
        (table("회원|쿠폰|결과", "Y|Y|무료", "Y|N|반값", "N|-|정가"), 3),
        (table("|||1|2", "条件|会員|一般|Y|N", "動作|料金|半額|-|X", "||通常|X|-"), 2),
        (table("조건|행동", "종이 없음|종이 넣기", "잉크 없음|잉크 갈기", "덮개 열림|덮개 닫기"), 3),
        (table("condition|action", "age|fee", "under 18|0", ">= 18|5"), 2),
    ],
)
def test_layouts_of_a_decision_table(page, text, rules):
    assert len(mbt.load(page(text)).rules) == rules and not findings(page(text))


def test_a_condition_in_each_row(page):
    [gap] = findings(page(table("조건|동작", "온도 < 10|가열", "온도 > 10|냉각")))
    assert (gap.rule, gap.severity, gap.witness) == ("rule-gap", "error", {"온도": 10})


def test_a_diagram_and_a_table_that_disagree(page):
    def drift(*rows):
        return [one.why for one in findings(f"{page(DOOR, table(LIST, *rows))}#2") if one.rule == "diagram-differs"]

    assert not drift("SHUT|is pushed|OPEN", "OPEN|is pulled|SHUT", "OPEN|wait|OPEN")
    [why] = drift("Shut|push|Open", "Open|kick|Broken")
    assert "Only the table has Open → Broken (line 11). Only the diagram has Open → Shut (line 5)." in why
    assert "the table has `slam` and the diagram `pull`" in drift("Shut|push|Open", "Open|slam|Shut")[0]
    assert not drift("Off|press|On", "On|press|Off")


@pytest.mark.parametrize(
    ("shut", "opened", "legend"),
    [
        ("S_H_U_T", "OPEN", ""),
        ("닫힘(SHUT)", "열림(OPEN)", ""),
        ("閉 Shut", "開 Open", ""),
        ("닫힘", "열림", table("이름|코드", "닫힘|Shut", "열림|Open")),
    ],
)
def test_a_table_that_spells_the_diagrams_states_otherwise(page, shut, opened, legend):
    path = f"{page(DOOR, table(LIST, f'{shut}|push|{opened}', f'{opened}|kick|Broken'), legend)}#2"
    [why] = [one.why for one in findings(path) if one.rule == "diagram-differs"]
    assert f"Only the table has {opened} → Broken (line 11). Only the diagram has Open → Shut (line 5)." in why
    assert f"`{shut}` = `Shut`" in mbt.load(path).assumed[-1]


def test_a_name_that_fits_two_states_is_paired_with_neither(page):
    rows = table(LIST, "Shut 낮|push|Open 낮", "Shut 밤|push|Open 밤")
    assert mbt.load(f"{page(DOOR, rows)}#2").diagram is None


def test_a_page_that_is_a_bare_diagram(page):
    assert arrows(mbt.load(page("stateDiagram-v2\nA --> B : go"))) == {"A go B"}


def test_pict_in_a_text_file(page, cli):
    text = "Size: S, M\nTint: red, blue\n"
    assert cli("lint", page(text, name="model.txt"))[:2] == (0, "No findings.\n")
    [dead] = findings(page(text, 'IF [Size] = "S" THEN [Tint] = "red";', '[Tint] <> "red";', name="model.txt"))[:1]
    assert (dead.rule, dead.line) == ("dead-value", 1) and "Size is `S`." in dead.why
    [none] = findings(page(text, '[Size] = "S";', '[Size] = "M";', name="model.txt"))
    assert "No row meets" in none.why


@pytest.mark.parametrize(
    "lines",
    [
        ["A --> B : pay", "A --> C : drop"],
        ["A --> B : pay", "A --> [*] : delete"],
        ["A --> B : menu", "A --> C : menu", "B --> A : b", "C --> A : c"],
        ["A --> B : go [n > 0]", "B --> A : back [is admin]"],
        ["A --> B : check / sound", "A --> C : check / faulty", "B --> A : b", "C --> A : c"],
        ["A --> B : go [in a hurry]", "A --> C : go", "B --> A : b", "C --> A : c"],
    ],
)
def test_a_diagram_in_a_page_gets_one_question(page, lines):
    [question] = findings(page(diagram(*lines)))
    assert question.severity == "warning" and not question.certain
    settling = re.search("`(%% .*?)`", question.fix)[1]
    assert all(one.waived for one in findings(page(diagram(*lines, settling))))
    assert "error" in {one.severity for one in findings(page("stateDiagram-v2", *lines, name="alone.mmd"))}


@pytest.mark.parametrize(
    ("lines", "rule"),
    [
        (["A --> B : pay", "A --> C : drop", "B --> [*]"], "dead-end"),
        (["A --> B : pay", "A --> C : drop", "%% mbtlab: final: B"], "dead-end"),
        (["A --> A : go", "A --> B : go", "B --> A : b [n > 0]"], "nondeterminism"),
        (["A --> A : go [n <= 5]", "A --> B : go [n >= 5]", "B --> A : b"], "nondeterminism"),
        (["A --> A : go [n < 5]", "A --> B : go [n > 5]", "B --> A : b"], "guard-gap"),
        (["[*] --> A", "A --> A : go", "B --> A : b", "C --> B : c"], "unreachable-state"),
    ],
)
def test_what_a_diagram_does_say_is_held_against_it(page, lines, rule):
    assert [one.rule for one in findings(page(diagram(*lines))) if one.severity == "error"] == [rule]


def test_two_machines_in_one_diagram_are_asked_about(page):
    text = diagram("state Lamp {", "Off --> On : a", "On --> Off : b", "}", "state Fan {", "Slow --> Fast : c", "}")
    [question] = findings(page(text))
    assert question.severity == "warning" and "Is Fan a machine of its own?" in question.why


@pytest.mark.parametrize("label", ["otherwise", "/quit", "/api/token answers"])
def test_a_label_among_events_is_an_event(page, label):
    assert arrows(mbt.load(page(diagram("A --> B : go", f"A --> C : {label}")))) == {"A go B", f"A {label} C"}


def test_an_empty_diagram_is_no_model(page):
    assert len(list(load_all(page(DOOR, diagram())))) == 1


def test_conditions_in_words_in_a_sheet_are_one_question(page):
    rows = "from,event,guard,to", "A,go,is owner,B", "B,back,is admin,A"
    assert [one.severity for one in findings(page(*rows, name="list.csv"))] == ["warning"]
    assert findings(page(*rows, "B,add,n > 0,A", name="list.csv"))[0].severity == "error"


def test_rows_that_their_remarks_may_tell_apart(page):
    [question] = findings(page(table("from|event|to|who", "A|go|A|guest", "A|go|B|owner", "B|back|A|")))
    assert (question.rule, question.severity) == ("nondeterminism", "warning")


def test_a_list_goes_on_in_the_next_section(page):
    first = "## Usual", table(LIST, "New|pay|Paid", "Paid|send|Sent")
    [read] = load_all(page(*first, "## Refunds", table(LIST, "Paid|cancel|Void", "Sent|return|Back")))
    assert len(read().transitions) == 4 and "line 8" in read().assumed[0]
    for other in (["New|sign|Valid", "Valid|lapse|Old"], ["Paid|post|Sent", "Sent|lose|Lost"]):
        assert len(list(load_all(page(*first, "## Another", table(LIST, *other))))) == 2


def test_a_section_for_each_state(page):
    ways = "操作|遷移先"
    path = page(
        "## 1. 表紙",
        table(ways, "開く|一覧"),
        "## 2. 一覧画面",
        table(ways, "選ぶ|詳細"),
        "## 詳細",
        table(ways, "戻る|一覧"),
    )
    assert [arrows(read()) for read in load_all(path)] == [{"表紙 開く 一覧", "一覧 選ぶ 詳細", "詳細 戻る 一覧"}]
    assert [one.kind for one in readings(path)] == ["transition list"] * 3
    path = page("## Header", table(ways, "押す|表紙"), "## Footer", table(ways, "押す|規約"))
    assert [one.kind for one in readings(path)] == ["passed over"] * 2


@pytest.mark.parametrize(
    "text",
    [
        table("From|To|Trigger class", "A|B|go", "B|A|back"),
        table("From `door_state`|To `door_state`|event_type", "A|B|go", "B|A|back"),
        table("現在の注文状態|イベント|次の注文状態", "A|go|B", "B|back|A"),
        table("|go|back", "[*]|A|-", "A|B|-", "B|-|A"),
        table("Current stage|Event|New stage", "A|go|B", "B|back|A"),
        table("현재 상태 → 다음 상태|허용 여부|트리거", "A → B|✅|go", "B → A|✅|back", "B → B|❌|stay"),
        table("遷移|操作", "A → B|go", "B → A|back", "A → B|go", "編集のみ|edit"),
    ],
)
def test_looser_headings(page, text):
    assert arrows(mbt.load(page(text))) == {"A go B", "B back A"}


@pytest.mark.parametrize(
    "text",
    [
        "## Forbidden transitions\n" + table(LIST, "Open|push|Open", "Shut|pull|Shut"),
        table("state|event|state|event|state", "A|go|B|back|A", "A|go|B|end|C", "B|back|A|go|B"),
        table("From → To|Why", "Cart → Stock|reads", "Stock → Maker|reads"),
        table("Status|Next state", "good|carry on", "fair|carry on with care", "bad|start again"),
    ],
)
def test_lists_that_are_no_machine(page, text):
    assert [one.kind for one in readings(page(DOOR, text))] == ["diagram", "passed over"]


def test_one_arrow_listed_twice_is_no_clash(page):
    assert not findings(page(table("From|To|Who", "A|B|guest", "A|B|owner", "B|A|owner")))


def test_an_excerpt_proves_nothing(page):
    report = mbt.lint(mbt.load(page(table(LIST, "A|go|B", "…|…|…", "Y|end|A"))))
    assert not report.complete and not report.errors


def test_prose_in_place_of_a_state_is_stated(page):
    machine = mbt.load(page(table(LIST, "A|go|B", "B|on|C", "C|redo|starts a new job", "any (live)|stop|A")))
    assert "`starts a new job` is the name of one state" in machine.assumed and "C stop A" in arrows(machine)


def test_a_percentage_in_a_heading(page):
    [gap] = findings(page(table("Conditions|R1|R2", "rate ≥ 75%|Y|N", "rate < 70%|N|Y", "Action|pass|fail")))
    assert gap.rule == "rule-gap" and 70 <= gap.witness["rate"] < 75


def test_a_sheet_with_two_rows_of_headings(page):
    rows = [",内容,内容,項目,項目", ",内容,内容,1,2", "条件,会員,有効,Y,N", "処理,割引,あり,X,-"]
    assert not findings(page(*rows, name="rules.csv"))
    below = [*rows[:2], "条件,年齢,成人,Y,", "処理,入場,可,X,"]
    stacked = page(*rows, "", *below, name="rules.csv")
    assert [len(one.rules) for one in mbt.load(stacked).decisions] == [2, 1]
    assert [(one.rule, one.line) for one in findings(stacked)] == [("rule-gap", 6)]


def test_a_decision_table_goes_on_in_the_next(page):
    weekdays = table("||1|2", "condition|holiday|N|N", "|member|Y|N", "action|free|X|-")
    holidays = table("||1|2", "condition|holiday|Y|Y", "|member|Y|N", "action|free|X|-", "|double|-|X")
    path = page("# Weekdays", weekdays, "# Holidays", holidays)
    assert len(mbt.load(path).rules) == 4 and "line 9" in mbt.load(path).assumed[0] and not findings(path)
    assert len(mbt.load(page("# Old", weekdays, "# New", weekdays)).decisions) == 2
    assert len(mbt.load(page(weekdays, holidays.replace("|1|2|", "|3|4|").replace("|||double|-|X|", ""))).rules) == 4


@pytest.mark.parametrize(
    "text",
    [
        table("Conditions|R1|R2|R3", "age < 3|Y|N|N", "at school|N|Y|N", "age > 64|N|N|Y", "Action|0|5|7"),
        table("Conditions|R1|R2|R3", "coin|10|50|100", "Action|0|5|7"),
    ],
)
def test_what_a_decision_table_cannot_say_is_asked(page, text):
    [question] = findings(page(text))
    assert question.severity == "warning" and not findings(settled(page, text, question))


def test_a_gap_among_listed_amounts_or_between_limits_is_an_error(page):
    amounts = table("Conditions|R1|R2|R3", "coin|10|10|50", "bent|Y|N|Y", "Action|0|5|7")
    limits = table("Conditions|R1|R2|R3", "n < 0|Y|N|N", "n = 1|N|Y|N", "n > 1|N|N|Y", "Action|0|5|7")
    assert [findings(page(text))[0].severity for text in (amounts, limits)] == ["error", "error"]


def test_a_bar_in_code_does_not_end_its_cell(page):
    machine = mbt.load(page(table("from|event|guard|to", "A|go|`hot || cold`|B", "B|back||A")))
    assert arrows(machine) == {"A go B", "B back A"}


def test_a_list_of_relations_is_no_machine(page):
    text = table("from|to|relation", "Shop|Shelf|1:N", "Shelf|Item|1:N")
    assert [one.kind for one in readings(page(DOOR, text))] == ["diagram", "passed over"]


def test_a_box_that_may_only_list_its_parts(page):
    [question] = findings(page(diagram("[*] --> Home", "state Home {", "Logo", "Clock", "}", "Home --> [*] : quit")))
    assert question.severity == "warning" and "Does Home only list its parts?" in question.why


def test_an_end_with_a_remark(page):
    assert not findings(page(table("From|Allowed targets", "A|B", "B|(terminal - nothing follows)")))


def test_a_list_of_screens(page):
    text = table("ID|名前|遷移元|遷移先", "S1|表紙|なし|S2", "S2|一覧|S1, S3|S1, S3（選択）", "S3|詳細|S2|S2")
    assert {(one.source, one.target) for one in mbt.load(page(text)).transitions} == {
        ("S1", "S2"), ("S2", "S1"), ("S2", "S3"), ("S3", "S2")
    }  # fmt: skip


def test_from_and_to_alone_need_a_heading_about_states(page):
    first, second = table("From|To|Who", "A|B|me", "B|C|me"), table("From|To|Who", "B|D|you")
    assert [one.kind for one in readings(page("# Imports", first, second))] == ["passed over"] * 2
    assert len(mbt.load(page("# Transitions", first, "## Refunds", second)).transitions) == 3
    assert len(mbt.load(page("# Transitions", first, "## Illegal transitions", second)).transitions) == 2


def test_words_beside_limits_are_asked_about(page):
    found = findings(page(diagram("A --> A : count [n >= 5]", "A --> B : count [too few]", "B --> A : back")))
    assert [(one.rule, one.severity) for one in found] == [("nondeterminism", "warning"), ("guard-gap", "warning")]


def test_a_name_that_may_be_short_for_another(page):
    [question] = findings(
        page(table(LIST, "NEW|a|PAID_ALL", "NEW|b|PAID_PART", "PAID_ALL / PART|c|terminal", "PAID_PART|d|NEW"))
    )
    assert question.severity == "warning" and "Is `PART` the name of a state?" in question.why


def test_all_that_a_sheet_never_reaches_is_one_finding(page):
    [lost] = findings(page("from,event,to", "A,go,A", "B,go,C", "C,go,A", name="list.csv"))
    assert (lost.severity, lost.elements) == ("error", ("B", "C"))


def test_one_of_several_starts_may_never_end(page):
    text = diagram("[*] --> Off", "Off --> On : a", "On --> Off : b", "[*] --> New", "New --> [*] : c")
    [question] = findings(page(text))
    assert (question.rule, question.severity) == ("trap", "warning")


def test_a_remark_after_a_mark(page):
    text = table("Card|Funds|Result", "✓|✓|pay", "✓|✗ (<= 0)|refuse", "✗ (lost)|-|keep")
    assert len(mbt.load(page(text)).rules) == 3 and not findings(page(text))


def test_a_report_on_parameters_shows_without_a_picture():
    assert "dead-value" in report_html(mbt.lint(mbt.read('A: x, y\nB: p, q\n[A] <> "x";', ".pict")))


ENDS = "[*] --> A", "A --> B : pay", "B --> [*]"


@pytest.mark.parametrize("arrow", ["A --> Parked : park", "Parked --> A : leave"])
def test_what_a_page_speaks_of_elsewhere_is_asked_about(page, arrow):
    assert [one.severity for one in findings(page(diagram(*ENDS, arrow), "Unparked is another word."))] == ["error"]
    for parts in (
        [diagram(*ENDS, arrow), "Parked는 운영자가 다룬다."],
        [diagram(*ENDS, arrow, "note left of Parked : by hand")],
    ):
        [question] = findings(page(*parts))
        settling = re.search("`(%% .*?)`", question.fix)[1]
        assert question.severity == "warning"
        assert all(one.waived for one in findings(page(diagram(*ENDS, arrow, settling))))


@pytest.mark.parametrize(
    "lines",
    [
        [*ENDS, "A --> ABORTED : give up"],
        [*ENDS, "A --> C : run", "C --> D : tick", "D --> C : tock"],
        ["A --> A : go [n = 0]", "A --> B : go [n > 0]", "B --> A : back"],
        ["A --> B : go", "B --> A : back", "C --> A : join"],
    ],
)
def test_what_a_page_may_leave_to_its_reader_is_no_error(page, lines):
    assert [(one.severity, one.certain) for one in findings(page(diagram(*lines)))] == [("warning", False)]


def test_any_slash_in_a_page_that_may_mean_or_is_stated(page):
    assert "`expire` is an action" in mbt.load(page(diagram("A --> B : quit / expire"))).assumed[0]
    assert "`expire` is an action" in mbt.load(page(table(LIST, "A|quit / expire|B"))).assumed[0]
    assert not mbt.load(page(diagram("A --> B : quit / beep()"))).assumed


@pytest.mark.parametrize(
    "text",
    [
        table(LIST, "(발급)|make|A", "A|go|B", "B|back|A"),
        table(LIST, "A|go|B", "B|back|A", "B|undo|~~C~~", "A|❌ 불가|A"),
        table("from|event|guard|to", "A|go|status == A|B", "B|back|status == B|A"),
        table("現 status|イベント|許可される遷移先", "A|go|B", "B|back|A"),
        table("현재|조건|다음|출력", "A|go|B|FAN", "B|back|A|OFF"),
    ],
)
def test_what_is_no_part_of_the_machine(page, text):
    assert arrows(mbt.load(page(text))) == {"A go B", "B back A"} and not findings(page(text))


def test_a_star_on_both_sides(page):
    assert arrows(mbt.load(page(table(LIST, "A|go|B", "*|note|*")))) == {"A go B", "A note A", "B note B"}


def test_a_row_with_no_next_state_is_left_unread(page):
    report = mbt.lint(mbt.load(page(table(LIST, "A|go|B", "B|back|"))))
    assert not report.complete and not report.errors


@pytest.mark.parametrize(
    "text",
    [
        table("Entity|From|Event|To", "Order|New|pay|Paid", "|Paid|undo|New", "Bill|New|send|Sent"),
        table("전이|트리거", "Order: New → Paid|pay", "Order: Paid → New|undo", "Bill: New → Sent|send"),
    ],
)
def test_several_machines_in_one_list(page, text):
    machines = [(read().name, arrows(read())) for read in load_all(page(text))]
    assert machines == [("Order", {"New pay Paid", "Paid undo New"}), ("Bill", {"New send Sent"})]


def test_sections_of_one_name_are_not_one_section(page):
    first, second = table(LIST, "New|go|Live", "Live|end|Old"), table(LIST, "Held|use|Live", "Live|free|Held")
    assert len(list(load_all(page("# Plan", "## Table", first, "# Stock", "## Table", second)))) == 2


def test_what_depends_on_what_is_no_machine(page):
    for text in table("from \\ to|A|B", "A|-|calls", "B|reads|-"), table("From|To|When", "A|B|daily", "B|C|daily"):
        assert [one.kind for one in readings(page("## Dependencies", text))] == ["passed over"]
        assert [one.kind for one in readings(page("# States", "## Orders", text))] == ["transition list"]


def test_a_matrix_of_ticks_needs_a_heading_about_states(page):
    text = table("|OPEN|DONE", "OPEN 접수|-|✅", "DONE 완료|✅ (재개)|❌")
    assert [one.kind for one in readings(page("## Locks", text))] == ["passed over"]
    assert [state.name for state in mbt.load(page("## 상태 전이", text)).states] == ["OPEN 접수", "DONE 완료"]


def test_states_with_a_gloss_and_one_with_no_row(page):
    machine = mbt.load(page(table("状態|pay|back", "new（新規）|paid|gone", "paid（済）|new|new")))
    assert "new（新規） pay paid（済）" in arrows(machine) and "`gone`, which has no row" in machine.assumed[0]


def test_a_state_table_with_several_starts(page):
    machine = mbt.load(page(table("|a|b", "[*]|A|B", "A|N/A|B", "B|A|N/A")))
    assert arrows(machine) == {"(start) a A", "(start) b B", "A b B", "B a A"}


def test_a_state_table_in_words_under_rows_that_group_its_states(page):
    rows = (
        ",停止,運転,運転",
        "イベント,S0,S1,S2",
        "開始,弁を開けてS1へ,（―）,音を鳴らす",
        "満水,,弁を閉じてS2へ,音を止める",
    )
    machine = mbt.load(page(*rows, name="states.csv"))
    assert (
        arrows(machine) == {"S0 開始 S1", "S1 満水 S2", "S2 開始 S2", "S2 満水 S2"} and "in words" in machine.assumed[0]
    )


@pytest.mark.parametrize(
    "text",
    [
        table("ケース|語あり|分類あり|期待する query", "Q-1|Y|Y|both", "Q-2|Y|N|word", "Q-3|N|-|none"),
        table("member|coupon|fee", "Y|Y|0", "Y|N|5", "N|-|9"),
        "## Decision table\n"
        + table("kind|day|fee|why", "gold|work|0|a", "gold|rest|5|b", "plain|work|7|c", "plain|rest|9|d"),
        "## 決定表\n" + table("|1|2|3", "会員|Y|Y|N", "割引券|Y|N|-", "料金|0|5|9"),
    ],
)
def test_where_the_actions_of_a_decision_table_start(page, text):
    model = mbt.load(page(text))
    assert (len(model.conditions), len(model.actions)) == (2, 1) and not findings(page(text))


def test_a_log_of_decisions_is_no_decision_table(page):
    text = "## 결정 표\n" + table("항목|선택|담당", "저장소|그대로|갑", "이름|바꿈|을")
    assert [one.kind for one in readings(page(text))] == ["passed over"]


@pytest.mark.parametrize(
    "text",
    [
        table("Conditions|R1|R2", "age|0..17|>= 18", "Action|0|5"),
        table("a|b|c|d|Result", "Y|Y|Y|Y|ok", "N|Y|Y|Y|no", "Y|N|Y|Y|no", "Y|Y|N|Y|no", "Y|Y|Y|N|no"),
        "## Decision table\n"
        + table("Scenario|Pass|Action", "lost|first|drop", "moved|second|link", "kept|second|keep"),
        table("locked|owner|Result", "Y|-|refuse", "-|Y|open", "N|N|ask"),
    ],
)
def test_what_a_loose_decision_table_leaves_to_its_reader(page, text):
    [question] = findings(page(text))
    assert question.severity == "warning" and all(one.waived for one in findings(settled(page, text, question)))


def test_a_stray_dash_is_no_condition(page):
    rows = ",,1,2", "condition,member,Y,N", ",-", "action,free,X,-"
    assert [one.name for one in mbt.load(page(*rows, name="rules.csv")).conditions] == ["member"]


def test_columns_that_are_named_twice(page):
    rows = "条件,条件,処理", "受信,命令,送信", "Received,Order,Sent", "Y,DO,WILL", "Y,WILL,DO", "N,-,Nop"
    model = mbt.load(page(*rows, name="rules.csv"))
    assert len(model.rules) == 3 and "line 3" in model.assumed[0]


def test_a_page_that_may_hold_no_model_fails_no_build_among_others(page, cli):
    door, prose = page(DOOR, name="door.md"), page("Only words.", name="prose.md")
    odd = page(DOOR, "## Decision table", table("Condition|Action", "(a & b) != 0|stop", "c > 1|go"), name="odd.md")
    for other, cause in (prose, "There is no"), (odd, "mbtlab: skip"):
        status, _, err = cli("lint", door, other)
        assert status == 0 and cause in err and cli("lint", door, other, "--strict")[0] == 2
    assert cli("lint", prose)[0] == 2 and not cli("lint", odd, "--format", "json")[1]["complete"]


def test_what_must_not_happen_is_no_transition(page):
    for text in (
        table(LIST, "A|go|B", "B|go|（なし）"),
        table("from|event|to|OK?", "A|go|B|✅", "B|go|A|❌ never"),
        diagram("A --> B : go", "B --> A : 🛑 禁止 (rule 3)"),
    ):
        machine = mbt.load(page(text))
        assert arrows(machine) == {"A go B"} and any("no transition" in note for note in machine.assumed)
    assert len(list(load_all(page(DOOR, diagram("B --> A : ❌ 불가"))))) == 1


def test_what_an_arrow_with_no_label_does_in_a_page_is_stated(page):
    assert "fires by itself" in mbt.load(page(diagram("A --> B : go", "B --> A"))).assumed[0]
    retry = diagram(
        "state ok <<choice>>", "[*] --> Try", "Try --> ok", "ok --> Fix : no", "ok --> [*] : yes", "Fix --> Try"
    )
    assert "the user causes" in mbt.load(page(retry)).assumed[0] and not findings(page(retry))


def test_a_column_that_tells_no_rows_apart_has_no_events(page):
    machine = mbt.load(
        page("# 遷移", table("遷移|メソッド", "新規作成 → A|POST", "A → B|POST", "A → C|POST", "B → C|PUT"))
    )
    assert arrows(machine) == {"A A to B B", "A A to C C", "B B to C C"}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (table("from|event|guard|to", "A|go|なし|B", "B|back|없음|A"), {"A go B", "B back A"}),
        (table("현재 상태|가능한 액션(운영자)|다음 상태", "A|go|B", "B|back|A"), {"A go B", "B back A"}),
        ("# 상태\n" + table("현재 상태|→ 가능한 전이", "A|→ B", "B|→ A"), {"A A to B B", "B B to A A"}),
        (table(LIST, "A|go|B", "B|pass / fail|C, A"), {"A go B", "B pass C", "B fail A"}),
        (table("From|Allowed to", "A|B, A", "B|C, D"), {"A A to B B", "A A to A A", "B B to C C", "B B to D D"}),
        (table("状態＼イベント|go|back", "A|B ✅|× 🚫", "B|× 🚫|A ✅"), {"A go B", "B back A"}),
    ],
)
def test_cells_as_people_fill_them(page, text, expected):
    machine = mbt.load(page(text))
    assert arrows(machine) == expected and not machine.inputs


def test_a_table_of_goals_is_no_machine(page):
    text = "## Metrics\n" + table("Metric|Current state|Target state", "Uptime|low|high")
    assert [one.kind for one in readings(page(DOOR, text))] == ["diagram", "passed over"]


def test_a_next_state_may_be_vague_or_repeat_the_arrow(page):
    machine = mbt.load(page(table(LIST, "A|go|A→B", "B|back|A", "B|jump|any")))
    assert arrows(machine) == {"A go B", "B back A"} and len(machine.unread) == 1


def test_who_acts_is_no_event(page):
    text = table("遷移|操作者|条件", "Draft → Sent|店長|送信を押す", "Sent → Draft|店長|戻すを押す")
    assert arrows(mbt.load(page(text))) == {"Draft 送信を押す Sent", "Sent 戻すを押す Draft"}


def test_a_condition_may_be_that_of_the_row_above(page):
    machine = mbt.load(page(table("from|event|guard|to", "A|go|paid|B", "B|back|위와 동일|A", "B|wait|항상|B")))
    assert [one.name for one in machine.inputs] == ["paid"] and machine.transitions[1].guard is not True


def test_an_announced_table_of_cases_may_call_its_action_anything(page):
    text = "## Decision table\n" + table("Condition|Status", "The card is lost|BLOCKED", "The card is new|OPEN")
    assert [action.name for action in mbt.load(page(DOOR, text, name="p.md").with_name("p.md#2")).actions] == ["Status"]


def test_marks_under_an_announcing_heading_need_not_be_rules(page):
    text = "## 判定表\n" + table("file|lib|app", "a.c|Y|Y", "b.c|N|Y", "c.c|N|Y")
    assert [read().kind for read in load_all(page(DOOR, text))] == ["machine"]


def test_a_row_that_leads_nowhere_is_stated(page):
    machine = mbt.load(page(table(LIST, "A|go|B", "B|delete|-")))
    assert "`-` in a row with an event means that there is no transition" in machine.assumed
