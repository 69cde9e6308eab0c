"""The Kotlin binding beside Jackson's `convertValue` on jsonschema2pojo's classes."""

import base64
import json
import shutil
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter
from typing import Any

import msgpack  # type: ignore[import-untyped]
from schemaloom.targets.kotlin import compiler

from .. import harness
from ..harness import Row

_HERE = Path(__file__).parent
_PEER = "Jackson on jsonschema2pojo"
_JAVA = ("java", "-XX:+UseSerialGC", "-Xms1g", "-Xmx1g", "-Xbatch")
"""With `-Xbatch`, warming up waits for the JIT compiler, however busy the machine is."""


def rows() -> Iterator[Row]:
    ours, uses = harness.generated("kotlin"), compiler.libraries()
    sources = ["src/main/kotlin", "src/msgpack/kotlin"]
    size = sum(path.stat().st_size for name in sources for path in (ours / name).rglob("*.kt"))
    compiler.compiler_jars()
    start = perf_counter()
    compiler.compile_sources(ours, sources, "ours.jar")
    yield Row("compile the generated code", perf_counter() - start)
    yield Row("size of the generated code", size, unit="B")

    folder = harness.empty_folder("kotlin")
    path = _build(folder, [ours / "ours.jar", *uses])
    for name, message in harness.messages().items():
        (folder / "message.json").write_text(json.dumps(message), encoding="utf-8")
        report = json.loads(harness.run([*_JAVA, "-cp", path, "Bench", "message.json"], folder))
        _verify(message, report["results"])
        seconds = report["seconds"]
        for key, work in (("decode", "map to a checked class"), ("encode", "class to a map")):
            yield Row(f"{work}, {name}", seconds[key], _PEER, seconds[f"peer {key}"], 2)
        yield Row(f"MessagePack to a checked class, {name}", seconds["unpack"])
        yield Row(f"class to MessagePack, {name}", seconds["pack"])
        yield Row(f"downgrade by two versions, {name}", seconds["convert"])


def _build(folder: Path, uses: list[Path]) -> str:
    """Generates the peer's classes, compiles them with the driver, and returns the class path."""
    harness.rooted_schema(folder, "StartupDetails")
    shutil.copy(_HERE / "pom.xml", folder)
    harness.run(["mvn", "-B", "-q", "jsonschema2pojo:generate", compiler.COPY_LIBRARIES], folder)
    path = compiler.class_path([folder / "classes", *uses, *folder.glob("target/dependency/*")])
    sources = [_HERE / "Bench.java", *folder.glob("peer/**/*.java")]
    harness.run(["javac", "-encoding", "UTF-8", "-cp", path, "-d", "classes", *sources], folder)
    return path


def _verify(message: Any, results: dict[str, Any]) -> None:
    unpacked = msgpack.unpackb(base64.b64decode(results["pack"]))
    older = results["convert"]
    verdicts = {
        "the binding": message == results["decode"] == results["encode"],
        "MessagePack": message == results["unpack"] == unpacked,
        "the converter": "arg_bindings" not in older["ti_context"] and _holds(message, older),
        "the peer": all(_holds(results[key], message) for key in ("peer decode", "peer encode")),
    }
    if wrong := [name for name, is_right in verdicts.items() if not is_right]:
        raise RuntimeError(f"a wrong answer from {' and '.join(wrong)}")


def _holds(whole: Any, part: Any) -> bool:
    """Equality, except for added fields and left-out nulls: the peer writes defaults, not nulls."""
    if isinstance(whole, dict) and isinstance(part, dict):
        return all(_holds(whole.get(key), value) for key, value in part.items())
    if isinstance(whole, list) and isinstance(part, list):
        return len(whole) == len(part) and all(map(_holds, whole, part))
    return bool(whole == part)
