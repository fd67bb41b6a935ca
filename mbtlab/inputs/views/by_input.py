"""A number line for each input of a model."""

from mbtlab.core.pictures import picture as pictures
from mbtlab.core.pictures.picture import Marks, Picture
from mbtlab.inputs.deriving import ByInput
from mbtlab.inputs.views.partitions import number_lines


def picture(inputs: ByInput, marks: Marks) -> Picture:
    return number_lines(list(inputs.values()))


def html(inputs: ByInput) -> str:
    return pictures.html(picture(inputs, {}))
