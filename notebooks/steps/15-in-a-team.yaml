title: Model-based testing in a team
model: |
  machine Subscription
  final: Ended

  T1 Trial --> Active : pay
  T2 Active --> Overdue : lapse
  T3 Overdue --> Active : pay
  T4 Trial --> Ended : cancel
  T5 Active --> Ended : cancel
  N1 reject Active : pay
parts:
  review:
    kind: choice
    title: Review it
    prompt: Read each requirement's words, and compare them with the diagram. Which one does the model **not** fully carry out?
    options: [SUB-1, SUB-2, SUB-3, SUB-4]
    answer: SUB-3
    feedback:
      SUB-1: T1 leads from Trial to Active on `pay`, which is all that it asks for.
      SUB-2: T2 makes the customer late, and T3 brings them back. Look for words that speak of every state.
      SUB-4: N1 refuses `pay` once the customer has paid. Look for words that speak of every state.
    explanation: |
      "At any time" includes Overdue, where `cancel` is a blank cell. May a customer leave with a debt? Ask the author. No
      coverage figure would have shown this gap.
  trace:
    kind: suite
    title: Close the gap
    prompt: SUB-3 is missed, although the first test cancels. Click the shortest test that takes the transition which it still needs.
    through: [T4]
    at_most: 1
    answer: cancel
    slip: pay, cancel
    explanation: A requirement is covered only when all its transitions are. The team had never tested leaving during the trial.
    practice: ideas+runs
  online:
    kind: choice
    title: Which way?
    prompt: Pick the way of testing that fits each need.
    options: [offline, online]
    items:
      audit: An auditor must approve every test before it is run.
      bank: The bank decides each payment, and the test must go on either way.
      device: Testers press the buttons of a device that has no adapter.
    answer: {audit: offline, bank: online, device: offline}
    feedback:
      audit: {online: "Those steps are decided during the run, so there is no full list to approve beforehand."}
      bank: {offline: "A fixed list of steps expects one outcome. What does it do after the other?"}
      device: {online: "Without an adapter, the tool can neither take a step nor see its result."}
    explanation: Ask whether the steps must be known before the run, or can be known only during it.
  stale:
    kind: choice
    title: The evening before a release
    prompt: After an agreed change to the product, six generated tests fail. What keeps the model alive?
    options:
      - Correct the expected results in the six tests
      - Switch the six tests off until there is time
      - Change the model, and generate again
    answer: Change the model, and generate again
    feedback:
      Correct the expected results in the six tests: They pass tonight. But the model is still wrong, and the next generation undoes your work.
      Switch the six tests off until there is time: Then the very behaviour that has changed goes out untested.
    explanation: One edit to the model mends all six. This is where the saving in each release comes from.
  break-even:
    kind: number
    title: Work it out
    prompt: At which release does the model break even?
    answer: 6
    feedback:
      9: You divided all 62 hours by the saving. Testing by hand has a start of 20 hours too.
      5: After five releases, the totals are 70 by hand and 77 with the model. Did you count the model's 3 hours for each release?
      7: The model is ahead by then, but equal totals already count.
    method: Divide the extra hours at the start by the hours that each release saves.
    explanation: The model starts 42 hours behind, and gains 7 with each release. After six releases, both totals are 80.
  pilot:
    kind: choice
    title: Choose a pilot
    prompt: Which of these would you model first?
    options:
      - A page for one week's campaign
      - The rules for refunds, which change every month
      - The whole product at once
    answer: The rules for refunds, which change every month
    feedback:
      A page for one week's campaign: It is small, but it is gone before any release could pay the start back.
      The whole product at once: That has the highest cost at the start, and you learn whether it pays only after you have spent it.
    explanation: It is small, it has rules, and it is tested again and again. A few releases will give you figures of your own.
