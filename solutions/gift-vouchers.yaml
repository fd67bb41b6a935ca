format: 1
exercise: gift-vouchers
answers:
  tests: >
    sell(name=Kim, amount=201) -> refused in Blank,
    sell(name=Abcdefghijklmnopqrst, amount=200) -> Active(owner=Abcdefghijklmnopqrst, balance=200),
    spend(amount=201) -> refused in Active(balance=200),
    freeze -> Frozen,
    spend(amount=1) -> refused in Frozen(balance=200),
    unfreeze -> Active(balance=200),
    spend(amount=200) -> Used(balance=0)
  tools: {a: wait, b: instances, c: either, d: check(), e: a computed output}
parts:
  tests:
    explanation: |
      Seven steps are enough for someone who knows the faults. Without that knowledge, try every limit from both sides and
      the likeliest blank cells, and look at the data after each step.
    faults:
      never-used-up: Is every state reached?
      spends-while-frozen: Do you try what a state is there to prevent?
      unfreezing-empties: Do you look at the data after steps that should leave it alone?
      sells-too-much: Is each limit of a sale tried from both sides?
      cuts-the-name: Do you read back the most awkward text that is allowed?
      no-rollback: After a payment that is too large, is everything as it was?
  tools:
    explanation: |
      A delay needs `wait`, and a choice that is not yours needs `either`. Harm to another voucher shows only with
      `instances`. What the model can work out is a computed output, and what it does not know goes in `check()`.
    method:
      a: The outcome is certain. Only its moment is not.
      b: A test that looks at one voucher cannot see this go wrong.
      c: The same step has two right outcomes.
      d: This rule holds after every step, and speaks of something outside the model.
      e: The right answer follows from the step's input, so the model can work it out.
