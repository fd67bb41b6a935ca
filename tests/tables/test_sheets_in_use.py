"""Decision tables and lists of transitions as people keep them in spreadsheets."""

import pytest
from openpyxl import Workbook

import mbtlab as mbt
from mbtlab.core.errors import MbtError
from mbtlab.core.loading import load_all


@pytest.fixture
def sheet(tmp_path):
    def load(*rows, name="book.xlsx", merged=()):
        book = Workbook()
        for row in rows:
            book.active.append([cell or None for cell in row.split("|")])
        for area in merged:
            book.active.merge_cells(area)
        book.save(tmp_path / name)
        return mbt.load(tmp_path / name)

    return load


def shape(table):
    return [one.name for one in table.conditions], [one.name for one in table.actions], len(table.rules)


def verdicts(model):
    return [(one.rule, one.severity) for one in mbt.lint(model).findings]


def arrows(machine):
    return {f"{one.source} {one.event} {one.target}" for one in machine.transitions}


ANSWERS = ("paid|Y|Y|N|N", "stocked|Y|N|Y|N")
SHIPPING = (["paid", "stocked"], ["ship"], 4)


@pytest.mark.parametrize(
    "rows",
    [
        ("|R1|R2|R3|R4", *ANSWERS, "ship|X|||"),
        ("|R1|R2|R3|R4", ANSWERS[0], "", ANSWERS[1], "ship|X"),
        ("|R1|R2|R3|R4", *ANSWERS, "Actions/Outputs:", "ship|Y|N|N|N"),
        ("|1|2|3|4", *ANSWERS, "", "ship|Y|N|N|N"),
        ("Conditions|both|late|unpaid|neither", *ANSWERS, "ship|now|later|never|never"),
        ("Shop|by Kim", "|R1|R2|R3|R4", *ANSWERS, "Actions", "ship|X", "", "X =|it is done"),
        ("|R1|R2|R3|R4", "Conditions", *ANSWERS, "Actions", "ship|X", "", "||Checked by Kim"),
        ("||R1|R2|R3|R4||Kim", "Conditions|||||||May", *(f"Condition 1|{row}" for row in ANSWERS), "Action|ship|X"),
        ("||R1|R2|R3|R4|Notes", f"C1|{ANSWERS[0]}|by card", f"C2|{ANSWERS[1]}", "A1|ship|X"),
        ("|R1|R2|R3|R4", "Condition 1: paid|1|1|0|0", "Condition 2: stocked|1|0|1|0", "Action: ship|X"),
        ("|R1|R2|R3|R4", "paid|○|○||", "stocked|○||○|", "Actions", "ship|○"),
        ("|R1|R2|R3|R4", "paid|✅|✅|❌|❌", "stocked|✅|❌|✅|❌", "Actions", "ship|✅|❌|❌|❌"),
        ("||Outcome", "paid|stocked|ship", "Y|Y|Y|the usual case", "Y|N|N", "N|Y|N", "N|N|N"),
        ("|①|②|③|④", "原因", *ANSWERS, "結果", "ship|○"),
        ("||R1|R2|R3|R4|Rationale", f"Causes|{ANSWERS[0]}|by card", f"|{ANSWERS[1]}", "Effects|ship|X"),
        ("|R1|R2|R3|R4", "1. paid|Y|Y|N|N", "2. stocked|Y|N|Y|N", "Actions", "1. ship|X"),
        ("|R1|R2|R3|R4", "paid|Y|Y|-|-", "stocked|Y|-|Y|-", "Actions", "ship|X"),
        ("|R1|R2|R3|R4", *ANSWERS, "-", "Actions", "ship|X"),
        ("Scenario|paid|stocked|Action: ship", "1|Y|Y|Y", "2|Y|N|N", "3|N|Y|N", "4|N|N|N"),
    ],
)
def test_the_rules_are_found_among_what_stands_around_them(sheet, rows):
    table = sheet(*rows)
    assert shape(table) == SHIPPING and verdicts(table) == []
    assert table.decide({"paid": True, "stocked": True}).result in (True, "now")
    assert table.decide({"paid": False, "stocked": True}).result in (False, "never")


@pytest.mark.parametrize(
    "rows",
    [
        ("condition|day|work|rest", "|count|1|2", "|plan|gold|plain", "action|fee|0|5"),
        ("Conditions", "day|work|rest", "count|1|2", "plan|gold|plain", "Actions", "fee|0|5"),
    ],
)
def test_values_that_count_up_name_no_rules(sheet, rows):
    assert shape(sheet(*rows)) == (["day", "count", "plan"], ["fee"], 2)


