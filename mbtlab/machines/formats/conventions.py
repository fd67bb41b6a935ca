"""The words that people use in tables of states, in English, Korean and Japanese. This is data, and nothing else.

Each pattern is matched against a whole cell. A word counts only where the table does not use it as a state's name.
"""

import re

STATE_WORD = "state|status|상태|状態|ステータス|ステート"
_EVENT_WORD = "event|trigger|command|이벤트|트리거|명령|イベント|トリガー?|コマンド"
PLACE_WORD = f"{STATE_WORD}|stage|phase|mode|screen|단계|화면|フェーズ|モード|画面"
"""After a word such as `next`, these mean a state too."""
# For each role of a column, its headings in lower case and without spaces or punctuation.
HEADINGS = {
    "target": rf"(to|target|dest|dst|destination|ns|(next|new|end|finish|after|resulting)"
    rf"|다음|도착|목표|(전이|전환|변경|이)?후|次の?|遷移[先後]の?|(変更|操作|実行|処理)後の?)({PLACE_WORD})?"
    rf"|(result|expected(next)?|결과|대상|변경|전이|전환|기대|結果|新しい|事後|終了|期待(する|される)?)({STATE_WORD})"
    rf"|(allowed|valid|possible)?next(({STATE_WORD})(e?s)?)?"
    r"|(allowed|valid)(transitions?(to)?|targets?|to)|cantransitionto"
    rf"|(전이|전환|변경)가능한?({STATE_WORD})?|(허용|가능한)(되는)?(전이|다음상태)|遷移可能(先|な?(次の?)?({STATE_WORD}))",
    "source": rf"(from|source|src|origin|curr?|current|present|[cp]s|start|initial|old|before|previous"
    rf"|현재|시작|출발|이전|(전이|전환|변경)?전|現在?の?|今の|遷移[元前]の?|(変更|操作|実行|処理)前の?)({PLACE_WORD})?"
    rf"|(기존|元の?|前の?|事前|開始)?({STATE_WORD})",
    "event": r"(event|trigger|input|stimulus|on|command|이벤트|입력|트리거|명령|사건|계기"
    r"|イベント|入力|トリガー?|契機|きっかけ|操作|事象|要因|コマンド)s?"
    r"(name|type|명|名|種別)?|triggeredby|(遷移|전이)(uc|契機|イベント|トリガー?|이벤트|트리거)",
    "guard": r"(guard|(pre)?condition|가드|(전이|사전)?조건|ガード|(遷移|事前)?条件)+s?",
    "action": r"(action|output|effect|액션|동작|출력|アクション|動作|出力)s?",
    "id": r"id|no|#|transition(id)?|번호|전이|番号|遷移",
    "priority": r"priority|prio|우선순위|優先(度|順位)",
    "owner": r"entity|aggregate|(state)?machine|statemodel|엔티티|상태모델|エンティティ|状態モデル",
    "verdict": r"(is)?(allowed|valid|permitted|ok)|(허용|가능)(여부)?|(遷移)?可否|許可",
}
LIKE_EVENTS = (
    re.compile(
        r"(?i)^(?!who\b).*(trigger|event|트리거|이벤트|トリガ|イベント|契機|操作)(?!ー? ?(者|主体|주체|画面|화면))"
    ),
    re.compile(
        r"(?i)scenario|method|operation|\bwhen\b|(\baction|액션|アクション)( name|명|名)?( ?[(（].*)?$"
        r"|use ?case|\bUC\b|유스케이스|ユースケース|시나리오|메[서소]드|행위(?!자)|시점|メソッド|タイミング"
    ),
)
"""Looked for anywhere in a heading, the surer first, if no column is headed as that of the events."""
LIKE_AN_ACTOR = re.compile(
    r"(?i)\b(actor|role|who|by)\b|행위자|주체|권한|역할|담당|実行者|操作者|主体|権限|ロール|担当"
)
"""Looked for anywhere in a heading, whose column then holds no events."""
LIKE_A_WAY_IN = re.compile(r"(?i)\bent(ry|er)|previous|진입|이전|入口|突入|前の")
"""The same, for a column that says how a state is entered."""
LIKE_A_GUARD = re.compile(r"(?i)condition|guard|조건|条件")
"""Looked for anywhere in a heading, if no column is headed as that of the guards, and rows need one to differ."""
LIKE_GOING = re.compile(
    r"(?i)\bto\b|next|transition|target|allowed|requested|전이|전환|다음|이동|목표|대상|허용|요청|遷移|次|先|移行|許可|変更"
)
"""Looked for anywhere in the heading of a column of states, which are then the next ones."""
LIKE_A_HEADING = re.compile(
    rf"(?i)\b(test|case|steps?|expected|actual|result|description|legend)\b|^(({STATE_WORD})s?|{_EVENT_WORD})\b"
    r"|테스트|기대|결과|설명|범례|テスト|期待|結果|説明|凡例"
)
"""Looked for anywhere in the cells of a row, which may then start another table on the sheet."""
LIKE_ENDPOINTS = {
    "target": re.compile(
        r"(?i)transitions? to|next stat"
        r"|(다음|이후|전[이환] ?(후|대상|가능)) ?상태|이동 ?(화면|대상)|遷移[先後]|次の?状態"
    ),
    "source": re.compile(r"(?i)current stat|\bfrom$|(현재|이전|전[이환] ?전) ?상태|遷移[元前]|現在の?状態"),
}
"""Looked for anywhere in a heading, if only one of the two has a column."""
FORBIDDING = re.compile(
    r"(?i)(invalid|illegal|forbidden|disallowed|prohibited|rejected|blocked|unsupported|impossible)"
    r" (state |status )?transition|transitions? (that are )?not (allowed|permitted)"
    r"|(금지|불가능?|불허|불법|비허용|차단|거부|잘못|(허용[되하]지|유효하지) 않[는은])(되는|[된한])? ?(상태 ?)?전[이환]"
    r"|(禁止|不正|無効|異常|不許可|不可能?|拒否|(許可|許容)(され|し)ない|できない)(な|の|する|される|された)?"
    r"(状態|ステータス)?遷移|전[이환] ?(금지|불가)|遷移(禁止|不可)"
)
"""In the heading of a section whose rows are what must not happen."""
ALLOWING = re.compile(
    r"(?i)\b(valid|legal|(?<!not )allowed)\b|(?<!비)허용(?![되하]지)|(?<!不)(許可|可能)(?!されない|しない)|正常|有効"
)
"""In such a heading, it shows that there are both kinds of row."""
ABOUT_STATES = re.compile(rf"(?i){STATE_WORD}|transition|life ?cycle|전이|遷移")
"""Looked for anywhere in a heading."""
CURRENT = re.compile(r"(?i)current\b|현재|現在")
"""At the start of a state table's corner, it is as good as the word for a state."""
ABOUT_MOVES = re.compile(r"(?i)transition|state machine|전이|상태 ?(전환|머신)|遷移|ステートマシン")
"""Looked for anywhere in the title of a table, which is then expected to be a machine."""
ABOUT_MACHINES = re.compile(rf"{ABOUT_STATES.pattern}|(?<![a-z])(fsm|stm|dfa)(?![a-z])|automat")
"""Looked for anywhere in the name of a sheet or its file, and along its edges."""
TRANSITIONS = re.compile(
    rf"(?i)((\w+ )?({STATE_WORD})? ?(transitions?|전이|전환|遷移)|({STATE_WORD}) ?の?(change|변화|변경|変化|変更))"
    r"( ?[(（].*[)）])?|from ?-> ?to"
)
"""The heading of a column with cells like `Draft → Sent`."""
ABOUT_WAYS_OUT = re.compile(r"(?i)transition|next|exit|leave|trigger|전이|전환|다음|이탈|트리거|遷移|次|トリガ")
"""Looked for anywhere in the heading of a column that says how each state is left."""
ABOUT_PARTS = re.compile(
    r"(?i)depend|relation|import|integration|wiring|migrat|의존|연동|관계|호출|依存|連携|関係|関連|接続|呼び出し"
)
"""Looked for anywhere in the heading of a section, whose `From` and `To` are then parts of a system."""
STATES_AND_EVENTS = re.compile(
    rf"(?i)(?P<states_first>.*({STATE_WORD}|current|현재|現在).*[\\＼/／].*({_EVENT_WORD}).*)"
    rf"|.*({_EVENT_WORD}).*[\\＼/／].*({STATE_WORD}).*|({_EVENT_WORD})s?"
)
"""The corner of a state table, which names first what runs down the side."""
FROM_AND_TO = re.compile(
    r"(?i)(from|current|현재|이전|遷移[元前]|現在).*[\\＼/／→].*(to|next|new|target|다음|이후|목표|변경|遷移[先後]|変更|次).*"
)
"""The corner of a matrix that has states both down the side and along the top."""

