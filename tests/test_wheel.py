import subprocess
import sys
import zipfile

import pytest
from hatchling.builders.wheel import WheelBuilder

from mbtlab.course.copying import FOLDERS, material
from tests.conftest import ROOT


@pytest.mark.slow
def test_the_wheel_carries_the_course_and_works_outside_the_checkout(tmp_path):
    (wheel,) = WheelBuilder(str(ROOT)).build(directory=str(tmp_path), versions=["standard"])
    zipfile.ZipFile(wheel).extractall(site := tmp_path / "site")
    script = (
        "import sys, mbtlab.cli; assert 'site' in mbtlab.cli.__file__.replace('site-', '');"
        "sys.exit(mbtlab.cli.main(['lab', '../own', '--copy-only']) or mbtlab.cli.main(['validate', 'ev-charger']))"
    )
    subprocess.run([sys.executable, "-c", script], cwd=site, check=True)
    assert dict(material(tmp_path / "own", *FOLDERS)) == dict(material(ROOT, *FOLDERS))