def test_the_first_rule_may_have_a_name_of_its_own(sheet):
    assert shape(sheet("||guest|R2|R3", "condition|age|1|2|3", "action|fee|0|5|6")) == (["age"], ["fee"], 3)


def test_a_title_merged_over_the_rules_does_not_name_them(sheet):
    table = sheet("Conditions:|Shop", *ANSWERS, "Actions:", "ship|X", name="decision table.xlsx", merged=["B1:E1"])
    assert shape(table) == SHIPPING and table.rules[1].name == "R2"


def test_the_result_may_stand_in_front(sheet):
    assert shape(sheet("결과|회원|쿠폰", "무료|Y|Y", "할인|Y|N", "정가|N|-")) == (["회원", "쿠폰"], ["결과"], 3)


def test_what_is_guessed_or_left_out_is_stated(sheet):
    assert "the actions start at `ship`" in sheet("|R1|R2|R3|R4", *ANSWERS, "ship|X").assumed
    legend = sheet("|R1|R2|R3|R4", *ANSWERS, "Result|S|L|U|U", "", "S|shipped")
    assert "what stands from line 6 on is a remark" in legend.assumed


def test_a_heading_merged_over_the_actions_shows_where_they_start(sheet):
    rows = ("||Outcome", "paid|grade|ship|gift", "Y|gold|Y|Y", "Y|plain|Y|N", "N|-|N|N")
    assert shape(sheet(*rows, merged=["C1:D1"])) == (["paid", "grade"], ["ship", "gift"], 3)


def test_the_name_of_its_file_announces_a_table(sheet):
    rows = ("grade|day|fee|gift", "gold|work|0|pen", "gold|rest|1|cup", "plain|work|5|", "plain|rest|6|")
    assert shape(sheet(*rows, name="DecisionTable.xlsx")) == (["grade", "day"], ["fee", "gift"], 4)
    with pytest.raises(MbtError, match="no decision table"):
        sheet(*rows, name="prices.xlsx")


def test_another_table_starts_at_other_rules(sheet):
    short = ("In short", "Condition|R1|R2|R3", "paid|Y|Y|N", "stocked|Y|N|-", "Action|go|wait|stop")
    table = sheet("Condition|R1|R2|R3|R4", *ANSWERS, "Action|go|wait|stop|stop", *short)
    assert [len(one.rules) for one in table.decisions] == [4, 3]
    table = sheet("Condition|R5|R6", "paid|Y|N", "Action|go|stop", "", "Condition|R7|R8", "late|Y|N", "Action|a|b")
    assert len(table.decisions) == 2


def test_a_cell_may_name_its_subject_again_and_differ_in_case(sheet):
    table = sheet("|R1|R2|R3", "Age (years)|age < 18|Age ≥ 18|Age ≥ 18", "plan|irrelevant|Gold|plain", "Result|0|1|2")
    assert verdicts(table) == [] and table.decide({"Age (years)": 18, "plan": "Gold"}).rules == ("R2",)
    table = sheet("|R1|R2|R3|R4", "plan|Gold|gold|Plain|plain", "paid|Y|N|Y|N", "Result|0|1|2|3")
    assert verdicts(table) == []


def test_limits_that_are_not_understood_stop_nothing_and_prove_nothing(sheet):
    table = sheet("|R1|R2|R3", "visits|주 3회 이상|주 3회 이상|주 3회 미만", "paid|Y|N|Y", "Result|a|b|c")
    assert verdicts(table) == [("rule-gap", "warning")] and "visits" in table.unread[0].what


@pytest.mark.parametrize("question", ["digits>2桁", "kind=Card かつ sum>上限", "kind == Card > limit"])
def test_a_question_in_words_may_hold_signs(sheet, question):
    assert verdicts(sheet("|R1|R2", f"{question}|Y|N", "Result|a|b")) == []


@pytest.mark.parametrize(
    ("rows", "severity"),
    [
        (("|R1|R2|R3", "a|Y|Y|N", "b|Y|N|Y", "Result|1|2|3"), "error"),
        (("|TC1|TC2|TC3", "a|Y|Y|N", "b|Y|N|Y", "Result|1|2|3"), "warning"),
        (("|R1|R2|R3|R4", "a|Y|Y|N|N", "b|red|none|blue|none", "Result|1|2|3|4"), "warning"),
        (("|R1|R2|R3", "a|Y|Y|Y", "b|Y|N|N", "c|-|Y|N", "Result|1|2|3"), "warning"),
    ],
)
def test_a_gap_among_test_cases_or_below_a_premise_is_a_question(sheet, rows, severity):
    assert verdicts(sheet(*rows)) == [("rule-gap", severity)]


