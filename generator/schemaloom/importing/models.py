"""pydantic models and unions, as `module:name`."""

import math
import pkgutil
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from pathlib import Path
from typing import Any

from ..base.findings import CommandError
from ..ir.values import pointer
from ..load.dialects import DRAFT2020
from .extras import optional
from .incoming import Incoming, derived, leaves


def name_in(source: str) -> str:
    return source.rpartition(":")[2].rpartition(".")[2]


def from_models(sources: Sequence[str]) -> Incoming:
    """Each becomes a definition. Importing a module runs it, as `python -m` here would."""
    adapter = optional("pydantic").TypeAdapter
    sys.path.insert(0, str(Path.cwd()))
    found = {source: _resolve(source) for source in sources}
    try:
        adapters = [(source, "validation", adapter(model)) for source, model in found.items()]
        roots, shared = adapter.json_schemas(adapters)
    except Exception as error:
        reason = str(error).partition("\n")[0]
        raise CommandError(f"pydantic has no schema for {', '.join(sources)}: {reason}") from None
    definitions = shared.get("$defs", {})
    for (source, _), schema in roots.items():
        if list(schema) != ["$ref"] and definitions.setdefault(name_in(source), schema) != schema:
            raise CommandError(f"{source} has the name of another type. Give it an alias")
    data = {"$schema": DRAFT2020.uri, "$defs": dict(sorted(definitions.items()))}
    for path, value in leaves(definitions):
        if isinstance(value, float) and not math.isfinite(value):
            raise CommandError(f"{pointer(path)[1:]} is {value}, which JSON cannot hold")
    return Incoming(None, derived(sources[0], data))


def _resolve(source: str) -> Any:
    try:
        with redirect_stdout(sys.stderr):
            return pkgutil.resolve_name(source)
    except (Exception, SystemExit) as error:
        raise CommandError(f"cannot import {source}: {type(error).__name__}: {error}") from None
