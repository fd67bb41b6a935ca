title: Choose a notation
lesson: 06-choosing-and-layering
minutes: 15
intro: |
  Before you draw anything, ask what the logic is really about: the **state** that something is in, a
  **procedure** that people follow, or a **combination of conditions**.
shared:
  inputs: {password_ok: bool}
  aka:
    state machine: [UML state machine, UML, state diagram, statechart, FSM, 상태기계, UML 상태기계, 상태 머신, 状態機械, ステートマシン]
    BPMN: [process, BPMN process, 프로세스, プロセス]
    decision table: [table, DMN, 결정 표, 의사결정 표, 결정 테이블, 決定表, デシジョンテーブル]
    login: [로그인, ログイン]
    logout: [sign out, 로그아웃, ログアウト]
    after 10min: [after 10 minutes, after(10min), after 600s, after 10분, timeout, 10분 경과, 10분 후, 10分経過, 10分後]
    password_ok: [비밀번호 일치, パスワード一致]
    Locked: [잠금, 잠김, ロック]
    SignedIn: [LoggedIn, 로그인됨]
parts:
  notations:
    kind: choice
    title: A notation for each feature
    points: 5
    options: [state machine, BPMN, decision table]
    items:
      plan-discount: A phone plan's discount, which depends on bundled products, the number of family lines and the length of the contract.
      leave-request: A leave request goes from the employee to the team lead, then to HR. Either can send it back, and after three days with no answer it goes to a higher manager.
      ev-charger: A charging session is idle, authenticating, charging, paused, ended or settled.
      login-limit: Five failed logins lock an account for ten minutes. A success resets the count.
      claim-documents: Whether an insurance claim is complete, given which of seven documents have come in.
    hints:
      - For each feature, ask whether what happened *before* changes the result now.
      - If the past does not matter, it is a combination of conditions. If it does, ask whether the story is about who acts next, or about one thing that reacts to events.
  reasons:
    kind: text
    title: Why, and what breaks with the others
    prompt: In a line for each, say why you chose that notation, and what would go wrong with the other two.
    items:
      plan-discount: The plan's discount
      leave-request: The leave request
      ev-charger: The charging session
      login-limit: The login limit
      claim-documents: The claim's documents
  counting:
    kind: model
    title: The login limit, counting in states
    points: 2
    gate: It gives one of the choices away, so finish part 1 first.
    variables: false
    prompt: |
      The login limit is a state machine, but there is a good and a bad way to draw it. Try the bad way first, to see
      what it costs. Model it **with no variable**:

      - The event `login` has the input `password_ok`. If that is true, it leads to SignedIn.
      - The fifth wrong password in a row leads to Locked. There, `login` is refused: it needs no arrow.
      - The event `after 10min` unlocks the account, and the count starts again.

      Use these names. You may add the event `logout`, which also starts the count again, but no other event. Warnings
      and notes in the list on the right cost no points.
    start: |
      input password_ok: bool
      final: SignedIn

      Open --> SignedIn : login [password_ok]
    hints:
      - With no variable, the only place to remember the count is the name of the state.
      - You need a state for each of 0 to 4 failures, and from each of them one arrow for each value of `password_ok`.
  variable:
    kind: model
    title: The login limit, counting in a variable
    points: 3
    gate: It gives one of the choices away, so finish part 1 first.
    variables: true
    most_states: 4
    compare_with: counting
    prompt: |
      Model the same requirement again, with the count in a variable and at most four states. The check then
      compares the sizes of your two models.
    start: |
      input password_ok: bool
      var failures: 0..5 = 0
      final: SignedIn

      Open --> SignedIn : login [password_ok]
    hints:
      - A wrong password either stays in Open or leads to Locked. A guard on `failures` decides which.
      - The guard is read *before* the action adds 1, so the fifth failure happens when `failures` is 4. Reset it on unlocking.
