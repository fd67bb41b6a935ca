"""For lesson 10: the program of a drinks machine. It has one fault."""


class Firmware:
    def __init__(self):
        self.state, self.credit, self.stock = "Idle", 0, 1

    def insert(self, coin):
        if self.state == "Idle":
            self.state = "Collecting"
        elif self.state == "Collecting" and self.credit + coin > 150:
            self.state = "Ready"
        self.credit += coin if self.credit + coin <= 300 else 0

    def choose(self):
        if self.state == "Ready" and self.stock > 0:
            self.state, self.credit, self.stock = "Vending", self.credit - 150, self.stock - 1

    def cancel(self):
        if self.state in ("Collecting", "Ready"):
            self.state = "Refunding"

    def take(self):
        if self.state == "Vending":
            self.state = "Refunding" if self.credit else "Idle"
        elif self.state == "Refunding":
            self.state, self.credit = "Idle", 0

    def refill(self):
        if self.state == "Idle":
            self.stock = 2
