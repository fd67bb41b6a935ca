"""Whose each file is. One learner is one person, however many files they hand in and however they spell their name.

The account that uploaded a file says most, since a learner cannot mistype it. After that the id decides, and a name
serves only where neither does. Whatever does not fit is put among the file's problems.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from difflib import SequenceMatcher

from mbtlab.core.messages import and_list, gettext
from mbtlab.course.answers import Learner
from mbtlab.course.grading.submission import Submission
from mbtlab.course.grading.uploaders import Uploader, uploader_of
from mbtlab.course.roster import Enrolled


@dataclass(eq=False)
class Person:
    submissions: list[Submission]
    """The oldest first."""
    enrolled: Enrolled | None = None
    doubtful: set[str] = field(default_factory=set)
    """Files that may be somebody else's. They never displace one that is surely this person's."""
    learner: Learner = field(default_factory=Learner)
    """The name and id of their row."""
    place: str = ""
    """The uploader or the file, where the id and the name may not tell them from others."""
    known_as: set[Learner] = field(default_factory=set)
    """Each way in which their files were signed."""

    @property
    def counting(self) -> list[Submission]:
        return [submission for submission in self.submissions if submission.counts]

    @property
    def uploaders(self) -> list[Uploader]:
        found = (uploader_of(submission.file) for submission in self.submissions if submission.owner)
        return [uploader for uploader in dict.fromkeys(found) if uploader]

    @property
    def ids(self) -> set[str]:
        return {id_key(_signed(submission).id) for submission in self.submissions} - {""}

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(_signed(one).name for one in self.submissions if _signed(one).name))

    @property
    def exercises(self) -> set[str]:
        return {submission.exercise for submission in self.submissions}

    def absorb(self, other: "Person") -> None:
        """Take over the files of one who has turned out to be the same person."""
        self.submissions = sorted([*self.submissions, *other.submissions], key=_saved)
        self.doubtful |= other.doubtful

    def note(self, problem: str, files: Iterable[Submission] | None = None) -> None:
        """Add a problem once to each of these files, or to the newest."""
        if files is None:
            files = self.submissions[-1:]
        for file in dict.fromkeys(submission.file for submission in files):
            index = next(n for n, submission in enumerate(self.submissions) if submission.file == file)
            self.submissions[index] = self.submissions[index].with_problem(problem)


def identify(submissions: Sequence[Submission], roster: Sequence[Enrolled]) -> list[Person]:
    """The people who handed in these files, which all hold answers."""
    senders = _senders(sorted(submissions, key=_saved))
    _enrol(senders, roster)
    people = _joined(senders)
    for person in people:
        _name(person)
        _point_out_signatures(person, roster)
    _point_out_lookalikes(people)
    return sorted(people, key=lambda person: person.learner)


def settle_repeats(person: Person) -> None:
    """Of a person's files for one exercise, the newest counts."""

    def rank(submission: Submission) -> tuple[bool, str]:
        return submission.file not in person.doubtful, _saved(submission)

    graded = [submission for submission in person.submissions if submission.result]
    for index, submission in enumerate(person.submissions):
        if not submission.result or not submission.answers:
            continue
        kept = max((other for other in graded if other.exercise == submission.exercise), key=rank)
        if kept is submission:
            continue
        if kept.answers and kept.answers.parts == submission.answers.parts:
            problem = gettext("Repeated: {file} counts instead, and has the same answers.", file=kept.file)
        elif "" < _saved(submission) < _saved(kept):
            problem = gettext("Repeated: {file} counts instead, and has newer answers.", file=kept.file)
        else:
            problem = gettext("Repeated: {file} counts instead, and has other answers.", file=kept.file)
        person.submissions[index] = submission.with_problem(problem, superseded=True)


def id_key(id: str) -> str:
    """Equal for ids that differ only in case, spacing or the width of their characters."""
    return "".join(unicodedata.normalize("NFKC", id).casefold().split())


def spellings(name: str) -> frozenset[str]:
    """`Ann Lee`, `Lee, Ann` and Canvas's `leeann` have a spelling in common."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFKC", name).casefold())
    # The words run together, starting from each in turn.
    return frozenset("".join([*words[n:], *words[:n]]) for n in range(min(len(words), 10)))


def _may_be_one(name: str, other: str) -> bool:
    """Whether two names could be one person's: nearly the same, or in scripts that cannot be compared."""
    if not spellings(name) or not spellings(other) or name.isascii() != other.isascii():
        return True
    pairs = ((one[:100], two[:100]) for one in spellings(name) for two in spellings(other))
    return any(one in two or two in one or SequenceMatcher(None, one, two).ratio() > 0.6 for one, two in pairs)


def _signed(submission: Submission) -> Learner:
    """The name and id that stand in the file."""
    return submission.answers.learner if submission.answers else Learner()


