title: Capstone rehearsal
parts:
  question:
    kind: choice
    title: Read it like a tester
    prompt: Which of these rides does the note **not** give a price for?
    options:
      - 20 minutes, with a pass
      - 45 minutes, without a pass
      - Exactly 30 minutes, without a pass
      - 29 minutes, without a pass
    answer: Exactly 30 minutes, without a pass
    feedback:
      20 minutes, with a pass: Rides under half an hour are free, for everyone.
      45 minutes, without a pass: That is over half an hour, so it costs 2.
      29 minutes, without a pass: That is close to the limit, but still under it. The note says that it is free.
    explanation: |
      "Under" and "over" both leave the limit itself out. Look hard at every number in a requirement, and at vague words such
      as "longer".
    practice: tables+rule-gap
  prices:
    kind: table
    title: Put the answers into the table
    prompt: |
      The author has said that exactly 30 minutes is still free, and that a pass makes a ride free up to 60 minutes. After
      that it costs 2. Change the table, and add rules, until it says so.
    start: |
      condition,minutes: 0..600,< 30,> 30
      condition,has_pass,-,N
      action,price,0,2
    answer: |
      condition,minutes: 0..600,<= 30,> 30,[31..60],> 60
      condition,has_pass,-,N,Y,Y
      action,price,0,2,0,2
    slip: |
      condition,minutes: 0..600,<= 30,> 30,[31..59],>= 60
      condition,has_pass,-,N,Y,Y
      action,price,0,2,0,2
    hints:
      - Change `< 30` to `<= 30`. Then add two rules for riders with a pass, one of them for `[31..60]`.
    explanation: Each cell that you changed came from an answer, and none from a guess.
    practice: tables+rule-gap
  doubt:
    kind: choice
    title: Which cell would you ask about?
    prompt: Three of these refusals are plain sense. For which might the author want something else?
    options:
      - "`unlock` in Broken"
      - "`pay` in Docked"
      - "`report` in Due"
      - "`dock` in Docked"
    answer: "`report` in Due"
    feedback:
      "`unlock` in Broken": A broken bike must not be given out. There is no doubt about that.
      "`pay` in Docked": Nothing is due there, so there is nothing to pay.
      "`dock` in Docked": The bike is in its dock already.
    explanation: |
      A rider docks, sees the fee, and only then says that the bike is broken. Is that ride free too? For this lesson, the
      author says that they must pay first.
    practice: counting+all-transitions
  which-finds-it:
    kind: choice
    title: Predict
    prompt: Suppose that the code charges a rider with a pass at exactly 60 minutes. Which suite is **sure** to notice?
    options:
      - "`cells`"
      - "`limits`"
      - "`pairs`"
    answer: "`limits`"
    feedback:
      "`cells`": It docks once for free and once for a fee, but with any minutes that do so.
      "`pairs`": It tries each step after each other one. It promises nothing about the values.
    explanation: It tries 30, 31, 60 and 61 minutes. Nobody typed those into a test, since they come from the table's rules.
    practice: ideas+faults
  blame:
    kind: choice
    title: Who is wrong?
    prompt: Read the failure above, and the author's answers in part 1. What do you do?
    options:
      - Report a fault in the code
      - Change the model, so that the test passes
      - Ask the author
    answer: Report a fault in the code
    feedback:
      Change the model, so that the test passes: The author said "free up to 60 minutes", and the model says the same. You would be copying the code's fault.
      Ask the author: That is right when the requirement is silent. But you have asked about this already, and have the answer.
    explanation: The requirement decides. The code has `minutes < 60` where it needs `minutes <= 60`.
    practice: ideas+faults
