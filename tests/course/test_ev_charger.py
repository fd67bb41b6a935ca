import re

import pytest

import mbtlab as mbt
from mbtlab.course.answers import Answers
from mbtlab.course.checking import check_part
from mbtlab.course.library import Library
from mbtlab.machines.model.cells import blank_cells
from tests.conftest import ROOT

EXERCISE = Library().load("ev-charger")
SAMPLE = Answers.load(ROOT / "tests/cases/answers/ev-charger.right.yaml").parts
LINES = {line.split()[0]: line for line in SAMPLE["repair"].splitlines()}


def repair(*added, **changed):
    """The sample repair, with some lines replaced (or deleted, by None) and some added."""
    lines = LINES | {id: text and (text if id == "reject" else f"{id} {text}") for id, text in changed.items()}
    return "\n".join([*filter(None, lines.values()), *added])


def in_korean(text):
    aka = EXERCISE.spec["shared"]["aka"]
    return re.sub(r"\w+", lambda match: aka.get(match[0], match)[0], text)


def verdict(part, answer):
    return check_part(EXERCISE.parts[part], {part: answer})


RIGHT = [
    repair(),
    in_korean(repair()),
    in_korean(repair(T8="Charging --[ unplug / charged = 0 ]--> Error", T12="Error --[ 초기화 ]--> Idle")),
    repair(T8="Charging --[ unplug / charged = 0 ]--> Error"),
    repair(T8="Charging --> Error : unplug [else]"),
    repair(T8="Charging --> Error : unplug [not (charged > 0)]"),
    repair("priority T7 > T8", T8="Charging --> Error : unplug"),
    repair(T7="Charging --> Ended : unplug [charged >= 1]", T8="Charging --> Error : unplug [charged < 1]"),
    repair(T11="Paused --> Error : resume [remaining == 0]"),
    repair("Paused --> Ended : stop", T11="reject Paused : resume [else]"),
    repair("Paused --> Ended : unplug", T11="Paused --> Paused : resume [else] / show a notice"),
    repair("final: Settled", T13=None),
    repair(T10="Settled --> Idle : issue_receipt", T13=None),
    repair(T12="Error --> Authenticating : tag_card"),
    repair("Maintenance --> Idle : done", T12="Error --> Maintenance : call staff"),
    repair(T12="Error --> Idle"),
    repair(reject="Idle --[ resume / 항상 ]--> Idle (액션: 400 응답)"),
    repair(reject="reject Idle : *"),
    repair("CableFault --> Idle : reset", T8="Charging --> CableFault : unplug [else]"),
    repair("NoTime --> Paused : top up", "NoTime --> Ended : stop", T11="Paused --> NoTime : resume [else]"),
    repair(T2="Authenticating --> Charging : auth_ok / sessions += 1; lock the cable"),
    "initial: Idle\nstate Session {\nstate Charging\nstate Paused\n}\n" + repair(T6="Session --> Ended : stop"),
    repair().replace("Settled", "Paid").replace("Idle", "Ready").replace("Error", "Fault"),
    repair("Ended --> Error : settle_fail").upper().replace("REJECT", "reject"),
    repair("final: Done", T10="Settled --> Done : issue_receipt", T13=None),
    repair(T10="Settled --> [*] : issue_receipt", T13=None),
    repair("Paused --> Ended : stop", "Paused --> Ended : unplug", "Paused --> Paused : pause").replace(
        "Paused", "Held"
    ),
    repair("Paused --> Charging : tag_card [remaining > 0]", "reject Paused : tag_card [else]"),
    repair(T12="Fault --> Ready").replace("Idle", "Ready").replace("Error", "Fault"),
]

WRONG = [
    (EXERCISE.spec["model"], "dead-end"),
    (repair(T12=None), "recover from an error"),
    (repair("final: Error", T12=None), "no events lead to Charging"),
    (repair("allow dead-end Error : fine", T12=None), "dead-end"),
    (repair(T13=None), "trap"),
    (repair(T8="Charging --> Error : unplug"), "T7 and T8 both fire"),
    (repair("priority T8 > T7", T8="Charging --> Error : unplug"), r"After `tag_card, auth_ok, unplug\(charged=1\)`"),
    (repair(T8=None), "without charge must be an error"),
    (repair(T8="Charging --> Ended : unplug [else]"), r"unplug\(charged=0\)`, the model goes to Ended"),
    (repair(T8="Charging --> Idle : unplug [else]"), "without charge must be an error"),
    (repair(T8="reject Charging : unplug [else]"), "without charge must be an error"),
    (repair(T7="Charging --> Ended : unplug [charged > 5]", T8="Charging --> Error : unplug [else]"), "charged=1"),
    (
        repair(T7="Charging --> Ended : unplug [0 < charged < 9999]", T8="Charging --> Error : unplug [else]"),
        "charged=9999",
    ),
    (repair("assume charged > 0", T8=None), "without charge must be an error"),
    (repair(T11=None), "guard-gap"),
    (repair(T11="reject Paused : resume [else]"), "stuck"),
    (repair(T5="Paused --> Charging : resume", T11=None), r"no time left. After .*resume\(remaining=0\)"),
    (in_korean(repair(T11="Paused --> Charging : resume [else]")), r"재개요청\(잔여시간=0\)"),
    (repair(T12="Error --> Charging : reset"), "without authentication. After `tag_card, auth_fail, reset`"),
    (repair("Loose --> Charging : plug", T8="Charging --> Loose : unplug [else]"), "without authentication"),
    (repair(T12="Error --> Paused : reset"), "without authentication"),
    (repair(T13="Settled --> Charging : again"), "without authentication"),
    (repair("Idle --> Charging : auth_ok", reject="reject Idle : stop"), "without authentication. After `auth_ok`"),
    (repair("Authenticating --> Charging : time out"), "without authentication"),
    (repair(T3=None), "failed authentication must be an error"),
    (repair(T4=None, T5=None, T11=None), "able to pause"),
    (repair(T10=None), "receipt"),
    (repair("initial: Charging"), "must start in Idle"),
    (repair(reject=None), "Add a negative transition"),
    (repair(reject="reject Paused : unplug"), "pull the cable during a pause"),
    (repair(reject="reject Paused : *"), "refuses `stop` in Paused"),
    (repair("Idle --> Idle : reset / charged = 0"), "is an input here"),
    (repair(T8="Charging --> Error : unplug [charged =< 0]"), "line 8, column 41"),
    (repair("final: Paused", T11="reject Paused : resume [else]"), "stuck"),
    (repair("Paused --> Charging : auth_ok"), r"no time left. After .*pause, auth_ok\(remaining=0\)"),
    (repair("Paused --> Charging : after 10min"), "no time left"),
    (
        repair(T3="Authenticating --> Idle : auth_fail").replace("Idle", "Ready"),
        "cannot be Error, since it stands for Idle",
    ),
    (repair("final: Broken", T8="Charging --> Broken : unplug [else]"), "recover from an error"),
    ({"T1": "x"}, "as text"),
]


