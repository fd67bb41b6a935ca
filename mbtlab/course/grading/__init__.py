"""Grading a class: take the files in, check each afresh, find whose it is, add the instructor's marks, and write."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from mbtlab.core.child import Child, ChildLost
from mbtlab.core.errors import MbtError
from mbtlab.core.messages import N_, gettext
from mbtlab.course.answers import Learner
from mbtlab.course.grading import checker, marking, nbval_run
from mbtlab.course.grading.assignment import exercises_set, variant_id
from mbtlab.course.grading.gradebook import Gradebook
from mbtlab.course.grading.intake import Handed, handed_in
from mbtlab.course.grading.outputs import write_outputs
from mbtlab.course.grading.people import Person, identify, settle_repeats, signed_as
from mbtlab.course.grading.submission import Submission
from mbtlab.course.library import Library
from mbtlab.course.releasing import Log
from mbtlab.course.roster import read_roster

SECONDS = 30.0
"""The time that one file may take to check."""


def grade(
    handed: Path,
    out: Path,
    library: Library,
    *,
    roster: Path | None = None,
    only: Sequence[str] = (),
    nbval: bool = False,
    seconds: float = SECONDS,
    progress: Callable[[str], None] = lambda line: None,
) -> Gradebook:
    """Grade a folder, a zip or one file into the folder `out`, keeping the marks that were entered there."""
    for name in only:
        library.course_of(name)  # raises if there is no such exercise
    enrolled = read_roster(roster) if roster else []
    log = Log.of(library)
    workbook = marking.Workbook(out / marking.FILE)
    files = list(handed_in(handed, leave_out=out))
    if not files:
        raise MbtError(gettext("There is nothing to grade here."), file=str(handed))

    checkers = _Checkers(library, seconds)
    try:
        checked = checkers.check_all(files, progress)
        people = identify([submission for submission in checked if submission.answers], enrolled)
        for person in people:
            person.submissions = [_as_own(one, person, checkers, log, bool(enrolled)) for one in person.submissions]
        exercises = list(dict.fromkeys(only)) or exercises_set(people, library, log)
        for person in people:
            settle_repeats(person)
            person.submissions = [_if_set(submission, exercises) for submission in person.submissions]
        if nbval:
            list(checkers.pool.map(partial(_confirm, library=library), people))
    finally:
        checkers.stop()

    unused_marks = workbook.apply(people, library, exercises if only else ())
    unread = [submission for submission in checked if not submission.answers]
    book = Gradebook(people, unread, enrolled, _most_points(people, exercises, library), unused_marks)
    for note in [*workbook.save(people, exercises), *write_outputs(book, out)]:
        progress(note)
    return book


class _Checkers:
    """Each thread has a child process of its own, which is killed if a file takes too long."""

    def __init__(self, library: Library, seconds: float) -> None:
        self.library = library
        self.seconds = seconds
        self.pool = ThreadPoolExecutor(os.cpu_count())
        self._children: dict[int, Child] = {}

    def check_all(self, files: list[Handed], progress: Callable[[str], None]) -> list[Submission]:
        checked: list[Submission] = []
        for done, found in enumerate(self.pool.map(self._check, files), 1):
            checked += found
            if done % max(len(files) // 20, 1) == 0 or done == len(files):
                progress(gettext("Checked {done} of {all} files", done=done, all=len(files)))
        return checked

    def check_again(self, submission: Submission) -> Submission:
        try:
            return self.pool.submit(self._call, checker.check_again, submission).result()[0]
        except MbtError as error:
            return submission.with_problem(error.message, result=None)

    def stop(self) -> None:
        self.pool.shutdown(wait=False, cancel_futures=True)
        for child in list(self._children.values()):
            child.stop()

    def _check(self, file: Handed) -> list[Submission]:
        try:
            return self._call(checker.check_file, file.read(), file.name, file.owner)
        except MbtError as error:
            return [Submission(file.name, file.owner, problem=error.message)]

    def _call(self, function: Callable[..., list[Submission]], *arguments: object) -> list[Submission]:
        """Call a function of `checker` in this thread's child, with the library as its last argument."""
        thread = threading.get_ident()
        if thread not in self._children:
            self._children[thread] = Child(N_("Checking this file"))
            self._children[thread].call(checker.is_ready)  # starting up does not count against a file
        try:
            child = self._children[thread]
            return list(child.call(function, *arguments, self.library, seconds=self.seconds))
        except ChildLost:
            del self._children[thread]
            raise


def _as_own(submission: Submission, person: Person, checkers: _Checkers, log: Log, has_roster: bool) -> Submission:
    """The submission under the name and id of its row. Homework is marked against that learner's own variant."""
    try:
        is_homework = checkers.library.is_personal(submission.exercise)
    except MbtError:  # the check has reported it
        is_homework = False
    if not is_homework:
        return signed_as(submission, person.learner)

    signed_id = submission.learner.id
    own_id = variant_id(person, signed_id, log.aliases.get(submission.exercise, ()), has_roster=has_roster)
    if own_id is None:
        if signed_id:
            problem = gettext("No variant was released for the id {id}, so this is not marked.", id=signed_id)
        else:
            problem = gettext("This homework has no id, so its variant is not known, and it is not marked.")
        return submission.with_problem(problem, result=None)
    submission = signed_as(submission, Learner(person.learner.name, own_id))
    if own_id == signed_id:
        return submission
    return checkers.check_again(
        submission.with_problem(gettext("It is marked against the variant of {id}.", id=own_id))
    )


def _if_set(submission: Submission, exercises: list[str]) -> Submission:
    """The submission, which stops counting if its exercise is not among those that were set."""
    if not submission.counts or submission.exercise in exercises:
        return submission
    problem = gettext(
        "{name} is taken as not set, and does not count. `--only` names the exercises that do.",
        name=submission.exercise,
    )
    return submission.with_problem(problem, superseded=True)


def _confirm(person: Person, library: Library) -> None:
    """Run the exercise's notebook on each of a person's submissions that counts."""
    person.submissions = [nbval_run.confirmed(one, library) if one.counts else one for one in person.submissions]


def _most_points(people: list[Person], exercises: list[str], library: Library) -> dict[str, float]:
    """The maximum of each exercise that counts, whether or not anybody handed it in."""
    counting = [submission for person in people for submission in person.counting]
    most: dict[str, float] = {}
    for name in exercises:
        results = [one.result for one in counting if one.exercise == name and one.result]
        most[name] = max(result.max for result in results) if results else library.load(name, "anybody").points
    return most
