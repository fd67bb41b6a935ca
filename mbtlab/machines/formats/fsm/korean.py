"""The Korean spelling of each keyword of `.fsm` text."""

from mbtlab.core.files.keywords import EXPRESSIONS, SHARED_LINES, Keywords, opening

KEYWORDS = (
    # `상태:`, `초기:` and `최종:` need no respelling, since the reader knows them, as it does their Japanese.
    Keywords(
        {"시작": "initial", "종료": "final", "숨김": "hidden", "내부": "internal"}, before="^", after=r"\s*:[^/\[]*$"
    ),
    opening({"상태기계": "machine", "변수": "var", "입력": "input", "상수": "const", "가정": "assume"}),
    opening({"불변식": "invariant", "우선순위": "priority", "택일": "either"}),
    Keywords({"상태": "state"}, before="^", after=r"\s[^:→]*$", in_line=r"^(?!.*->)"),
    opening({"거부": "reject"}, before=r"^(?:[A-Za-z]+\d+\s+)?"),
    SHARED_LINES,
    Keywords({"진입시": "entry", "이탈시": "exit"}, before=r":\s*", after=r"\s*/"),
    Keywords({"돌려줌": "return", "일으킴": "raise"}, before=r"[/;]\s*", after=r"\s+[^\s\];]"),
    Keywords(
        {"선택": "choice", "포크": "fork", "조인": "join", "이력": "history", "병렬": "parallel"},
        before=r"^state\s.*<<\s*",
        after=r"\*?\s*>>",
    ),
    Keywords({"현재상태": "In"}, after=r"\("),
    *EXPRESSIONS,
)
