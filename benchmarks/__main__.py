"""`python -m benchmarks [NAME…]` prints each figure beside its target, and fails if one is missed."""

import sys
from importlib import import_module
from pathlib import Path


def main(names):
    modules = [path.stem for path in sorted(Path(__file__).parent.glob("[a-z]*.py")) if path.stem != "harness"]
    missed = 0
    for name in names or modules:
        print(f"\n## {name}\n\n| what | measured | target | note |\n|---|---|---|---|", flush=True)
        for figure in import_module(f"benchmarks.{name}").measure():
            value = "not measured" if figure.value is None else f"{float(f'{figure.value:.3g}'):g} {figure.unit}"
            bounds = (("≤", figure.at_most), ("≥", figure.at_least))
            target = (
                " ".join(f"{sign} {bound:g}" for sign, bound in bounds if bound is not None)
                + " **missed**" * figure.missed
            )
            print(f"| {figure.what} | {value} | {target} | {figure.note} |", flush=True)
            missed += figure.missed
    return bool(missed)


if __name__ == "__main__":
    sys.stdout.reconfigure(errors="backslashreplace")
    sys.exit(main(sys.argv[1:]))
