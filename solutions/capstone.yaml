format: 1
exercise: capstone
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
parts:
  notations:
    feedback:
      compartment:
        decision table: What it accepts depends on what happened before, and a table has no memory.
        process: There is one thing with a life cycle here, and no work that is handed from role to role.
      fee:
        state machine: The fee depends on two values, and not on the order of events.
        process: Nobody does a task to work out the fee. It follows from two values at once.
  model:
    shows: [fee]
    behaves_like:
      - |
        var tries: 0..2 = 0
        var fee: 0..8 = 0
        input correct: bool
        input member: bool
        input days: 0..14
        Empty --> Waiting : deposit
        Waiting --> Open : enter_code [correct and (days <= 2 or member and days <= 7)] / tries = 0
        Waiting --> Payment : enter_code [correct and (not member and 2 < days <= 7 or member and days > 7)] / fee = 3; tries = 0
        Waiting --> Payment : enter_code [correct and not member and days > 7] / fee = 8; tries = 0
        Waiting --> Waiting : enter_code [not correct and tries < 2] / tries += 1
        Waiting --> Blocked : enter_code [not correct and tries == 2] / tries = 0
        Payment --> Open : pay / fee = 0
        Payment --> Waiting : cancel / fee = 0
        Open --> Empty : close_door
        Blocked --> Waiting : unblock
        Waiting --> Expired : expire / tries = 0
        Blocked --> Expired : expire
        Expired --> Empty : take_back
      - |
        var tries: 0..2 = 0
        var fee: 0..8 = 0
        input correct: bool
        input price: 0..8
        assume price == 0 or price == 3 or price == 8
        Empty --> Waiting : deposit
        Waiting --> Open : enter_code [correct and price == 0] / tries = 0
        Waiting --> Payment : enter_code [correct and price > 0] / fee = price; tries = 0
        Waiting --> Waiting : enter_code [not correct and tries < 2] / tries += 1
        Waiting --> Blocked : enter_code [not correct and tries == 2] / tries = 0
        Payment --> Open : pay / fee = 0
        Payment --> Waiting : cancel / fee = 0
        Open --> Empty : close_door
        Blocked --> Waiting : unblock
        Waiting --> Expired : expire / tries = 0
        Blocked --> Expired : expire
        Expired --> Empty : take_back
  tests:
    explanation: |
      These three tests were written by someone who knew the faults. Without that knowledge, join the suites for
      all-transitions, boundaries and 1-switch, and add a test that types wrong codes after a right one.
    faults:
      door-left-open: Is every valid transition tried?
      deposit-while-paying: Is every event tried in every state?
      code-while-blocked: Is each invalid attempt made with the inputs most likely to get through?
      blocked-never-expires: Does your model have every transition that the author has in mind?
      no-member-discount: Is every rule of the fee tried?
      third-day-free: Is the first day of each fee tried?
      short-week: Is the last day of each fee tried?
      fourth-try: Is the limit on wrong codes tried?
      free-after-cancel: Could one step leave something behind for the next?
      count-survives-right-code: The rig cannot see the count of wrong codes. What would show that it was not reset?
