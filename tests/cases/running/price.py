class A:
    state = "S"
    total = 0

    def add(self, price):
        self.total += 1  # ignores the price