# What a cell may say in place of a target.
BLANK = re.compile(r"(?i)[-–—―−ー－×✕xX/._]?|[×✕xX] ?[(（].*[)）]|[(（][-–—―−ー－][)）]|n/?a|-+|불가|不可|N\.A\.")
REFUSAL = re.compile(r"(?i)(⊘ ?)?(reject(ed)?|refused?|invalid|거부|拒否)|⊘")
FAILURE = re.compile(
    r"[❌🚫⛔✗×].*\w.*|(HTTP ?)?4\d\d( .+)|(?i:error|에러|오류|エラー) ?[(（]?4\d\d\b.*"
    r"|\w+Exception\b.*|Err\(.*|[Tt]hrows? .+"
    r"|(예외|에러|오류) ?(발생|반환|응답).*|예외 ?[(（].*|例外(発生|をスロー).*|エラー(を返す|返却|応答).*"
)
"""A refusal in words that no state is called by."""
ERROR = re.compile(
    r"(?i)[(（]?(err(or)?|illegal|not allowed|ng"
    r"|에러|오류|예외|금지|エラー|例外|禁止|無効|❌)[)）]?( ?[(（:：].*)?|" + FAILURE.pattern
)
STAYS = re.compile(
    r"(?i)[(（](self|same|stay)[,;:] .*[)）]"
    r"|[(（][^()（）]*(message|메시지|メッセージ)( ?(shown|표시|表示))?[)）]"
    r"|(same|current) (page|screen)|(현재|같은|동일) ?(페이지|화면)( ?유지)?|(現在の|同じ|同一)(ページ|画面)"
    r"|[(（]?(ignored?|stay|same( state)?|no change|unchanged|no-?op|nop|self|자기 ?자신"
    r"|무시|(현재? ?)?(상태 ?)?유지|(상태 ?)?(변화|변경) ?없음|불변|그대로|동일( ?상태)?|같은 ?상태"
    r"|無視|(現状|状態)?維持|(状態)?(変化|変更|遷移)(なし|無し|しない)|そのまま|同じ(状態)?|同一状態|不変|自己遷移)[)）]?"
)
KEEPING = re.compile(r"유지|그대로|維持|保持|そのまま|変わら")
"""Looked for anywhere in a sentence under `to` that names no state."""
END = re.compile(
    r"(?i)(none|なし|없음|[-–—])? ?[(（](end|none|terminal|final|deleted"
    r"|종료|최종|종결|터미널|없음|삭제|終了|終端|最終|なし|削除|消滅)( ?(state|상태|状態))?( ?[-–—,:;、].*)?[)）]"
    r"|[(（][^()（）]*(deleted|removed|삭제|削除)[^()（）]*[)）]"
    r"|◉|(?-i:[Tt]erminal|([Tt]erminal|[Ff]inal|[Ee]nd) state)|(최종|종료|종결|종단) ?상태|(終端|最終|終了)状態|終端"
)

