format: 1
exercise: notation-choice
learner: Learner A
id: '001'
saved: 2027-01-02 12:26:08.477230 UTC
answers:
  notations:
    plan-discount: decision table
    leave-request: BPMN
    ev-charger: state machine
    login-limit: state machine
    claim-documents: decision table
  reasons:
    plan-discount: Today's inputs alone decide it. A state machine needs a state for each combination, and BPMN
      a thicket of gateways that cannot show a missing case.
    leave-request: It is about who acts next, with a send-back and a deadline. A state machine loses who approves,
      and a table has no order.
    ev-charger: One thing reacts to the same event differently in each state. BPMN does not say what state to verify,
      and a table has no sequences.
    login-limit: The result depends on earlier attempts, and the count belongs in a variable. A table cannot say
      how the count changes, and BPMN has no roles to show.
    claim-documents: Seven yes/no conditions with no order. A state machine needs 128 states, and BPMN invents an
      order that the rule does not have.
  counting: |
    input password_ok: bool
    final: SignedIn

    Open --> SignedIn : login [password_ok]
    Open --> Fail1 : login [else]
    Fail1 --> SignedIn : login [password_ok]
    Fail1 --> Fail2 : login [else]
    Fail2 --> SignedIn : login [password_ok]
    Fail2 --> Fail3 : login [else]
    Fail3 --> SignedIn : login [password_ok]
    Fail3 --> Fail4 : login [else]
    Fail4 --> SignedIn : login [password_ok]
    Fail4 --> Locked : login [else]
    Locked --> Open : after 10min
    reject Locked : login
  variable: |
    input password_ok: bool
    var failures: 0..5 = 0
    final: SignedIn

    Open --> SignedIn : login [password_ok] / failures = 0
    Open --> Open : login [not password_ok and failures < 4] / failures += 1
    Open --> Locked : login [else] / failures += 1
    Locked --> Open : after 10min / failures = 0
    reject Locked : login
