"""A web order. It shows its state and all its variables."""


class Program:
    refusal = ValueError

    def __init__(self):
        self.state = "Cart"
        self.total = 0
        self.items = 0
        self.failures = 0

    def _require(self, *states):
        if self.state not in states:
            raise ValueError

    def add(self, price):
        self._require("Cart")
        if price < 1 or self.items >= 5:
            raise ValueError
        self.total += price
        self.items += 1

    def clear(self):
        self._require("Cart")
        self.total = 0
        self.items = 0

    def submit(self):
        self._require("Cart")
        if self.items == 0:
            raise ValueError
        if self.total < 5000:
            self.total += 300
        self.state = "Unpaid"
        return self.total

    def pay(self, ok):
        self._require("Unpaid")
        if ok:
            self.failures = 0
            self.state = "Paid"
        else:
            self.failures += 1
            if self.failures >= 3:
                self.state = "Cancelled"

    def cancel(self):
        self._require("Unpaid", "Paid")
        if self.state == "Paid":
            self.state = "Refunded"
            return self.total
        self.state = "Cancelled"

    def ship(self):
        self._require("Paid")
        self.state = "Shipped"

    def send_back(self, days):
        self._require("Shipped")
        if days < 0 or days > 30:
            raise ValueError
        share = 100 if days <= 14 else 80
        self.state = "Refunded"
        return self.total * share // 100
