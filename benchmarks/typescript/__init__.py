"""The TypeScript binding beside Ajv, TypeBox, msgpackr and zod/mini."""

import json
import shutil
from collections.abc import Iterator
from pathlib import Path

from schemaloom.targets.typescript.files import TOOLS

from .. import workloads
from ..harness import Row, run

_PEERS = {
    "ajv": "8.21.0",
    "ajv-formats": "3.0.1",
    "esbuild": "0.28.2",
    "typebox": "1.4.9",
    "zod": "4.7.0",
}
_GOALS = {
    "JSON text to a model": 1 / 1.1,
    "a model to JSON text": 1 / 1.1,
    "MessagePack to a model": 1 / 1.2,
    "a model to MessagePack": None,
}
"""The keys are those that measure.mjs prints."""
_ENTRIES = {
    "version": 'export { version } from "./src/supervisor/index.js";',
    "ours": 'export { GetVariable } from "./src/supervisor/index.js";',
    "zod": """
        import * as z from "zod/mini";
        export const GetVariable = z.looseObject({
          type: z._default(z.literal("GetVariable"), "GetVariable"),
          key: z.string(),
        });
    """,
}


def rows() -> Iterator[Row]:
    root = workloads.project("typescript")
    folder = root / "generated" / "typescript"
    # With no `sideEffects` field, a bundler sees the sources as it sees a vendored copy.
    manifest = {"type": "module", "dependencies": TOOLS | _PEERS}
    (folder / "package.json").write_text(json.dumps(manifest), encoding="utf-8")
    run(["npm", "install", "--prefer-offline", "--no-audit", "--no-fund"], folder)
    run(["npx", "tsc"], folder)
    for script in Path(__file__).parent.glob("*.mjs"):
        shutil.copy(script, folder)

    for each in workloads.workloads():
        (folder / "message.json").write_bytes(each.json)
        # A process each, so that no side is slowed by the shapes of an earlier schema.
        command = ["node", "measure.mjs", each.protocol, each.type, str(root / "schema")]
        for work, times in json.loads(run(command, folder)).items():
            name, ours = f"{work}, {each.name}", times.pop("ours")
            bare = times.pop("bare", None)
            peer = min(times, key=times.get)
            yield Row(name, ours, peer, times[peer], _GOALS[work])
            if bare:
                yield Row(name, ours, "`JSON.parse`, unchecked", bare, 1 / 1.2)

    sizes = {name: _bundle_size(folder, entry) for name, entry in _ENTRIES.items()}
    yield Row("bundle of one small codec", sizes["ours"], "zod/mini", sizes["zod"], 1.0, "B")
    yield Row("bundle of `version` alone", sizes["version"], unit="B")


def _bundle_size(folder: Path, entry: str) -> int:
    (folder / "entry.js").write_text(entry, encoding="utf-8")
    command = ["npx", "esbuild", "entry.js", "--bundle", "--minify", "--format=esm"]
    return len(run(command, folder).encode())
