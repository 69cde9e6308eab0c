"""What the scripts share. Each runs in the generated folder, which also holds the messages."""

import json
import timeit
from collections.abc import Callable
from pathlib import Path
from time import process_time
from typing import Any

SIZES = ("small", "large")
_ROUNDS, _SECONDS = 15, 0.02


def message(size: str) -> Any:
    return json.loads(Path(f"{size}.json").read_bytes())


def side_by_side(*functions: Callable[[], object]) -> list[float]:
    """The best processor time of one call of each. They take turns, so noise hits all alike."""
    timers = [timeit.Timer(function, timer=process_time) for function in functions]
    counts = [max(1, int(_SECONDS / min(timeit.repeat(f, number=1, repeat=3)))) for f in functions]
    pairs = list(zip(timers, counts, strict=True))
    rounds = [[timer.timeit(count) / count for timer, count in pairs] for _ in range(_ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]
