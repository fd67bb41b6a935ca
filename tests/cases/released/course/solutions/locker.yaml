# Never given to learners by `mbtlab release`. `keeps` is checked for every input and every order of events.
format: 1
exercise: "locker"
answers:
  repair: |
    input weight: 1..
    input waited: 0..
    input code_ok: bool
    var wrong: 0..${tries} = 0

    Empty --> Loaded : deposit [weight <= ${limit}] / wrong = 0
    reject Empty : deposit [else]
    Loaded --> Open : enter_code [code_ok]
    Loaded --> Loaded : enter_code [not code_ok and wrong + 1 < ${tries}] / wrong += 1
    Loaded --> Blocked : enter_code [else]
    Open --> Empty : close
    Blocked --> Loaded : reset / wrong = 0
    Loaded --> Overdue : nightly_check [waited >= ${days}]
    Loaded --> Loaded : nightly_check [else]
    Overdue --> Empty : collect
parts:
  repair:
    exact: true
    keeps: |
      input weight: 1..
      input waited: 0..
      input code_ok: bool
      var wrong: 0..${tries} = 0
      T1 Empty --> Loaded : deposit [weight <= ${limit}] / wrong = 0
      T2 Loaded --> Open : enter_code [code_ok]
      T3 Loaded --> Loaded : enter_code [not code_ok and wrong + 1 < ${tries}] / wrong += 1
      T4 Loaded --> Blocked : enter_code [else]
      T5 Open --> Empty : close
      T6 Blocked --> Loaded : reset / wrong = 0
      T7 Loaded --> Overdue : nightly_check [waited >= ${days}]
      T8 Overdue --> Empty : collect
      N1 reject Empty : deposit [else]
      N2 reject Loaded : nightly_check [else]
      N3 reject Blocked : enter_code
      N4 reject Overdue : enter_code
    says:
      T1: A parcel within the weight limit must be taken.
      T3: A wrong code before the last try must leave the locker loaded.
      T4: The last wrong code must block the locker.
      T7: A parcel that has waited too long must become overdue.
      N1: A parcel over the weight limit must be refused.
      N2: A parcel that has not waited too long must stay.
    scenarios:
      - says: A parcel at the limit can be picked up on the last day.
        steps: deposit(weight=${limit}), nightly_check(waited=${days} - 1), enter_code(code_ok=true), close
        ends: Empty
