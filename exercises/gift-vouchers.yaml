title: Test the gift vouchers
lesson: 14-real-systems
order: 1
minutes: 25
intro: |
  The box office of lesson 14 also sells gift vouchers. Your tests go to that same service, through an adapter that shows
  `state`, `owner` and `balance`. Each test gets a new voucher, which is Blank.

  - `sell(name, amount)` makes a Blank voucher Active. The name has 1 to 20 characters, and becomes its `owner`. The amount
    is 10 to 200, and becomes its `balance`.
  - `spend(amount)` takes 1 or more from an Active voucher, up to its balance. When nothing is left, it is Used.
  - `freeze` makes an Active voucher Frozen, and `unfreeze` makes it Active again. Both keep the balance.
  - All else is refused, and a refusal changes nothing.
parts:
  tests:
    kind: trial
    title: Catch the faults
    points: 12
    system: voucher
    at_most: 60
    prompt: |
      Write tests with at most **60** steps in all, one test a line. They run on six copies of the service, which have one
      hidden fault each. They also run on the right service, where a failure is a false alarm and costs half the points.

      The workbench below this form generates tests from a model. You can also type them here. After each `->`, say what
      you expect. Only what you name is compared:
      `sell(name=Kim, amount=50) -> Active(owner=Kim, balance=50), unfreeze -> refused in Active(balance=50)`
    hints:
      - Sketch the machine first. Then list its arrows, its blank cells, and both sides of each limit.
      - A step can reach the right state and still harm the data. Name the balance after every step.
  tools:
    kind: choice
    title: The next release
    points: 5
    prompt: The theatre has plans for its vouchers. Pick what you need in order to test each.
    options: [a computed output, check(), either, wait, instances]
    items:
      a: A sold voucher becomes Active by itself, up to two seconds after the sale.
      b: Freezing one voucher must not freeze the others of the same owner.
      c: A fraud filter, which you cannot control, freezes some vouchers instead of letting them be spent.
      d: After every step, the rows of the accounts table must add up to the balance. The model has no such table.
      e: "`spend` answers with the bonus points earned, which are twice the amount."
