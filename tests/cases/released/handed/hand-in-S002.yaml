format: 1
bundle:
- format: 1
  exercise: door
  learner: Learner B
  id: S002
  saved: 2027-01-02 12:26:16.465153 UTC
  answers:
    fault: a dead end
    blanks: 9
    why: Reason of S002.
- format: 1
  exercise: locker
  learner: Learner B
  id: S002
  saved: 2027-01-02 12:26:16.490964 UTC
  answers:
    repair: |
      input weight: 1..
      input waited: 0..
      input code_ok: bool
      var wrong: 0..2 = 0

      Empty --> Loaded : deposit [weight <= 14] / wrong = 0
      reject Empty : deposit [else]
      Loaded --> Open : enter_code [code_ok]
      Loaded --> Loaded : enter_code [not code_ok and wrong + 1 < 2] / wrong += 1
      Loaded --> Blocked : enter_code [else]
      Open --> Empty : close
      Blocked --> Loaded : reset / wrong = 0
      Loaded --> Overdue : nightly_check [waited >= 8]
      Loaded --> Loaded : nightly_check [else]
      Overdue --> Empty : collect
