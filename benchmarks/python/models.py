"""Times each workload with our models and then with the peer's."""

import json
import sys
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from typing import Any

from pydantic import BaseModel, TypeAdapter

from ..workloads import Workload
from .peers import workloads
from .timing import side_by_side

_AS_READ: dict[str, Any] = {"exclude_unset": True, "by_alias": True}
"""What the peer needs to write back only what it read."""


def _models(value: Any) -> Iterator[BaseModel]:
    if isinstance(value, BaseModel):
        yield value
        value = vars(value)
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _models(item)


def _constructing(message: BaseModel, *, by_alias: bool) -> Callable[[], object]:
    """Calls the constructor of each model in a message, with the fields that are set."""
    calls = []
    for model in _models(message):
        fields = type(model).model_fields.items()
        given = {n: f.alias if by_alias and f.alias else n for n, f in fields}
        values = {given[n]: getattr(model, n) for n in given if n in model.model_fields_set}
        calls.append((type(model), values))
    return lambda: [cls(**values) for cls, values in calls]


def _reading(message: BaseModel) -> Callable[[], object]:
    """Reads every attribute of each model in a message, set or not."""
    models = list(_models(message))
    readers = {
        cls: eval(f"lambda model: [{', '.join(f'model.{name}' for name in cls.model_fields)}]")
        for cls in set(map(type, models))
    }
    calls = [(readers[type(model)], model) for model in models]
    return lambda: [read(model) for read, model in calls]


def measure(workload: Workload) -> dict[str, list[float]]:
    package, text, tree = f"protocols.{workload.protocol}", workload.json, json.loads(workload.json)
    ours = import_module(f"{package}.models").TYPES[workload.type]
    peer = import_module(f"peer_{workload.protocol}")
    theirs = getattr(peer, "Root" if workload.type == "#" else workload.type)
    packing, both = import_module(f"{package}.msgpack"), (ours, theirs)
    our, their = (cls.model_validate_json(text) for cls in both)
    packed = packing.encode_msgpack(our)
    assert our == ours.model_validate(tree) == packing.decode_msgpack(ours, packed)
    assert our.model_dump() == json.loads(our.model_dump_json()) == tree
    # The peer pads fractions of a second with zeros, so its text differs.
    assert our == ours.model_validate_json(their.model_dump_json(**_AS_READ))
    lists = [(TypeAdapter(list[type(model)]), [model]) for model in (our, their)]
    work = {
        "Decode JSON": [partial(cls.model_validate_json, text) for cls in both],
        "Encode JSON": [our.model_dump_json, partial(their.model_dump_json, **_AS_READ)],
        "Construct": [_constructing(our, by_alias=False), _constructing(their, by_alias=True)],
        "Read attributes": [_reading(our), _reading(their)],
        "Decode a tree": [partial(cls.model_validate, tree) for cls in both],
        "Encode a tree": [our.model_dump, partial(their.model_dump, mode="json", **_AS_READ)],
        "Encode JSON in a TypeAdapter": [
            partial(adapter.dump_json, models, **_AS_READ) for adapter, models in lists
        ],
        "MessagePack decode": [partial(packing.decode_msgpack, ours, packed)],
        "MessagePack encode": [partial(packing.encode_msgpack, our)],
    }
    return {f"{name}, {workload.name}": side_by_side(*sides) for name, sides in work.items()}


chosen = [each for each in workloads() if not sys.argv[1:] or each.protocol in sys.argv[1:]]
print(json.dumps({work: times for each in chosen for work, times in measure(each).items()}))
