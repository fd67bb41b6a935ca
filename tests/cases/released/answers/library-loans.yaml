format: 1
exercise: library-loans
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:08.338937 UTC
answers:
  model: |
    net Library
    borrow(m, b):  read member(m), shelf(b), not reserved(_, b) -> loan(m, b)  when count(loan(m, _)) < 2
    borrow(m, b):  reserved(m, b), shelf(b) -> loan(m, b)  when count(loan(m, _)) < 2
    return(m, b):  loan(m, b) -> shelf(b)
    reserve(m, b): read member(m), read loan(other, b), not reserved(_, b) -> reserved(m, b)  when other != m
    INIT member(Ann), member(Bo), shelf(Dune), shelf(Emma), shelf(Kim)
    ASSERT member(m) => count(loan(m, _)) <= 2
    ASSERT loan(m, b) => not reserved(m, b)
