title: Processes
model: |
  process Expense claim
  lane Employee
    start Money spent
    task Submit, Correct
  lane Manager
    task Review
    xor In order?
  lane Finance
    task Pay
    end Settled

  Money spent -> Submit -> Review -> In order?
  In order? -> Pay : yes
  In order? -> Correct : send back
  Correct -> Review
  Pay -> Settled
parts:
  sent-back:
    kind: suite
    title: Click the path
    prompt: Move the token by pressing the buttons. Have the claim sent back and corrected, and then paid.
    through: [Correct, Pay]
    answer: Submit, Review, In order? send back, Correct, Review, In order? yes, Pay
    slip: Submit, Review, In order? send back, Correct, Review, In order? yes
    explanation: |
      That path is a test case. Only a task with a token can be done, so *Pay* before *Review* would be refused. That is a
      test too, since finance must not pay a claim that nobody has reviewed.
    practice: ideas+tokens
  where-it-stops:
    kind: choice
    title: Predict
    prompt: Follow a small claim with your finger. The manager approves it. What happens to its token?
    model: |
      process Approval
      lane Employee
        start Submitted
        xor Large?
      lane Approvers
        task Manager approves : the approval is stored
        task Director approves : the approval is stored
      lane Finance
        and Approved
        task Pay : the money arrives once
        end Settled

      Submitted -> Large?
      Large? -> Manager approves : no
      Large? -> Director approves : yes
      Manager approves, Director approves -> Approved -> Pay -> Settled
    drawn: false
    options:
      - It goes on to Pay
      - It waits at Approved for ever
      - It goes to the director
    answer: It waits at Approved for ever
    feedback:
      It goes on to Pay: It would, if “Approved” had a ×. But it has a +, and that waits for a token on every way in.
      It goes to the director: "“Large?” is exclusive. It has sent its one token to the manager, and no flow leads from there to the director."
    explanation: One token was sent, and the join waits for two. That is also why *Pay* can never run.
    see: {lint: true}
    practice: ideas+tokens
  one-approval:
    kind: process
    title: Repair until the finding goes
    prompt: |
      The company's rule is that one approval is enough. Change the kind of **one** gateway, so that every claim is paid.
    start: |
      process Approval
      lane Employee
        start Submitted
        xor Large?
      lane Approvers
        task Manager approves : the approval is stored
        task Director approves : the approval is stored
      lane Finance
        and Approved
        task Pay : the money arrives once
        end Settled

      Submitted -> Large?
      Large? -> Manager approves : no
      Large? -> Director approves : yes
      Manager approves, Director approves -> Approved -> Pay -> Settled
    answer: |
      process Approval
      lane Employee
        start Submitted
        xor Large?
      lane Approvers
        task Manager approves : the approval is stored
        task Director approves : the approval is stored
      lane Finance
        xor Approved
        task Pay : the money arrives once
        end Settled

      Submitted -> Large?
      Large? -> Manager approves : no
      Large? -> Director approves : yes
      Manager approves, Director approves -> Approved -> Pay -> Settled
    slip: |
      process Approval
      lane Employee
        start Submitted
        and Large?
      lane Approvers
        task Manager approves : the approval is stored
        task Director approves : the approval is stored
      lane Finance
        and Approved
        task Pay : the money arrives once
        end Settled

      Submitted -> Large?
      Large? -> Manager approves : no
      Large? -> Director approves : yes
      Manager approves, Director approves -> Approved -> Pay -> Settled
    hints:
      - In the text, the word before a gateway's name is its kind. Which of the two gateways must not wait?
    explanation: |
      An exclusive split is closed by an exclusive join. Two parallel gateways would have no findings either, but then every
      claim would need both approvals.
    practice: ideas+tokens
  paid-twice:
    kind: choice
    title: Predict
    prompt: |
      A new rule says that every claim needs both approvals. A colleague makes the split parallel, and leaves the join
      exclusive. What happens to a claim?
    model: |
      process Approval
      lane Employee
        start Submitted
        and Both
      lane Approvers
        task Manager approves : the approval is stored
        task Director approves : the approval is stored
      lane Finance
        xor Approved
        task Pay : the money arrives once
        end Settled

      Submitted -> Both
      Both -> Manager approves
      Both -> Director approves
      Manager approves, Director approves -> Approved -> Pay -> Settled
    options:
      - It is paid once, after both approvals
      - It is paid once, after the first approval
      - It is paid twice
      - It is never paid
    answer: It is paid twice
    feedback:
      It is paid once, after both approvals: That needs a join that waits. An exclusive one lets each token through at once.
      It is paid once, after the first approval: The first token does get to Pay. But the second is still on its way, and nothing stops it.
      It is never paid: A deadlock needs a gateway that waits, and an exclusive join never does.
    explanation: |
      The lint calls two tokens on one flow *unsafe*, and reaching an end twice *improper completion*. This is worse than the
      deadlock, because nobody complains.
    see: {lint: true}
    practice: ideas+tokens
  late:
    kind: suite
    title: Click the path
    prompt: |
      The manager is away. Let the reminder go out, and then have the director decide the claim. Watch how many tokens there
      are after each timer.
    model: |
      process Deadlines
      lane Manager
        start Submitted
        task Review
        timer 2 days during Review
        timer 5 days interrupts Review
        task Remind
        end Reminded, Decided
      lane Director
        task Take over

      Submitted -> Review -> Decided
      2 days -> Remind -> Reminded
      5 days -> Take over -> Decided
    through: [Remind, Take over]
    answer: 2 days, Remind, 5 days, Take over
    slip: 2 days, Remind, Review
    explanation: |
      After two days there were two tokens, on Review and on Remind. After five days the review was cancelled. Had the
      manager reviewed in time, neither timer could have happened.
    practice: ideas+tokens
