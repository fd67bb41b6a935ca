title: Choosing and layering
parts:
  doubling:
    kind: number
    title: Predict
    prompt: Veterans are to get the 30% too, and so are children. How many states does the machine need then?
    answer: 256
    feedback:
      10: That is the number of rules in the table. The machine needs a state for every combination.
      66: You added a state for each new condition. Each can be true or false in every state that there is already.
      68: You added two states for each new condition. Their values combine with all the others, so multiply.
      128: That is one more condition, and there are two. Each of them doubles the states.
      192: You added 64 states twice. The second condition doubles the 128 that the first has made.
      2048: That is the number of transitions, eight from each state.
    hints:
      - See how the column of states grows from one line to the next.
    explanation: Eight conditions have 256 combinations, with 2,048 transitions between them. The table needs 10 rules.
    practice: ideas+notations
  choose:
    kind: choice
    title: A notation for each feature
    prompt: Which would you draw?
    options: [state machine, process, decision table]
    items:
      player: A music player's one button plays, pauses or wakes it.
      purchase: A purchase is requested by an engineer, approved by a manager and ordered by a buyer.
      postage: Postage follows from a parcel's weight, its destination and whether it is insured.
    answer: {player: state machine, purchase: process, postage: decision table}
    feedback:
      player:
        process: Nobody hands work to anyone here. It is one thing that reacts to events.
        decision table: The input is always the same press. What differs is what happened before, and a table has no memory.
      purchase:
        state machine: It could show that a request is approved, but not who may approve it, or who has it next.
        decision table: A table has no order, and this is all about who acts after whom.
      postage:
        state machine: It does not matter which fact you learn first, so the machine would test orders that mean nothing.
        process: There are no roles and no tasks. The three facts give the price at once.
    explanation: |
      Ask first whether the past matters. If not, it is a table. If it does, ask whether the story is about who acts next, or
      about one thing that reacts.
    practice: ideas+notations
  through-the-layers:
    kind: choice
    title: Predict, and then play it
    prompt: |
      A regular customer has changed their mind after 8 days. Read the table, then the machine, then the process. What
      follows *Inspect*?
    options:
      - Pay, with a refund of 100%
      - Pay, with a refund of 90%
      - Pay, with a refund of 0%
      - Send back
    answer: Send back
    feedback:
      Pay, with a refund of 100%: That is R3, which is for a VIP. This customer is a regular one.
      Pay, with a refund of 90%: R5 gives 90% up to day 7. This is day 8.
      Pay, with a refund of 0%: The table does give 0. But follow that into the machine, where T4 needs `refund > 0`.
    explanation: |
      R6 gives nothing, so T5 leads to SentBack, and the gateway says no. Play it in the simulator above, with 8 days and
      then with 7.
    practice: ideas+rules
  which-layer:
    kind: choice
    title: Where does a change go?
    prompt: A new law gives every customer 14 days to change their mind, instead of 7. Which layer do you edit?
    options:
      - The process
      - The state machine
      - The table
      - All three
    answer: The table
    feedback:
      The process: It has a timer of 7 days, but that is how long the courier may take. The process never asks how old a purchase is.
      The state machine: The machine only asks whether the refund is above 0. It does not know how that is worked out.
      All three: That is what layers save you from. Look for the one place in which `days` is compared with 7.
    explanation: Two cells change, in R5 and R6. The other two layers, and their tests, stay as they are.
    practice: ideas+notations
