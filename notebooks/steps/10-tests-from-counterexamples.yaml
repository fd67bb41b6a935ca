title: Tests from counterexamples
parts:
  which-fail:
    kind: choice
    title: Predict
    prompt: |
      Think of a customer who comes when the last can has been sold, and read the lines of each `case`. Does each requirement
      hold?
    options: [holds, fails]
    items:
      idle: An idle machine holds nobody's money.
      fair: The credit goes down only for a refund or a drink.
      back: The machine can always get back to Idle.
    answer: {idle: holds, fair: fails, back: fails}
    feedback:
      idle: {fails: "Look at the two lines that lead to Idle. One needs no credit to be left, and the other pays it out."}
      fair: {holds: "Compare the three lines that have `event = choose`. Do they all look at the stock?"}
      back: {holds: "Which lines lead out of Ready? Is any of them true when the stock is 0?"}
    explanation: Even with a hint about where to look, that was hard work. The checker needs no hint, as the next cell shows.
    practice: ideas+formulas
  repair:
    kind: choice
    title: Choose the repair
    prompt: Which change stops the machine from taking money for a drink that it does not have?
    options:
      - Start with two cans in stock
      - Add `& stock > 0` to the line that subtracts the price
      - Remove `& stock > 0` from the line that leads to Vending
      - Remove requirement 2
    answer: Add `& stock > 0` to the line that subtracts the price
    feedback:
      Start with two cans in stock: That only makes the counterexample longer. The second can is sold too.
      Remove `& stock > 0` from the line that leads to Vending: The formula would then hold, but only because the machine goes through the motions with no can. The customer still gets nothing.
      Remove requirement 2: Sometimes a formula is wrong. But this counterexample is just what the site complained of.
    explanation: Three variables change on `choose`, and each has a `case` of its own. Their conditions must agree.
    practice: ideas+formulas
  trap:
    kind: formula
    title: Set a trap
    prompt: Write the trap property whose counterexample is a test of the transition from Collecting to Refunding.
    names: {state: where the machine is}
    types: {state: "{Idle, Collecting, Ready, Vending, Refunding}"}
    answer: G (state = Collecting -> !X state = Refunding)
    feedback:
      G (state = Collecting -> X state = Refunding): That fails on any other step from Collecting. Claim that this step is never taken.
      F (state = Collecting & X state = Refunding): That is what the test should do. A trap property claims the opposite.
      G (state != Refunding): That is the trap for the state. Its counterexample may come by any transition.
    hints:
      - Use the second line of the table above.
    explanation: Its counterexample inserts a coin and cancels. Put your formula into the cell above to see it.
    practice: ideas+traps
  true-trap:
    kind: choice
    title: When the trap does not spring
    prompt: |
      You ask for a test that goes from Idle straight to Ready, with `G (state = Idle -> !X state = Ready)`. The checker says
      *true*. What have you learned?
    options:
      - The test has passed
      - No run takes that step, so no test can cover it
      - The checker did not search far enough
    answer: No run takes that step, so no test can cover it
    feedback:
      The test has passed: No test was made, and no code was run. A test would have been the counterexample, and there is none.
      The checker did not search far enough: A random walk might give up too early. The checker says “true” only when it has examined every run.
    explanation: |
      The checker has *proved* that the item is **infeasible**. The largest coin is 100, so one coin never buys a drink.
    practice: ideas+traps
