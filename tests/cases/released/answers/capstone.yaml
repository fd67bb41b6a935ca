format: 1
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
