format: 1
exercise: ticket-machine
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:09.077008 UTC
answers:
  requirement: G !(charged & state = Jammed)
  fault:
    jam: the fare is taken on approval, before the ticket is printed
    paper: a card is accepted when there is no paper
    recovery: it holds
  trap: G (state = Jammed -> !X state = Idle)
  sizes:
    steps: 7
    tests: 3
