title: Fix the leave request
lesson: 05-processes
order: 1
minutes: 20
intro: |
  The staff handbook describes leave like this:

  1. The employee submits a request, and the team lead reviews it.
  2. If the review is not done within three days, the request is **taken away** from the team lead, and the head of
     department reviews it instead.
  3. Either reviewer can approve the request, reject it, or **send it back**. The employee revises a request that was
     sent back, and the team lead then reviews it again.
  4. Once it is approved, HR records the leave and the team lead arranges cover (finds someone to do the work), in
     either order.
  5. HR notifies the employee **once**: after a rejection, or when both of those jobs are done.

  A consultant drew it as follows.
model: |
  process Leave request
  lane Employee
    start Leave needed
    task Submit : the request is listed as pending
    task Revise : the request is pending again, with its changes
  lane Team lead
    task Review : the decision and its reason are stored
    timer 3 days during Review
    xor Decision?
    and Approved
    task Arrange cover : the rota names a stand-in
  lane Head of department
    task Review escalated
  lane HR
    task Record leave : the balance has gone down
    xor Both done
    task Notify : the employee has one message
    end Closed

  Leave needed -> Submit -> Review -> Decision?
  3 days -> Review escalated -> Notify
  Decision? -> Approved : approve
  Decision? -> Notify : reject
  Decision? -> Revise : send back
  Revise -> Decision?
  Approved -> Record leave, Arrange cover -> Both done
  Both done -> Notify -> Closed
parts:
  repair:
    kind: process
    title: Repair the process
    points: 8
    lint: [no-check-point]
    aka:
      Submit: [신청]
      Revise: [수정]
      Review: [검토]
      Review escalated: [상신 검토]
      3 days: [3일, three days, after 3 days]
      Arrange cover: [대체 인력]
      Record leave: [휴가 기록]
      Notify: [통보]
      approve: [approved, approval, accept, accepted, grant, granted, 승인]
      reject: [rejected, rejection, refuse, refused, deny, denied, decline, declined, 거절, 거부]
      send back: [sent back, return, returned, rework, 보완, 재작성]
      Employee: [직원]
      Team lead: [팀장]
      Head of department: [부서장]
      HR: [인사]
    prompt: |
      Click or type until the process does just what the handbook says, with no lint finding. Keep the names of the
      lanes, the tasks and the timer. Gateways and ends are up to you: the check compares the orders in which
      tasks can happen and where each decision leads, and shows a run that is wrong.
    hints:
      - The lint sees two faults in the flow and one missing check point. Only the handbook shows the other two faults.
      - A timer is either `during` a task or `interrupts` it. An `xor` lets each token through, and an `and` waits for all.
      - >-
        Where does a revised request go? And what can the head of department decide? Both reviews can lead to the same
        gateway. Do not lead two decisions straight into an `and`, because it would wait for both.
