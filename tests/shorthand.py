"""Short spellings of the schemas that tests use."""

STRING, INTEGER, NUMBER = {"type": "string"}, {"type": "integer"}, {"type": "number"}
BOOLEAN, NULL = {"type": "boolean"}, {"type": "null"}


def record(*required, closed=False, **fields):
    schema = {"type": "object", "properties": fields}
    if required:
        schema["required"] = list(required)
    return schema | ({"additionalProperties": False} if closed else {})


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


def list_of(item, **more):
    return {"type": "array", "items": item, **more}


def map_of(value, **more):
    return {"type": "object", "additionalProperties": value, **more}


def any_of(*branches):
    return {"anyOf": list(branches)}


def one_of(*branches):
    return {"oneOf": list(branches)}


def enum(*values):
    return {"enum": list(values)}


def tag(value):
    return {"const": value, "default": value}


def defs(**definitions):
    return {"$defs": definitions}
