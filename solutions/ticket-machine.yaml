format: 1
exercise: ticket-machine
answers:
  requirement: G !(charged & state = Jammed)
  fault:
    jam: the fare is taken on approval, before the ticket is printed
    paper: a card is accepted when there is no paper
    recovery: it holds
  trap: G (state = Jammed -> !X state = Idle)
  sizes: {steps: 7, tests: 3}
parts:
  requirement:
    explanation: It fails after tap, approve, jam.
    feedback:
      "!(charged & state = Jammed)": With no temporal operator, a formula speaks of the first state only.
  fault:
    explanation: Charge on `printed`, and guard `tap` with `paper > 0`. Then all three hold.
    method:
      jam: It fails. In its counterexample, look for the step at which `charged` becomes true.
      paper: It fails. In its counterexample, look at `paper` when the last card is tapped.
      recovery: Only a state with no way back to Idle would break this. Look at the ways out of Jammed.
  trap:
    explanation: Its counterexample is tap, approve, jam, clear.
    feedback:
      G (state = Jammed -> X state = Idle): A trap property claims that the step is never taken.
      G (state = Jammed & event = clear -> !X state = Idle): On this model, that gives the same test. But use only `state`.
      F (state = Jammed & X state = Idle): That is what the test should do. A trap property claims the opposite.
  sizes:
    explanation: Two tickets take tap, approve, printed, leave, tap, approve, printed. Decline, jam and success each need a test.
    feedback:
      steps: {8: "That is the number of states in the run, or you let the last customer leave. Count the events up to the last ticket."}
    method:
      steps: Verify `G (paper != 0)`, and count the events of its counterexample.
      tests: The first line of the suite gives its number of tests, and then its number of steps.