def _saved(submission: Submission) -> str:
    return submission.answers.saved if submission.answers else ""


def _senders(submissions: list[Submission]) -> list[Person]:
    """The files that surely belong together: those of one uploader, or else those with one id, or else one file's."""
    uploads = defaultdict(list)
    for submission in submissions:
        uploads[submission.owner].append(submission)
    shared = {owner for owner, files in uploads.items() if owner and _are_of_several_people(files)}

    senders: dict[tuple[str, str], Person] = {}
    for submission in submissions:
        is_shared = submission.owner in shared
        if is_shared:
            problem = gettext("This came with files of other learners, from {uploader}.", uploader=submission.owner)
            submission = submission.with_problem(problem, owner="")
        if submission.owner:
            key = "uploader", submission.owner
        elif _signed(submission).id:
            key = "id", id_key(_signed(submission).id)
        else:
            key = "file", submission.file
        sender = senders.setdefault(key, Person([]))
        sender.submissions.append(submission)
        if is_shared:
            sender.doubtful.add(submission.file)
    return list(senders.values())


def _are_of_several_people(files: list[Submission]) -> bool:
    """Whether one upload holds files under different names, with no single id to unite them."""
    together = Person(files)
    names = together.names
    return len(together.ids) != 1 and any(not spellings(name) & spellings(names[0]) for name in names[1:])


class _Index:
    """A roster, by each thing that a file can say of its learner."""

    def __init__(self, roster: Sequence[Enrolled]) -> None:
        # A school's id wins over another learner's login or Canvas id that happens to equal it.
        self.by_id = {id_key(id): learner for learner in roster for id in learner.ids}
        self.by_id |= {id_key(learner.id): learner for learner in roster if learner.id}
        self.by_canvas_id = {learner.canvas_id: learner for learner in roster if learner.canvas_id}
        self.by_participant = {learner.participant: learner for learner in roster if learner.participant}
        self._by_name = defaultdict(set)
        for learner in roster:
            for spelling in spellings(learner.name):
                self._by_name[spelling].add(learner)

    def named(self, names: Iterable[str]) -> set[Enrolled]:
        """The learners who go by any of these names."""
        found: set[Enrolled] = set()
        for name in names:
            for spelling in spellings(name):
                found |= self._by_name[spelling]
        return found

    def account(self, uploader: Uploader) -> Enrolled | None:
        """The learner whose account this is."""
        if uploader.system == "canvas":
            return self.by_canvas_id.get(uploader.number)
        # Moodle numbers learners anew in each assignment, and the sheet may be another's.
        learner = self.by_participant.get(uploader.number)
        namesakes = self.named([uploader.name])
        return learner if learner in namesakes or not namesakes else None


def _enrol(senders: list[Person], roster: Sequence[Enrolled]) -> None:
    """Find each sender on the roster."""
    index = _Index(roster)
    claims: dict[Enrolled, list[Person]] = defaultdict(list)
    for sender in senders:
        accounts = [learner for learner in map(index.account, sender.uploaders) if learner]
        uploaded_as = index.named(uploader.name for uploader in sender.uploaders)
        with_id = [index.by_id[id] for id in sorted(sender.ids) if id in index.by_id]
        # An id is believed unless the upload bears the name of somebody else on the roster.
        sure = [*accounts, *(learner for learner in with_id if learner in uploaded_as or not uploaded_as)]
        namesakes = uploaded_as or index.named(sender.names)
        if sure:
            sender.enrolled = sure[0]
            claims[sure[0]].append(sender)
        elif len(namesakes) == 1:
            claims[namesakes.pop()].append(sender)

    # A name is enough only if nobody who is plainly another person has a claim to it too.
    for learner, claimants in claims.items():
        by_name = [sender for sender in claimants if not sender.enrolled]
        for sender in by_name:
            others = [other for other in claimants if other is not sender]
            other_ids = any(
                sender.ids and other.ids and sender.ids != other.ids for other in others if other in by_name
            )
            if not other_ids and not any(_uploaded_apart(sender, other) for other in others):
                sender.enrolled = learner


def _uploaded_apart(one: Person, other: Person) -> bool:
    """Whether two accounts uploaded these, and not one learner to two assignments."""
    if not (one.uploaders and other.uploaders):
        return False
    same_names = {uploader.name for uploader in one.uploaders} & {uploader.name for uploader in other.uploaders} - {""}
    if same_names and one.ids & other.ids:
        return False
    unlike = any(not _may_be_one(name, other_name) for name in one.names for other_name in other.names)
    return unlike or bool(one.exercises & other.exercises)


