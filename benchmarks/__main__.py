"""Run Schemaloom beside its peers, and print the ratios as Markdown."""

import argparse
from importlib import import_module

from .harness import Row

SUITES = ("generation", "commands", "python", "go", "typescript", "kotlin", "downgrades")
"""Each is a module here whose `rows()` checks that both sides answer rightly, then times them."""

_SCALES = {
    "s": ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")),
    "B": ((1e6, "MB"), (1e3, "kB"), (1.0, "B")),
}


def amount(value: float, unit: str) -> str:
    for scale, name in _SCALES.get(unit, ()):
        if value >= scale:
            return f"{float(f'{value / scale:.3g}'):g} {name}"
    return f"{value:,.0f} {unit}"


def cells(row: Row) -> list[str]:
    measured = [row.work[0].upper() + row.work[1:], amount(row.ours, row.unit)]
    if row.theirs is None:
        return [*measured, "", "", "", ""]
    ratio = row.theirs / row.ours
    goal = f"{row.target:.2g}x, {'met' if ratio >= row.target else 'missed'}" if row.target else ""
    return [
        *measured,
        row.peer,
        amount(row.theirs, row.unit),
        f"{ratio:,.{2 if ratio < 10 else 0}f}x",
        goal,
    ]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("suites", nargs="*", metavar="SUITE", help=", ".join(SUITES))
    for suite in parser.parse_args().suites or SUITES:
        if suite not in SUITES:
            parser.error(f"there is no suite {suite!r}")
        print(f"\n### {suite}\n\n| Work | Ours | Peer | Theirs | Ratio | Goal |\n{'|---' * 6}|")
        for row in import_module(f"benchmarks.{suite}").rows():
            print(f"| {' | '.join(cells(row))} |", flush=True)


main()
