"""Rows that stand for several states, for none, or for what must not happen, and the columns around them."""

import pytest

import mbtlab as mbt
from mbtlab.core.loading import load_all, readings
from tests.machines.pages import DOOR, LIST, arrows, diagram, findings, table

TITLE = "## State transitions"
CHAIN = ("New|pay|Paid", "Paid|ship|Sent")
CHAINED = {"New pay Paid", "Paid ship Sent"}


def ways(machine):
    return {f"{one.source} {one.target}" for one in machine.transitions}


def rules(path, severity=None):
    return {one.rule for one in findings(path) if severity in (None, one.severity)}


@pytest.mark.parametrize(
    "source", ["New ~ Paid", "New〜Paid", "모든 비종단 상태", "all running states", "그 외", "終端でない任意の状態"]
)
def test_a_source_for_the_states_that_are_no_ends(page, source):
    machine = mbt.load(page(table(LIST, *CHAIN, f"{source}|drop|Lost")))
    assert arrows(machine) == {*CHAINED, "New drop Lost", "Paid drop Lost"}


def test_a_row_that_calls_a_state_an_end_keeps_it_from_the_live_ones(page):
    machine = mbt.load(page(table(LIST, *CHAIN, "Sent|-|terminal", "any non-terminal|drop|Lost")))
    assert arrows(machine) == {*CHAINED, "New drop Lost", "Paid drop Lost"}


@pytest.mark.parametrize("source", ["(by the clerk)", "cancellable states", "Sent 이전의 상태", "片方報告済み"])
def test_a_source_that_is_only_hinted_at_makes_the_report_incomplete(page, source):
    machine = mbt.load(page(table(LIST, *CHAIN, f"{source}|drop|Lost")))
    assert arrows(machine) == CHAINED and not mbt.lint(machine).complete


def test_a_bare_arrow_is_the_start_only_at_the_top(page):
    machine = mbt.load(
        page(TITLE, table("Transition|When", "→ New|made", "New → Paid|pay", "Paid → Sent|ship", "→ Lost|x"))
    )
    assert machine.root.initial == ("New",) and ways(machine) == {"New Paid", "Paid Sent"}
    assert not mbt.lint(machine).complete


def test_a_later_start_row_adds_a_way_in(page):
    path = page(table(LIST, *CHAIN, "(new)|import|Paid"))
    assert {"(start) New", "(start) Paid"} <= ways(mbt.load(path)) and "unreachable-state" not in rules(path)
    assert mbt.load(page(table(LIST, *CHAIN, "[*]||Paid"))).root.initial == ("Paid",)


def test_a_state_with_a_condition_on_it(page):
    machine = mbt.load(page(table(LIST, *CHAIN, "Paid + late|remind|Paid")))
    assert arrows(machine) == {*CHAINED, "Paid remind Paid"} and [one.name for one in machine.inputs] == ["late"]


def test_a_title_among_the_rows_is_no_state(page):
    machine = mbt.load(page(table(LIST, "**Usual**||", *CHAIN, "**Faults**||", "Paid|drop|Lost")))
    assert [state.name for state in machine.states] == ["New", "Paid", "Sent", "Lost"]


@pytest.mark.parametrize(
    ("target", "states"),
    [
        ("Lost, seat is freed", {"Lost"}),
        ("Lost *(by the carrier)*, New", {"Lost", "New"}),
        ("Lost（運送中）", {"Lost"}),
        ("신규 (New)", {"New"}),
        ("Sent 유지 (재시도)", {"Sent"}),
        ("ok: Done<br>else: Lost", {"Done", "Lost"}),
        ("(row is deleted)", {"[*]"}),
    ],
)
def test_words_around_a_next_state(page, target, states):
    machine = mbt.load(page(table(LIST, *CHAIN, f"Sent|check|{target}")))
    assert {one.target for one in machine.leaving["Sent"]} == states


@pytest.mark.parametrize("target", ["거부 (409)", "エラー（400）", "오류 반환"])
def test_a_refusal_with_its_code(page, target):
    assert arrows(mbt.load(page(table(LIST, *CHAIN, f"Sent|pay|{target}")))) == {*CHAINED, "Sent pay refused"}


