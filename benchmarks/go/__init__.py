"""Go: JSON bytes to a checked struct and back, beside go-jsonschema and quicktype."""

import json
import re
import shutil
import uuid
from collections.abc import Iterator
from pathlib import Path

from .. import harness
from ..harness import Row, run

_GO_JSONSCHEMA = "github.com/atombender/go-jsonschema"
_VALIDATOR = "github.com/santhosh-tekuri/jsonschema/v6"
_ROOT_TYPE = "StartupDetails"
_UNRIVALLED = ("MessagePack decode", "MessagePack encode", "convert a tree down two versions")


def rows() -> Iterator[Row]:
    ours = harness.generated("go")
    folder = _build_driver(ours)
    for size, message in harness.messages().items():
        (folder / "message.json").write_text(json.dumps(message, separators=(",", ":")), "utf-8")
        times = json.loads(run([folder / "driver.exe", harness.OLDEST], folder))
        checked = min(("go-jsonschema", "quicktype and a validator"), key=times.__getitem__)
        for way in ("wire.FromJSON and ToJSON", "json.Unmarshal and Marshal"):
            work = f"JSON to a checked struct and back, {size}: {way}"
            yield Row(work, times[way], checked, times[checked], 2)
            yield Row(work, times[way], "quicktype, unchecked", times["quicktype"], 1 / 1.3)
        for work in _UNRIVALLED:
            yield Row(f"{work}, {size}", times[work])
    sources = [path for path in ours.rglob("*.go") if "test" not in path.name]
    lines = sum(path.read_bytes().count(b"\n") for path in sources)
    yield Row("Generated code with its runtime, without tests", lines, unit="lines")
    yield Row("Compile the binding and its runtime", _compile_time(ours))


def _build_driver(ours: Path) -> Path:
    folder = harness.empty_folder("go-driver")
    schema = _pruned(harness.rooted_schema(folder, _ROOT_TYPE))
    shutil.copy(Path(__file__).with_name("main.go"), folder)
    run(["go", "mod", "init", "driver"], folder)
    run(["go", "mod", "edit", f"-replace=protocols=../{ours.relative_to(harness.WORK)}"], folder)
    run(["go", "get", "-tool", _GO_JSONSCHEMA], folder)
    run(["go", "get", _VALIDATOR], folder)

    named = f"--schema-root-type=={_ROOT_TYPE}"
    output = ["--package", "validating", "--output", "validating/models.go"]
    run(["go", "tool", "go-jsonschema", named, *output, schema.name], folder)
    quicktype = harness.npm_peers() / "node_modules" / ".bin" / "quicktype"
    (folder / "unchecked").mkdir()
    output = ["--package", "unchecked", "--out", "unchecked/models.go"]
    run([quicktype, "--src-lang", "schema", "--top-level", _ROOT_TYPE, *output, schema], folder)

    run(["go", "build", "-mod=mod", "-o", "driver.exe", "."], folder)
    return folder


def _pruned(path: Path) -> Path:
    """Keeps only what the root reaches: go-jsonschema's output for the rest does not compile."""
    schema = json.loads(path.read_bytes())
    definitions, reached = schema.pop("$defs"), {}
    pending = [schema]
    while pending:
        for name in re.findall(r'"#/\$defs/(\w+)"', json.dumps(pending.pop())):
            if name not in reached:
                reached[name] = definitions[name]
                pending.append(reached[name])
    path.write_text(json.dumps(schema | {"$defs": reached}), "utf-8")
    return path


def _compile_time(ours: Path) -> float:
    """A new constant in the runtime keeps Go's cache from answering for it or its importers."""

    def touch() -> None:
        text = f'package wire\n\nconst Fresh = "{uuid.uuid4()}"\n'
        (ours / "wire" / "fresh.go").write_text(text, "utf-8")

    return harness.wall_time(["go", "build", "./supervisor"], ours, touch, runs=2)
