title: Complete and minimise a discount table
lesson: 04-decision-tables
order: 1
minutes: 20
intro: |
  A phone company gives a discount that depends on the `contract`, on the number of family `lines` (1 to 6), and on
  whether home internet is in the `bundle`. Its price list says:

  - With no contract there is no discount, except that the bundle earns 5%.
  - A one-year contract earns 10%, and a two-year contract 15%.
  - A family of three lines or more that has the bundle gets 15% on a one-year contract instead, and 25% on a
    two-year contract.

  Billing was programmed from the table below, and customers are complaining.
model: |
  ,,R1,R2,R3,R4,R5,R6,R7,R8,R9
  condition,"contract: {none, one year, two years}",none,none,none,one year,one year,one year,two years,two years,two years
  condition,bundle,N,Y,Y,N,Y,Y,N,N,Y
  condition,lines: 1..6,-,< 3,>= 3,-,<= 3,>= 3,< 3,>= 3,>= 3
  action,discount,0%,5%,5%,10%,10%,15%,15%,25%,25%
parts:
  checksum:
    kind: number
    title: Work out the checksum
    points: 2
    items: {all: Combinations in all, checksum: Combinations that the rules stand for}
    prompt: |
      The table does not treat each number of `lines` differently. Its cells tell only three groups apart: below 3,
      exactly 3, and above 3. Count each group as one value. How many combinations of the three conditions are there?
      How many do the nine rules stand for, added up?
    hints:
      - Multiply the numbers of values of the conditions. For one rule, count only the values that its cells accept.
      - R1 stands for 1 × 1 × 3 combinations, and R3 for 1 × 1 × 2.
  complete:
    kind: table
    title: Make it right
    points: 5
    prompt: |
      Change the table until it has no findings, and gives every customer the discount of the price list. Click a cell
      to type in it. Any table that does so passes. Keep the names of the conditions and of the action.
    hints:
      - Open each finding. It fills in inputs that show the fault, and the price list says what they should earn.
      - One fault is no gap and no conflict, so the lint cannot see it. Read each rule against the price list.
  minimise:
    kind: table
    title: Make it short
    points: 3
    minimal: true
    prompt: |
      Now give a right table with as few rules as possible, none of which overlap. This editor starts from the
      faulty table again. To start from your own, press *Text* here and in part 2, and copy the text across.
    hints:
      - Two rules merge when they give the same discount and differ in one condition only.
      - Count the rules that each discount needs. Three of the five discounts need only one.