def test_a_state_keeps_its_gloss_beside_another(page):
    rows = ("New(a)|pay|Paid(b)", "Paid(b)|ship|Sent(c)", "Paid(b), Sent(c)|drop|Lost")
    assert "unreachable-state" not in rules(page(table(LIST, *rows)))


def test_as_many_guards_as_next_states(page):
    path = page(
        table("from|event|guard|to", "Idle|tick|t < 18 / t >= 18|Heat / Cool", "Heat|off||Idle", "Cool|off||Idle")
    )
    assert {"Idle tick Heat", "Idle tick Cool"} <= arrows(mbt.load(path)) and not rules(path, "error")


def test_japanese_words_join_the_parts_of_a_guard(page):
    machine = mbt.load(page(table("from|event|guard|to", "A|go|通信失敗 かつ n < 3|B", "B|back||A")))
    assert {one.name for one in machine.inputs} == {"通信失敗", "n"}


@pytest.mark.parametrize("title", ["不許可遷移", "許可されない遷移", "허용하지 않는 전이", "Transitions not allowed"])
def test_a_second_list_of_what_must_not_happen(page, title):
    path = page(TITLE, table(LIST, *CHAIN), f"## {title}", table(LIST, "Sent|undo|New", "Paid|undo|New"))
    assert [arrows(read()) for read in load_all(path)] == [CHAINED]


@pytest.mark.parametrize("heading", ["조건", "허용 주체"])
def test_a_bare_no_for_a_condition_or_an_actor(page, heading):
    rows = ("New → Paid|고객", "Paid → Sent|관리자", "Sent → New|**불가**")
    assert ways(mbt.load(page(TITLE, table(f"전이|{heading}", *rows)))) == {"New Paid", "Paid Sent"}


@pytest.mark.parametrize(("yes", "no"), [("○ T1", "× X1"), ("true", "false"), ("허용", "409 Conflict")])
def test_the_marks_of_a_matrix(page, yes, no):
    rows = (f"A|-|{yes}|{no}", f"B|{no}|-|{yes}", f"C|{no}|{no}|-")
    assert ways(mbt.load(page(table("From \\ To|A|B|C", *rows)))) == {"A B", "B C"}


@pytest.mark.parametrize("header", ["現在|入力|遷移", "현재 상태|행동|결과"])
def test_under_a_title_the_cells_show_the_next_states(page, header):
    assert arrows(mbt.load(page(TITLE, table(header, *CHAIN, "Sent|undo|New")))) == {*CHAINED, "Sent undo New"}


@pytest.mark.parametrize("header", ["Step|What", "전이|From → To"])
def test_the_column_that_has_the_arrows(page, header):
    rows = ("1|New → Paid: the buyer pays", "2|Paid → Sent: we ship", "3|Sent → New: it comes back")
    assert ways(mbt.load(page(TITLE, table(header, *rows)))) == {"New Paid", "Paid Sent", "Sent New"}


@pytest.mark.parametrize("heading", ["행위자", "Who can trigger", "진입 조건"])
def test_a_column_between_the_states_that_holds_no_events(page, heading):
    machine = mbt.load(page(TITLE, table(f"from|{heading}|to", "New|buyer|Paid", "Paid|seller|Sent")))
    assert {one.event for one in machine.transitions} == {"New to Paid", "Paid to Sent"}


def test_a_further_condition_tells_rows_apart(page):
    rows = ("A|go|paid|B", "A|go|late|C", "B|back||A")
    assert {one.name for one in mbt.load(page(table("from|event|Extra condition|to", *rows))).inputs} == {
        "paid",
        "late",
    }


def test_two_reasons_for_one_arrow_are_no_overlap(page):
    assert "guard-overlap" not in rules(
        page(diagram("A --> B : go [paid]", "A --> B : go [is free]", "B --> A : back"))
    )
    assert "guard-overlap" in rules(page(diagram("A --> B : go [n > 1]", "A --> B : go [n > 2]", "B --> A : back")))


def test_a_column_that_names_each_group_of_states(page):
    path = page(TITLE, table(f"Of|{LIST}", "Line|Short|look|Found", *(f"Order|{row}" for row in CHAIN)))
    assert [arrows(read()) for read in load_all(path)] == [{"Short look Found"}, CHAINED]


