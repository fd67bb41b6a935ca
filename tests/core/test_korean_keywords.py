"""Each keyword's Korean spelling gives the model that its English one does."""

# ruff: noqa: E501 - each line has a model's line in both spellings
import re

import pytest

import mbtlab as mbt
from mbtlab.core.trace import Step
from mbtlab.machines.formats.fsm import reader as machines
from mbtlab.machines.formats.fsm.patching import Text
from mbtlab.nets.formats import reader as nets
from mbtlab.processes.formats import reader as processes
from mbtlab.tables.model.parts import POLICIES, TICKS
from tests.conftest import ROOT

MACHINE = """
상태기계 충전기|machine 충전기
상수 한도 = 3|const 한도 = 3
변수 횟수: 0..한도 = 0|var 횟수: 0..한도 = 0
변수 잠김: 불리언 = 거짓|var 잠김: bool = false
입력 금액: 정수  # 원|input 금액: int
입력 이름: 텍스트 1..9|input 이름: text 1..9
가정 금액 >= 0|assume 금액 >= 0
불변식 횟수 <= 한도|invariant 횟수 <= 한도
시작: 대기|initial: 대기
종료: 종료|final: 종료
숨김: 확인|hidden: 확인
내부: 만료|internal: 만료
상태 갈림 <<선택>>|state 갈림 <<choice>>
T1 대기 --> 갈림 : 결제 [금액 > 0 그리고 아님 잠김] / 횟수 = 최소(횟수 + 1, 한도)|T1 대기 --> 갈림 : 결제 [금액 > 0 and not 잠김] / 횟수 = min(횟수 + 1, 한도)
N1 거부 대기 : 결제 [아니면]|N1 reject 대기 : 결제 [else]
T2 갈림 --> 확인 : [횟수 < 2 또는 잠김] / 돌려줌 횟수 * 2|T2 갈림 --> 확인 : [횟수 < 2 or 잠김] / return 횟수 * 2
T3 갈림 --[ / 아니면 ]--> 종료|T3 갈림 --[ / else ]--> 종료
T4 확인 --> 대기 : 만료|T4 확인 --> 대기 : 만료
T5 확인 --> 종료 : 만료 / 일으킴 알림|T5 확인 --> 종료 : 만료 / raise 알림
T6 확인 --> 대기 : 서명 [길이(이름) > 2]|T6 확인 --> 대기 : 서명 [len(이름) > 2]
T7 확인 --> 종료 : 서명|T7 확인 --> 종료 : 서명
확인 : 진입시 / 잠김 = 참|확인 : entry / 잠김 = true
택일 T4, T5|either T4, T5
우선순위 T6 > T7|priority T6 > T7
허용 stuck 확인 : 괜찮음|allow stuck 확인 : 괜찮음
요구사항 R1 : T1 : 결제할 수 있다|requirement R1 : T1 : 결제할 수 있다
"""
NESTED = """
상태: 꺼짐, 조용, 큼, 어둠, 밝음|states: 꺼짐, 조용, 큼, 어둠, 밝음
초기: 꺼짐|initial: 꺼짐
최종: 꺼짐|final: 꺼짐
입력 온도: 실수 0..9|input 온도: real 0..9
상태 나눔 <<포크>>|state 나눔 <<fork>>
상태 모음 <<조인>>|state 모음 <<join>>
상태 켜짐 <<병렬>> {|state 켜짐 <<parallel>> {
상태 소리 {|state 소리 {
상태 지난 <<이력>>|state 지난 <<history>>
조용 --[ 누름 / 항상 / 삑 ]--> 큼|조용 --[ 누름 / always / 삑 ]--> 큼
}|}
상태 화면 {|state 화면 {
상태 예전 <<이력*>>|state 예전 <<history*>>
어둠 --> 밝음 : 빛 [현재상태(큼) 그리고 절댓값(온도) < 최대(온도, 3)]|어둠 --> 밝음 : 빛 [In(큼) and abs(온도) < max(온도, 3)]
}|}
}|}
꺼짐 : 이탈시 / 인사|꺼짐 : exit / 인사
꺼짐 --> 나눔 : 켜기|꺼짐 --> 나눔 : 켜기
나눔 --> 조용|나눔 --> 조용
나눔 --> 어둠|나눔 --> 어둠
큼 --> 모음|큼 --> 모음
밝음 --> 모음|밝음 --> 모음
모음 --> 꺼짐|모음 --> 꺼짐
"""
EVENTS = """
프로세스|process
풀 가게|pool 가게
메시지 시작 주문|message start 주문
타이머 시작 아침|timer start 아침
조건 시작 품절|condition start 품절
병렬 모두|and 모두
포괄 일부|or 일부
경합 먼저|race 먼저
메시지 답장|message 답장
조건 입고|condition 입고
송신 알림|send 알림
이벤트 중간|event 중간
이동 건너뜀 : 도착|goto 건너뜀 : 도착
링크 도착|link 도착
서브프로세스 포장 {|subprocess 포장 {
시작 처음|start 처음
오류 종료 파손 : 깨짐|error end 파손 : 깨짐
}|}
오류 수습 중단대상 포장|error 수습 interrupts 포장
타이머 독촉 비중단대상 포장|timer 독촉 during 포장
타이머 매일 반복대상 포장|timer 매일 repeats during 포장
메시지 종료 발송|message end 발송
강제종료 폐업|terminate 폐업
처음 -> 파손|처음 -> 파손
주문, 아침, 품절 -> 모두 -> 일부 -> 먼저 -> 답장, 입고 -> 알림 -> 중간 -> 건너뜀|주문, 아침, 품절 -> 모두 -> 일부 -> 먼저 -> 답장, 입고 -> 알림 -> 중간 -> 건너뜀
도착 -> 포장 -> 발송|도착 -> 포장 -> 발송
수습, 독촉, 매일 -> 폐업|수습, 독촉, 매일 -> 폐업
허용 deadlock 포장 : 괜찮음|allow deadlock 포장 : 괜찮음
요구사항 R1 : 포장 : 포장한다|requirement R1 : 포장 : 포장한다
"""
CONTRACTS = """
계약 문|contracts 문
플레이스 여분(_)|PLACE 여분(_)
초기 닫힘|INIT 닫힘
열기: 닫힘 -> 열림|열기: 닫힘 -> 열림
시퀀스 열기|SEQUENCE 열기
허용 deadlock : 괜찮음|allow deadlock : 괜찮음
요구사항 R1 : 열기 : 열린다|requirement R1 : 열기 : 열린다
"""
PETRI = """
페트리 문|petri 문
초기 닫힘|INIT 닫힘
열기: 닫힘 -> 열림|열기: 닫힘 -> 열림
"""
TABLE = """
,,R1,R2,그 외|,,R1,R2,else
조건,회원: 불리언,예,아니요,|condition,회원: bool,예,아니요,
조건,나이: 정수,< 9,무관,|condition,나이: int,< 9,무관,
조건,비율: 실수 0..1,< 0.5,-,|condition,비율: real 0..1,< 0.5,-,
조건,가입: 날짜,< 2024-01-01,-,|condition,가입: date,< 2024-01-01,-,
조건,주문: 일시,-,-,|condition,주문: date and time,-,-,
입력,한도: 0..|input,한도: 0..
액션,할인,1,2,3|action,할인,1,2,3
비고,메모|note,메모
히트 정책,첫 번째|hit policy,FIRST
가정,나이 <= 한도|assume,나이 <= 한도
허용,dead-rule R2 : 괜찮음|allow,dead-rule R2 : 괜찮음
요구사항,REQ-1 : R1 : 할인한다|requirement,REQ-1 : R1 : 할인한다
"""
HANDOUT = """
히트 정책: 유일|hit policy: UNIQUE
가정: 나이 >= 0|assume: 나이 >= 0
허용: rule-gap : 괜찮음|allow: rule-gap : 괜찮음
요구사항 REQ-1 : R1 : 할인한다|requirement REQ-1 : R1 : 할인한다
조건  나이  < 9  > 9|condition  나이  < 9  > 9
액션  할인  1    2|action  할인  1    2
"""
PROCESS = """
프로세스 휴가|process 휴가
입력 일수: 1..30|input 일수: 1..30
레인 직원|lane 직원
시작 접수|start 접수
태스크 검토, 승인|task 검토, 승인
검증 검토 : 메일이 온다|check 검토 : 메일이 온다
타이머 기한 중단대상 검토|timer 기한 interrupts 검토
배타 판단|xor 판단
종료 끝|end 끝
접수 -> 검토 -> 판단|접수 -> 검토 -> 판단
판단 -> 승인 : [일수 > 3 그리고 일수 < 9]|판단 -> 승인 : [일수 > 3 and 일수 < 9]
판단 -> 끝 : [아니면]|판단 -> 끝 : [else]
승인, 기한 -> 끝|승인, 기한 -> 끝
"""
NET = """
넷 블록|net 블록
초기 바닥(1), 바닥(2), 팔|INIT 바닥(1), 바닥(2), 팔
집기(x): 바닥(x), 읽기 팔, 아님 손(_) -> 손(x), 비우기 기록(_) 조건은 x != 2|집기(x): 바닥(x), read 팔, not 손(_) -> 손(x), reset 기록(_) when x != 2
목표 손(1)|GOAL 손(1)
단언 개수(손) <= 1|ASSERT count(손) <= 1
"""


