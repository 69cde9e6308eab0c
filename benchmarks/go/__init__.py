"""Go: bytes to a checked struct and back, beside ogen and the libraries that check nothing."""

import json
import shutil
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path

from .. import harness, workloads
from ..harness import Row, run
from ..workloads import Workload
from .peers import Components, Structs

_TOOLS = ("github.com/ogen-go/ogen/cmd/ogen@v1.27.0", "github.com/tinylib/msgp@v1.6.5")
_LIBRARIES = (
    "github.com/bytedance/sonic@v1.16.0",
    "github.com/goccy/go-json@v0.12.0",
    "github.com/vmihailenco/msgpack/v5@v5.4.1",
)
_OGEN_SETTINGS = {"generator": {"features": {"disable_all": True, "enable": ["paths/client"]}}}
_COMPARISONS = (
    ("JSON decode", ("ogen",), 1.0),
    ("JSON decode", ("encoding/json",), 2.0),
    ("JSON decode", ("sonic", "goccy"), None),
    ("JSON encode", ("ogen",), 1.0),
    ("MessagePack decode", ("vmihailenco",), 1 / 0.7),
    ("MessagePack decode", ("tinylib/msgp",), None),
    ("MessagePack encode", ("vmihailenco",), 1 / 0.7),
    ("MessagePack encode", ("tinylib/msgp",), None),
    ("Through json.Unmarshal", ("ogen",), None),
    ("Through json.Marshal", ("ogen",), None),
)
"""The work, the peers of which the fastest counts, and the least ratio that must hold."""
_LARGE_MESSAGE = 50_000_000


def rows() -> Iterator[Row]:
    project, loads = workloads.project("go"), workloads.workloads()
    driver = _build_driver(project, loads)
    times = {}
    for load in loads:
        (message := driver.with_name("message.json")).write_bytes(load.json)
        times[load.name] = json.loads(run([driver, "time", load.protocol, message]))
    for work, peers, target in _COMPARISONS:
        for name, measured in times.items():
            peer = min(peers, key=measured[work].__getitem__)
            label = f"{peer}, {'checked' if peer == 'ogen' else 'unchecked'}"
            yield Row(
                f"{work}, {name}", measured[work]["ours"], label, measured[work][peer], target
            )
    if sys.platform == "linux":
        yield _memory_row(driver, next(load for load in loads if load.name == "large order"))

    ours = project / "generated" / "go"
    sources = [*ours.glob("supervisor/*.go"), *ours.glob("wire/**/*.go")]
    lines = sum(path.read_bytes().count(b"\n") for path in sources)
    yield Row("Generated code for Airflow with its runtime, without tests", lines, unit="lines")
    yield Row("Compile that binding and its runtime", _compile_time(ours))


def _memory_row(driver: Path, load: Workload) -> Row:
    order = json.loads(load.json)
    order["items"] *= _LARGE_MESSAGE // len(load.json) + 1
    text = json.dumps(order, ensure_ascii=False, separators=(",", ":"))
    (message := driver.with_name("message.json")).write_text(text, "utf-8")
    ours, theirs = (int(run([driver, who, load.protocol, message])) for who in ("ours", "ogen"))
    return Row("Peak memory to decode and encode a 50 MB order", ours, "ogen", theirs, unit="B")


def _build_driver(project: Path, loads: list[Workload]) -> Path:
    folder = harness.empty_folder("go-driver")
    for source in Path(__file__).parent.glob("*.go"):
        shutil.copy(source, folder)
    ours = (project / "generated" / "go").relative_to(harness.WORK).as_posix()
    run(["go", "mod", "init", "driver"], folder)
    run(["go", "mod", "edit", f"-replace=protocols=../{ours}"], folder)
    run(["go", "get", "-tool", *_TOOLS], folder)
    run(["go", "get", *_LIBRARIES], folder)
    (folder / "ogen.yml").write_text(json.dumps(_OGEN_SETTINGS), "utf-8")

    imports, entries = [], []
    for protocol, key in dict.fromkeys((load.protocol, load.type) for load in loads):
        _generate_peers(folder, max((project / "schema" / protocol).glob("*.json")), key)
        paths = f"protocols/{protocol}", f"driver/{protocol}ogen", f"driver/{protocol}plain"
        imports += [f'import "{path}"' for path in paths]
        model = protocol.capitalize() if key == "#" else key
        types = f"{protocol}.{model}, {protocol}ogen.Root, {protocol}plain.Root"
        entries.append(f'\t"{protocol}": contendersFor[{types}](),')
    table = ["var protocols = map[string][]contender{", *entries, "}\n"]
    (folder / "protocols.go").write_text("\n".join(["package main", *imports, *table]), "utf-8")
    run(["go", "build", "-mod=mod", "-o", "driver.exe", "."], folder)
    return folder / "driver.exe"


def _generate_peers(folder: Path, snapshot: Path, key: str) -> None:
    checked, plain = f"{snapshot.parent.name}ogen", f"{snapshot.parent.name}plain"
    components = Components(json.loads(snapshot.read_bytes()), key)
    (folder / f"{checked}.json").write_text(json.dumps(components.openapi()), "utf-8")
    run(["go", "tool", "ogen", "-target", checked, "-package", checked, f"{checked}.json"], folder)
    (folder / plain).mkdir()
    (folder / plain / "models.go").write_text(Structs(components.schemas).source(plain), "utf-8")
    run(["go", "tool", "msgp", "-tests=false", "-io=false", "-file", f"{plain}/models.go"], folder)


def _compile_time(ours: Path) -> float:
    """A new constant in the runtime keeps Go's cache from answering for it or its importers."""

    def touch() -> None:
        text = f'package wire\n\nconst Fresh = "{uuid.uuid4()}"\n'
        (ours / "wire" / "fresh.go").write_text(text, "utf-8")

    return harness.wall_time(["go", "build", "./supervisor"], ours, touch, runs=2)
