format: 1
bundle:
- format: 1
  exercise: door
  learner: 학습자 다
  id: '003'
  saved: 2027-01-02 12:26:16.562994 UTC
  answers:
    fault: a dead end
    blanks: 6
    why: Reason of 003.
- format: 1
  exercise: locker
  learner: 학습자 다
  id: '003'
  saved: 2027-01-02 12:26:16.591837 UTC
  answers:
    repair: |
      input weight: 1..
      input waited: 0..
      input code_ok: bool
      var wrong: 0..2 = 0

      Empty --> Loaded : deposit [weight <= 11] / wrong = 0
      reject Empty : deposit [else]
      Loaded --> Open : enter_code [code_ok]
      Loaded --> Loaded : enter_code [not code_ok and wrong + 1 < 2] / wrong += 1
      Loaded --> Blocked : enter_code [else]
      Open --> Empty : close
      Blocked --> Loaded : reset / wrong = 0
      Loaded --> Overdue : nightly_check [waited >= 4]
      Loaded --> Loaded : nightly_check [else]
      Overdue --> Empty : collect