# What a cell may say in place of a source.
START = re.compile(
    r"(?i)\[\*]|[-–—−ー－●∅]|n/a|(?-i:null|NULL)|なし|없음|新規作成|(신규|최초) ?생성"
    r"|[(（\[](none|null|new|start|init(ial)?|created?"
    r"|없음|신규|생성|등록|시작|초기|최초|なし|新規|作成|登録|開始|初期)( ?(state|상태|생성|시|状態|作成|時))*[)）\]]"
)
ASIDE = re.compile(r"[(（][^()（）]+[)）]")
"""In the first row, any words in brackets are the start too."""
ANY_STATE = re.compile(
    rf"(?i)[(（]?(\*|(any|all|every)( ({PLACE_WORD})s?)?"
    rf"|(모든|어떤|어느|임의의?|전체?) ?({PLACE_WORD})(든|에서든|에서나)?|전체|임의|모두"
    rf"|(全て|すべて|任意|どの)の?({PLACE_WORD})|(全て?|すべて|任意|いずれか?|どの)の?({STATE_WORD})?(でも|からでも)?)[)）]?"
)
ANY_LIVE_STATE = re.compile(
    r"(?i)[(（]?((any|all) \(?)?(non-?(terminal|final)|(?<=[ (])(active|other|open|live))\)?( states?)?[)）]?"
    r"|[(（]?((any|all|every) [\w -]+ states?|(모든|임의의) [\w ]+ 상태|(任意|全て|すべて)の\w+状態)[)）]?"
    r"|(任意の|全ての?|すべての)?(非終端|非終了|未完了の|進行中の|その他の)(状態|ステータス)|非終端"
    r"|(終端|終了|完了)(状態)?(でない|以外の)(任意の|すべての|全ての)?状態|종료되지 않은( 모든)? 상태"
    r"|그 ?외|それ以外|上記以外|(모든 )?(비종료|비종결|비종단|비터미널|활성|그 ?외|나머지)( 모든)? ?상태"
)
ALL_BUT = re.compile(
    r"(?i)(?:any|all|\*)(?: states?)? \(?(?:except |but |other than |excluding |non-)(?P<before>[^()]+)\)?"
    r"|(?:(?:\*|모든 상태|전체|全状態|任意) ?[(（])?(?P<after>[^(（]+?) ?(?:以外|を除く|이?외|[을를]? ?제외한?)"
    r"(?:の?(?:全て?|すべて|任意)?の?(?:状態)?| ?(?:모든 |다른 |전체 ?)?(?:상태)?)[)）]?"
)
STATUS_CODE = re.compile(r"[45]\d\d")
"""In a state table that has no such state, it is a refusal."""
FAMILY = re.compile(r"(?i)(?:(?:any|all|모든|任意の) ?\*?|\*)(?P<ending>_\w+)|(?P<beginning>\w+[_.])\*")
"""`*_PENDING`, for each state whose name ends so."""
BACK = re.compile(
    r"(?i)[(（]?((back|returns?) to (the )?)?(previous|prior|original|직전|이전|원래|直前の?|元の|前の)"
    r" ?(state|status|상태|状態)(へ|[にへ]戻る|로( 복귀)?)?[)）]?"
)
"""Under `to`, it is whichever state was left for this one."""
NEGATION = re.compile(r"(?<![예해])외|아[닌님니]|없|비(?=[A-Za-z])|이[전후]|以[外前降]|より[前後]|除|非|ない|なし|未")
"""Looked for in the words around a state's name, which then do not mean that state."""
SOMEWHERE = re.compile(r"(?i)(any|others?)( states?)?|기타|그 ?외|その他|それ以外|\?+|tbd|미정|未定")
"""Under `to`, it names no state."""
OTHERWISE = re.compile(r"(?i)[(（<\[]?(else|otherwise|default|그 ?외|それ以外|その他|上記以外)[)）>\]]?")
"""In the place of a guard."""
SOME_STATES = re.compile(
    rf"(?i).+ (({STATE_WORD})s?)|.+[なの]({STATE_WORD})|.+全(画面|状態)"
    r"|(全|全て?の|모든 |all |any )(終端|종단|종료|terminal)"
)
"""Under `from`, it describes states, as `cancellable states` does."""
RANGE = re.compile(r"(?P<first>.+?) ?(?:[~〜～]|\.\.+|…) ?(?P<last>.+)")
"""Under `from`, the states from one to another: `Placed ~ Packed`."""
QUALIFIED = re.compile(r"(?P<name>.+?) (?:\+|&&?|and|AND|かつ) (?P<condition>.+)")
"""Under `from`, a state and a condition on it: `Active + cancelled`."""
ELLIPSIS = re.compile(r"\.{3}|…+|⋮|・・・")
DITTO = re.compile(r'(?i)〃|同上|상동|위와 (동일|같음)|same as above|ditto|"|↑')
DITTO_LEFT = re.compile("同左|좌동")

