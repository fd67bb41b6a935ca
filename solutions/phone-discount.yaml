format: 1
exercise: phone-discount
answers:
  checksum: {all: 18, checksum: 18}
  complete: |
    ,,R1,R2,R3,R4,R5,R6,R7,R8,R9,R10
    condition,"contract: {none, one year, two years}",none,none,none,one year,one year,one year,two years,two years,two years,two years
    condition,bundle,N,Y,Y,N,Y,Y,N,N,Y,Y
    condition,lines: 1..6,-,< 3,>= 3,-,< 3,>= 3,< 3,>= 3,>= 3,< 3
    action,discount,0%,5%,5%,10%,10%,15%,15%,15%,25%,15%
  minimise: |
    ,,R1,R2,R3,R4,R5,R6,R7,R8
    condition,"contract: {none, one year, two years}",none,none,one year,one year,one year,two years,two years,two years
    condition,bundle,N,Y,N,Y,Y,N,Y,Y
    condition,lines: 1..6,-,-,-,< 3,>= 3,-,< 3,>= 3
    action,discount,0%,5%,10%,10%,15%,15%,15%,25%
parts:
  checksum:
    feedback:
      all: {12: "`<= 3` and `>= 3` both hold at exactly 3, which makes that a group of its own.", 36: "Count the three groups of `lines`, and not its six values.", 8: "You added the numbers of values. They combine, so multiply."}
      checksum: {9: "a rule with `-` or a range stands for several combinations."}
    method:
      all: Multiply the numbers of values of the three conditions, with three groups for `lines`.
      checksum: For each rule, multiply the numbers of values that its cells accept. Then add up the nine rules.
    explanation: |
      3 × 2 × 3 = 18, and the rules add up to 18 as well. The checksum is right, and the table is still wrong: one
      combination is counted twice, and another not at all.
  complete:
    explanation: |
      R5 and R6 conflict at exactly three lines. A small family with the bundle on two years has no rule. And R8
      gives 25% without the bundle, which only the price list can tell you.
  minimise:
    explanation: |
      R2 and R3 merge, and so do R7 and R8 once R8 is right. That leaves eight rules, and no seven will do.
