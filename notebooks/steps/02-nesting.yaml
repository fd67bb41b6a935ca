title: Nesting, regions and flattening
model: |
  [*] --> LoggedOut
  LoggedOut --> LoggedIn : log in
  LoggedIn --> LoggedOut : log out

  state LoggedIn {
    [*] --> Browsing
    Browsing --> Cart : add
    Cart --> Paying : check out
    Paying --> Browsing : paid
    --
    [*] --> Subscribed
    Subscribed --> Muted : mute
    Muted --> Subscribed : unmute
  }
parts:
  exception:
    kind: model
    title: Write an exception
    prompt: |
      Nobody should log out in the middle of a payment. Add **one** transition, so that `log out` leaves a customer who is
      Paying where they are. From every other state it must still work.
    start: |
      [*] --> LoggedOut
      LoggedOut --> LoggedIn : log in
      LoggedIn --> LoggedOut : log out

      state LoggedIn {
        [*] --> Browsing
        Browsing --> Cart : add
        Cart --> Paying : check out
        Paying --> Browsing : paid
      }
    scenarios:
      - {says: A paying customer stays in Paying., steps: "log in, add, check out, log out", ends: Paying}
      - {says: A customer can log out from the cart., steps: "log in, add, log out", ends: LoggedOut}
      - {says: A customer can log out after paying., steps: "log in, add, check out, paid, log out", ends: LoggedOut}
    answer: |
      [*] --> LoggedOut
      LoggedOut --> LoggedIn : log in
      LoggedIn --> LoggedOut : log out

      state LoggedIn {
        [*] --> Browsing
        Browsing --> Cart : add
        Cart --> Paying : check out
        Paying --> Browsing : paid
        Paying --> Paying : log out / please wait
      }
    slip: |
      [*] --> LoggedOut
      LoggedOut --> LoggedIn : log in
      LoggedIn --> LoggedOut : log out

      state LoggedIn {
        [*] --> Browsing
        Browsing --> Cart : add
        Cart --> Paying : check out
        Paying --> Browsing : paid
        Cart --> Cart : log out / please wait
      }
    hints:
      - "An arrow can lead back to the state that it starts from. Click Paying twice, or type `Paying --> Paying : log out`."
    explanation: The outer arrow is untouched. In Paying, the inner one takes the event first.
    practice: ideas+nesting
  both-regions:
    kind: suite
    title: Click the path
    prompt: Press events until the customer is in Paying **and** has muted the shop. Use four steps.
    ends_in: [Paying, Muted]
    at_most: 4
    answer: log in, mute, add, check out
    slip: log in, add, check out
    explanation: |
      It does not matter whether `mute` comes early or late, since neither region looks at the other. But after *log out* and
      *log in*, both would start again at their black dots. To remember them, a model needs *history*.
    practice: ideas+nesting
  no-history:
    kind: choice
    title: Predict
    prompt: |
      Somebody deletes the `[H]`, so `close door` leads to plain Running. Where is the machine after *start, drained, open
      door, close door*?
    model: |
      [*] --> Ready
      Ready --> Running : start
      Running --> DoorOpen : open door
      DoorOpen --> Running : close door
      Running --> Ready

      Running : entry / motor on
      Running : exit / motor off
      state Running {
        [*] --> Washing
        Washing --> Spinning : drained
        Spinning --> [*] : dry
      }
    drawn: false
    options:
      - Spinning
      - Washing
      - Ready
      - DoorOpen
    answer: Washing
    feedback:
      Spinning: That is where it was when the door opened. But without the `[H]`, nothing remembers that.
      Ready: Ready comes only when the inside of Running ends, after `dry`.
      DoorOpen: The arrow for `close door` is still there, so the event is not refused.
    explanation: An arrow to the border of a composite state enters it at its black dot. The laundry is washed again.
    see: {replay: "start, drained, open door, close door"}
    practice: ideas+nesting
  join:
    kind: choice
    title: Predict
    prompt: An order is confirmed and packed, but not yet paid. It weighs 5 kilos. What is true now?
    model: |
      state split <<fork>>
      state both <<join>>
      state size <<choice>>
      final: Posted, Collected

      Ordered --> split : confirm
      split --> Packing
      split --> Billing
      Packing --> both : packed
      Billing --> both : paid
      both --> size
      size --> Posted : [kilos <= 20]
      size --> Collected : [else]
    drawn: false
    options:
      - It is Posted
      - It still waits in Billing
      - It is Collected
    answer: It still waits in Billing
    feedback:
      It is Posted: The bar `both` is a join. It does not go on when just one branch arrives.
      It is Collected: The choice comes after the join, and 5 kilos would not be collected anyway.
    explanation: The join waits for both branches, in either order. Only then does the choice look at the weight.
    see: {replay: "confirm, packed"}
    practice: ideas+nesting
  flat-states:
    kind: number
    title: Count before you flatten
    prompt: The shop gets a third region, for a light or a dark theme. How many states will its flat model have?
    model: |
      [*] --> LoggedOut
      LoggedOut --> LoggedIn : log in
      LoggedIn --> LoggedOut : log out

      state LoggedIn {
        [*] --> Browsing
        Browsing --> Cart : add
        Cart --> Paying : check out
        Paying --> Browsing : paid
        --
        [*] --> Subscribed
        Subscribed --> Muted : mute
        Muted --> Subscribed : unmute
        --
        [*] --> Light
        Light --> Dark : switch
        Dark --> Light : switch
      }
    counts: flat-states
    answer: 13
    slip: 8
    explanation: |
      There are 3 × 2 × 2 combinations inside LoggedIn, and LoggedOut. Two more states in the drawing have doubled what there
      is to test.
    practice: ideas+flattening
