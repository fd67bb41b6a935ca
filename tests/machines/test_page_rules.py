"""Tables of a page that are rules although no title calls them a decision table, and their look-alikes."""

import pytest

import mbtlab as mbt
from mbtlab.core.loading import load_all, readings
from tests.machines.pages import DOOR, table

CASES = ("no findings|pass", "minor findings only|merge", "a major finding|revise")


def tables_in(path):
    return [model for model in (read() for read in load_all(path)) if model.kind == "table"]


@pytest.mark.parametrize(
    "text",
    [
        "## 判定ルール\n" + table("条件|runner", *CASES),
        "## Review\n" + table("Priority|Condition|Runner", *(f"{number}|{row}" for number, row in enumerate(CASES))),
        "## Decision table\n" + table("Signal|Direction", *CASES),
        "## Decision matrix\n" + table("Case|Result", *CASES),
        "## Routing rules\n" + table("Runner|Condition", *("|".join(reversed(row.split("|"))) for row in CASES)),
    ],
)
def test_a_case_in_each_row(page, text):
    [rules] = tables_in(page(DOOR, text))
    assert [rule.outputs for rule in rules.rules] == [("pass",), ("merge",), ("revise",)]
    assert "a case of its own" in rules.assumed[0]


@pytest.mark.parametrize(
    "text",
    [
        "## Errors\n" + table("Condition|Runner", *CASES),
        "## Exit rules\n" + table("Condition|Status", "tests pass|done", "docs are written|open"),
        "## Decision table\n" + table("Term|Meaning", "a rule|a column", "an action|a row"),
        "## Decision matrix\n" + table("Option|Cost|Fit|Decision", "One server|2|5|now", "A cluster|4|5|later"),
        "## Test matrix\n" + table("Scenario|Expected result", *CASES),
    ],
)
def test_what_only_looks_like_rules_is_left_alone(page, text):
    assert not tables_in(page(DOOR, text))


def test_bands_of_one_amount(page):
    def rules_for(*rows):
        [rules] = tables_in(page("## 환불 정책", table("남은 시간|비율", *rows)))
        return [one.rule for one in mbt.lint(rules).findings]

    assert rules_for("7일 이상|100%", "3일 이상 ~ 7일 미만|50%", "3일 미만|0%") == []
    assert rules_for("7일 초과|100%", "3일 이상 ~ 7일 미만|50%", "3일 미만|0%") == ["rule-gap"]


def test_cells_that_do_not_matter_show_rules(page):
    rows = ("켜짐|해제|카드", "켜짐|잠김|없음", "꺼짐|무관|대기", "절전|무관|알림")
    [rules] = tables_in(page(DOOR, table("화면|잠금|표시", *rows)))
    assert [condition.name for condition in rules.conditions] == ["화면", "잠금"]


def test_a_matrix_of_two_things_that_are_both_called_states(page):
    rows = ("BULL|BUY|HOLD|HOLD", "BEAR|HOLD|SELL|SELL")
    [rules] = tables_in(page("## Action matrix", table("Market state \\ Asset state|good|fair|bad", *rows)))
    assert len(rules.rules) == 6


def test_the_second_word_of_an_equation_is_a_value(page):
    rows = ("Yes|Yes|buy", "Yes|No|wait", "No|Yes|leave", "No|No|leave")

    def inputs(header):
        [rules] = tables_in(page("## Decision table", table(header, *rows)))
        assert not mbt.lint(rules).errors
        return {one.name for one in rules.inputs}

    assert inputs("role = buyer|account = open|Result") == {"role", "account"}
    assert inputs("left = right|right = base|Result") == {"left", "right", "base"}


def test_a_table_that_is_linted_is_not_said_to_be_passed_over(page):
    rows = ("set|unset|key", "unset|set|token", "set|set|stop", "unset|unset|stop")
    path = page("## Secrets", table("KEY|TOKEN|挙動", *rows))
    assert tables_in(path) and [one.kind for one in readings(path)] == ["decision table"]


def test_a_first_column_of_situations_names_the_rules(page):
    rows = ("fine|ok|ok|green", "faults ≥10%|ok|bad|red", "no data|bad|ok|red", "all is off|bad|bad|gray")
    [rules] = tables_in(page("## Truth table", table("Situation|data|quality|overall", *rows)))
    assert [condition.name for condition in rules.conditions] == ["data", "quality"]


def test_a_second_table_of_a_sheet_with_its_labels_in_another_column(page):
    first = [",,Rule 1,Rule 2", "Conditions,member,Y,N", "Action,discount,X,"]
    second = [",Conditions,Rule 1,Rule 2", ",coupon,T,F", ",Actions,,", ",discount,10,0"]
    [rules] = tables_in(page("\n".join([*first, ",,,", *second]), name="decision table.csv"))
    assert [[one.name for one in decision.conditions] for decision in rules.decisions] == [["member"], ["coupon"]]