def _joined(senders: list[Person]) -> list[Person]:
    """Join the senders who are one learner of the roster, or give one id, or give no id and a name that is unique."""
    people: list[Person] = []
    found_by: dict[Enrolled | str, list[Person]] = defaultdict(list)
    by_name: dict[str, list[Person]] = defaultdict(list)
    # The best known come first, so that the others can be joined to them.
    for sender in sorted(senders, key=lambda one: (not one.enrolled, not one.ids, not one.uploaders)):
        own_spellings = [spelling for name in sender.names for spelling in spellings(name)]
        if sender.enrolled:
            same = found_by[sender.enrolled]
        elif sender.ids or sender.uploaders:
            with_id = (person for id in sorted(sender.ids) for person in found_by[id])
            same = [person for person in with_id if not _uploaded_apart(person, sender)]
        else:
            namesakes = {person for spelling in own_spellings for person in by_name[spelling]}
            same = [person for person in namesakes if len(namesakes) == 1 and not person.exercises & sender.exercises]

        person = same[0] if same else sender
        if same:
            person.absorb(sender)
        else:
            people.append(person)
        if sender.enrolled:
            found_by[sender.enrolled].append(person)
        for id in sender.ids:
            found_by[id].append(person)
        for spelling in own_spellings:
            by_name[spelling].append(person)
    return people


def _name(person: Person) -> None:
    """Settle the name and id of the row. The roster's win, and otherwise the latest that the learner gave."""
    enrolled = person.enrolled or Enrolled()
    person.known_as = {submission.learner for submission in person.submissions}

    # Without an upload to vouch for it, a file under a quite different name may be that of one who mistyped their id.
    first_name = enrolled.name or next(iter(person.names), "")
    for submission in person.submissions:
        if not submission.owner and not _may_be_one(_signed(submission).name, first_name):
            person.doubtful.add(submission.file)

    sure = [one for one in person.submissions if one.file not in person.doubtful] or person.submissions
    latest = [_signed(submission) for submission in reversed(sure)]
    owner = next((submission.owner for submission in person.submissions if submission.owner), "")
    name = enrolled.name or next((signed.name for signed in latest if signed.name), "")
    id = enrolled.id or next((signed.id for signed in latest if signed.id), enrolled.signs_as)
    if id:
        person.learner = Learner(name, id)
    else:
        person.learner = Learner(name or owner)
        person.place = owner


def _point_out_signatures(person: Person, roster: Sequence[Enrolled]) -> None:
    """Note a person who is nameless or not on the roster, and each file that is signed otherwise than their row."""
    learner = person.learner
    enrolled = person.enrolled
    if not any(learner):
        person.place = person.submissions[0].file
        person.note(gettext("This file names no learner."))
    elif roster and not enrolled:
        person.note(gettext("{learner} is not on the roster, or cannot be told from another there.", learner=learner))

    own_ids = {id_key(id) for id in [learner.id, *(enrolled.ids if enrolled else ())]}
    for signed in dict.fromkeys(map(_signed, person.submissions)):
        files = [submission for submission in person.submissions if _signed(submission) == signed]
        places = {"id": signed.id, "name": signed.name, "learner": learner}
        if signed.id and id_key(signed.id) not in own_ids:
            person.note(gettext("This is signed with the id {id}, but is taken to be of {learner}.", **places), files)
        elif signed.name and files[0].file in person.doubtful and not _may_be_one(signed.name, learner.name):
            person.note(gettext("{name} gives the same id as {learner}. One of them may be wrong.", **places), files)
        elif signed.name and not _is_written_as_expected(signed.name, person):
            person.note(gettext("This is signed {name}, and is taken to be of {learner}.", **places), files)


def _is_written_as_expected(name: str, person: Person) -> bool:
    """A roster may put the family name first, which needs no remark. A learner's own files should agree."""
    if person.enrolled and person.enrolled.name:
        return bool(spellings(name) & spellings(person.enrolled.name)) and name == person.names[-1]
    return name == person.learner.name


def _point_out_lookalikes(people: list[Person]) -> None:
    """Different people who have the same id, or who have no id, no uploader and the same name."""
    groups: dict[object, list[Person]] = defaultdict(list)
    for person in people:
        if person.learner.id:
            groups[id_key(person.learner.id)].append(person)
        elif person.learner.name and not person.place:
            groups[spellings(person.learner.name)].append(person)
    for group in groups.values():
        if len(group) == 1:
            continue
        for person in group:
            person.place = person.submissions[0].owner or person.submissions[0].file
            files = and_list(other.submissions[0].file for other in group if other is not person)
            if person.learner.id:
                person.note(gettext("Somebody else gives the same id, in {files}. Each is graded.", files=files))
            else:
                person.note(
                    gettext("Perhaps repeated: the same name and no id in {files}. Each is graded.", files=files)
                )


def signed_as(submission: Submission, learner: Learner) -> Submission:
    """The submission with this name and id on its answers."""
    assert submission.answers
    return replace(submission, answers=replace(submission.answers, learner=learner))
