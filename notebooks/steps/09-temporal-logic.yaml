title: Temporal logic
model: |
  final: Delivered, Refunded, Cancelled

  Unpaid --> Paid : pay
  Unpaid --> Review : ask for invoice
  Unpaid --> Cancelled : cancel
  Review --> Unpaid : decline
  Review --> Shipped : approve
  Paid --> Refunded : cancel
  Paid --> Shipped : ship
  Shipped --> Delivered : deliver
  Shipped --> Depot : nobody home
  Depot --> Shipped : retry
parts:
  holds-or-not:
    kind: choice
    title: Predict
    prompt: Does each formula hold for the order? It must be true on every run.
    options: [holds, fails]
    items:
      a: "`F Unpaid`"
      b: "`X (Paid | Review)`"
      c: "`G (Cancelled -> X Cancelled)`"
    answer: {a: holds, b: fails, c: holds}
    feedback:
      a: {fails: "`F` includes now. In which state does every run start?"}
      b: {holds: "With no `G`, it speaks of the first step. Three arrows leave Unpaid: where does the third lead?"}
      c: {fails: "No arrow leaves Cancelled, but a run that has ended stays in its last state for ever."}
    explanation: One run is enough to break a formula. Here is the one that breaks b.
    see: {verify: X (Paid | Review)}
    practice: ideas+formulas
  first-formula:
    kind: formula
    title: Write a formula
    prompt: Say that *whenever `pay` happens, the order is Paid in the next state.*
    names: {pay: the customer pays now, Paid: the order is paid}
    answer: G (pay -> X Paid)
    feedback:
      pay -> X Paid: With no `G`, this speaks only of the first state. "Whenever" needs `G` around it all.
      G (pay -> Paid): That wants Paid at the very moment of paying. It comes one state later.
      G (pay -> F Paid): "`F` allows any delay. The requirement says the next state."
      G pay -> X Paid: Without brackets, `G` applies to `pay` alone.
    hints:
      - It has the same shape as `G (Depot -> X Shipped)`.
    explanation: Any formula that means the same passes. Most requirements have this shape, *always, if this then that*.
    practice: ideas+formulas
  until:
    kind: choice
    title: Why does it fail?
    prompt: |
      A colleague writes the same requirement as `!Shipped U Paid`, "not shipped until paid". That fails even on the repaired
      model. Why?
    model: |
      final: Delivered, Refunded, Cancelled

      Unpaid --> Paid : pay
      Unpaid --> Review : ask for invoice
      Unpaid --> Cancelled : cancel
      Review --> Unpaid : decline
      Review --> Paid : approve
      Paid --> Refunded : cancel
      Paid --> Shipped : ship
      Shipped --> Delivered : deliver
      Shipped --> Depot : nobody home
      Depot --> Shipped : retry
    drawn: false
    options:
      - A parcel can still leave unpaid
      - Some orders are never paid
      - A paid order is not always shipped
    answer: Some orders are never paid
    feedback:
      A parcel can still leave unpaid: The checker has just proved that it cannot. Every way to Shipped leads through Paid.
      A paid order is not always shipped: Once Paid has come, `U` asks for nothing more.
    explanation: |
      `U` promises that its right side comes, so the formula also demands that every customer pays. Adding `| G !Shipped`
      allows an order that is never shipped at all. That pattern is the **weak until**.
    see: {verify: "!Shipped U Paid"}
    practice: ideas+formulas
  can-or-will:
    kind: choice
    title: Predict
    prompt: With that arrow, and with no fairness, does `G (Paid -> F (Delivered | Refunded))` hold?
    model: |
      final: Delivered, Refunded, Cancelled

      Unpaid --> Paid : pay
      Unpaid --> Review : ask for invoice
      Unpaid --> Cancelled : cancel
      Review --> Unpaid : decline
      Review --> Shipped : approve
      Paid --> Refunded : cancel
      Paid --> Shipped : ship
      Shipped --> Delivered : deliver
      Shipped --> Depot : nobody home
      Depot --> Shipped : retry
      Depot --> Refunded : send back
    drawn: false
    options:
      - Yes, since the loop now has a way out
      - No, since a run can still stay in the loop
      - No, since a paid order can be cancelled
    answer: No, since a run can still stay in the loop
    feedback:
      Yes, since the loop now has a way out: It had one before, `deliver`. The formula speaks of every run, also of those that never take a way out.
      No, since a paid order can be cancelled: Cancelling a paid order leads to Refunded, which the formula accepts.
    explanation: |
      An added arrow takes no run away, so the old lasso is still there. A real repair counts the retries in a variable.
    see: {verify: G (Paid -> F (Delivered | Refunded))}
    practice: ideas+formulas
  shrinking:
    kind: iterations
    title: Compute a fixed point
    prompt: |
      Here `p` is true in A, B and C. Write the states that are **left** in Y after each iteration of `EG p`, as in `A, B`.
    structure: |
      A --> A : a
      A --> B : b
      B --> C : c
      C --> D : d
      D --> D : e
    formula: EG p
    define: {p: A | B | C}
    answer: ["A, B, C", "A, B", A]
    slip: ["A, B, C", "A, B", "{}"]
    hints:
      - A state stays if `p` is true in it, and at least one of its arrows leads into the set before.
    explanation: |
      D goes, then C, then B. A stays, thanks to its loop. `AG p` would remove A too, because its other arrow leads to B.
    practice: fixpoints