SAMPLES = {
    "machine": (MACHINE, NESTED),
    "process": (PROCESS, EVENTS),
    "net": (NET, CONTRACTS, PETRI),
    "table": (TABLE, HANDOUT),
}
KEYWORDS = {
    "machine": (*machines._KEYWORDS, *machines._LISTS.values(), *machines.STEREOTYPES),
    "process": (*processes.NODES, *processes._OTHERS),
    "net": (*nets.SORTS, *nets.KEYWORDS),
    "table": ("condition", "input", "action", "note", "hit policy", "assume", "allow", "requirement", *TICKS),
}
"""As the readers list them, so that a new keyword needs a line above."""


def spellings(lines):
    return list(map("\n".join, zip(*(line.split("|") for line in lines.strip().splitlines()), strict=True)))


@pytest.mark.parametrize("kind", SAMPLES)
def test_both_spellings_give_one_model(kind):
    for korean, english in map(spellings, SAMPLES[kind]):
        model = mbt.read(korean)
        assert model.kind == kind
        assert kind == "table" or mbt.to_text(model) == korean
        assert mbt.to_text(model.with_source(None)) == mbt.to_text(mbt.read(english).with_source(None))


@pytest.mark.parametrize("kind", SAMPLES)
def test_the_samples_have_every_keyword_and_none_in_english(kind):
    korean, english = spellings("\n".join(lines.strip() for lines in SAMPLES[kind]))
    manual = (ROOT / "docs/korean.md").read_text("utf-8")
    for keyword in KEYWORDS[kind]:
        word = rf"(?<![\w-]){re.escape(keyword)}(?![\w-])"
        assert re.search(word, english) and re.search(word, manual) and not re.search(word, korean), keyword


