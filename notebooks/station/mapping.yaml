setup: from firmware import Firmware, NotNow
create: Firmware()
refusal: NotNow
state: mode
events:   # stop, full, smoke and repair have the same names in the code
  plug_in: sut.cable(connected=True)
  unplug: sut.cable(connected=False)
  tap: sut.read_card(balance=credit)
  measure: sut.sensor(celsius=degrees)
  cooled: fan_finished
