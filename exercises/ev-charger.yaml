title: Review and repair the EV charger
lesson: 03-model-quality
order: 1
minutes: 25
intro: |
  A team is about to generate its tests from this model of a charging session, and has asked you to review it.
  `charged` is the energy delivered so far, and `remaining` is the paid time that is left. Both are whole
  numbers, 0 or more, which the tester picks at each step.

  Each arrow is a **transition**, labelled `event [guard]`. It can be taken only when its guard is true. The black dot is
  the start. Hold the model against these **six criteria**, which lesson 3 teaches in full:

  | | Ask | If not, there is |
  |---|---|---|
  | 1 | Can every state be reached from the start? | An **unreachable state** |
  | 2 | Can every state be left, unless it is an intended end? | A **dead end**, with no arrow out, or a **trap**, whose arrows never lead away |
  | 3 | Does an event in a state have just one outcome? | **Nondeterminism**: two arrows can be taken at once, so tests pass or fail by chance |
  | 4 | Of the guards for one state and event, is exactly one true, whatever the values? | An **overlap**, or a **gap** about which the model says nothing |
  | 5 | Can a test see every state, and cause every event? | **Mixed abstraction**: steps inside the code, with nothing to check |
  | 6 | Does the model say which events must be refused? | No **negative transition**, so no test ever tries what is forbidden |
model: |
  machine EV charger
  states: Idle, Authenticating, Charging, Paused, Ended, Settled, Error
  input charged: 0..
  input remaining: 0..

  T1  Idle           --[ tag_card ]----------------> Authenticating
  T2  Authenticating --[ auth_ok ]-----------------> Charging
  T3  Authenticating --[ auth_fail ]---------------> Error
  T4  Charging       --[ pause ]-------------------> Paused
  T5  Paused         --[ resume / remaining > 0 ]--> Charging
  T6  Charging       --[ stop ]--------------------> Ended
  T7  Charging       --[ unplug / charged > 0 ]----> Ended
  T8  Charging       --[ unplug ]------------------> Error
  T9  Ended          --[ settle_ok ]---------------> Settled
  T10 Settled        --[ issue_receipt ]-----------> Settled
shared:
  inputs: {charged: 0.., remaining: 0..}
  aka:
    Idle: [대기, 待機]
    Authenticating: [인증중, 認証中]
    Charging: [충전중, 充電中]
    Paused: [일시정지, 一時停止]
    Ended: [종료, 終了]
    Settled: [정산완료, 精算完了]
    Error: [오류, 에러, エラー]
    tag_card: [카드태그, カードタッチ]
    auth_ok: [인증성공, 認証成功]
    auth_fail: [인증실패, 認証失敗]
    pause: [일시정지요청, 一時停止要求]
    resume: [재개요청, 재개, 再開要求, 再開]
    stop: [종료요청, 終了要求]
    unplug: [케이블분리, ケーブル取り外し]
    settle_ok: [정산성공, 精算成功]
    issue_receipt: [영수증발급, 領収書発行]
    charged: [충전량, 充電量]
    remaining: [잔여시간, 残り時間]
parts:
  defects:
    kind: findings
    title: Find the defects
    points: 5
    prompt: |
      Go through the six criteria without the lint, and write one row for each defect. There are five. Choose its
      *type*; the numbers in the list are those of the criteria. Under *element*, name the state or the transitions at
      fault, such as `Idle` or `T1, T2`. Each defect earns a point, and each false claim costs one.
      Your *why* and *fix* are kept for you and your instructor, and are not scored.
    hints:
      - Look at the arrows that leave Error and Settled, at the guard on the way out of Paused, and at T7 and T8 together.
      - Two defects fall under criterion 2, and one each under 3, 4 and 6. That last one is not drawn anywhere.
  forbidden:
    kind: cell
    title: Pick a cell that must be refused
    points: 1
    gate: It gives one of the defects away, so finish part 1 first.
    prompt: |
      This is the same model as a state table. Click one blank cell whose event the charger **must** refuse,
      because accepting it would do harm.
    hints:
      - Look for an event that would give out energy, or take money, at the wrong moment.
      - Some cells are blank because behaviour is missing, and refusing those would be wrong. Ask what a dishonest driver would try.
  repair:
    kind: model
    title: Repair the model
    points: 6
    gate: Its live lint shows the defects, so finish part 1 first.
    lint: [stuck]
    negative: true
    prompt: |
      Click a finding to see it and its fixes, or click two states to join them. Any repair passes if it

      - has no lint error and no `stuck` warning (a waiver does not help, but blank cells may stay);
      - keeps what the original meant: unplugging with charge ends the charge, and without charge it is an error;
      - has a way from Error back to normal use;
      - never charges without authentication, and never resumes, by any event, with no time left;
      - has at least one negative transition, and refuses nothing that a driver must be able to do.
    hints:
      - Take the findings one at a time, from the top. The State table tab is where you reject a blank cell.
      - >-
        Error and Settled each need a new event that leads to Idle. T8 needs the opposite of T7's guard. Paused needs
        a transition for `resume` when no time is left; rejecting it alone leaves the driver stuck.
