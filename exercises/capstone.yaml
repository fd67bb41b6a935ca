title: "Capstone: the parcel locker"
lesson: 13-capstone
order: 1
minutes: 60
intro: |
  > **From the product owner**
  >
  > Here is how one compartment of the new locker works. Its display shows **Empty**, **Waiting**, **Payment**, **Open**,
  > **Blocked** or **Expired**, and the `fee` that is due.
  >
  > It starts Empty. When the courier has put a parcel in (`deposit`), it is Waiting. The customer types a code
  > (`enter_code`). With the right code the door opens, unless there is a storage fee. Then we ask for Payment first,
  > and open after `pay`. The customer can also `cancel` and come back later. After `close_door` it is Empty again.
  >
  > Storage is free for the first two days. After that it costs 3, and after a week 8. Members get a better deal.
  >
  > We allow three wrong codes. A Blocked locker is Waiting again once support sends `unblock`.
  >
  > A parcel that nobody collects does `expire`, and the courier will `take_back` the parcel, which leaves it Empty.

  **The test rig** can cause each of the eight events at any time. It passes `enter_code` three inputs: `correct` and
  `member` (yes or no), and `days` (0 to 14, how long the parcel has been there). After each step it reads the state and
  `fee`, which is 0 except in Payment.
parts:
  questions:
    kind: interview
    title: Ask the author
    points: 3
    prompt: |
      The note leaves five things open. Ask about each, one short question at a time. Asking costs nothing. The author's
      replies are stored, and are picked by the key words in your question, which may be in English, Korean or Japanese.
    hints:
      - Try to fill in a decision table for the fee, and every cell of the state table. Ask wherever you have to guess.
      - Look hard at each number in the note, and at anything that has to be counted.
    words:
      - >-
        \b(a|about|actually|after|again|all|allowed|already|also|always|an|and|any|are|as|at|be|been|before|being|but|by|can|can't|could|did|do|does|doesn't|each|even|ever|every|exact|exactly|for|from|gets?|go|goes|happens?|has|have|how|i|if|in|into|is|isn't|it|it's|its|just|many|may|me|means?|meant|much|must|no|not|of|on|once|one|only|or|please|really|should|so|some|someone|still|tell|than|that|the|their|them|then|there|they|this|to|until|up|was|we|were|what|what's|when|where|which|while|who|will|with|would|you|your)\b
      - '\b(locker|compartment|customer|parcel|user|person|people|state|system|possible)'
      - '(?<![가-힣])(어떻|어떤|언제|어디|무엇|무슨|뭐|몇|정확|되|됩|돼|하나|합니|하면|있|없|수|경우|때|후|뒤|다시|인가|입니|가나|보관|택배|소포|고객|사용자|상태|중|동안|가능|그|이후|전)'
      - '何|場合|時|後|前|正確|客|荷物|状態|中|可能|ロッカー|内容|教'
    replies:
      - gap: how long wrong codes are remembered
        question: When does the count of wrong codes start again?
        words: ['\b(code|three|right|correct|success|unblock|block|cancel|new|next|need|expire|between|over|start|number|enter|typ)', '비밀|코드|번호|입력|맞|올바|차단|해제|취소|새|번|コード|番号|入力|正|解除|回|ブロック']
        cues:
          - 'count|wrong|incorrect|fail|\btr(y|ies)\b|attempt|mistake|횟수|틀|실패|오류|回数|間違|失敗'
          - '\b(reset|clear|afresh|restart|zero|forg|remember|row|consecutive|total|keep|kept|carr|still count|add up|next (parcel|customer)|new parcel|start\w* (again|over)|back to 0|after (a |the )?(right|correct|unblock|cancel))|초기화|리셋|연속|누적|유지|リセット|連続|累計|戻'
        text: The count starts afresh after a right code, after `unblock`, and with each new parcel. So it is wrong codes in a row that count.
      - gap: the states in which time can run out
        question: In which states can a parcel expire?
        words: ['\b(wait|block|pay|open|door|during|day|long|time|depend|decide)', '대기|차단|결제|문|열|며칠|待|切|支払|日|ブロック|ドア']
        cues: ['expir|uncollected|(nobody|never|not) collect|time ?out|runs? out|만료|기한|期限']
        text: >-
          A parcel can expire while the locker is Waiting or Blocked, but not while a customer is paying or the door is open.
          Head office decides when, so it does not depend on `days`.
      - gap: the deal that some customers get
        question: What do members pay?
        words: ['\b(pay|fee|price|cost|charge|free|better|cheap|less|storage|week|day|first|benefit|non|big)', '요금|얼마|혜택|무료|내|받|料金|特典|無料|支払|払']
        cues: ['\bmember|\bdeal|discount|회원|멤버|할인|会員|メンバー|割引']
        text: Members pay nothing for the first week, which is up to day 7. After that they pay 3 instead of 8.
      - question: Does a blocked locker take a code?
        words: ['\b(right|correct|wrong|enter|typ|accept|take|refuse|open|work|tr[iy])', '입력|맞|올바|열|받|入力|正|開']
        cues:
          - 'code|번호|코드|コード|番号'
          - '(while|when|if|in|during|once)( it| the locker)?( is|.s)? (blocked|payment|open|empty|expired)|blocked locker (accept|take|refuse|open)|차단(된|됨| 중| 상태)|ブロック中'
        text: Codes are taken only while it is Waiting. A Blocked locker refuses every code, even the right one.
      - gap: the exact moment of blocking
        question: Does the third wrong code block it, or the fourth?
        words: ['\b(code|three|third|four|first|second|two|rd|th|enter|typ|time|allow|limit|become|row|number|next|last|fail|block)', '비밀|코드|번호|번|세|네|입력|コード|番号|入力|回|三|四']
        cues: ['wrong|incorrect|bad code|\btries|attempts?\b|three code|(?<!un)block\w*\b(?<!blocked)|(get|become|when is it|when is the locker)s? blocked|\block(s|ed)\b|틀|잘못|몇 번|차단|잠기|間違|回目|何回|ブロック']
        text: The first two wrong codes leave it Waiting. The third in a row blocks it.
      - gap: the days on which the fee changes
        question: On which days does the fee change?
        words: ['\b(fee|price|cost|charge|free|pay|storage|first|two|third|three|seven|eight|th|rd|nd|count|includ|per|start|change|whole|total|last|appl)', '요금|무료|얼마|포함|부터|일|이면|料金|無料|含|目|間|以']
        cues: ['week|\bdays?\b|\b[278]\b|seventh|second|how long|주일|일째|[0-9]일|이틀|며칠|보관일수|[0-9二何]日|週']
        text: >-
          With `days` at 0, 1 or 2 it is free. From 3 to 7 it is 3, and "after a week" means from day 8. The fee is for the
          whole stay, and not for each day.
      - question: What happens after a cancel?
        words: ['\b(door|open|pay|fee|remember|keep|kept|back|later|come|wait|code|same|stay|work|out|return)', '결제|요금|支払|料金|戻']
        cues: ['cancel|취소|キャンセル']
        text: A customer can `cancel` only in Payment, and it is then Waiting again. The next right code works the fee out afresh.
      - question: What does the fee depend on?
        words: ['\b(depend|work|out|calculat|comput|decid|storage|due)', '계산|計算']
        cues: ['fee|price|cost|charge|how much|요금|보관료|얼마|料金|いくら']
        text: The fee depends on `days` and `member` alone, and is worked out when the right code is typed. Which case do you mean?
      - question: What if an event comes at another time?
        words: ['\b(empty|wait|open|block|expired|close|courier|support|send|come|time|wrong|another|note)', '문|열|비어']
        cues: ['other|else|invalid|unexpected|not (mention|list|say)|refus|ignor|twice|already|deposit|door|take.back|\bpay|unblock|event|거부|거절|결제|넣기|문닫기|회수|차단해제|拒否|支払']
        text: Each event works only where my note, or one of my answers, says so. Anywhere else it is refused, and changes nothing.
  notations:
    kind: choice
    title: Choose the notations
    points: 2
    prompt: Which notation suits each part best?
    options: [state machine, decision table, process]
    items:
      compartment: What the compartment accepts, and when
      fee: What storage costs
    hints:
      - For each, ask whether the answer depends on what happened before.
  model:
    kind: model
    title: Model it
    points: 3
    start: |
      states: Empty, Waiting, Payment, Open, Blocked, Expired
      var fee: 0..8 = 0
      input correct: bool
      Empty --> Waiting : deposit
    prompt: |
      Draw the state machine, with no lint errors. Use the names of the note, and keep what is due in the variable `fee`.
      You can work the fee out in guards, from the inputs `days` and `member`. Or read it from one whole-number input, such as `price`, and let a
      table supply that in the workbench below, as in lesson 13.
    roles: {Empty: null, Waiting: null, Payment: null, Open: null, Blocked: null, Expired: null}
    inputs: {correct: bool, member: bool, days: 0..14}
    scenarios:
      - says: A parcel that nobody collects goes back.
        steps: deposit, expire, take_back
        ends: Empty
      - says: The third wrong code blocks the locker.
        steps: deposit, enter_code(correct=false), enter_code(correct=false), enter_code(correct=false)
        ends: Blocked
      - says: A blocked locker can expire.
        steps: deposit, enter_code(correct=false), enter_code(correct=false), enter_code(correct=false), expire
        ends: Expired
    hints:
      - "Count wrong codes in a variable, since the display has no state for them: `var wrong: 0..2 = 0`."
      - Waiting needs four arrows for `enter_code`. The code is right with no fee, right with a fee, wrong, or wrong for the last time.
  tests:
    kind: trial
    title: Catch the faults
    points: 12
    system: locker
    at_most: 300
    prompt: |
      Write tests with at most **300** steps in all. They run on ten copies of the locker, which have one hidden fault each,
      and you score for each fault that they catch. They also run on the right locker. A test that fails there is a false
      alarm, and costs half the points.

      The workbench below this form generates tests from your model, and puts them in this box. You can also type a test
      here. After each `->`, say what you expect:
      `deposit -> Waiting, enter_code(correct=true, days=3, member=false) -> Payment(fee=3), deposit -> refused in Payment`
    hints:
      - No single criterion catches all ten. Name several in the workbench, one for each risk, as in lesson 13.
      - The rig cannot see your counter. To learn whether the code has reset its own, a test must go on and type wrong codes.
