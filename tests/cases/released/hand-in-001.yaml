format: 1
bundle:
- format: 1
  exercise: abstraction
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:06.382997 UTC
  answers:
    prepared:
    - state: Choosing
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: Uploading
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: ChunkBuffered
      observable: 'no'
      controllable: 'no'
      fate: Uploading
    - state: Paused
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: ChecksumRunning
      observable: 'no'
      controllable: 'no'
      fate: Processing
    - state: Processing
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: QueueRebalancing
      observable: 'no'
      controllable: 'no'
      fate: drop
    - state: Throttled
      observable: 'yes'
      controllable: 'no'
      fate: Uploading
    - state: Failed
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: Draft
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: CacheWarming
      observable: 'no'
      controllable: 'yes'
      fate: Public
    - state: Public
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    own:
    - state: Signed out
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: Asking for the address
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: Looking up the account
      observable: 'no'
      controllable: 'no'
      fate: Mail sent
    - state: Making the token
      observable: 'no'
      controllable: 'no'
      fate: Mail sent
    - state: Mail in the queue
      observable: 'no'
      controllable: 'no'
      fate: Mail sent
    - state: Mail sent
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: Link expired
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: Choosing a password
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    - state: Hashing the password
      observable: 'no'
      controllable: 'no'
      fate: drop
    - state: Password changed
      observable: 'yes'
      controllable: 'yes'
      fate: keep
    reflection: In a password reset, Link expired is hardest. It is controllable only if the test can move the clock.
      It is worth asking the developers for that, because what the user can do changes there.
- format: 1
  exercise: blocks-arm
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:06.836275 UTC
  answers:
    repair: |
      net Blocks
      pickup(x):     ontable(x), clear(x), not holding(_) -> holding(x)
      putdown(x):    holding(x) -> ontable(x), clear(x)
      stack(x, y):   holding(x), clear(y) -> on(x, y), clear(x)
      unstack(x, y): on(x, y), clear(x), not holding(_) -> holding(x), clear(y)
      INIT ontable(B1), ontable(B2), ontable(B3), clear(B1), clear(B2), clear(B3)
      GOAL on(B1, B2), on(B2, B3)
      ASSERT count(holding) <= 1
      ASSERT on(x, y) => not clear(y)
      ASSERT holding(x) => not clear(x)
- format: 1
  exercise: boundary-values
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:06.980111 UTC
  answers:
    age: -1, 0, 5, 6, 18, 19, 64, 65, 120, 121
    weight: 0.00, 0.01, 7.00, 7.01, 22.99, 23.00, 32.00, 32.01
    dates: 2028-02-13, 2028-02-14, 2028-02-15, 2028-02-16, 2028-02-29, 2028-03-01, 2028-03-02, 2028-03-31, 2028-04-01,
      2028-04-02
- format: 1
  exercise: capstone
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:07.535916 UTC
  answers:
    questions:
    - What do members pay?
    - Is day 7 already after a week?
    - Does the third wrong code block it, or the fourth?
    - When does the count of wrong codes start again?
    - Can a parcel expire while the locker is blocked?
    notations:
      compartment: state machine
      fee: decision table
    model: |
      states: Empty, Waiting, Payment, Open, Blocked, Expired
      var wrong: 0..2 = 0
      var fee: 0..8 = 0
      input correct: bool
      input price: 0..8

      Empty --> Waiting : deposit / wrong = 0
      Waiting --> Open : enter_code [correct and price == 0] / wrong = 0
      Waiting --> Payment : enter_code [correct and price > 0] / fee = price; wrong = 0
      Waiting --> Waiting : enter_code [not correct and wrong < 2] / wrong += 1
      Waiting --> Blocked : enter_code [not correct and wrong == 2] / wrong = 0
      Payment --> Open : pay / fee = 0
      Payment --> Waiting : cancel / fee = 0
      Open --> Empty : close_door
      Blocked --> Waiting : unblock
      Waiting --> Expired : expire
      Blocked --> Expired : expire
      Expired --> Empty : take_back
    tests: |
      deposit -> Waiting, enter_code(correct=false) -> Waiting, enter_code(correct=false) -> Waiting, enter_code(correct=true, days=3, member=false) -> Payment(fee=3), cancel -> Waiting, enter_code(correct=false) -> Waiting, enter_code(correct=false) -> Waiting, enter_code(correct=false) -> Blocked, enter_code(correct=true, days=3, member=false) -> refused in Blocked
      deposit -> Waiting, enter_code(correct=true, days=7, member=false) -> Payment(fee=3), cancel -> Waiting, enter_code(correct=true, days=8, member=true) -> Payment(fee=3), deposit -> refused in Payment(fee=3)
      deposit -> Waiting, enter_code(correct=false) -> Waiting, enter_code(correct=false) -> Waiting, enter_code(correct=false) -> Blocked, expire -> Expired, take_back -> Empty