@pytest.mark.parametrize("title", ["Discount rules", "Decision table"])
@pytest.mark.parametrize(
    ("rows", "conditions"),
    [
        (("condition|action", "grade|discount", "gold|10", "silver|5"), ["grade"]),
        (("condition|condition|action", "grade|member|discount", "gold|Y|10", "silver|-|5"), ["grade", "member"]),
        (("|condition|action", "|grade|discount", "R1|gold|10", "R2|silver|5"), ["grade"]),
        (("condition|grade|gold|silver", "condition|member|Y|-", "action|discount|big|small"), ["grade", "member"]),
        (("rule|name|first|second", "condition|grade|gold|silver", "action|discount|10|5"), ["grade"]),
        (("condition|action|note", "grade|discount|why", "gold|10|loyal", "silver|5|new"), ["grade"]),
    ],
)
def test_our_labels_keep_the_names_below_them(page, title, rows, conditions):
    [rules] = tables_in(page(f"## {title}", table(*rows)))
    assert [condition.name for condition in rules.conditions] == conditions and len(rules.rules) == 2


def names(rules):
    return [one.name for one in rules.conditions], [one.name for one in rules.actions]


@pytest.mark.parametrize("header", ["Condition|R1|R2|R3", "Condition|S1|S2|S3"])
def test_names_in_bold_are_the_actions(page, header):
    rows = ["named|N|Y|Y", "paid|Y|N|Y", "**let in**|N|N|Y", "**complain**|Y|Y|N"]
    [rules] = tables_in(page(DOOR, table(header, *rows)))
    assert names(rules) == (["named", "paid"], ["let in", "complain"])


def test_what_may_be_anything_is_no_action(page):
    rows = ["yes|young|no|a", "yes|old|(any)|b", "no|(any)|(any)|c", "yes|middle|yes|d"]
    [rules] = tables_in(page("# Decision table\n" + table("member|age|ill|plan", *rows)))
    assert names(rules) == (["member", "age", "ill"], ["plan"])


@pytest.mark.parametrize("heading", ["zip = 5 digits", "role = clerk/admin"])
def test_a_question_that_only_looks_like_a_comparison(page, heading):
    [rules] = tables_in(page(table("Condition|R1|R2|R3", f"{heading}|Y|Y|N", "paid|Y|N|-", "Result|a|b|c")))
    assert [(one.name, one.domain.kind) for one in rules.inputs] == [(heading, "bool"), ("paid", "bool")]


def test_a_value_in_the_heading_of_a_row(page):
    [rules] = tables_in(page(table("Condition|R1|R2|R3", "role = clerk|Y|Y|N", "paid|Y|N|-", "Result|a|b|c")))
    assert [(one.name, one.domain.kind) for one in rules.inputs] == [("role", "enum"), ("paid", "bool")]
    assert mbt.lint(rules).findings == ()


def test_a_hit_policy_in_the_line_above(page):
    [rules] = tables_in(
        page("## Decision table\n**Hit Policy:** FIRST\n\n" + table("a|b|Result", "Y|-|x", "-|Y|y", "N|N|z"))
    )
    assert rules.policy == "FIRST"


def test_the_only_table_of_a_page_about_a_decision_table(page):
    [rules] = tables_in(page("# Decision table\n## The table\n" + table("Entity|Response", *CASES)))
    assert len(rules.rules) == 3


@pytest.mark.parametrize("cell", ["false / unset", "(it clears)"])
def test_words_among_yes_and_no_leave_the_report_incomplete(page, cell):
    rows = ["a|true|x", "a|false|y", f"b|{cell}|z", "b|true|x"]
    [rules] = tables_in(page("## Decision table\n" + table("mode|on|Result", *rows)))
    assert not mbt.lint(rules).complete


def test_a_caption_with_a_long_remark(page):
    caption = "**판정 매트릭스 (읽는 쪽에서 세션을 어떻게 판단하는지를 정리한 것이다)**:\n\n"
    rows = ["X|X|(불필요)|valid", "X|Y|(불필요)|stale", "empty|empty|same|valid", "empty|empty|other|stale"]
    [rules] = tables_in(page(DOOR, caption + table("file|current|writer|판정", *rows)))
    assert rules.rules[0].cells[2].test is True


def test_a_column_of_examples_is_no_action(page):
    rows = ["C1|changes a permission|a deploy key", "C2|changes an interface|a schema"]
    assert tables_in(page(DOOR, "# Decision table\n## Risks\n" + table("flag|Condition|Example", *rows))) == []
