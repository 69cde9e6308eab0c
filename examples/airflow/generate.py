"""Fetch Airflow's schemas, generate all four languages, and refresh each SDK's vendored copies."""

import subprocess
import sys
from pathlib import Path

STEPS = (["fetch.py"], ["-m", "schemaloom", "generate"], ["-m", "schemaloom", "vendor"])


def main() -> int:
    for step in STEPS:
        if status := subprocess.call([sys.executable, *step], cwd=Path(__file__).parent):
            return status
    return 0


if __name__ == "__main__":
    sys.exit(main())
