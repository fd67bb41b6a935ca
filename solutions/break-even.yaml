format: 1
exercise: break-even
answers:
  releases: {manual: 10, scripts: 13}
  redesigns: 38
  advice: Scripts
  unpriced: The gaps and faults that the model finds. Count them in a pilot, along with the hours.
parts:
  releases:
    explanation: |
      Against testing by hand, the model starts 110 hours behind and gains 11 a release, which takes 10 releases. Against the
      scripts, it starts 50 behind and gains 4. That is 12.5, so it takes 13.
    method:
      manual: Divide the extra hours at the start by the hours that each release saves.
      scripts: Compare the columns for the scripts and the model, row by row.
    feedback:
      manual:
        13: You divided the model's whole start by the saving. Writing the cases costs hours too.
        11: The model is ahead by then, but equal totals already count.
        7: You left out what the model costs in each release.
      scripts:
        12: The model is still two hours behind at that release.
        12.5: The lines cross there, but releases are whole.
        35: You divided the model's whole start by the saving. Writing the scripts costs hours too.
  redesigns:
    explanation: The model has cost 140 + 12 × 7 + 3 × 20 = 284 hours, and testing by hand 30 + 12 × 18 = 246.
    method: Make both totals for release 12, with the redesigns in the model's, and subtract.
    feedback:
      60: That is the redesigns alone. Without them, the model was ahead by release 12.
      18: That is two redesigns. The one at release 12 counts too.
      284: That is the model's total. Subtract the total by hand.
  advice:
    explanation: After release 11, the totals are 228 by hand, 211 with scripts, and 217 with the model.
    feedback:
      By hand: It is the cheapest at the start. Compare all three totals at release 11.
      Model: It has overtaken testing by hand by then. Has it overtaken the scripts?