def test_two_rows_may_exclude_each_other(sheet):
    assert verdicts(sheet("|R1|R2", "early|T|-", "late|-|T", "Result|1|2")) == [("one-of-rows", "warning")]


def test_many_clashes_are_one_finding(sheet):
    (finding,) = mbt.lint(sheet("|R1|R2|R3|R4", "n|>0|>1|>2|-", "Result|1|2|3|4")).findings
    assert finding.rule == "rule-conflict" and "6 pairs" in finding.why and len(finding.elements) == 4


def test_actions_may_stand_above_the_result(sheet):
    for first in ("Effect 1", "ship"):
        table = sheet("|R1|R2|R3|R4", *ANSWERS, f"{first}|V|-|-|-", "Result|a|b|c|d")
        assert shape(table) == (["paid", "stocked"], [first, "Result"], 4)


def test_tables_with_one_title_and_counted_rules_stay_apart(sheet):
    one = ("Rules", "Conditions:|1|2|3|4", *ANSWERS, "Actions:", "ship|X", "")
    assert [table.name for table in sheet(*one, *one).decisions] == ["Rules", "Rules 2"]


def test_a_worksheet_of_numbered_conditions_gets_questions(sheet):
    table = sheet("||Test 1|Test 2", "Condition 1|name|T|F", "Condition 2|mail|T|T", "Action|says|ok|no")
    assert verdicts(table) == [("rule-gap", "warning")]


def test_words_among_yes_and_no_stop_nothing(sheet):
    table = sheet("|R1|R2|R3|R4", "word|Y|Y|N|blank (as N)", "kind|Y|N|-|N", "Result|a|b|c|c")
    assert verdicts(table) == [("rule-gap", "warning")] and table.unread


def test_notes_above_and_below_rules_in_rows_are_left_out(sheet):
    rules = ("paid|stocked|late|Result", "Y|Y|-|ship", "Y|N|-|wait", "N|-|Y|stop", "N|-|N|remind")
    table = sheet("Author|Kim", "Date|May", "", *rules, "", "Y|it holds")
    assert shape(table) == (["paid", "stocked", "late"], ["Result"], 4) and verdicts(table) == []
    assert {"what stands above line 4 is a remark", "what stands from line 10 on is a remark"} <= set(table.assumed)


def test_a_rule_that_is_merged_over_two_columns_counts_once(sheet):
    merged = [f"B{row}:C{row}" for row in (1, 2, 3)]
    assert shape(sheet("|R1||R2", "paid|Y||N", "Result|a||b", merged=merged)) == (["paid"], ["Result"], 2)


@pytest.mark.parametrize(("mark", "last"), [("Y", "d"), ("○", "")])
def test_the_spare_columns_of_a_form_are_no_rules(sheet, mark, last):
    table = sheet("|R1|R2|R3|R4|R5|R6", f"paid|{mark}|{mark}", f"stocked|{mark}||{mark}", f"Result|a|b|c|{last}")
    assert len(table.rules) == 4 and not {"rule-conflict", "rule-overlap", "rule-gap"} & set(dict(verdicts(table)))


def test_a_cross_among_yes_and_no_means_either(sheet):
    table = sheet("|R1|R2|R3", "paid|T|T|F", "stocked|T|F|X", "Result|ship|wait|stop")
    assert verdicts(table) == [] and table.decide({"paid": False, "stocked": True}).result == "stop"
    assert "`X` among yes and no means either" in table.assumed


def test_a_condition_may_have_a_third_answer(sheet):
    table = sheet("|R1|R2|R3", "agreed|Y|N|blank", "Result|go|stop|ask")
    assert verdicts(table) == [] and table.decide({"agreed": "blank"}).result == "ask"


def test_a_comma_in_a_phrase_lists_no_values(sheet):
    table = sheet("|R1|R2", "order|paid in full, not yet sent|sent", "Result|ship|rest")
    assert table.decide({"order": "paid in full, not yet sent"}).result == "ship"


def test_a_row_with_no_cells_heads_those_below_it(sheet):
    rows = ("|R1|R2|R3|R4", "card", "valid|Y|Y|N|N", "pin", "valid|Y|N|Y|N", "Result|a|b|c|d")
    assert shape(sheet(*rows)) == (["card valid", "pin valid"], ["Result"], 4)


