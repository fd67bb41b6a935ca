"""The Korean spelling of each keyword of a process's text."""

from mbtlab.core.files.keywords import EXPRESSIONS, SHARED_LINES, Keywords, opening

KEYWORDS = (
    opening({"프로세스": "process", "풀": "pool", "레인": "lane", "입력": "input", "검증": "check"}),
    opening({"메시지 시작": "message start", "타이머 시작": "timer start", "조건 시작": "condition start"}),
    opening({"메시지 종료": "message end", "오류 종료": "error end", "강제종료": "terminate"}),
    opening({"시작": "start", "종료": "end", "태스크": "task", "서브프로세스": "subprocess"}),
    opening({"배타": "xor", "병렬": "and", "포괄": "or", "경합": "race"}),
    opening({"타이머": "timer", "메시지": "message", "조건": "condition", "오류": "error"}),
    opening({"송신": "send", "이벤트": "event", "이동": "goto", "링크": "link"}),
    SHARED_LINES,
    Keywords(
        {"중단대상": "interrupts", "비중단대상": "during", "반복대상": "repeats during"},
        before=r"\s",
        after=r"\s",
        in_line=r"^(timer|message|condition|error)\s",
    ),
    *EXPRESSIONS,
)