@pytest.mark.parametrize("policy", POLICIES.values())
def test_each_hit_policy_has_the_spelling_that_the_manual_gives(policy):
    spelt = re.search(rf"`([가-힣 ]+)` {policy}(,| \|)", (ROOT / "docs/korean.md").read_text("utf-8"))[1]
    table = "조건,회원,Y,-\n액션,할인,1,2\n히트 정책,"
    korean, english = mbt.read(table + spelt), mbt.read(table + policy)
    assert mbt.to_text(korean.with_source(None)) == mbt.to_text(english.with_source(None))


def test_a_tables_rows_may_be_named_like_its_settings():
    table = mbt.read("조건,R1,R2\n가정,Y,Y\n야간,Y,N\n액션,,\n허용,X,")
    assert [one.name for one in (*table.conditions, *table.actions)] == ["가정", "야간", "허용"]


def test_layers_have_them_too():
    parts = {
        "절차": mbt.read("프로세스\n시작 처음\n태스크 검토\n종료 끝\n처음 -> 검토 -> 끝"),
        "건": mbt.machine("가 --> 나 : 승인"),
    }
    assert mbt.read("계층 반품\n사용 절차, 건\n검토 보냄 승인", resolve=parts.get).sends[0].event == "승인"


def test_names_that_look_like_keywords_stay_names():
    machine = mbt.machine("""
    입력 대기 --> 종료 : 거부 [회원 또는 손님]
    종료 --> 거부 상태 : 시작 / "최소(1) 그리고 = 참"
    종료 --> 종료 : 확인 또는 취소 [x > 0] / 메일 또는 문자 발송
    입력 대기 : entry / 안내
    종료 : entry / 인사
    거부 상태 : 확인 / 경고
    """)
    assert [state.name for state in machine.states] == ["입력 대기", "종료", "거부 상태"]
    assert [one.name for one in machine.inputs] == ["회원 또는 손님", "x"]
    assert mbt.replay(machine, [Step("거부", {"회원 또는 손님": True}), "확인 또는 취소(x=1)"]).moments[
        -1
    ].move.outputs == ("메일 또는 문자 발송", "인사")
    assert not any(state.final for state in machine.states)


def test_the_editor_takes_them():
    assert Text("종료: 끝  # 메모\n처음 --> 끝 : 가기").text.startswith("final: 끝  # 메모")
