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
    prompt: The shop supports two more browsers, five in all. How many rows must a pairwise suite now have, at the least?
    answer: 15
    feedback:
      5: Five rows use each value once, which is “each choice”. But each browser must meet each system.
      8: You added the numbers of browsers and systems. Each goes with each, so multiply.
      9: Nine rows have room for only nine pairs of a system and a browser.
      11: One more row for each new browser puts it with only one system. It must meet all three.
      135: That is every combination of all four. Pairwise looks at only two parameters at a time.
    hints:
      - Every pair of a system and a browser needs a row of its own.
    explanation: |
      5 × 3 = 15, and the same rows can hold all the other pairs too. The two largest parameters set the least size. Further
      small ones add few rows, or none.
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
