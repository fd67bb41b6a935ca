title: Pairwise by hand
lesson: 11-input-design
order: 2
minutes: 20
intro: |
  Each of these tests is run by a person, so rows are costly. Write a table that is *pairwise*: for any two parameters,
  every possible pair of their values is in some row. Put one row on each line, with commas between the values, in the order of
  the parameters. The line under your table counts the pairs as you type.
parts:
  switches:
    kind: pairwise
    title: Three switches
    points: 2
    at_most: 4
    parameters: |
      wifi: on, off
      bluetooth: on, off
      location: on, off
    prompt: All combinations take 8 rows. Cover every pair in **4**.
    hints:
      - Write the four pairs of the first two switches. Then fill in the third, so that it is neither a copy nor the opposite of one of them.
  printer:
    kind: pairwise
    title: A print dialog
    points: 4
    at_most: 9
    parameters: |
      paper: A4, A5, letter
      quality: draft, normal, best
      colour: mono, grey, full
      sides: one, two
    prompt: All combinations take 54 rows. Cover every pair in **9**.
    hints:
      - Paper and quality fix the nine rows. Each colour must then meet each paper and each quality once.
      - Shift the colours by one place for each new paper.
  checkout:
    kind: pairwise
    title: A checkout with a constraint
    points: 4
    at_most: 9
    parameters: |
      delivery: courier, locker, pickup
      payment: card, cash, points
      customer: guest, member
      device: web, app
      IF [delivery] = "locker" THEN [payment] <> "cash";
      IF [payment] = "points" THEN [customer] = "member";
    prompt: A locker takes no cash, and only members have points. Cover every pair that can occur in at most **9** rows.
    hints:
      - Start with the eight valid pairs of delivery and payment, and fill in the cells that the constraints force.
      - A guest can use a locker only with a card.