ARROW = "→|⇒|➡\ufe0f?|-+>"
BOTH_WAYS = "↔|⇔|⇄|<-+>"
LATIN_NAME = r"(?a:[A-Za-z]\w+)"
"""A name such as `PAID`, which stands out among Korean or Japanese words."""
PICTURE = "[\u2600-\u27bf\u2b50\u2b55\u23e9-\u23fa\U0001f300-\U0001faff\ufe0f]"
"""An emoji, such as may adorn a name."""
SEPARATOR = re.compile(r" ?[/／,，、・·|] ?(?:or )?| or | 또는 | ?または ?")
"""Between the states in one cell."""
REMARK = re.compile(r"( ?[(（][^()（）]*[)）]){1,3}$| ?※.*| [-–—] .+")
"""After a state's name."""
AND = re.compile(r" (かつ|且つ) ")
PLUS = re.compile(r" [+＋] ")
OR = re.compile(r" (または|又は|もしくは) ")
"""These join the parts of a guard."""
GOING = re.compile(
    r"(?i)(?:(?:go(?:es)?|moves?|returns?|transitions?|back) to|stays?(?: in)?|remains?(?: in)?) (?P<after>.+)"
    r"|(?P<before>.+?) ?(?:(?:状態)?[にへ](?:遷移|移行|戻る|進む)(?:する)?|へ|のまま"
    r"|(?:상태)?으?로 (?:전이|전환|복귀)(?:한다|됨)?|(?<=[ -~]) 유지)"
)
"""Words around the name of the next state."""
ALLOWED = re.compile(r"(?i)[○◯〇◎●△▲⚠✓✔✅⭕].*|([oy]|yes|ok|true|allowed|가능|허용|可能?|許可)[*\d]*( ?[(（].*)?")
FORBIDDEN = re.compile(r"(?i)[×✕✗❌🚫⛔].*|([-–—−ー－xn]|no|n/a|false|불가능?|금지|不可|禁止)?[*\d]*( ?[(（※].*)?")
"""These two are the marks in a matrix from states to states."""

