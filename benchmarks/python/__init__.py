"""Python: the models beside datamodel-codegen's, and the converter beside Airflow's migrator."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from .. import harness
from ..harness import Row, run
from . import peers

_AIRFLOW = "apache-airflow-task-sdk==1.4.1"
_PEER, _CADWYN = "datamodel-codegen", "Airflow's Cadwyn migrator"
_STARTS = 5


def rows() -> Iterator[Row]:
    folder = harness.generated("python")
    sources = [path for path in folder.rglob("*.py") if "tests" not in path.parts[-2:]]
    for size, message in harness.messages().items():
        (folder / f"{size}.json").write_text(json.dumps(message), "utf-8")
    yield from _models()
    yield from _first_decode(folder)
    yield from _converter(folder)
    lines = sum(path.read_bytes().count(b"\n") for path in sources)
    yield Row("Generated code with its runtime, without tests", lines, unit="lines")
    compile_all = [sys.executable, "-m", "compileall", "-fq", *map(str, sources)]
    yield Row("Compile it to bytecode", harness.wall_time(compile_all, folder, runs=2))


def _models() -> Iterator[Row]:
    folder = peers.generated()
    for work, (ours, *theirs) in _measure(sys.executable, folder, "models").items():
        limit = 1.3 if work.startswith(("Construct", "Read")) else 1.2
        yield Row(work, ours, _PEER, theirs[0], 1 / limit) if theirs else Row(work, ours)


def _first_decode(folder: Path) -> Iterator[Row]:
    peers.write_peer(harness.real_schema(), folder / "peer.py")
    starts = _first_uses(sys.executable, folder, "our models", "their models")
    yield Row("Import the models and decode a message", starts[0], _PEER, starts[1], 1)


def _converter(folder: Path) -> Iterator[Row]:
    python = _airflow_python()
    for work, (ours, theirs) in _measure(python, folder, "converters").items():
        yield Row(work, ours, _CADWYN, theirs, 2)
    starts = _first_uses(python, folder, "our converter", "their converter")
    yield Row("First conversion in a new process", starts[0], _CADWYN, starts[1], 20)


def _airflow_python() -> Path:
    home = harness.WORK / "airflow-sdk"
    if not home.exists():
        run([sys.executable, "-m", "venv", home])
    python = home / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    run([python, "-m", "pip", "install", "--quiet", _AIRFLOW])
    return python


def _first_uses(python: str | Path, folder: Path, *sides: str) -> list[float]:
    """The best of several new processes for each side. The first also caches bytecode."""
    rounds = [[_measure(python, folder, "first", s) for s in sides] for _ in range(_STARTS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def _measure(python: str | Path, folder: Path, script: str, *arguments: str) -> Any:
    """Each script prints its result as its last line, after whatever Airflow logs."""
    env = {"PYTHONPATH": str(harness.ROOT), "AIRFLOW_HOME": str(folder / "airflow-home")}
    output = run([python, "-m", f"{__name__}.{script}", *arguments], folder, env)
    return json.loads(output.splitlines()[-1])
