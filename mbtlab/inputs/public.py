"""The names that `mbtlab.inputs` offers."""

from mbtlab.inputs.building import Invalid, parameters
from mbtlab.inputs.code.coverage import code_coverage
from mbtlab.inputs.combining import combine
from mbtlab.inputs.deriving import partitions_of
from mbtlab.inputs.design import Design
from mbtlab.inputs.measuring import measure
from mbtlab.inputs.values import partition

__all__ = ["Design", "Invalid", "code_coverage", "combine", "measure", "parameters", "partition", "partitions_of"]
