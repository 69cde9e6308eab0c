"""What every benchmark shares: its inputs, its peers' environments, and timing."""

import json
import os
import shutil
import subprocess
import sys
import time
import timeit
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
WORK = ROOT / "build" / "bench"
CACHE = WORK / "cache"
NEWEST, OLDEST = "2026-12-01", "2026-06-16"
SCHEMALOOM = str(Path(sys.executable).with_name("schemaloom"))
NPM_PEERS = ("ajv", "ajv-formats", "json-schema-to-typescript", "quicktype", "typescript")

Command = Sequence[str | Path]


@dataclass(frozen=True)
class Row:
    """One measurement, beside a peer's if it has one. Less is better, in every unit."""

    work: str
    ours: float
    peer: str = ""
    theirs: float | None = None
    target: float | None = None
    """The least `theirs / ours` that meets the goal; 1 / 1.2 is "within 1.2x"."""
    unit: str = "s"
    """`s`, `B` or `lines`."""


def run(command: Command, folder: Path = ROOT, env: Mapping[str, str] | None = None) -> str:
    """A command's standard output. Python caches its bytecode, as it does for users."""
    inherited = {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"}
    if SCHEMALOOM in command:
        inherited["XDG_CACHE_HOME"] = str(CACHE)
    done = subprocess.run(
        [shutil.which(command[0]) or command[0], *command[1:]],
        cwd=folder,
        env=inherited | dict(env or {}),
        capture_output=True,
        encoding="utf-8",
        check=False,
    )
    if done.returncode:
        raise RuntimeError(f"{command} failed:\n{done.stdout[-4000:]}{done.stderr[-4000:]}")
    return done.stdout


def wall_time(
    command: Command, folder: Path, before: Callable[[], object] = lambda: None, runs: int = 5
) -> float:
    """The best time of a whole process. `before` prepares each run, and is not timed."""
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        run(command, folder)
        times.append(time.perf_counter() - start)
    return min(times)


def call_time(function: Callable[[], object]) -> float:
    """The best time of one call in this process."""
    timer = timeit.Timer(function)
    count, _ = timer.autorange()
    return min(timer.repeat(5, count)) / count


def empty_folder(name: str) -> Path:
    shutil.rmtree(folder := WORK / name, ignore_errors=True)
    folder.mkdir(parents=True)
    return folder


@cache
def npm_peers() -> Path:
    """A folder whose node_modules holds the peers."""
    (folder := WORK / "npm").mkdir(parents=True, exist_ok=True)
    run(["npm", "install", "--prefix", folder, "--no-audit", "--no-fund", *NPM_PEERS], folder)
    return folder


@cache
def real_protocol() -> Path:
    """Airflow's released supervisor snapshots, with the example project's rules."""
    example = ROOT / "examples" / "airflow"
    run([sys.executable, example / "fetch.py"])
    return example / "schema" / "supervisor"


def real_schema() -> Path:
    return real_protocol() / f"{NEWEST}.json"


def rooted_schema(folder: Path, root: str | None = None) -> Path:
    """The real schema with a root, which most peers need: one type, or else all of them."""
    schema = json.loads(real_schema().read_bytes())
    if root:
        schema |= schema["$defs"].pop(root)
    else:
        fields = {name: {"$ref": f"#/$defs/{name}"} for name in schema["$defs"]}
        schema |= {"type": "object", "properties": fields}
    (path := folder / "rooted.json").write_text(json.dumps(schema), encoding="utf-8")
    return path


def generated(language: str) -> Path:
    """Our output in one language for the real protocol, named `supervisor`."""
    project = empty_folder(f"ours-{language}")
    shutil.copytree(real_protocol(), project / "schema" / "supervisor")
    (project / "schemaloom.toml").write_text(f'targets = ["{language}"]\n', encoding="utf-8")
    run([SCHEMALOOM, "generate"], project)
    return project / "generated" / language


def messages() -> dict[str, Any]:
    """StartupDetails at the newest release: an ordinary one, and one with 1,000 asset events."""
    return {"small": _startup(0), "large": _startup(1000)}


def _startup(events: int) -> Any:
    examples = ROOT / "schema" / "supervisor" / "examples" / "2027-02-28"
    message = json.loads((examples / "StartupDetails__literal_and_xcom.json").read_bytes())
    message["ti_context"]["multi_team"] = False
    message["ti_context"]["dag_run"]["consumed_asset_events"] = [
        {
            "asset": {"name": f"sales_{i}", "uri": f"s3://reports/sales/{i}", "extra": {}},
            "extra": {"rows": i, "region": "eu"},
            "source_task_id": "extract",
            "source_dag_id": "sales_import",
            "source_run_id": f"manual__{i}",
            "source_map_index": -1,
            "source_aliases": [{"name": "sales"}],
            "timestamp": f"2027-03-01T07:{i // 60 % 60:02}:{i % 60:02}Z",
        }
        for i in range(events)
    ]
    return message
