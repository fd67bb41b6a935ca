class A:
    state = "S"
    n = 0

    def x(self):
        self.n = 99
