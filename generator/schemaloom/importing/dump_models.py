"""Writes the JSON Schema of pydantic types. It runs by itself, in the models' own environment.

Its arguments are the request as JSON and the file for the answer. It needs nothing of Schemaloom.
"""

import json
import pkgutil
import re
import sys
from pathlib import Path
from typing import Any


def dump(sources: list[str], folders: list[str]) -> dict[str, Any]:
    """Gives `roots`, `definitions` and `classes`, or else `error`."""
    try:
        from pydantic import TypeAdapter
        from pydantic.json_schema import GenerateJsonSchema
    except ImportError:
        return {"error": "this source needs pydantic 2. Run: pip install 'schemaloom[import]'"}

    classes: dict[str, str] = {}

    class Generator(GenerateJsonSchema):
        def get_defs_ref(self, core_mode_ref: Any) -> Any:
            """Notes the class behind each long key, which pydantic gives where names clash."""
            path = re.sub(r":\d+", "", core_mode_ref[0])
            classes[self.normalize_name(path)] = path
            return super().get_defs_ref(core_mode_ref)

    sys.path[:0] = folders
    found = {}
    for source in sources:
        try:
            found[source] = pkgutil.resolve_name(source)
        except (Exception, SystemExit) as error:
            return {"error": f"cannot import {source}: {type(error).__name__}: {error}"}
    try:
        roots, shared = TypeAdapter.json_schemas(
            [(source, "validation", TypeAdapter(model)) for source, model in found.items()],
            schema_generator=Generator,
        )
    except Exception as error:
        reason = str(error).partition("\n")[0]
        return {"error": f"pydantic has no schema for {', '.join(sources)}: {reason}"}
    return {
        "roots": {source: schema for (source, _), schema in roots.items()},
        "definitions": shared.get("$defs", {}),
        "classes": classes,
    }


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(dump(**json.loads(sys.argv[1]))), encoding="utf-8")