def test_the_actions_start_where_the_rules_have_all_combinations(sheet):
    table = sheet("|R1|R2|R3|R4", *ANSWERS, "ship|Y|N|N|N", "remind|N|N|Y|Y")
    assert shape(table) == (["paid", "stocked"], ["ship", "remind"], 4)


def test_one_condition_down_the_side_and_another_along_the_top(sheet):
    rows = ["weight \\ zone|home|abroad", "< 5|3|9", ">= 5|4|12"]
    table = sheet(*rows, name="decision table.xlsx")
    assert verdicts(table) == [] and table.decide({"weight": 5, "zone": "abroad"}).result == 12
    assert [rule for rule, _ in verdicts(sheet(*rows[:2], ">= 5|4", name="decision table.xlsx"))] == ["rule-gap"]


def test_a_page_may_have_the_actions_in_a_table_of_their_own(tmp_path):
    def rows(*lines):
        return "".join(f"|{line}|\n" for line in (lines[0], "-|-|-|-|-", *lines[1:]))

    page = tmp_path / "shop.md"
    page.write_text(rows("Conditions|R1|R2|R3|R4", *ANSWERS) + "\n" + rows("Actions|R1|R2|R3|R4", "ship|X|||"))
    assert shape(mbt.load(page)) == SHIPPING


def test_an_amount_may_be_spelt_in_either_case(sheet):
    table = sheet("|R1|R2", "C1: item price < 500|Y|N", "C2: Item price >= 500|N|Y", "Result|a|b")
    assert [one.name for one in table.inputs] == ["item price"] and not mbt.lint(table).errors


def test_a_rule_that_is_called_impossible_may_never_match(sheet):
    conditions = ("|R1|R2|R3|R4", "n < 5|Y|Y|N|N", "n < 9|Y|N|Y|N")
    assert verdicts(sheet(*conditions, "Result|a|b|c|d")) == [("dead-rule", "error")]
    assert verdicts(sheet(*conditions, "Result|a|Impossible|c|d")) == []
    assert verdicts(sheet(*conditions, "Actions", "go|X||X|", "impossible||X||")) == []


def test_an_impossible_rule_clashes_only_with_one_that_names_its_case(sheet):
    assert verdicts(sheet("|R1|R2|R3", "paid|Y|N|N", "sent|-|-|Y", "Result|a|b|impossible")) == []
    same = sheet("|R1|R2|R3|R4", "paid|Y|N|N|N", "sent|-|N|Y|Y", "Result|a|b|c|impossible")
    assert verdicts(same) == [("rule-conflict", "error")]


def test_only_an_impossible_rule_may_be_hidden_by_others(sheet):
    conditions = ("hit policy|FIRST", "|R1|R2|R3|R4", "paid|Y|Y|Y|N", "sent|Y|N|-|-")
    assert verdicts(sheet(*conditions, "Result|a|b|impossible|c")) == []
    assert verdicts(sheet(*conditions, "Result|impossible|b|d|c")) == [("dead-rule", "error")]


@pytest.mark.parametrize("either", ["*", "n/a", "any"])
def test_either_stays_either_where_all_answers_are_yes(sheet, either):
    table = sheet("|R1|R2", f"paid|Y|{either}", f"sent|{either}|Y", "Result|a|a")
    assert table.decide({"paid": True, "sent": True}).result == "a"


def test_a_state_table_may_have_columns_of_figures(sheet):
    rows = ("0|Red|30|Green|Red", "1|Green|20|Amber|Amber", "2|Amber|3|Red|Red")
    machine = sheet("|||Next state", "No|State name|Seconds|timeout|stop", *rows)
    assert len(arrows(machine)) == 6 and "Green stop Amber" in arrows(machine)
    assert "what stands under `No`, `Seconds` is a remark" in machine.assumed
    with pytest.raises(MbtError, match="no decision table"):
        sheet("name|state code|region|court|area", "Ash|1|2|3|big", "Elm|2|3|1|small", "Oak|3|1|2|big")


GATE = {"Shut coin Open", "Open push Shut", "Open coin Open"}


@pytest.mark.parametrize(
    "rows",
    [
        ("Gate|||Kim", "State|Event|Next state", "Shut|coin|Open", "Open|push|Shut", "Open|coin|Open"),
        ("Shut|coin|Open", "Open|push|Shut", "Open|coin|Open"),
        ("Shut|Open|coin", "Open|Shut|push", "Open|Open|coin"),
        ("Present state|Next state||Output", "|coin|push|", "Shut|Open||0", "Open|Open|Shut|1"),
    ],
)
def test_a_list_may_have_a_head_or_no_headings_or_two_rows_of_them(sheet, rows):
    assert arrows(sheet(*rows)) == GATE


