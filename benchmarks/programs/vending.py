"""A vending machine. It shows its state and the credit, but not its stock or its takings."""

COINS = {"dime": 10, "quarter": 25, "dollar": 100}


class Program:
    refusal = ValueError

    def __init__(self):
        self.state = "Idle"
        self.credit = 0
        self._stock = 3
        self._takings = 0

    def _rest(self):
        self.credit = 0
        self.state = "Idle" if self._stock > 0 else "Empty"

    def insert(self, coin):
        if self.state not in ("Idle", "Paying") or self.credit + COINS[coin] > 200:
            raise ValueError
        self.credit += COINS[coin]
        self.state = "Paying"

    def cancel(self):
        if self.state != "Paying":
            raise ValueError
        change = self.credit
        self._rest()
        return change

    def choose(self, large):
        price = 150 if large else 110
        if self.credit < price:
            raise ValueError
        change = self.credit - price
        self._takings += price
        self._stock -= 1
        self._rest()
        return change

    def open_door(self):
        if self.state == "Paying" or self.state == "Service":
            raise ValueError
        self.state = "Service"

    def refill(self, cans):
        if self.state != "Service":
            raise ValueError
        self._stock = min(self._stock + cans, 3)

    def collect(self):
        if self.state != "Service":
            raise ValueError
        cash = self._takings
        self._takings = 0
        return cash

    def shut_door(self):
        if self.state != "Service":
            raise ValueError
        self._rest()
