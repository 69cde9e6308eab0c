"""Times decoding and encoding, with our models and then with the peer's."""

import json
from functools import partial
from importlib import import_module

from .timing import SIZES, message, side_by_side

_AS_READ = {"exclude_unset": True, "by_alias": True}
"""What the peer needs to write back only what it read."""


def measure(size: str) -> dict[str, list[float]]:
    ours = import_module("protocols.supervisor.models").StartupDetails
    theirs = import_module("peer").StartupDetails
    packing = import_module("protocols.supervisor.msgpack")
    tree = message(size)
    text = json.dumps(tree).encode()
    our, their = ours.model_validate(tree), theirs.model_validate(tree)
    packed = packing.encode_msgpack(our)
    assert our == ours.model_validate_json(text) == packing.decode_msgpack(ours, packed)
    assert their == theirs.model_validate_json(text)
    assert our.model_dump() == json.loads(our.model_dump_json()) == tree
    # The peer pads fractions of a second with zeros, so its text differs.
    assert our == ours.model_validate(their.model_dump(mode="json", **_AS_READ))
    assert our == ours.model_validate_json(their.model_dump_json(**_AS_READ))
    work = {
        "Decode a tree": [partial(cls.model_validate, tree) for cls in (ours, theirs)],
        "Decode JSON": [partial(cls.model_validate_json, text) for cls in (ours, theirs)],
        "Encode a tree": [our.model_dump, partial(their.model_dump, mode="json", **_AS_READ)],
        "Encode JSON": [our.model_dump_json, partial(their.model_dump_json, **_AS_READ)],
        "MessagePack decode": [partial(packing.decode_msgpack, ours, packed)],
        "MessagePack encode": [partial(packing.encode_msgpack, our)],
    }
    return {f"{name}, {size}": side_by_side(*sides) for name, sides in work.items()}


print(json.dumps({work: times for size in SIZES for work, times in measure(size).items()}))
