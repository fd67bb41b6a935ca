title: State machines
model: |
  final: Delivered, Cancelled

  Cart --> Unpaid : check out
  Unpaid --> Paid : pay
  Unpaid --> Cancelled : cancel
  Paid --> Delivered : deliver
parts:
  cancel:
    kind: choice
    title: Predict
    prompt: A customer checks out, pays, and then presses *cancel*. What does this model say happens?
    options: [The order is cancelled, The order goes back to Unpaid, "The event is refused, and the order stays in Paid"]
    answer: The event is refused, and the order stays in Paid
    feedback:
      The order is cancelled: A real shop might do that. But look at where the arrow for `cancel` starts. Is the order still there?
      The order goes back to Unpaid: A model moves only along its arrows, and none leads from Paid to Unpaid.
    explanation: No arrow for *cancel* leaves Paid. What an event does depends on the state, and a model does only what is drawn.
    see: {replay: "check out, pay, cancel"}
    practice: ideas+runs
  wrong-model:
    kind: choice
    title: A mistake in the model
    prompt: |
      On Monday somebody's hand slips, and the new arrow leads to Delivered instead of Cancelled. You generate the tests from
      this model. What do you get?
    model: |
      final: Delivered, Cancelled

      Cart --> Unpaid : check out
      Unpaid --> Paid : pay
      Unpaid --> Cancelled : cancel
      Paid --> Delivered : deliver
      Paid --> Delivered : cancel / refund
    options: [An error message, Tests with less than 100% coverage, "Tests with 100% coverage, one of which expects the wrong thing"]
    answer: Tests with 100% coverage, one of which expects the wrong thing
    feedback:
      An error message: The tool knows nothing of shops. To it, the wrong arrow is as good as any other.
      Tests with less than 100% coverage: Coverage only asks whether each arrow is used. A test can use the wrong arrow too.
    explanation: |
      One test now *expects* a cancelled order to be delivered. Generated tests always agree with their model, so they cannot
      tell you that the model is wrong.
    see: {generate: transitions}
    practice: ideas+runs
  parcel:
    kind: suite
    title: Click the path
    prompt: |
      A post office takes parcels of up to 20 kilos. Click one test in which a parcel is first turned away, and then posted.
      For each step, type a weight for `kilos` and press the event. *Back* undoes a step.
    model: |
      final: Posted
      input kilos: 1..40
      T1 Counter --> Weighed : weigh [kilos <= 20]
      T2 Counter --> Counter : weigh [else] / too heavy
      T3 Weighed --> Posted : pay
    through: [T2]
    ends_in: [Posted]
    answer: weigh(kilos=21), weigh(kilos=20), pay
    slip: weigh(kilos=20), pay
    hints: ["Both T1 and T2 have the event `weigh`. Only the weight decides which fires, and 20 kilos is still allowed."]
    explanation: |
      One event went two ways, and its input chose which. The best weights to try are 21 and 20, on the two sides of the limit.
      They are called **boundary values**, and programmers often get them wrong.
    practice: ideas+boundaries
  card-of-five:
    kind: model
    title: Repair the card
    prompt: |
      The café now gives a free cup for every **five**. Somebody has changed the model, but customers complain that they must
      buy six. Change one number in the text under the diagram. You can ignore the warning on the right.
    start: |
      var stamps: 0..6 = 0

      Collecting --> Collecting : buy [stamps < 5] / stamps += 1
      Collecting --> Full : buy [else] / stamps += 1
      Full --> Collecting : redeem / stamps = 0; "free cup"
    variables: true
    scenarios:
      - {says: Four cups are not enough., steps: "buy, buy, buy, buy, redeem", refused: true}
      - {says: The fifth cup fills the card., steps: "buy, buy, buy, buy, buy", ends: Full}
      - {says: The next card takes five cups too., steps: "buy, buy, buy, buy, buy, redeem, buy, buy, buy, buy", ends: Collecting}
    answer: |
      var stamps: 0..6 = 0

      Collecting --> Collecting : buy [stamps < 4] / stamps += 1
      Collecting --> Full : buy [else] / stamps += 1
      Full --> Collecting : redeem / stamps = 0; "free cup"
    slip: |
      var stamps: 0..6 = 0
      Collecting --> Collecting : buy [stamps < 3] / stamps += 1
      Collecting --> Full : buy [else] / stamps += 1
      Full --> Collecting : redeem / stamps = 0; "free cup"
    hints: ["The guard is read *before* the action adds 1. How many stamps are on the card as you buy the fifth cup?"]
    explanation: The fifth cup is bought with four stamps on the card. And a card of five, or of fifty, still has two states.
    practice: ideas+counters
  blank-cell:
    kind: number
    title: What a model does not say
    prompt: Here is a help desk's ticket. Picture its state table, or sketch it on paper. How many cells are blank?
    model: |
      final: Closed
      New --> Open : take
      Open --> Solved : solve
      Solved --> Open : take
      Solved --> Closed : close
    counts: blank-cells
    answer: 8
    slip: 5
    explanation: |
      Of 4 × 3 = 12 cells, only 4 hold an arrow. Each of the others is a question that nobody has answered, such as whether a
      new ticket can be closed at once.
    practice: counting+all-transitions
  send-back:
    kind: model
    title: Let a customer send an order back
    prompt: |
      1. Press **+ State**, type the name `Returned`, tick *Final*, and press *Add*.
      2. In the diagram, click *Delivered* and then *Returned*. Type the event `send back`, and press *Add*.
      3. Look at the text under the diagram: it has followed your clicks. *Undo* takes a change back.
    start: |
      final: Delivered, Cancelled

      Cart --> Unpaid : check out
      Unpaid --> Paid : pay
      Unpaid --> Cancelled : cancel
      Paid --> Delivered : deliver
    scenarios:
      - {says: A delivered order can be sent back., steps: "check out, pay, deliver, send back", ends: Returned}
      - {says: An order that has not arrived cannot be sent back., steps: "check out, pay, send back", refused: true}
    answer: |
      final: Delivered, Cancelled, Returned

      Cart --> Unpaid : check out
      Unpaid --> Paid : pay
      Unpaid --> Cancelled : cancel
      Paid --> Delivered : deliver
      Delivered --> Returned : send back
    slip: |
      final: Delivered, Cancelled, Returned
      Cart --> Unpaid : check out
      Unpaid --> Paid : pay
      Unpaid --> Cancelled : cancel
      Paid --> Delivered : deliver
      Paid --> Returned : send back
    explanation: The check did not compare your text with ours. It ran your model, so any drawing that behaves rightly passes.
    practice: ideas+runs
