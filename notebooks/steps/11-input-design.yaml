title: Input design
parts:
  boundaries:
    kind: boundaries
    title: Choose the values
    prompt: |
      A shop sells 1 to 99 pieces of an item, and refuses any other number. From 10 pieces there is a discount. Your values
      are run on faulty shops, in each of which one boundary is off by one. Expose them all with at most six values.
    range: {low: 1, high: 99, cuts: [10]}
    partitions: [too few, full price, discount, too many]
    at_most: 6
    answer: 0, 1, 9, 10, 99, 100
    slip: 1, 9, 10, 99
    hints:
      - There are four partitions, two of them invalid. That makes three boundaries, with a value on each side.
    explanation: |
      A boundary can slip either way, so it needs the value on each side. The invalid ones are the most often forgotten.
    practice: ideas+boundaries
  fewest-rows:
    kind: number
    title: Predict
    prompt: |
      Look at just `os` and `browser`. Every pair of their values needs a row. So how many rows must a pairwise suite have,
      at the least?
    answer: 9
    feedback:
      3: Three rows use each value once, which is “each choice”. They hold only three of the pairs.
      6: You added the two numbers of values. Each system goes with each browser, so multiply.
      12: That is the number of values of all four parameters. Count the pairs of two of them.
      54: That is how many pairs there are in all. But one row holds six of them at once.
      81: That is every combination of all four. Pairwise looks at only two parameters at a time.
    hints:
      - Multiply the numbers of values of the two parameters.
    explanation: And nine are enough, because the same rows can hold the pairs of the other parameters too. Here they are.
    practice: ideas+pairs
  ruled-out:
    kind: choice
    title: Constraints combine
    prompt: |
      Safari runs only on a Mac. A second constraint says that the Mac version has no Japanese. Which other pair can then
      never be tested?
    options:
      - Chrome with Japanese
      - Safari with Japanese
      - Safari with Korean
      - None, since no constraint names another pair
    answer: Safari with Japanese
    feedback:
      Chrome with Japanese: Chrome also runs on Windows, which has Japanese.
      Safari with Korean: Safari needs a Mac, and the Mac version does have Korean.
      None, since no constraint names another pair: A row must obey both constraints at once. Try to complete a row that has Safari and Japanese.
    explanation: |
      Add `IF [os] = "mac" THEN [language] <> "ja";` in the editor above, and open *Ruled out by the constraints*. Always
      read that list.
    practice: ideas+pairs
  strength:
    kind: number
    title: How strong must the suite be?
    prompt: Each input has values on both sides of 0. What is the lowest strength at which **every** suite finds this crash?
    answer: 3
    feedback:
      1: Strength 1 tries each value somewhere, but need not put any two together.
      2: Pairwise puts a low a with a low c in some row, but promises nothing about b in that row.
      4: That finds it, but `d` plays no part in the crash. Fewer will do.
    hints:
      - Count the inputs that the condition names.
    explanation: The crash is an interaction of three inputs, and pairwise promises only two.
    practice: ideas+pairs