def test_a_sheet_with_a_blank_for_each_start(page):
    rows = [
        "状態モデル,状態,遷移UC,遷移先状態,説明",
        "注文,,作る,新規,a",
        "注文,新規,払う,支払済,b",
        "注文,新規,払う,失敗,c",
    ]
    path = page("\n".join([*rows, "鍵,,取る,取得済,d", "鍵,取得済,返す,解放済,e"]), name="states.csv")
    order, lock = (read() for read in load_all(path))
    assert order.root.initial == ("新規",) and arrows(lock) == {"取得済 返す 解放済"}
    assert not mbt.lint(order).errors  # the descriptions may tell the two rows apart


def test_a_sheet_with_no_descriptions_keeps_its_clash(page):
    assert "nondeterminism" in rules(page("from,event,to\nA,go,B\nA,go,C", name="door.csv"), "error")


@pytest.mark.parametrize("heading", ["*", "any", "모든 상태"])
def test_a_state_table_with_a_row_for_any_state(page, heading):
    machine = mbt.load(page(table("state|go|reset", "A|B|-", "B|C|C", "C|-|-", f"{heading}|-|A")))
    assert arrows(machine) == {"A go B", "B go C", "B reset C", "A reset A", "C reset A"}


def test_a_state_table_with_a_row_for_two_states(page):
    machine = mbt.load(page(table("state|go|stop", "A|B|C", "B / C|A|-")))
    assert arrows(machine) == {"A go B", "A stop C", "B go A", "C go A"}


@pytest.mark.parametrize(
    ("cell", "states"), [("A 또는 C", {"A", "C"}), ("A / C", {"A", "C"}), ("(종료)", {"[*]"}), ("행 없음", {"B"})]
)
def test_a_cell_of_a_state_table(page, cell, states):
    machine = mbt.load(page(table("state|go|back", "A|B|A", f"B|{cell}|-", "C|A|B")))
    assert {one.target for one in machine.leaving["B"]} == states


def test_a_condition_that_forbids(page):
    rows = ("New|Paid|the buyer pays", "Paid|Sent|not allowed unless packed", "Sent|New|Disallowed in normal flow")
    assert ways(mbt.load(page(TITLE, table("From|To|Condition", *rows)))) == {"New Paid", "Paid Sent"}


def test_a_plus_between_conditions_in_words(page):
    machine = mbt.load(page(table("from|event|guard|to", "A|go|is paid + is packed|B", "B|back|is paid|A")))
    assert {one.name for one in machine.inputs} == {"is paid", "is packed"} and mbt.lint(machine).complete


def test_two_lists_of_states_that_share_names_are_two_machines(page):
    one = table("Status|Next status", "draft|sent, closed", "sent|open, closed", "open|closed")
    other = table("Status|Next status", "sent|open, spam", "open|answered, closed", "answered|closed")
    assert len(list(load_all(page("## Offer", one, "## Question", other)))) == 2


def test_a_list_of_ways_back_goes_on_from_the_first(page):
    forth = table("현재 상태|다음 상태|트리거", "접수|수선중|확인", "수선중|완료|끝남", "완료|배송|출고")
    back = table("현재 상태|롤백 대상|조건", "수선중|접수|정정", "완료|수선중|정정")
    [read] = load_all(page("## 순방향 전이", forth, "## 롤백 전이", back))
    assert {"완료 배송", "완료 수선중"} <= ways(read())


def test_a_way_out_in_words_among_those_with_arrows(page):
    rows = (
        "BOOT|初期化の後に RUN へ遷移",
        "RUN|release → POST",
        "POST|timeout → OFF / request → RUN",
        "OFF|wake → RUN",
    )
    assert "BOOT RUN" in ways(mbt.load(page(table("状態|遷移条件", *rows))))


def test_a_slash_in_wide_brackets_starts_no_action(page):
    assert "A 変更（色 / 幅） B" in arrows(
        mbt.load(page(diagram("A --> B : 変更（色 / 幅）", "B --> A : back / beep")))
    )


def test_a_title_and_a_corner_outweigh_a_word_for_a_result(page):
    rows = ("新規|受付|-|-", "受付|-|済み|取消", "済み|-|-|取消", "取消|-|-|-")
    [reading] = readings(page("## 状態遷移表", table("現在の状態＼イベント|確定|受付処理|キャンセル", *rows)))
    assert reading.kind == "state table"


