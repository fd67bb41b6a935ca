"""For lesson 13: the program of a hire bike. It has one fault."""


class Bike:
    def __init__(self):
        self.state = "Docked"
        self.fee = 0

    def unlock(self):
        if self.state == "Docked":
            self.state = "Riding"

    def dock(self, minutes, has_pass):
        if self.state == "Riding":
            free = minutes < 60 if has_pass else minutes <= 30
            self.state = "Docked" if free else "Due"
            self.fee = 0 if free else 2

    def pay(self):
        if self.state == "Due":
            self.state = "Docked"
            self.fee = 0

    def report(self):
        if self.state in ("Docked", "Riding"):
            self.state = "Broken"

    def repair(self):
        if self.state == "Broken":
            self.state = "Docked"
