class Refused(Exception):
    pass


class Accepts:  # charges the card again, and raises nothing
    refusal = Refused
    state = "Unpaid"

    def pay(self):
        self.state = "Paid"


class WrongCode(Accepts):
    def pay(self):
        if self.state == "Paid":
            raise Refused(500)
        self.state = "Paid"


class Says200(Accepts):
    def pay(self):
        if self.state == "Paid":
            return 200
        self.state = "Paid"
