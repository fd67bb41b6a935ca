title: The ticket machine
lesson: 10-tests-from-counterexamples
minutes: 20
intro: |
  The machine above sells one kind of ticket, by card. It is meant to get the bank's approval, then print the ticket,
  and only then charge the customer. To answer the questions, run `mbt.verify` and `mbt.generate` on it, in the cell under the model.
shared:
  names: {state: where the machine is, event: the next input, charged: the customer has been charged, paper: the tickets left}
  types:
    state: "{Idle, Authorising, Printing, Jammed, Done}"
    event: "{tap, approve, decline, printed, jam, clear, leave}"
    paper: 0..2
parts:
  requirement:
    kind: formula
    title: State the requirement
    points: 2
    prompt: There is never a moment at which the machine is Jammed and the customer has been charged.
    hints:
      - Describe the bad moment, and say that it is always false. Write a state as in `state = Done`.
  fault:
    kind: choice
    title: Find the faults
    points: 4
    prompt: Check each requirement on the model with `mbt.verify`. If it fails, read the counterexample, and choose the cause.
    options:
      - it holds
      - the fare is taken on approval, before the ticket is printed
      - a jam cannot be cleared
      - a card is accepted when there is no paper
      - a declined card is charged
    items:
      jam: The requirement of part 1.
      paper: "`G (state = Printing -> paper > 0)`"
      recovery: "`AG EF state = Idle`"
    hints:
      - Look at the row in which the value first goes wrong, and at the input in the row before.
  trap:
    kind: formula
    title: Set a trap
    points: 2
    prompt: |
      Write the trap property whose counterexample is a test of the transition from Jammed to Idle. Use only the variable `state`.
    hints:
      - Claim that it never happens. Whenever the machine is in the first state, it is not in the second one step later.
  sizes:
    kind: number
    title: Count
    points: 2
    items:
      steps: How many events has the shortest test that uses up all the paper?
      tests: How many tests does `mbt.generate(tickets, "transitions")` give?
    hints:
      - Write a trap property which claims that `paper` is never 0. A run of n states has n − 1 events.