def test_a_table_may_have_a_name_for_the_start_of_its_diagram(page):
    rows = ("none|build|Shut", "Shut|push|Open", "Open|pull|Shut")
    _, listed = (read() for read in load_all(page(DOOR, table(LIST, *rows))))
    assert listed.diagram and "diagram-differs" not in {one.rule for one in mbt.lint(listed).findings}


def test_a_page_that_is_one_diagram_with_front_matter(page):
    assert arrows(mbt.load(page("---\nconfig:\n  layout: elk\n---\nstateDiagram\n  A --> B : go"))) == {"A go B"}
    assert arrows(mbt.load(page("---\ntitle: Door\n---\n", DOOR))) == {"Shut push Open", "Open pull Shut"}


def test_a_command_with_words_after_it_is_an_event(page):
    assert not rules(
        page(diagram("A --> B : go", "B --> A : back", "B --> C : /restart --hard now", "C --> A : up")), "error"
    )


def test_the_letters_of_an_alphabet_are_no_similar_names(page):
    assert "similar-names" not in rules(page(table(LIST, "Idle|a|Word", "Idle|A|Name")))


def test_events_with_commas_between_them(page, tmp_path):
    rows = ["Ready|ADD, SUB|Math", "Math|done()|Ready"]
    assert arrows(mbt.load(page(table(LIST, *rows)))) == {"Ready ADD Math", "Ready SUB Math", "Math done() Ready"}
    assert "Ready ADD, SUB Math" in arrows(mbt.load(page(table(LIST, 'Ready|"ADD, SUB"|Math', rows[1]))))
    machine = mbt.machine('A --> B : "ADD, SUB"\nB --> A : back')
    mbt.save(machine, tmp_path / "saved.csv")
    assert arrows(mbt.load(tmp_path / "saved.csv")) == arrows(machine)


@pytest.mark.parametrize("row", ["B|reopen (forbidden)|A", "B|再開（禁止）|A", "B|reopen|A (금지)"])
def test_a_row_with_a_remark_that_forbids_it(page, row):
    assert arrows(mbt.load(page(table(LIST, "A|go|B", "B|on|C", row)))) == {"A go B", "B on C"}


@pytest.mark.parametrize(
    ("target", "arrow"),
    [("(cancel→A)", "B stop A"), ("現状を保持するが停止", "B stop B"), ("현재 값을 유지한 채 정지", "B stop B")],
)
def test_a_next_state_in_words(page, target, arrow):
    assert arrows(mbt.load(page(table(LIST, "A|go|B", f"B|stop|{target}")))) == {"A go B", arrow}


def test_a_sentence_is_no_next_state(page):
    machine = mbt.load(page(table(LIST, "A|go|B", "B|back|A", "B|stop|下の表を参照")))
    assert [state.name for state in machine.states] == ["A", "B"]
    assert not mbt.lint(machine).complete


def test_null_is_the_start(page):
    assert arrows(mbt.load(page(table(LIST, "null|create|A", "A|go|B")))) == {"A go B"}


def test_names_in_code_marks_around_a_slash(page):
    assert arrows(mbt.load(page(table(LIST, "a|go|b", "`b`/`c`|back|a")))) == {"a go b", "b back a", "c back a"}


def test_headings_with_a_translation_on_a_second_line(page):
    header = "現状態<br>Current|入力<br>Input `start`|次状態<br>Next"
    assert arrows(mbt.load(page(table(header, "A|go|B", "B|back|A")))) == {"A go B", "B back A"}


def test_a_condition_in_words_with_a_slash(page):
    machine = mbt.load(page(table("from|event|guard|to", "A|go|paid / waived|B", "B|back||A")))
    assert [(one.name, one.domain.kind) for one in machine.inputs] == [("paid / waived", "bool")]
    assert mbt.lint(machine).complete


def test_a_table_of_exceptions_goes_on_with_the_list_whose_states_it_leaves(page):
    usual = "## Usual\n" + table("Trigger|From|To", "pay|New|Paid", "send|Paid|Sent")

    def with_others(*rows):
        return arrows(mbt.load(page(usual, "## By hand\n" + table("Action|Available from|To status", *rows))))

    assert with_others("drop|New, Paid|Dropped", "take back|Sent|New") == {
        *("New pay Paid", "Paid send Sent"),
        *("New drop Dropped", "Paid drop Dropped", "Sent take back New"),
    }
    assert with_others("drop|Paid|Dropped", "lock|Open|Locked") == {"New pay Paid", "Paid send Sent"}


