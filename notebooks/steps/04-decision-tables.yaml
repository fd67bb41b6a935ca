title: Decision tables
parts:
  hit:
    kind: choice
    title: Read the table
    prompt: An ordinary member orders for exactly 50,000 won. Which rule is hit?
    options:
      - R1
      - R2
      - R3
      - R4
    answer: R3
    feedback:
      R1: R1 has `Y` for VIP member, and this member is an ordinary one.
      R2: Read the column downwards. R2 is for a VIP with a small order.
      R4: R4 is for amounts below 50,000. `>=` means "at least", so it includes 50,000 itself.
    explanation: One won more than in the cell above, and the order ships free. Change the amount there to see it.
    practice: ideas+rules
  checksum:
    kind: number
    title: Work out the checksum
    prompt: How many combinations do the clinic's five rules stand for, added up?
    answer: 14
    feedback:
      5: That is the number of rules. A rule with a dash stands for more than one combination.
      16: That is how many combinations exist. Add up what the rules cover, which may be fewer.
      12: Each dash doubles. The three dashes of R5 make 2 × 2 × 2, not 2 + 2 + 2.
      10: You added one for each dash. Each dash doubles, so R5 alone stands for 8.
      13: That is how many different combinations they cover. The checksum just adds up, even if it counts one twice.
    hints:
      - A rule with no dash counts 1, with one dash 2, with two dashes 4, and with three 8.
    explanation: 1 + 2 + 2 + 1 + 8 = 14. `clinic.checksum()` does the sum for you.
    practice: tables+rule-gap
  clinic:
    kind: table
    title: Repair until the findings go
    prompt: |
      The clinic says: *"A registered patient is admitted if urgent or insured. All other registered patients queue."*

      Click a cell to type in it, and change the table until it says so. Leave R5 as it is. Three cells are enough, all in R2
      and R3.
    start: |
      ,,R1,R2,R3,R4,R5
      condition,registered,T,T,T,T,F
      condition,insured,T,-,-,T,-
      condition,urgent,F,T,F,F,-
      condition,referred,T,T,T,F,-
      action,admit,X,X,,X,
      action,queue,,,X,,
    answer: |
      ,,R1,R2,R3,R4,R5
      condition,registered,T,T,T,T,F
      condition,insured,T,-,F,T,-
      condition,urgent,F,T,F,F,-
      condition,referred,T,-,-,F,-
      action,admit,X,X,,X,
      action,queue,,,X,,
    slip: |
      ,,R1,R2,R3,R4,R5
      condition,registered,T,T,T,T,F
      condition,insured,T,-,F,T,-
      condition,urgent,F,T,F,F,-
      condition,referred,T,T,T,F,-
      action,admit,X,X,,X,
      action,queue,,,X,,
    hints:
      - R1 and R3 both take an insured patient. Which of them should? And does the clinic mention a referral at all?
      - "`F` in the row *insured* means \"not insured\". A dash in the row *referred* means \"with or without a referral\"."
    explanation: The checksum is now 1 + 4 + 2 + 1 + 8 = 16, and this time the lint agrees with it.
    practice: tables+rule-conflict+rule-gap
  ages:
    kind: table
    title: Repair the boundaries
    prompt: |
      A museum's price list says "up to 18", "from 18" and "over 65". The lint names two ages. The museum says that 18 is an
      adult, and 65 a senior. Change two cells.
    start: |
      condition,age: 0..120,< 7,[7..18],[18..65),[18..65),> 65
      condition,"day: {weekday, weekend}",-,-,weekday,weekend,-
      action,price,0,5,10,12,6
    answer: |
      condition,age: 0..120,< 7,[7..18),[18..65),[18..65),>= 65
      condition,"day: {weekday, weekend}",-,-,weekday,weekend,-
      action,price,0,5,10,12,6
    slip: |
      condition,age: 0..120,< 7,[7..18),[18..65],[18..65],> 65
      condition,"day: {weekday, weekend}",-,-,weekday,weekend,-
      action,price,0,5,10,12,6
    hints:
      - A round bracket leaves its end out, and `>=` takes it in.
    explanation: Age 18 had two prices, and age 65 had none. Nobody who read the price list noticed either.
    practice: tables+rule-conflict
  first:
    kind: choice
    title: Predict
    prompt: The hit policy is changed to `FIRST`. What does that student of six years get now?
    model: |
      ,,Loyal,Very loyal,Student
      condition,years,>= 2,>= 5,-
      condition,student,-,-,Y
      action,percent off,5,10,20
      hit policy,FIRST
    drawn: false
    options:
      - 5%
      - 10%
      - 20%
      - 35%
    answer: 5%
    feedback:
      10%: "“Very loyal” fits best, but `FIRST` does not look for the best fit. It reads the rules from the left."
      20%: That is the greatest, which `COLLECT MAX` would give.
      35%: That is the sum. Under `FIRST`, only one rule counts.
    explanation: |
      *Loyal* matches first, so *Very loyal* can never be hit. It has become a dead rule. The lint also finds that a new
      customer who is not a student has no rule.
    see: {lint: true}
    practice: tables+dead-rule
