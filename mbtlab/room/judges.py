"""Shares the child processes out, so that a slow answer holds up nobody else.

Each learner has at most one job under way. A job starts in the quick lane. If it overstays, its process is killed and
it starts again in the slow lane, which that learner's jobs then take until one of them is quick.
"""

import asyncio
import os
import time
from collections import OrderedDict, defaultdict
from collections.abc import Coroutine
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from mbtlab.core.child import Child, ChildLost
from mbtlab.core.messages import N_
from mbtlab.room import judging
from mbtlab.room.judging import Job, Outcome

QUICK_SECONDS = 2.0
SLOW_SECONDS = 30.0
_WARM_UP_SECONDS = 120.0
_OUTCOMES_KEPT = 2000


class _Worker:
    def __init__(self, courses: tuple[Path, ...]) -> None:
        self.child = Child(N_("Checking this answer"))
        self._courses = courses
        self._warm: set[tuple[str, str]] = set()
        self.seconds_taken = 0.0

    def work(self, job: Job, seconds: float) -> Outcome:
        try:
            if (job.exercise, job.part) not in self._warm:
                self.child.call(judging.warm_up, self._courses, job, seconds=_WARM_UP_SECONDS)
                self._warm.add((job.exercise, job.part))
            start = time.monotonic()
            outcome = self.child.call(judging.work, self._courses, job, seconds=seconds)
        except (ChildLost, OSError) as error:
            self._warm.clear()
            raise ChildLost(str(error)) from None
        self.seconds_taken = time.monotonic() - start
        return outcome


class _Lane:
    def __init__(self, courses: tuple[Path, ...], width: int, seconds: float) -> None:
        self._workers = [_Worker(courses) for _ in range(width)]
        self._idle = list(self._workers)
        self._turns = asyncio.Semaphore(width)
        self._threads = ThreadPoolExecutor(width)
        self._seconds = seconds

    async def work(self, job: Job) -> tuple[Outcome, float]:
        """The outcome, and the seconds that it took without the wait."""
        async with self._turns:
            worker = self._idle.pop()
            try:
                outcome = await asyncio.wrap_future(self._threads.submit(worker.work, job, self._seconds))
            except ChildLost:
                self._idle.insert(0, worker)  # it is cold now, so the others go first
                raise
            self._idle.append(worker)
            return outcome, worker.seconds_taken

    def stop(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.child.stop()


class Judges:
    def __init__(self, courses: tuple[Path, ...]) -> None:
        self._quick = _Lane(courses, min(max((os.cpu_count() or 1) - 1, 2), 4), QUICK_SECONDS)
        self._slow = _Lane(courses, 1, SLOW_SECONDS)
        self._turns: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._slow_owners: set[str] = set()
        self._outcomes: OrderedDict[Job, Outcome] = OrderedDict()
        self._tasks: set[asyncio.Task[Any]] = set()

    async def outcome(self, owner: str, job: Job) -> Outcome:
        async with self._turns[owner]:
            outcome = self._known(job) or await self._work(owner, job)
            self._outcomes[job] = outcome
            if len(self._outcomes) > _OUTCOMES_KEPT:
                self._outcomes.popitem(last=False)
            return outcome

    def outcome_if_ready(self, owner: str, job: Job) -> Outcome | None:
        """For a page that asks again and again. The job is started unless its owner has one under way."""
        known = self._known(job)
        if not known and not self._turns[owner].locked():
            self.in_background(self.outcome(owner, job))
        return known

    def in_background(self, work: Coroutine[Any, Any, Any]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)  # the loop itself holds a task only weakly
        task.add_done_callback(self._tasks.discard)

    def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        self._quick.stop()
        self._slow.stop()

    def _known(self, job: Job) -> Outcome | None:
        if job in self._outcomes:
            self._outcomes.move_to_end(job)
        return self._outcomes.get(job)

    async def _work(self, owner: str, job: Job) -> Outcome:
        if owner not in self._slow_owners:
            try:
                outcome, _ = await self._quick.work(job)
            except ChildLost:
                self._slow_owners.add(owner)
            else:
                return outcome
        try:
            outcome, seconds = await self._slow.work(job)
        except ChildLost as error:
            return Outcome(problem=str(error))
        if seconds < QUICK_SECONDS:
            self._slow_owners.discard(owner)
        return outcome