- format: 1
  exercise: counting
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:07.662445 UTC
  answers:
    items:
      transitions: 6
      all-transitions: 21
      1-switch: 9
      round-trips: 6
    measured:
      transitions: 5
      1-switch: 5
      round-trips: 3
    fewest:
      steps: 9
      tests: 15
- format: 1
  exercise: ev-charger
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:07.785073 UTC
  answers:
    defects:
    - type: dead-end
      element: Error
      why: Nothing leaves it, yet a real charger serves the next driver.
      fix: Add a reset to Idle.
    - type: trap
      element: Settled
      why: Its only arrow is a loop, so the charger works once.
      fix: Return to Idle when the driver leaves.
    - type: nondeterminism
      element: T7, T8
      why: With charged > 0 both are enabled, so tests would be flaky.
      fix: Guard T8 with charged = 0.
    forbidden:
      state: Idle
      event: auth_ok
    repair: |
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
      T8  Charging       --[ unplug / else ]-----------> Error
      T9  Ended          --[ settle_ok ]---------------> Settled
      T10 Settled        --[ issue_receipt ]-----------> Settled
      T11 Paused         --[ resume / else ]-----------> Ended
      T12 Error          --[ reset ]-------------------> Idle
      T13 Settled        --[ leave ]-------------------> Idle
      N1  reject Idle : auth_ok
- format: 1
  exercise: fixed-points
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:07.958891 UTC
  answers:
    possible:
    - Y1 = {s4}
    - Y2 = {s3, s4}
    - Y3 = {s1, s2, s3, s4}
    - Y4 = {s0, s1, s2, s3, s4}
    inevitable:
    - Y1 = {s4}
    - Y2 = {s3, s4}
    - Y3 = {s1, s3, s4}
    lasting:
    - Y1 = {s0, s1, s2, s3, s4}
    - Y2 = {s0, s1, s2, s3}
    - Y3 = {s0, s1, s2}
    - Y4 = {s0, s2}
    until:
    - Y1 = {s4}
    - Y2 = {s3, s4}
    - Y3 = {s2, s3, s4}
    - Y4 = {s0, s2, s3, s4}
- format: 1
  exercise: formulas
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:08.079983 UTC
  answers:
    doors: G !(moving & open)
    served: G (called -> F here)
    brake: G (alarm & moving -> X !moving)
    lamp: G (called -> (lit U here) | G lit)
    inspected: G (moving -> O inspected)
    parking: F G !called -> F G floor = 1
    way-out: AG EF open
- format: 1
  exercise: judging-tests
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:08.142974 UTC
  answers:
    criterion:
      a: transitions
      b: all-transitions
      c: boundaries
      d: 1-switch
      e: none of these
      f: none of these
    stale: The code, the model or the adapter. Do the shrunk steps by hand on the real system. If it behaves as
      the model says, the adapter is wrong. If not, the requirement decides between the code and the model, and
      if it is silent, ask.
- format: 1
  exercise: leave-request
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:08.280175 UTC
  answers:
    repair: |
      process Leave request
      lane Employee
        start Leave needed
        task Submit : the request is listed as pending
        task Revise : the request is pending again, with its changes
      lane Team lead
        task Review : the decision and its reason are stored
        timer 3 days interrupts Review
        xor Decision?
        and Approved
        task Arrange cover : the rota names a stand-in
      lane Head of department
        task Review escalated : the request has left the team lead's list
      lane HR
        task Record leave : the balance has gone down
        and Both done
        task Notify : the employee has one message
        end Closed

      Leave needed -> Submit -> Review -> Decision?
      3 days -> Review escalated -> Decision?
      Decision? -> Approved : approve
      Decision? -> Notify : reject
      Decision? -> Revise : send back
      Revise -> Review
      Approved -> Record leave, Arrange cover -> Both done
      Both done -> Notify -> Closed
- format: 1
  exercise: library-loans
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:08.338937 UTC
  answers:
    model: |
      net Library
      borrow(m, b):  read member(m), shelf(b), not reserved(_, b) -> loan(m, b)  when count(loan(m, _)) < 2
      borrow(m, b):  reserved(m, b), shelf(b) -> loan(m, b)  when count(loan(m, _)) < 2
      return(m, b):  loan(m, b) -> shelf(b)
      reserve(m, b): read member(m), read loan(other, b), not reserved(_, b) -> reserved(m, b)  when other != m
      INIT member(Ann), member(Bo), shelf(Dune), shelf(Emma), shelf(Kim)
      ASSERT member(m) => count(loan(m, _)) <= 2
      ASSERT loan(m, b) => not reserved(m, b)
