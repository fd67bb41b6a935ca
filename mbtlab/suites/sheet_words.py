"""The words in which people head and fill a sheet of test cases, in English, Korean and Japanese."""

import re
import unicodedata
from collections.abc import Iterable

from mbtlab.core.testing.results import Result

# Headings are matched as `squeezed` gives them. Of the ids, an earlier pattern wins.
_CASE = (
    "test|tc|case|testcase|scenario|테스트|케이스|테스트케이스|시험|시나리오|テスト|ケース|テストケース|試験|シナリオ"
)
_NUMBER = "id|no|#|number|번호|아이디|番号"
IDS = (
    re.compile(rf"({_CASE}|항목|項目|(テスト|試験)項目)({_NUMBER})"),
    re.compile("test|tc|id"),
    re.compile(rf"({_CASE})(name|title|명|이름|名)?|title|name|제목|(테스트|시험)항목|(テスト|試験)項目|件名"),
    re.compile(rf"{_NUMBER}|項番"),
)
STEP = re.compile(rf"(test|테스트|テスト)?(steps?|단계|스텝|순서|절차|ステップ|手順|順序)({_NUMBER})?|seq|순번")
EVENT = re.compile(
    r"(test|user|step|테스트|시험|수행|사용자|실행|テスト|試験|操作|実施|実行)?"
    r"(events?|actions?|operations?|steps?|procedures?|triggers?|commands?|when|description"
    r"|이벤트|동작|행동|행위|액션|조작|절차|단계|스텝|내용|イベント|操作|動作|アクション|手順|ステップ|内容)"
    r"(description|details?|내용|설명|内容)?"
)
INPUTS = re.compile(
    r"(test|테스트|テスト)?(inputs?|data|parameters?|arguments?|입력|데이터|入力|データ|パラメータ)"
    r"(data|values?|값|데이터|値|データ)?"
)
EXPECTED = re.compile(
    r"(expect|기대|예상|期待|想定|予想).*|then|(next|target|end)state|다음상태|次の?状態|確認(内容|事項)"
)
RESULT = re.compile(
    r".*(results?|status|verdict|outcome|결과|판정|여부|結果|判定|合否)\d*|pass(ed)?fail(ed)?|pf|okng|actual"
)
NOTES = re.compile(r"notes?|comments?|remarks?|memo|defects?|bugs?(id)?|비고|메모|의견|결함|備考|メモ|コメント|不具合")

_RESULTS = {
    Result.PASSED: "pass passed passes p ok okay o success successful succeeded good yes y true ○ ◯ 〇 ◎ ⭕ ✓ ✔ ☑ ✅ "
    "합격 성공 통과 정상 적합 合格 成功 正常 合 良 可 問題なし",  # not a message
    Result.FAILED: "fail failed fails failure f ng nok notok notpassed ko x no n error bug × ✕ ✖ ✗ ✘ ❌ "
    "불합격 실패 불통과 미통과 오류 비정상 부적합 不合格 失敗 異常 否 不可",  # not a message
    Result.BLOCKED: "blocked block b skip skipped na hold onhold △ 보류 차단 차단됨 블록 블럭 불가 진행불가 해당없음 "
    "保留 ブロック スキップ 対象外 実施不可",  # not a message
    Result.NOT_RUN: "notrun norun nottested notexecuted untested nt todo pending "
    "미실시 미수행 미실행 미진행 대기 未実施 未実行 未",  # not a message
}
_RESULT_OF = {word: result for result, words in _RESULTS.items() for word in words.split()}
_BLANK = re.compile(r"[-–—―ー\s]*")
_REMARK = re.compile(r"[(:,;]| [-–—] | #")
"""What may stand between a result and a remark, as in `NG (bug 12)`."""
REFUSAL = re.compile(r"(?i)\b(refus|reject|den(y|ied))|거부|거절|拒否|拒絶")
_NEGATION = re.compile(
    r"(?i)\b(not|no|never|without|cannot|twice|times)\b|n't|않|없|아니|(^|\s)[안못]\s|ない|ません|ずに|\d ?[번회回]"
)
"""With these, a sentence may mean anything but the name that it holds."""


def squeezed(text: str) -> str:
    """Without case, spaces and the signs that people put between words."""
    return re.sub(r"[\s_./*:!。\ufe0f-]+", "", unicodedata.normalize("NFKC", text).casefold())


def heading_of(cell: str) -> str:
    """`Result (OK/NG)` is `result`."""
    return squeezed(re.sub(r"(?<=\S)\s*[(（\[].*", "", cell))


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell))


def result_of(cell: str) -> Result | None:
    """None for a blank cell."""
    if is_blank(cell):
        return None
    word, *remarks = (squeezed(part.strip(")")) for part in _REMARK.split(unicodedata.normalize("NFKC", cell)))
    result = _RESULT_OF.get(word, Result.UNCLEAR)
    contradicts = any(_RESULT_OF.get(remark, result) is not result for remark in remarks)
    return Result.UNCLEAR if contradicts else result


class Names:
    """Finds a model's events or states in people's words."""

    def __init__(self, names: Iterable[str]) -> None:
        self._names = {str(name) for name in names}
        self._by_spelling: dict[str, list[str]] = {}
        for name in sorted(self._names):
            self._by_spelling.setdefault(squeezed(name), []).append(name)

    def spelt(self, text: str) -> str | None:
        """The name that this is, but for case and spacing."""
        if text in self._names:
            return str(text)
        alike = self._by_spelling.get(squeezed(text), [])
        return alike[0] if len(alike) == 1 else None

    def within(self, sentence: str) -> str | None:
        """The one name that a sentence holds, as `Click the pay button` holds `pay`."""
        words = sentence.casefold().replace("_", " ")
        spellings = {name: name.casefold().replace("_", " ") for name in self._names if len(name) > 1}
        held = [name for name, spelling in spellings.items() if spelling in words and _has_word(words, spelling)]
        if not held:
            return None
        # `pay` within `pay later` is no second name.
        longest = max(held, key=len)
        rest = words.replace(spellings[longest], " ", 1)
        if _NEGATION.search(rest) or any(_has_word(rest, spellings[name]) for name in held):
            return None
        return longest


def _has_word(text: str, word: str) -> bool:
    """Korean and Japanese attach their particles, so only Latin letters and digits make it part of another word."""
    return bool(re.search(rf"(?<![a-z0-9가-힣]){re.escape(word)}(?![a-z0-9])", text))


def says_refusal(sentence: str) -> bool:
    return bool(REFUSAL.search(sentence)) and not _NEGATION.search(sentence)
