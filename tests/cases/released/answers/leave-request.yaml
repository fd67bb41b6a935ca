format: 1
exercise: leave-request
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:08.280175 UTC
answers:
  repair: |
    process Leave request
    lane Employee
      start Leave needed
      task Submit : the request is listed as pending
      task Revise : the request is pending again, with its changes
    lane Team lead
      task Review : the decision and its reason are stored
      timer 3 days interrupts Review
      xor Decision?
      and Approved
      task Arrange cover : the rota names a stand-in
    lane Head of department
      task Review escalated : the request has left the team lead's list
    lane HR
      task Record leave : the balance has gone down
      and Both done
      task Notify : the employee has one message
      end Closed

    Leave needed -> Submit -> Review -> Decision?
    3 days -> Review escalated -> Decision?
    Decision? -> Approved : approve
    Decision? -> Notify : reject
    Decision? -> Revise : send back
    Revise -> Review
    Approved -> Record leave, Arrange cover -> Both done
    Both done -> Notify -> Closed
