"""A boiler's controller, with nested states and two inputs in one event."""


class Program:
    refusal = ValueError

    def __init__(self):
        self.state = "Off"
        self.target = 20
        self.starts = 0

    def _is_on(self):
        return self.state == "Idle" or self.state == "Heating"

    def power(self):
        if self.state == "Fault":
            raise ValueError
        self.state = "Off" if self._is_on() else "Idle"

    def measure(self, degrees, pressure):
        if not self._is_on():
            raise ValueError
        if degrees > 95 or not 8 <= pressure <= 30:
            self.state = "Fault"
        elif abs(degrees - self.target) > 1:
            if degrees > self.target:
                self.state = "Idle"
            elif self.state == "Idle":
                self.state = "Heating"
                self.starts += 1

    def set(self, wanted):
        if not self._is_on() or wanted < 5 or wanted > 30:
            raise ValueError
        self.target = wanted

    def repair(self):
        if self.state != "Fault":
            raise ValueError
        self.state = "Off"
        self.starts = 0
