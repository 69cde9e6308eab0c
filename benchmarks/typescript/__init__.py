"""The TypeScript binding beside quicktype's converters and compiled Ajv."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from .. import harness
from ..harness import Row, run

_PEERS = {"quicktype": ("quicktype's converters", 2.0), "ajv": ("Ajv with ajv-formats", 1.0)}
_ALONE = {
    "parse": "JSON text to a checked type",
    "stringify": "a model to JSON text",
    "fromMsgpack": "MessagePack to a checked type",
    "toMsgpack": "a model to MessagePack",
    "convert": "converter, newest to oldest",
}


def rows() -> Iterator[Row]:
    ours = harness.generated("typescript")
    run(["npm", "install", "--no-audit", "--no-fund"], ours)
    sources = [path for path in ours.glob("src/**/*.ts") if not path.name.endswith(".test.ts")]
    yield Row("generated code", sum(p.stat().st_size for p in sources), unit="B")
    yield Row("`tsc`", harness.wall_time(["npx", "tsc"], ours, runs=3))

    folder = _prepare_peers()
    (folder / "messages.json").write_text(json.dumps(harness.messages()), encoding="utf-8")
    shutil.copy(Path(__file__).with_name("measure.mjs"), folder)
    times = json.loads(run(["node", "measure.mjs", (ours / "dist").as_uri()], folder))
    for size, took in times.items():
        work = f"parsed value to a checked type, {size}"
        for key, (peer, target) in _PEERS.items():
            yield Row(work, took["decode"], peer, took[key], target)
        for key, work in _ALONE.items():
            yield Row(f"{work}, {size}", took[key])


def _prepare_peers() -> Path:
    """A folder beside the peers' node_modules, with the schema and quicktype's compiled output."""
    folder = harness.empty_folder(f"{harness.npm_peers().name}/typescript")
    schema, source = harness.rooted_schema(folder, "StartupDetails"), folder / "quicktype.mts"
    options = ["--src-lang", "schema", "--lang", "ts", "--top-level", "Startup"]
    code = run(["npx", "quicktype", *options, schema], folder)
    # Its public function takes text, and parsing is no part of this comparison.
    entry = 'export const fromValue = (value: unknown) => cast(value, r("Startup"));\n'
    source.write_text(code + entry, encoding="utf-8")
    run(["npx", "tsc", "--noCheck", "--target", "es2022", source], folder)
    return folder
