"""Times a downgrade, with our converter and then with Airflow's migrator."""

import json
from importlib import import_module
from typing import Any

from ..harness import NEWEST, OLDEST
from .timing import SIZES, message, side_by_side


def measure(size: str) -> list[float]:
    convert = import_module("protocols.supervisor.convert").convert
    migrator = import_module("airflow.sdk.execution_time.schema").get_schema_version_migrator()
    tree = message(size)
    # The migrator starts from a model, whose making is not held against it.
    model = import_module("airflow.sdk.execution_time.comms").StartupDetails.model_validate(tree)

    def ours() -> Any:
        return convert(tree, NEWEST, OLDEST).message

    def theirs() -> Any:
        return migrator.downgrade(model, OLDEST).model_dump()

    old = type(migrator.downgrade(model, OLDEST))
    assert "arg_bindings" in tree["ti_context"]
    assert all("arg_bindings" not in side()["ti_context"] for side in (ours, theirs))
    assert old.model_validate(ours()).model_dump() == theirs()
    return side_by_side(ours, theirs)


print(json.dumps({f"Downgrade by two versions, {size}": measure(size) for size in SIZES}))
