"""The short text form of a process. BPMN's XML has the modules `bpmn…` beside it."""

from mbtlab.core.files.keywords import respelt_source
from mbtlab.core.files.source import Source
from mbtlab.processes.formats.korean import KEYWORDS
from mbtlab.processes.formats.reader import Reader
from mbtlab.processes.formats.writer import process_text
from mbtlab.processes.model import Process


def claims(source: Source) -> bool:
    return source.opens_with("process|프로세스")


def read(source: Source) -> Process:
    return Reader(respelt_source(source, KEYWORDS)).process().with_source(source.text)


def write(process: Process) -> str:
    return process.source or process_text(process)
