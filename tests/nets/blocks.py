"""Nets that several tests and the benchmark share."""

from pathlib import Path


def blocks(size):
    lines = (Path(__file__).parents[1] / "cases" / "nets" / "blocks-3.fnet").read_text("utf-8").splitlines()
    start = "INIT " + ", ".join(f"ontable(B{n}), clear(B{n})" for n in range(1, size + 1))
    return "\n".join(start if line.startswith("INIT") else line for line in lines) + "\n"
