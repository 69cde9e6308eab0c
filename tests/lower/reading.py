"""Small OpenAPI documents, and what the reference codec makes of a value."""

from schemaloom.ir.codec import Codec, FaultError, branch_for
from schemaloom.ir.types import Union

from tests.lower.test_load import load


def part(name):
    return {"$ref": f"#/components/schemas/{name}"}


def api(release="3.0.3", **schemas):
    return {"openapi": release, "components": {"schemas": schemas}}


def heir(parent, *more, **beside):
    return {"allOf": [part(parent), *more], **beside}


def tagged_by(key, **mapping):
    targets = {tag: part(name)["$ref"] for tag, name in mapping.items()}
    return {"discriminator": {"propertyName": key, "mapping": targets}}


def lowered(folder, schema, settings=""):
    return load(folder, {"1.json": schema, "protocol.toml": settings})


def read_as(snapshot, key, value):
    """The id of the type that a value decodes as, or the pointer of its fault."""
    shape = snapshot.declared[key].type
    try:
        assert Codec(snapshot.schema).read(shape, value) == value
    except FaultError as fault:
        assert not snapshot.schema.accepts(shape, value)
        return fault.pointer
    assert snapshot.schema.accepts(shape, value)
    shape = getattr(shape, "inner", shape)
    while isinstance(body := snapshot.schema.resolve(shape)[0], Union):
        shape = branch_for(snapshot.schema, body, value).type
    return shape.id
