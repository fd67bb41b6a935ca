"""A sign-in service. It shows nothing but its answers."""


class Program:
    def __init__(self):
        self._signed_in = False
        self._locked = False
        self._barred = False
        self._failures = 0
        self._lockouts = 0
        self._idle = 0

    def sign_in(self, pin):
        if self._signed_in:
            return "no"
        if self._barred:
            return "barred"
        if self._locked:
            return "locked"
        if pin == 4711:
            self._signed_in = True
            self._failures = 0
            self._idle = 0
            return "welcome"
        self._failures += 1
        if self._failures < 3:
            return "wrong"
        self._failures = 0
        self._lockouts += 1
        if self._lockouts > 2:
            self._barred = True
            return "barred"
        self._locked = True
        return "locked"

    def wait(self, minutes):
        if minutes >= 15:
            self._locked = False
        self._idle += minutes
        if self._idle >= 45:
            self._signed_in = False
        return "ok"

    def read(self):
        if not self._signed_in:
            return "no"
        self._idle = 0
        return "data"

    def sign_out(self):
        if not self._signed_in:
            return "no"
        self._signed_in = False
        return "bye"

    def reset(self):
        if not self._locked and not self._barred:
            return "no"
        self._locked = False
        self._barred = False
        self._lockouts = 0
        return "ok"
