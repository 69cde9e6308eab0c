"""A downgrade under each of 1,000 items, bytes to bytes, beside one that is written by hand.

Each item has a field renamed, a field dropped and an enum member mapped. The hand-written code
edits in place, checks nothing and reports no loss.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

from schemaloom.targets.typescript.files import TOOLS
from schemaloom.targets.typescript.replay import installed

from .. import harness
from ..harness import Row, run

_HERE = Path(__file__).parent
_INPUTS = _HERE.parent / "inputs"


def rows() -> Iterator[Row]:
    root = harness.empty_folder("downgrades")
    shutil.copytree(_INPUTS / "schema" / "orders", root / "schema" / "orders")
    settings = 'targets = ["python", "typescript"]\ntests = false\n'
    (root / "schemaloom.toml").write_text(settings, encoding="utf-8")
    run([harness.SCHEMALOOM, "generate"], root)
    message = str(_INPUTS / "messages" / "order-l.json")
    python, typescript = root / "generated" / "python", root / "generated" / "typescript"

    env = {"PYTHONPATH": str(harness.ROOT)}
    yield from _rows(
        "Python", run([sys.executable, "-m", f"{__name__}.measure", message], python, env)
    )

    modules = installed(TOOLS)
    shutil.copytree(modules / "msgpackr", typescript / "node_modules" / "msgpackr")
    tsc = modules / "typescript" / "bin" / "tsc"
    run(["node", tsc, "--typeRoots", modules / "@types"], typescript)
    for script in (_HERE / "measure.mjs", _HERE.parent / "typescript" / "timing.mjs"):
        shutil.copy(script, typescript)
    yield from _rows("TypeScript", run(["node", "measure.mjs", message], typescript))


def _rows(language: str, output: str) -> Iterator[Row]:
    for parser, (ours, theirs) in json.loads(output).items():
        yield Row(f"{language}, with {parser}", ours, "Hand-written", theirs, 1 / 2)
