"""What was set: which exercises count, and which variant of homework is each learner's own."""

from collections import Counter
from collections.abc import Sequence

from mbtlab.course import variants
from mbtlab.course.grading.people import Person, id_key
from mbtlab.course.library import BUILT_IN, Library
from mbtlab.course.releasing import Log


def exercises_set(people: Sequence[Person], library: Library, log: Log) -> list[str]:
    """The exercises that count, where the instructor does not say. Their last release tells, if it fits."""
    takers: Counter[str] = Counter()
    for person in people:
        takers.update({submission.exercise for submission in person.submissions if submission.result})
    for lesson in filter(library.is_lesson, list(takers)):  # a lesson's steps come with their answers
        del takers[lesson]
    released = [name for name in log.chosen if name in takers]
    # One who is ahead of the class does not make this the grading of the latest release.
    if released and 2 * max(takers[name] for name in released) >= max(takers.values()):
        return sorted(released)

    # A built-in exercise that just one learner did, while others share another, is that learner's own practice.
    built_in = library.names(BUILT_IN)
    is_a_class = any(count > 1 for count in takers.values())
    return sorted(name for name, count in takers.items() if count > 1 or name not in built_in or not is_a_class)


def variant_id(person: Person, signed_id: str, released: Sequence[str], *, has_roster: bool) -> str | None:
    """The id from which this person's variant was drawn. None if they were given none.

    `released` has the aliases of the ids that releases gave a variant to, as far as those are known.
    """
    enrolled = person.enrolled
    known_ids = enrolled.ids if enrolled else [person.learner.id]
    if enrolled and enrolled.id and id_key(signed_id) not in map(id_key, known_ids):
        ids = known_ids  # the roster overrules an id that is not theirs
    else:
        ids = [id for id in (signed_id, *known_ids) if id]
    for id in ids:
        if variants.alias(id) in released:
            return id
    # No release knows them. The roster's word will do, and so will their own if there is nothing to check it against.
    is_vouched_for = enrolled or not (has_roster or released)
    return ids[0] if ids and is_vouched_for else None
