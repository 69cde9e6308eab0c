"""Serialized Dags: `build FOLDER`, `copy`, `resolve` or `fields`. Reads and prints JSON."""

import json
import sys

from .dag import codec, models, tables
from .sales import item, sales


def operators(document: models.DagRoot) -> list[models.Operator]:
    """The schema does not link a Dag's tasks to `operator`, so each is decoded again."""
    return [codec.decode(models.Operator, codec.encode(task.var)) for task in document.dag.tasks]


def read() -> models.DagRoot:
    return codec.decode_json(models.DagRoot, sys.stdin.buffer.read())


def answer(arguments: list[str]) -> object:
    match arguments:
        case ["build", folder]:
            return codec.encode(sales(folder))
        case ["copy"]:
            document = read()
            document.dag.tasks = [item(task) for task in operators(document)]
            return codec.encode(document)
        case ["resolve"]:
            document = read()
            site = document.client_defaults.tasks if document.client_defaults else None
            return [codec.encode(codec.resolve(task, site or {})) for task in operators(document)]
        case ["fields"]:
            return [describe(row) for row in tables.OPERATOR_FIELDS]
    sys.exit(__doc__)


def describe(row: tables.Row) -> object:
    default = {} if row.default is tables.NO_DEFAULT else {"default": row.default}
    return {"key": row.key, "name": row.name, "type": row.type, "required": row.required} | default


if __name__ == "__main__":
    print(json.dumps(answer(sys.argv[1:])))
