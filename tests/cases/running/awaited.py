class A:
    s = "Idle"

    async def state(self):
        return self.s

    async def start(self):
        self.s = "Running"
