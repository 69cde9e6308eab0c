"""`generate` and `check`, beside the four generators that they replace."""

import json
import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .harness import (
    NEWEST,
    SCHEMALOOM,
    Command,
    Row,
    empty_folder,
    npm_peers,
    real_schema,
    rooted_schema,
    run,
    wall_time,
)
from .projects import cold_generate, output_size, project_of

_PEAK_MEMORY = """\
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (sys.platform == "darwin" or 1024))
"""


def rows() -> Iterator[Row]:
    schema = json.loads(real_schema().read_bytes())
    project = project_of("one", {NEWEST: schema})
    folder = empty_folder("generators")
    peers = _peers(folder)
    times = {name: wall_time(command, folder) for name, command in peers.items()}
    once = cold_generate(project)
    for output in (*folder.glob("out.*"), *(project / "generated").iterdir()):
        _check_output(output)

    yield Row("Cold `generate`", once, " + ".join(peers), sum(times.values()), 8)
    if sys.platform == "linux":
        with _one_processor():
            alone = sum(wall_time(command, folder, runs=3) for command in peers.values())
            row = Row("The same on one processor", cold_generate(project), "those", alone, 4)
        yield row
    shutil.rmtree(project / "generated")
    ours = _peak_memory([SCHEMALOOM, "generate"], project)
    theirs = max(_peak_memory(command, folder) for command in peers.values())
    yield Row("Its peak memory", ours, "the largest of those", theirs, theirs / 100e6, "B")
    for command in ("generate", "check"):
        unchanged = wall_time([SCHEMALOOM, command], project)
        yield Row(f"`{command}`, nothing changed", unchanged, "json2ts", times["json2ts"], 1)

    tenfold = cold_generate(project_of("ten", {NEWEST: _repeated(schema, 10)}), runs=3)
    yield Row("Cold `generate`, that schema ten times over", tenfold, "11 times once", 11 * once, 1)
    short, long = (project_of(f"history-{n}", _history(schema, n)) for n in (10, 50))
    short_time, long_time = cold_generate(short, runs=3), cold_generate(long, runs=3)
    yield Row("Cold `generate`, 50 versions", long_time, "5 times 10 versions", 5 * short_time, 1)
    yield Row(
        "Its output", output_size(long), "5 times 10 versions", 5 * output_size(short), 1, "B"
    )


@contextmanager
def _one_processor() -> Iterator[None]:
    """Schemaloom renders on several, and Node compiles on several. This shows the work itself."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(allowed)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def _peers(folder: Path) -> dict[str, Command]:
    schema, tools = real_schema(), npm_peers() / "node_modules" / ".bin"
    quicktype = [tools / "quicktype", "-s", "schema", "--src", rooted_schema(folder), "--out"]
    return {
        "datamodel-codegen": [
            Path(sys.executable).with_name("datamodel-codegen"),
            *("--input", schema, "--input-file-type", "jsonschema", "--output", "out.py"),
            *("--output-model-type", "pydantic_v2.BaseModel"),
        ],
        "quicktype Go": [*quicktype, "out.go"],
        "quicktype Kotlin": [*quicktype, "out.kt", "--lang", "kotlin", "--framework", "jackson"],
        "json2ts": [tools / "json2ts", "-i", schema, "-o", "out.ts", "--unreachableDefinitions"],
    }


def _check_output(path: Path) -> None:
    files = [file for file in (path, *path.rglob("*")) if file.is_file()]
    if not any(b"StartupDetails" in file.read_bytes() for file in files):
        raise RuntimeError(f"{path.name} lacks the protocol's types")


def _peak_memory(command: Command, folder: Path) -> float:
    return float(run([sys.executable, "-c", _PEAK_MEMORY, *command], folder))


def _repeated(schema: Any, times: int) -> Any:
    """Each copy has its own type names and tags."""
    text = json.dumps(schema["$defs"])
    names = re.compile(rf'(?<=["/])({"|".join(map(re.escape, schema["$defs"]))})(?=")')
    copies = (json.loads(names.sub(rf"\1Copy{chr(65 + n)}", text)) for n in range(times))
    return schema | {"$defs": {key: body for copy in copies for key, body in copy.items()}}


def _history(schema: Any, count: int) -> dict[str, Any]:
    """Each version adds an optional field to the next record."""
    keys = [key for key, body in schema["$defs"].items() if "properties" in body]
    versions = {}
    for number in range(1, count + 1):
        schema = json.loads(json.dumps(schema)) | {"api_version": str(number)}
        fields = schema["$defs"][keys[number * 7 % len(keys)]]["properties"]
        fields[f"added_in_{number}"] = {"type": "boolean", "default": False}
        versions[str(number)] = schema
    return versions
