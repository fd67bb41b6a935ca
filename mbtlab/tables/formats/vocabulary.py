"""The words that people use in their own decision tables, in English, Korean and Japanese. Each fills a whole cell."""

import re

from mbtlab.core.files.sheets import REMARKS, RESULTS, ROLES

_RESULTS = rf"{RESULTS}|effects?|(action|result) (steps?|taken|stubs?)|(system|final) (action|response|result)s?"
RESULT = re.compile(rf"(?i)({_RESULTS})( ?[/・] ?({_RESULTS}))?( ?\d+)?( ?[:：].*| ?[(（].*[)）])?")
"""The heading of an action, or of all of them."""

_CONDITIONS = rf"(input |test |입력 ?|入力|前提)?({ROLES['condition']})( stubs?)?|{ROLES['input']}|causes?|원인|原因"
CONDITION = re.compile(rf"(?i)({_CONDITIONS})( ?[/・] ?({_CONDITIONS}))?( ?\d+)?:?")
"""The heading of the conditions."""

SITUATION = re.compile(r"(?i)situation|scenario|case|when|if|상황|시나리오|케이스|경우|状況|シナリオ|ケース|場合")
"""The heading of a column in which each cell is a whole condition."""

VERDICT_TITLE = re.compile(r"판정|판단|분기|判定|判断|分岐")
"""Those words of `RULES_TITLE` that are seldom about anything but a decision."""

RULES_TITLE = re.compile(
    r"(?i)\b(rules|policy|decision|routing|matrix)\b|규칙|정책|매트릭스|ルール|規則|ポリシー|マトリ|優先順"
    rf"|{VERDICT_TITLE.pattern}"
)
"""Looked for anywhere in a table's own heading or caption. It says less than "decision table" does."""

ITEM = re.compile(
    r"(?i)(item|term|aspect|step|field|input|output|topic)s?|항목|용어|단계|필드|項目|用語|手順|観点|フィールド"
)
"""The first heading of a glossary, a procedure or a form."""

CONTENT = re.compile(r"(?i)contents?|details?|values?|status|내용|값|상태|内容|値|状態")
"""Beside `Condition`, it heads a checklist, or says what each condition is."""

OPTION = re.compile(r"(?i)(option|alternative|candidate|approach|criteri(on|a))s?|대안|후보|옵션|案|候補|選択肢")
"""The first heading of a table that weighs options, which is also called a decision matrix."""

ORDER = re.compile(r"(?i)priority|order|우선 ?순위|순위|순서|優先(度|順位?)|(評価|判定)?順[位序番]?")
"""The heading of a column that ranks the rules."""

_RULES = (
    r"rule|tc|case|test( ?case)?|scenario|pattern|combination"
    r"|규칙|룰|(테스트 ?)?케이스|시나리오|패턴|ルール|規則|(テスト)?ケース|シナリオ|パターン"
)
RULE_NAME = re.compile(rf"(?i)({_RULES}|r|t|dt|#|no\.?)?[ _#-]*\d+|[①-⑳]|(?-i:[A-Z]{{2,}})(-[A-Z]+)*(-\d+)+")
RULE_HEADING = re.compile(
    r"(?i)#|no\.?|id|번호|番号|項番"
    r"|(rules?|case|tests?( ?case)?|tc|규칙|(테스트 ?)?케이스|ルール|規則|(テスト)?ケース|パターン)"
    r"( ?(id|#|no\.?|번호|番号))?"
)
"""What stands above the names of the rules."""

CORNER = re.compile(rf"(?i)({_CONDITIONS})( ?([\\＼/／&・]|and) ?.+)?:?")
"""Above the names of the conditions, and beside those of the rules: `Conditions`, or `条件 \\ ケース`."""

LIKE_A_RESULT = re.compile(
    r"(?i)result|outcome|action|decision|response|behaviou?r|conclusion|expected|verdict|output"
    r"|결과|결정|판정|동작|처리|조치|응답|출력|結果|決定|判定|動作|処理|挙動|振る舞い|対応|期待|出力"
)
"""Looked for anywhere in a heading, where something else shows the table to have rules."""

REMARK = re.compile(
    rf"{REMARKS.pattern}|(rationale|explanation|근거|根拠)( ?[(（].*[)）])?|examples?|예시|(主な|具体)?例"
    r"|actual results?|실제 ?결과|実際の結果"
)
"""The heading of a column that is only for people."""

ANSWER = re.compile(r"(?i)(.* )?(있음|없음|유효|무효|on|off|valid|invalid)|.*(あり|なし|有り|無し)|[有無]効?")
"""One of two values that are as good as yes and no."""

EITHER = re.compile(
    r"(?i)[(（]?(don[’']?t[ -]care|d/c|irrelevant|무관|무엇이든|어떤 값이든|(상관|관계) ?없음"
    r"|不問|問わない|問わず|どちらでも(よい|良い|可)?)[)）]?|\((any|불필요|不要)\)|_"
)
"""It leaves a condition open."""

EITHER_ANSWER = ("dc", "any", "任意")
"""Among yes and no, these leave it open too. Among other words they may be values."""

NO_VALUE = re.compile(r"(?i)null|blank|empty|missing|unknown|미입력|공백|未入力|空欄?|不明")
"""A third answer, beside yes and no."""

STATE = re.compile(r"(?i)state|status|상태|状態|^from\b|^source\b")
"""Looked for anywhere in the corner of a table, which may then be a machine's."""
