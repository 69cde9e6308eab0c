"""Times a downgrade from a model to a dict, with our converter and with Airflow's migrator."""

import json
from importlib import import_module
from typing import Any

from ..harness import OLDEST
from .timing import SIZES, message, side_by_side

_EVENTS = 1000


def asset_events() -> Any:
    """A message with a change under each item: a created run's `start_date` may now be null."""
    run: dict[str, Any] = {
        "dag_id": "sales",
        "state": "success",
        "start_date": "2027-03-01T07:00:00Z",
    }
    run |= dict.fromkeys(["logical_date", "end_date", "partition_key"], None)
    run |= dict.fromkeys(["data_interval_start", "data_interval_end"], None)
    asset = {"name": "sales", "uri": "s3://reports/sales", "group": "asset"}
    event = {"timestamp": "2027-03-01T07:00:00Z", "asset": asset}
    events = [
        event | {"id": at, "created_dagruns": [run | {"run_id": f"run_{at}"}]}
        for at in range(_EVENTS)
    ]
    return {"type": "AssetEventsResult", "asset_events": events}


def measure(tree: Any) -> list[float]:
    encode_for = import_module("protocols.supervisor.codec").encode_for
    migrator = import_module("airflow.sdk.execution_time.schema").get_schema_version_migrator()
    our_model, their_model = (
        getattr(import_module(module), tree["type"]).model_validate(tree)
        for module in ("protocols.supervisor.models", "airflow.sdk.execution_time.comms")
    )

    def ours() -> Any:
        return encode_for(our_model, OLDEST).message

    def theirs() -> Any:
        return migrator.downgrade(their_model, OLDEST).model_dump()

    old = type(migrator.downgrade(their_model, OLDEST))
    assert all("arg_bindings" not in side().get("ti_context", {}) for side in (ours, theirs))
    assert old.model_validate(ours()).model_dump() == theirs()
    return side_by_side(ours, theirs)


trees = {size: message(size) for size in SIZES} | {"a change under 1,000 items": asset_events()}
work = "A model to a dict two versions older"
print(json.dumps({f"{work}, {name}": measure(tree) for name, tree in trees.items()}))
