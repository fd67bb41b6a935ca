"""The short text form of a process. BPMN's XML has the modules `bpmn…` beside it."""

from mbtlab.formats.process.reader import Reader
from mbtlab.formats.process.writer import process_text
from mbtlab.formats.source import Source
from mbtlab.models.process import Process

KIND = "process"


def claims(source: Source) -> bool:
    return source.opens_with("process")


def read(source: Source) -> Process:
    return Reader(source).process


def write(process: Process) -> str:
    return process.source or process_text(process)
