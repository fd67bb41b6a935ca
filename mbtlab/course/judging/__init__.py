"""Judging a learner's model by its behaviour."""

from mbtlab.course.judging import requirements
from mbtlab.course.judging.candidate import Candidate
from mbtlab.course.judging.reading import machine_of, read_answer

__all__ = ["Candidate", "machine_of", "read_answer", "requirements"]