STRUCK_OUT = re.compile(r"~~.+~~")
MUST_NOT = re.compile(
    r"(?i)([❌🚫🛑⛔✗×] ?|(전이|遷移) ?)(불가|금지|不可|禁止)( ?[(（].*)?"
    r"|[❌🚫🛑⛔✗×] ?(not allowed|forbidden|prohibited|invalid).*"
)
"""In the place of an event. Without a sign, such a word may be an event's name."""
_PROHIBITION = "forbidden|prohibited|not allowed|불가|금지|不可|禁止"
PROHIBITION = re.compile(f"(?i){_PROHIBITION}")
"""Such a word alone."""
BARRED = re.compile(f"(?i).+[(（]({_PROHIBITION})[)）]")
"""An event or a next state, with a remark that it must not be."""
FROZEN = re.compile(r"(변경|変更) ?(불가|금지|不可|禁止)( ?[(（].*)?")
"""The same in a list. On an arrow, it is an event's name."""
NEVER = re.compile(
    r"(?i)(never|invalid|illegal|불가능?|금지|不可|禁止)( ?[(（].*)?"
    r"|(forbidden|disallowed|prohibited|not (allowed|permitted))\b(?!.*\b(if|when|unless|without)\b).*"
    r"|허용(되지|하지) 않[음는].{0,2}|許可(されない|しない)"
)
"""In the place of a condition or an actor, where a word for no needs no sign."""
NONE = re.compile(r"(?i)[(（](none|なし|없음)[)）]")
"""Under `to`, in a row with an event."""
NOWHERE = re.compile(
    r"(?i)[(（]?(.*(不可|禁止|できない|できません|불가능?|금지|할 수 없음)|(遷移|전이) ?(先)?(なし|없음)"
    r"|no (further |more )?transitions?( allowed)?|not allowed|none( .+)?|terminal (?!state$).+)[)）]?"
)
"""Under `to`, in a row with no event."""
NOTHING = re.compile(r"(?i)[(（]?(none|n/a|always|(特に|条件)?(なし|無し)|常に|無条件|(조건 ?)?없음|항상)[)）]?")
"""In the place of a guard or an action."""
OWN_STATE = re.compile(rf"(?i)(current[_ ]?|현재 ?|現在の)?({STATE_WORD}) ?(==?|is|must be) ?(?P<name>.+)")
"""A condition such as `status == PAID`, which may only repeat the row's state."""
DENIED = re.compile(
    r"(?i)[×✕✗❌🚫].*|(x|n|no|ng|false|invalid|not allowed|rejected|prohibited|forbidden"
    r"|불가|금지|무효|不可|禁止|無効)\b.*"
)
"""Under a heading such as `Allowed`."""
VERDICT = re.compile(
    r"(?i)[✅❌⭕🚫○×✓✗]? ?((in)?valid|(not )?allowed|forbidden"
    r"|유효|무효|허용|불가|금지|[有無]効|許可|不可|禁止)( ?[(（].*)?"
)
"""A column that has nothing else says which rows are allowed, whatever heads it."""

LIKE_AN_END = re.compile(
    r"(?i)complet|done|finish|(?<![a-z])end(ed)?(?![a-z])|clos|cancel|abort|reject|fail|error|expir|delet|terminat"
    r"|archiv|refund|succe|완료|종료|취소|거절|거부|반려|실패|오류|만료|삭제|환불|성공"
    r"|完了|終了|取消|キャンセル|中止|却下|失敗|エラー|期限切れ|削除|成功"
)
"""Looked for anywhere in a state's name."""
CALLS_AN_END = re.compile(
    r"(?i)(?<!non-)(?<!non)(?<!not )(?<!not a )\b(terminal|(final|end) states?)\b"
    r"|(?<!비)(종료|최종|종결|종단|터미널) ?상태|(?<!非)(終端|最終状態|終了状態)"
)
"""Looked for anywhere in a line of a page, which then says that the states in it are ends."""

NO_NAMES = (STAYS, END, START, ANY_STATE, ANY_LIVE_STATE, ALL_BUT, DITTO, ELLIPSIS)
"""A state that is called like one of these is written in quotes."""
