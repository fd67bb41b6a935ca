"""A circuit breaker that backs off. It shows its state, and none of its counters."""


class Program:
    refusal = RuntimeError

    def __init__(self):
        self.state = "closed"
        self._count = 0
        self._pause = 10
        self._clock = 0
        self._opened_at = 0

    def _enter(self, state):
        self.state = state
        self._count = 0
        self._opened_at = self._clock

    def call(self, ok, millis):
        if self.state == "open":
            return "blocked"
        if ok and millis <= 1000:
            self._succeed()
            return "passed"
        self._fail()
        return "failed"

    def _succeed(self):
        if self.state == "closed":
            self._count = 0
            return
        self._count += 1
        if self._count >= 2:
            self._pause = 10
            self._enter("closed")

    def _fail(self):
        if self.state == "half_open":
            self._pause = min(self._pause * 2, 80)
            self._enter("open")
            return
        self._count += 1
        if self._count > 3:
            self._enter("open")

    def tick(self, seconds):
        self._clock += seconds
        if self.state == "open" and self._clock - self._opened_at >= self._pause:
            self._enter("half_open")

    def trip(self):
        if self.state == "open":
            raise RuntimeError
        self._enter("open")