- format: 1
  exercise: notation-choice
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:08.477230 UTC
  answers:
    notations:
      plan-discount: decision table
      leave-request: BPMN
      ev-charger: state machine
      login-limit: state machine
      claim-documents: decision table
    reasons:
      plan-discount: Today's inputs alone decide it. A state machine needs a state for each combination, and BPMN
        a thicket of gateways that cannot show a missing case.
      leave-request: It is about who acts next, with a send-back and a deadline. A state machine loses who approves,
        and a table has no order.
      ev-charger: One thing reacts to the same event differently in each state. BPMN does not say what state to
        verify, and a table has no sequences.
      login-limit: The result depends on earlier attempts, and the count belongs in a variable. A table cannot say
        how the count changes, and BPMN has no roles to show.
      claim-documents: Seven yes/no conditions with no order. A state machine needs 128 states, and BPMN invents
        an order that the rule does not have.
    counting: |
      input password_ok: bool
      final: SignedIn

      Open --> SignedIn : login [password_ok]
      Open --> Fail1 : login [else]
      Fail1 --> SignedIn : login [password_ok]
      Fail1 --> Fail2 : login [else]
      Fail2 --> SignedIn : login [password_ok]
      Fail2 --> Fail3 : login [else]
      Fail3 --> SignedIn : login [password_ok]
      Fail3 --> Fail4 : login [else]
      Fail4 --> SignedIn : login [password_ok]
      Fail4 --> Locked : login [else]
      Locked --> Open : after 10min
      reject Locked : login
    variable: |
      input password_ok: bool
      var failures: 0..5 = 0
      final: SignedIn

      Open --> SignedIn : login [password_ok] / failures = 0
      Open --> Open : login [not password_ok and failures < 4] / failures += 1
      Open --> Locked : login [else] / failures += 1
      Locked --> Open : after 10min / failures = 0
      reject Locked : login
- format: 1
  exercise: pairwise-by-hand
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:08.579465 UTC
  answers:
    switches: |
      on, on, on
      on, off, off
      off, on, off
      off, off, on
    printer: |
      A4, draft, mono, one
      A4, normal, grey, two
      A4, best, full, one
      A5, draft, grey, one
      A5, normal, full, one
      A5, best, mono, two
      letter, draft, full, two
      letter, normal, mono, one
      letter, best, grey, one
    checkout: |
      courier, card, member, app
      courier, cash, guest, web
      courier, points, member, web
      locker, card, guest, web
      locker, points, member, app
      pickup, card, guest, app
      pickup, cash, member, app
      pickup, points, member, web
- format: 1
  exercise: phone-discount
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:08.789764 UTC
  answers:
    checksum:
      all: 18
      checksum: 18
    complete: |
      ,,R1,R2,R3,R4,R5,R6,R7,R8,R9,R10
      condition,"contract: {none, one year, two years}",none,none,none,one year,one year,one year,two years,two years,two years,two years
      condition,bundle,N,Y,Y,N,Y,Y,N,N,Y,Y
      condition,lines: 1..6,-,< 3,>= 3,-,< 3,>= 3,< 3,>= 3,>= 3,< 3
      action,discount,0%,5%,5%,10%,10%,15%,15%,15%,25%,15%
    minimise: |
      ,,R1,R2,R3,R4,R5,R6,R7,R8
      condition,"contract: {none, one year, two years}",none,none,one year,one year,one year,two years,two years,two years
      condition,bundle,N,Y,N,Y,Y,N,Y,Y
      condition,lines: 1..6,-,-,-,< 3,>= 3,-,< 3,>= 3
      action,discount,0%,5%,10%,10%,15%,15%,15%,25%
- format: 1
  exercise: shortest-suite
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:08.998065 UTC
  answers:
    transitions: |
      start, flame, reading(degrees=60), no flame, no flame, no flame, no flame, reset, start, flame, reading(degrees=95)
    boundaries: |
      start, flame, reading(degrees=90), reading(degrees=91), start, no flame, no flame, no flame
    pairs: |
      start, no flame, no flame, no flame, reset, start, flame, reading(degrees=60), reading(degrees=60), reading(degrees=95), start, flame, reading(degrees=60), no flame, no flame, flame, no flame, flame, reading(degrees=95)
- format: 1
  exercise: ticket-machine
  learner: Learner A
  id: '001'
  saved: 2027-01-02 12:26:09.077008 UTC
  answers:
    requirement: G !(charged & state = Jammed)
    fault:
      jam: the fare is taken on approval, before the ticket is printed
      paper: a card is accepted when there is no paper
      recovery: it holds
    trap: G (state = Jammed -> !X state = Idle)
    sizes:
      steps: 7
      tests: 3