def test_a_column_of_arrows_with_one_other_row(page):
    rows = ["1|a → b", "2|b → c", "3|a → c", "4|c → a", "5|anything may be deleted"]
    machine = mbt.load(page("## State transitions\n" + table("no|rule", *rows)))
    assert {(one.source, one.target) for one in machine.transitions} == {("a", "b"), ("b", "c"), ("a", "c"), ("c", "a")}


def test_a_fork_with_an_event_on_each_branch(page):
    lines = ["[*] --> Run", "state f <<fork>>", "Run --> f", "f --> Done : ok", "f --> Failed : error"]
    path = page(diagram(*lines, "Done --> [*] : deleted", "Failed --> [*] : deleted"))
    assert findings(path) == []
    assert {"f ok Done", "f error Failed"} <= arrows(mbt.load(path))


@pytest.mark.parametrize("target", ["same screen", "現在のページ", "（エラーメッセージ表示）", "(오류 메시지 표시)"])
def test_a_screen_that_stays(page, target):
    assert arrows(mbt.load(page(table(LIST, "A|go|B", f"B|fail|{target}")))) == {"A go B", "B fail B"}


@pytest.mark.parametrize("nowhere", ["-", "なし", "(none)", "(변경 불가)"])
def test_no_question_about_a_state_whose_row_says_that_nothing_follows(page, nowhere):
    [question] = findings(page(table("state|next state", "New|Paid, Lost", f"Paid|{nowhere}")))
    assert question.elements == ("Lost",)


def test_the_same_arrows_again_are_no_further_rows(page):
    again = table(LIST, "New|charge|Paid", "Paid|post|Sent")
    assert len(list(load_all(page(TITLE, table(LIST, *CHAIN), again)))) == 2


def test_transitions_of_one_state_that_never_fire_are_one_finding(page):
    never = [f"B --> A : {event}" for event in "pqrstuvwx"]
    [dead] = findings(page(diagram("[*] --> A", "A --> B : go", "B --> C : [always]", "C --> A : back", *never)))
    assert (dead.rule, len(dead.elements)) == ("dead-transition", len(never))


@pytest.mark.parametrize("states", ["AB", "ABC"])
def test_a_list_in_which_nothing_is_allowed(page, states):
    found = findings(page("<!-- mbtlab: transition list -->\n" + table(LIST, *(f"{state}|go|-" for state in states))))
    assert [one.elements for one in found if one.rule == "unreachable-state"] == [tuple(states[1:])]


def test_an_effect_after_the_next_state(page):
    assert arrows(mbt.load(page(table(LIST, "New|pay|Paid + send a receipt", "Paid|ship|Sent")))) == CHAINED


@pytest.mark.parametrize("back", ["前の状態へ", "이전 상태로 복귀", "back to previous state"])
def test_ways_to_say_back(page, back):
    machine = mbt.load(page(table(LIST, *CHAIN, f"Sent|undo|{back}")))
    assert arrows(machine) == {*CHAINED, "Sent undo to Paid Paid"}


def test_phases_and_their_next_ones(page):
    rows = ["plan|thinking|act", "act|doing|check", "check|looking|plan, done", "done|over|none by itself"]
    machine = mbt.load(page(table("フェーズ|意味|次のフェーズ", *rows)))
    ways = {f"{one.source} {one.target}" for one in machine.transitions}
    assert ways == {"plan act", "act check", "check plan", "check done"}


def test_a_heading_about_events_goes_before_the_actions(page):
    machine = mbt.load(page(table("from|button event|action|to", "New|pay|beep|Paid", "Paid|ship|beep|Sent")))
    assert arrows(machine) == CHAINED


def test_a_bare_word_for_forbidden_on_an_arrow_is_stated(page):
    machine = mbt.load(page(diagram("[*] --> A", "A --> B : go", "B --> A : 禁止")))
    assert "`禁止` is an event (for no transition, write `🚫 禁止`)" in machine.assumed