@pytest.mark.parametrize("text", RIGHT)
@pytest.mark.slow
def test_right_repairs_pass(text):
    result = verdict("repair", text)
    assert (result.passed, result.score) == (True, 6), result.remarks


@pytest.mark.parametrize(("text", "feedback"), WRONG)
@pytest.mark.slow
def test_wrong_repairs_fail_with_feedback(text, feedback):
    result = verdict("repair", text)
    assert (result.passed, result.score < 6) == (False, True)
    assert re.search(feedback, result.to_json()["feedback"])


def rows(*pairs):
    return [{"type": type, "element": element} for type, element in pairs]


@pytest.mark.parametrize(
    "defects",
    [
        SAMPLE["defects"],
        rows(
            ("데드엔드", "오류 상태"),
            ("싱크 상태", "정산완료"),
            ("비결정성", "T7과 T8"),
            ("가드 누락", "일시정지"),
            ("부정 전이 누락", "전체"),
        ),
        rows(("Dead End", "error, settled"), ("guard overlap", "T7/T8"), ("stuck", "Paused"), ("blank cells", "")),
        rows((2, "Error"), ("trap", "T10"), (3, "Charging, unplug"), (4, ["T5"]), (6, "Idle x auth_ok")),
        [
            *SAMPLE["defects"],
            *rows(("missing transition", "Ended"), ("guard-gap", "Paused, unplug"), ("trap", "Settled")),
            *rows(("도달 불가 상태", "해당 없음"), ("missing transition", "settle_fail")),
        ],
        rows(
            ("no outgoing transition", "Error (after unplug)"),
            ("absorbing state", "Settled (T9, T10)"),
            ("duplicate guards", "T7, T8 when charged > 0"),
            ("non-exhaustive guards", "remaining = 0"),
            ("unhandled events", "all"),
        ),
        [{"결함 유형": row["type"], "해당 요소": row["element"]} for row in SAMPLE["defects"]],
    ],
)
def test_any_fair_naming_of_the_defects(defects):
    assert verdict("defects", defects).score == 5


def test_each_cause_counts_once_and_false_claims_cost():
    assert verdict("defects", rows(("guard-gap", "T5"), ("stuck", "Paused"), ("dead-end", "Error"))).score == 2
    assert verdict("defects", [*SAMPLE["defects"], *rows(("unreachable", "Paused"))]).score == 4
    states = mbt.machine(EXERCISE.spec["model"]).state
    everything = rows(*((type, state) for type in ("dead-end", "nondeterminism", "guard-gap", "6") for state in states))
    assert verdict("defects", everything).score == 0
    assert not verdict("defects", rows(*((type, ", ".join(states)) for type in ("2", "3", "4", "6")))).passed
    assert not verdict("defects", rows(("dead end, overlap, blank", ", ".join(states)))).passed


def test_the_solution_classes_every_blank_cell():
    cells = EXERCISE.parts["forbidden"].spec["cells"]
    assert {(s, e) for s in cells for e in cells[s]} == set(blank_cells(mbt.machine(EXERCISE.spec["model"])))
    picks = [("대기", "인증성공"), ("Idle", "unplug"), ("Paused", "unplug"), ("Idle", "tag_card"), ("Idle", "fly")]
    assert [verdict("forbidden", {"state": s, "event": e}).score for s, e in picks] == [1, 0.5, 0, 0, 0]


@pytest.mark.slow
def test_the_review_table_can_be_a_data_frame():
    form = mbt.exercise("ev-charger", save=False)
    form.answer("defects", mbt.lint(mbt.machine(EXERCISE.spec["model"])).to_frame())
    assert verdict("defects", form.file.answers.parts["defects"]).passed