def test_a_state_may_be_spread_over_several_columns(sheet):
    machine = sheet("Present state||Input|Next state|", "A|B|x|A|B", "0|0|1|0|1", "0|1|1|0|0")
    assert arrows(machine) == {"0 0 1 0 1", "0 1 1 0 0"}


@pytest.mark.parametrize("last", [(), ("3|Idle|<default>|Idle",)])
def test_conditions_that_lead_in_a_circle_are_polled_in_order(sheet, last):
    rows = ("2|Idle|sun|Charge", "1|Idle|hot|Cool", "1|Charge|full|Idle", "1|Cool|not hot|Idle", *last)
    machine = sheet("Priority|From|Guard|To", *rows)
    assert not [one for one in mbt.lint(machine).findings if one.severity != "note"]
    assert mbt.replay(machine, "step(sun=true, hot=true)").active == ("Cool",)
    assert mbt.replay(machine, "step(sun=false, hot=false)").active == ("Idle",)


PLAYER = {"Off play On", "On stop Off", "On hold Held", "Held play On"}
PLAYER_LIST = ("Current State|Event|Next State", "Off|play|On", "On|stop|Off", "On|hold|Held", "Held|play|On")
PLAYER_TABLE = ("State|play|stop|hold", "Off|On|-|-", "On|-|Off|Held", "Held|On|-|-")
TEST_CASES = ("Test ID|Steps|Expected", "TC1|press play|it plays")


@pytest.mark.parametrize(
    "rows",
    [
        ("State|Inputs||||Legend", "|play|stop|hold||Off: no sound", "Off|On|-|-||On: sound", *PLAYER_TABLE[2:]),
        (
            "Num|Name|Lamp|play|stop|hold|Tone",
            "0|Off|red|On|-|-|low",
            "1|On|green|-|Off|Held|high",
            "2|Held|red|On|-|-|",
        ),
        (
            "State|play||stop||hold|",
            "|Next|Output|Next|Output|Next|Output",
            "Off|On|a",
            "On|||Off|b|Held|c",
            "Held|On|d",
        ),
        (
            "|状態|Off|On|Held",
            "play|処理|鳴らす||鳴らす",
            "|遷移先|On||On",
            "stop|処理||止める",
            "|遷移先||Off",
            "hold|遷移先||Held",
        ),
        ("Start State|Off|On|On|Held", "Input|play|stop|hold|play", "Finish State|On|Off|Held|On"),
        ("States|Description", "Off|silent", "On|sounding", "", *PLAYER_LIST, "", *TEST_CASES),
        (*PLAYER_TABLE, "", "Test cases", "TC1|Off-On-Held"),
        (*PLAYER_TABLE, "", "Note: it starts silent"),
        (*PLAYER_LIST[:3], "", *PLAYER_LIST[3:]),
    ],
)
def test_a_machine_among_other_things(sheet, rows):
    assert arrows(sheet(*rows, name="State transition.xlsx")) == PLAYER


def test_what_is_left_out_of_a_sheet_is_stated(sheet):
    assert "lines 7 to 8 are a remark" in sheet(*PLAYER_LIST, "", *TEST_CASES).assumed


def test_a_state_that_nothing_enters_is_kept_after_a_blank_row(sheet):
    assert ("unreachable-state", "error") in verdicts(sheet(*PLAYER_LIST, "", "Lost|find|Found"))


def test_states_with_numbers_and_cells_in_words(sheet):
    rows = (
        "||アクション|",
        "||数字|等号",
        "状態|状態0：起動|表示して状態１に遷移|そのまま",
        "|状態1：入力|追加する|計算 状態２に遷移",
    )
    machine = sheet(*rows, "|状態2：結果|消して状態１に遷移|状態０に遷移", name="状態遷移.xlsx")
    moves = {(one.source[2], one.event, one.target[2]) for one in machine.transitions if one.source != one.target}
    assert moves == {("0", "数字", "1"), ("1", "等号", "2"), ("2", "数字", "1"), ("2", "等号", "0")}


def test_a_state_table_with_no_headings(sheet):
    machine = sheet("Start|E|T", "E|Dead|T", "T|E|Dead", "Dead|Dead|Dead", name="state_table.xlsx")
    assert {"Start event 1 E", "Start event 2 T"} <= arrows(machine)


