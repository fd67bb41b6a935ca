title: Model quality
parts:
  unreachable:
    kind: model
    title: Repair until the finding goes
    prompt: |
      A member with three orders should become Gold at the next review. An arrow does lead there, and yet Gold is
      unreachable. Change one number.
    start: |
      var orders: 0..3 = 0
      Member --> Member : buy [orders < 3] / orders += 1
      Member --> Member : buy [else]
      Member --> Gold : review [orders > 3]
      Member --> Member : review [else]
      Gold --> Member : lapse
    scenarios:
      - {says: Three orders earn Gold., steps: "buy, buy, buy, review", ends: Gold}
      - {says: Two orders are not enough., steps: "buy, buy, review", ends: Member}
    answer: |
      var orders: 0..3 = 0
      Member --> Member : buy [orders < 3] / orders += 1
      Member --> Member : buy [else]
      Member --> Gold : review [orders > 2]
      Member --> Member : review [else]
      Gold --> Member : lapse
    slip: |
      var orders: 0..3 = 0
      Member --> Member : buy [orders < 3] / orders += 1
      Member --> Member : buy [else]
      Member --> Gold : review [orders > 1]
      Member --> Member : review [else]
      Gold --> Member : lapse
    hints:
      - What is the greatest value that `orders` can have? Can the guard on the way to Gold ever be true?
    explanation: |
      `orders` never went above 3, so `orders > 3` was never true. Following the arrows by eye misses this. The lint also
      follows the values that a variable can take.
    practice: defects+unreachable-state
  dead-ends:
    kind: model
    title: An end, or a missing arrow?
    prompt: |
      Three states have no way out. One is an intended end, so make it final. From the other two, a customer must be able to
      go on and complete the order. Name the new events as you like.
    start: |
      Cart --> Paying : check out
      Paying --> Completed : approved
      Paying --> Failed : declined
      Cart --> Help : ask
      Help --> Help : search
    returns:
      - {says: A customer whose payment failed can still complete the order., from: Failed, to: Completed}
      - {says: A customer who asked for help can still complete the order., from: Help, to: Completed}
    scenarios:
      - {says: A payment can fail., steps: "check out, declined", ends: Failed}
      - {says: A customer can ask for help., steps: ask, ends: Help}
      - {says: An approved payment completes the order., steps: "check out, approved", ends: Completed}
    answer: |
      Cart --> Paying : check out
      Paying --> Completed : approved
      Paying --> Failed : declined
      Cart --> Help : ask
      Help --> Help : search
      final: Completed
      Failed --> Paying : try again
      Help --> Cart : back
    slip: |
      Cart --> Paying : check out
      Paying --> Completed : approved
      Paying --> Failed : declined
      Cart --> Help : ask
      Help --> Help : search
      final: Completed, Failed
      Help --> Cart : back
    hints:
      - "To make a state final, type a line such as `final: Completed`. To add an arrow, click its two states."
    explanation: |
      Marking all three final would have silenced the lint too. It cannot choose between `final:` and an arrow. Only someone
      who knows the product can.
    practice: defects+dead-end+trap
  find-the-gap:
    kind: choice
    title: Find the gap by eye
    prompt: For which customer is **neither** guard true?
    model: |
      final: Cancelled, AwaitingApproval
      T1 Preparing --[ cancel / not shipped && elapsed <= 24h ]--> Cancelled
      T2 Preparing --[ cancel / not shipped && elapsed > 24h ]--> AwaitingApproval
    drawn: false
    options:
      - One who cancels after exactly 24 hours, with nothing shipped
      - One who cancels after 30 hours, with nothing shipped
      - One who cancels after an hour, when the parcel has shipped
      - For none, since the guards are complete
    answer: One who cancels after an hour, when the parcel has shipped
    feedback:
      One who cancels after exactly 24 hours, with nothing shipped: A good place to look. But `<=` includes 24 hours, so T1 takes this one.
      One who cancels after 30 hours, with nothing shipped: That is more than 24 hours and not shipped, so T2 is true.
      For none, since the guards are complete: The two guards divide the time between them. Now look at the part that they have in common.
    explanation: |
      Both guards need `not shipped`. In the report, click *Are the guards exclusive and complete?* to see the review form.
    see: {lint: true}
    practice: defects+guard-gap
  close-the-gap:
    kind: model
    title: Close a gap, without making an overlap
    prompt: |
      A cash machine pays out up to 500, and refuses anything more. Click the finding to see which amount has no rule. Then
      change a guard, so that every amount has exactly one.
    inputs: {amount: 1..1000}
    start: |
      final: Paid
      input amount: 1..1000
      T1 Asking --[ withdraw / amount < 500 ]--> Paid
      T2 Asking --[ withdraw / amount > 500 / too much ]--> Asking
    scenarios:
      - {says: Exactly 500 is paid out., steps: withdraw(amount=500), ends: Paid}
      - {says: More than 500 is not., steps: withdraw(amount=501), ends: Asking}
    answer: |
      final: Paid
      input amount: 1..1000
      T1 Asking --[ withdraw / amount <= 500 ]--> Paid
      T2 Asking --[ withdraw / amount > 500 / too much ]--> Asking
    slip: |
      final: Paid
      input amount: 1..1000
      T1 Asking --[ withdraw / amount <= 500 ]--> Paid
      T2 Asking --[ withdraw / amount >= 500 / too much ]--> Asking
    hints:
      - "`<=` means \"at most\". Only one of the two guards may include 500."
    explanation: |
      Widening both guards would have turned the gap into an overlap. Writing `else` for the last guard rules out a gap for
      good.
    practice: defects+guard-gap+nondeterminism
  abstraction:
    kind: choice
    title: Which state does not belong?
    prompt: |
      This checkout is tested through its web pages. PG is the payment gateway. Which state can a test neither see nor cause?
    model: |
      final: Completed
      hidden: DB_commit
      internal: api returns, committed
      Cart --> ChoosingPayment : check out
      ChoosingPayment --> PG_API_call : pay
      PG_API_call --> DB_commit : api returns
      DB_commit --> Completed : committed
    drawn: false
    options:
      - ChoosingPayment
      - PG_API_call
      - DB_commit
      - Completed
    answer: DB_commit
    feedback:
      ChoosingPayment: The customer sees that page, and gets there by pressing “check out”.
      PG_API_call: Its name is the programmer's. But pressing “pay” causes it, and the customer sees "please wait". Call it Paying.
      Completed: The customer sees the confirmation, and a test can check it.
    explanation: |
      Merge it into the state before it. With `hidden: DB_commit` and `internal: api returns, committed` in the model, the
      lint says so too.
    see: {lint: true}
    practice: ideas+abstraction
  refuse:
    kind: model
    title: Say what must be refused
    prompt: |
      Press *State table*, under the diagram. Click the two blank cells that mean "pay a second time" and "deliver an unpaid
      order", to refuse them. Take care with *cancel* in Paid. The shop has promised a refund there, so draw an arrow to
      Cancelled.
    start: |
      final: Delivered, Cancelled
      Unpaid --> Paid : pay
      Unpaid --> Cancelled : cancel
      Paid --> Delivered : deliver
    scenarios:
      - {says: A paid order can be cancelled., steps: "pay, cancel", ends: Cancelled}
      - {says: Nobody pays twice., steps: "pay, pay", refused: true, stated: true}
      - {says: An unpaid order is not delivered., steps: deliver, refused: true, stated: true}
    answer: |
      final: Delivered, Cancelled
      Unpaid --> Paid : pay
      Unpaid --> Cancelled : cancel
      Paid --> Delivered : deliver
      Paid --> Cancelled : cancel / refund
      reject Paid : pay
      reject Unpaid : deliver
    slip: |
      final: Delivered, Cancelled
      Unpaid --> Paid : pay
      Unpaid --> Cancelled : cancel
      Paid --> Delivered : deliver
      reject Paid : cancel
      reject Paid : pay
      reject Unpaid : deliver
    explanation: |
      If you refuse every blank cell without thinking, the lint is silent, but the model is wrong. Each cell is a decision.
    practice: counting+all-transitions
