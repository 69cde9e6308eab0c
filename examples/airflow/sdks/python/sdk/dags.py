"""Serialized Dags: `build FOLDER`, `copy`, `resolve` or `fields`. Reads and prints JSON."""

import json
import sys

from pydantic import JsonValue

from .dag import codec, models, tables
from .sales import sales


def resolve(task: models.Operator, site: dict[str, JsonValue]) -> models.Operator:
    """A mapped task has its own settings in `partial_kwargs`, some of them wrapped with a type."""
    own = {
        key: value.get("__var", value) if isinstance(value, dict) else value
        for key, value in (task.partial_kwargs or {}).items()
    }
    return codec.resolve(task, site | own)


def read() -> models.DagRoot:
    return codec.decode_json(models.DagRoot, sys.stdin.buffer.read())


def answer(arguments: list[str]) -> object:
    match arguments:
        case ["build", folder]:
            return codec.encode(sales(folder))
        case ["copy"]:
            return codec.encode(read())
        case ["resolve"]:
            document = read()
            site = document.client_defaults.tasks if document.client_defaults else None
            return [codec.encode(resolve(task.var, site or {})) for task in document.dag.tasks]
        case ["fields"]:
            return [describe(row) for row in tables.OPERATOR_FIELDS]
    sys.exit(__doc__)


def describe(row: tables.Row) -> object:
    default = {} if row.default is tables.NO_DEFAULT else {"default": row.default}
    return {"key": row.key, "name": row.name, "type": row.type, "required": row.required} | default


if __name__ == "__main__":
    print(json.dumps(answer(sys.argv[1:])))
