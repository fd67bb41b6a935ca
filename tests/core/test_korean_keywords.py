"""Each keyword's Korean spelling gives the model that its English one does."""

# ruff: noqa: E501 - each line has a model's line in both spellings
import pytest

import mbtlab as mbt
from mbtlab.core.trace import Step
from mbtlab.machines.formats.fsm.patching import Text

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


@pytest.mark.parametrize("lines", [MACHINE, PROCESS, NET], ids=["machine", "process", "net"])
def test_both_spellings_give_one_model(lines):
    korean, english = map("\n".join, zip(*(line.split("|") for line in lines.strip().splitlines()), strict=True))
    model = mbt.read(korean)
    assert mbt.to_text(model) == korean
    assert mbt.to_text(model.with_source(None)) == mbt.to_text(mbt.read(english).with_source(None))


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