def test_a_truth_table_with_numbered_rows_is_no_machine(sheet):
    with pytest.raises(MbtError, match="no decision table"):
        sheet("|a|b|c|next|name", *(f"{n}|{n // 4}|{n // 2 % 2}|{n % 2}|A->B|s{n}" for n in range(8)), name="FSM.xlsx")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            ("Case|1|2|3|4", "a|V|V|In|In", "m|V|V|V|V", "b|V|In|V|In", "x|+", "y||+|+|+"),
            (["a", "m", "b"], ["x", "y"], 4),
        ),
        (("|R1|R2|R3", "a|Y|Y|N", "b|Y|N|-", "x|Y|N|N", "y|Y|Y|N"), (["a", "b"], ["x", "y"], 3)),
        (
            ("ID||R1|R2|R3", "Condition 1|a|T|T|F", "Condition 2|b|T|F|X", "Action 1|x|go|stop|stop"),
            (["a", "b"], ["x"], 3),
        ),
    ],
)
def test_where_the_conditions_end(sheet, rows, expected):
    table = sheet(*rows, name="Decision table.xlsx")
    assert shape(table) == expected and not verdicts(table)


def test_a_state_that_is_called_like_a_heading(sheet):
    rows = ("||go|stop", "1|InitialState|Busy|-", "2|Busy|Done|Idle", "3|Idle|Busy|-", "4|Done|-|-")
    assert sheet(*rows, name="StateTable.xlsx").root.initial == ("InitialState",)


def test_a_slash_between_the_values_in_a_heading_is_no_division(sheet):
    table = sheet("FM / LM|early|Result", "FM|yes|a", "FM|no|b", "LM|yes|c", "LM|no|d")
    assert shape(table) == (["FM / LM", "early"], ["Result"], 4) and not verdicts(table)


def test_a_sheet_that_cannot_be_read_stops_no_other(tmp_path):
    book = Workbook()
    for cell in ("Yse", "N"):
        for row in (["Conditions", "R1", "R2", "R3"], ["paid", "Y", "N", cell], ["Action", "a", "b", "b"]):
            book.worksheets[-1].append(row)
        book.create_sheet()
    book.save(tmp_path / "book.xlsx")
    first, second = load_all(tmp_path / "book.xlsx")
    with pytest.raises(MbtError, match="among yes and no"):
        first()
    assert shape(second()) == (["paid"], ["Action"], 3)


def test_a_last_action_with_no_name(sheet):
    table = sheet("|R1|R2|R3|R4", *ANSWERS, "result|go|stop|stop|stop", "|A1|A2|A2|A2")
    assert shape(table) == (["paid", "stocked"], ["result", "result 2"], 4)


def test_a_form_for_a_state_table_with_rows_in_reserve(sheet):
    rows = [
        "||0|1|2",
        "state||fault|ready|tick",
        "0|init|error|idle|---",
        "1|idle|error|---|busy",
        "2|busy|error|idle|---",
    ]
    spare = [f"{number}|reserve{number}|---|---|---" for number in range(4, 12)]
    machine = sheet(*rows, "3|error|---|---|---", *spare, name="state table.xlsx")
    assert arrows(machine) == {
        *(f"{state} fault error" for state in ("init", "idle", "busy")),
        *("init ready idle", "idle tick busy", "busy ready idle"),
    }


def test_cells_with_no_headings_are_no_state_table(sheet):
    with pytest.raises(MbtError):
        sheet("BAD|IDLE|NONE|NONE|NONE|NONE", "BAD|NONE|IDLE|NONE|NONE|NONE", *["NONE|NONE|NONE|NONE|NONE|NONE"] * 4)


def test_the_table_of_a_lexer(sheet):
    machine = sheet("state|[0-9]|[a-z]|;", "start|number|word|_", "number|number|_|start", "word|word|word|start")
    assert arrows(machine) == {
        *("start [0-9] number", "start [a-z] word", "number [0-9] number", "number ; start"),
        *("word [0-9] word", "word [a-z] word", "word ; start"),
    }


def test_a_column_of_states_with_no_heading_is_an_event_of_its_own(sheet):
    machine = sheet("State|a|b| |c", "0|1|2|0|", "1|2|0|2|1", "2|0|1||0", name="transition table.xlsx")
    assert {"0 b 2", "1 b 0", "0 event 3 0", "1 event 3 2"} <= arrows(machine)
