"""A bank account with a daily limit. What was drawn today is private."""

import enum


class Status(enum.Enum):
    OPEN = enum.auto()
    OVERDRAWN = enum.auto()
    FROZEN = enum.auto()
    CLOSED = enum.auto()


class Program:
    refusal = ValueError

    def __init__(self):
        self.state = Status.OPEN
        self.balance = 0
        self._today = 0

    def deposit(self, amount):
        if self.state in (Status.FROZEN, Status.CLOSED) or amount <= 0:
            raise ValueError
        self.balance += amount
        if self.balance >= 0:
            self.state = Status.OPEN

    def withdraw(self, amount):
        if self.state != Status.OPEN:
            raise ValueError
        if self._today + amount > 700 or self.balance - amount < -200:
            raise ValueError
        self.balance -= amount
        self._today += amount
        if self.balance < 0:
            self.balance -= 15
            self.state = Status.OVERDRAWN

    def midnight(self):
        if self.state == Status.CLOSED:
            raise ValueError
        self._today = 0
        if self.state == Status.OVERDRAWN:
            self.balance -= 2

    def freeze(self):
        if self.state != Status.OPEN:
            raise ValueError
        self.state = Status.FROZEN

    def thaw(self):
        if self.state != Status.FROZEN:
            raise ValueError
        self.state = Status.OPEN

    def close(self):
        if not (self.state == Status.OPEN and self.balance == 0):
            raise ValueError
        self.state = Status.CLOSED
