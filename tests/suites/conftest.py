import shutil
from pathlib import Path

import pytest

import mbtlab as mbt

STATION = Path(__file__).parents[2] / "notebooks" / "station"


@pytest.fixture(scope="session")
def charger():
    return mbt.load(Path(__file__).with_name("charger.fsm"))


@pytest.fixture(scope="session")
def fast_charger():
    return mbt.load(STATION / "charger.fsm")


@pytest.fixture
def station(tmp_path):
    """The lessons' charger in a folder of its own. Calling it switches faults on, and gives the mapping."""
    folder = Path(shutil.copytree(STATION, tmp_path / "충전 소"))

    def mapping(*faults):
        text = (STATION / "mapping.yaml").read_text("utf-8")
        (folder / "mapping.yaml").write_text(text.replace("Firmware()", f"Firmware(*{faults})"), "utf-8")
        return folder / "mapping.yaml"

    return mapping


@pytest.fixture(scope="session")
def bank():
    return mbt.machine("""
        var balance: int = 0
        input amount: 1..
        Open --> Open : deposit / balance += amount
        Open --> Open : withdraw [amount <= balance] / balance -= amount
        Open --> Gold : upgrade [balance >= 1000]
        Open --> Closed : close [balance == 0]
    """)
