"""A library loan, driven by a table of the states in which each action is allowed. It counts days from the loan."""

ALLOWED = {
    "borrow": ("Shelf", "Held"),
    "wait": ("Held", "Out", "Late"),
    "renew": ("Out",),
    "reserve": ("Out", "Late"),
    "give_back": ("Out", "Late"),
    "pay": ("Owing",),
}


class Program:
    refusal = ValueError

    def __init__(self):
        self.state = "Shelf"
        self.fine = 0
        self.renewals = 0
        self.wanted = False
        self._day = 0
        self._due = 0

    def _allow(self, action):
        if self.state not in ALLOWED[action]:
            raise ValueError

    def _shelve(self):
        self.state = "Held" if self.wanted else "Shelf"

    def borrow(self, staff):
        self._allow("borrow")
        period = 28 if staff else 14
        if self.wanted:
            period = 7
        self._due = self._day + period
        self.renewals = 0
        self.wanted = False
        self.state = "Out"

    def wait(self, days):
        self._allow("wait")
        self._day += days
        if self.state == "Held":
            self.wanted = days <= 3
            self._shelve()
        elif self._day - self._due > 60:
            self.state = "Lost"
            self.fine = 2500
        elif self._day > self._due:
            self.state = "Late"

    def renew(self):
        self._allow("renew")
        if self.renewals == 2 or self.wanted:
            raise ValueError
        self.renewals += 1
        self._due = max(self._due, self._day + 14)

    def reserve(self):
        self._allow("reserve")
        self.wanted = True

    def give_back(self):
        self._allow("give_back")
        if self.state == "Late":
            self.fine = min(50 + 20 * (self._day - self._due), 900)
            self.state = "Owing"
        else:
            self._shelve()

    def pay(self, cents):
        self._allow("pay")
        paid = min(cents, self.fine)
        self.fine -= paid
        if self.fine == 0:
            self._shelve()
        return cents - paid
