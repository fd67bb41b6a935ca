format: 1
exercise: judging-tests
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:08.142974 UTC
answers:
  criterion:
    a: transitions
    b: all-transitions
    c: boundaries
    d: 1-switch
    e: none of these
    f: none of these
  stale: The code, the model or the adapter. Do the shrunk steps by hand on the real system. If it behaves as the
    model says, the adapter is wrong. If not, the requirement decides between the code and the model, and if it
    is silent, ask.
