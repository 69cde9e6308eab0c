"""Schemas whose names, text and sizes are hard for Kotlin or the JVM."""

import json

STRING, INTEGER = {"type": "string"}, {"type": "integer"}
TEXT = 'closes */ opens /* /*/ "quote" $name ${x} \\u000a \\ \u202e\x00 \U0001f600\n@deprecated <b>'
HEADER = "Copyright */ Example -- all /* rights\n\nreserved -->"


def record(properties, *required, **more):
    return {"type": "object", "properties": properties, "required": list(required), **more}


def ref(name):
    return {"$ref": f"#/$defs/{name}"}


_KEYS = (
    "class in object is fun this _ __ fields field value extraFields extra_fields copy component1"
    " write items hashCode toTree toString is_x x get_x X retries retries_or_default"
    " with_retries Codec 1st values view tree"
    " protocols get set constructor init data it by_name é 名前 имя $ref a.b a/b"
).split()
_TYPES = (
    "RecordModel WrapperModel String List Map Any Unit Codecs Codec Present Versions"
    " Converter Branch Node Object Error"
    " Result Exception order Order OrderKt con StringValue 名前 3d class URI"
).split()

NAMES = {
    "$defs": {
        **{name: record({"id": STRING}, description=TEXT) for name in _TYPES},
        "Fields": record(
            {key: {**INTEGER, "default": 1, "description": TEXT} for key in [*_KEYS, "", TEXT]}
        ),
        "Required": record(dict.fromkeys(_KEYS, STRING), *_KEYS),
        "Shadows": record(
            {
                "uri": {"const": TEXT},
                "fields": {"const": 3},
                "protocols": STRING,
                "link": {**ref("URI"), "default": {}},
                "on": ref("RED"),
            },
            "uri",
            "fields",
        ),
        "RED": {"enum": ["red", "RED", "", "-1", "1", "entries", "name", "日本", TEXT[:30]]},
        "Signed": {"enum": [-1, 0, 1]},
        "BLUE": {**STRING, "x-extensible-enum": ["blue", "value", "entries"]},
        "Switch": {"enum": [True, "auto", 3]},
        "Either": {
            "anyOf": [STRING, ref("StringValue"), {"type": "array", "items": ref("Branch")}]
        },
        "Outer": {"anyOf": [ref("Either"), ref("Signed"), {"const": True}]},
        "Old": record({"a": {**STRING, "deprecated": True, "default": "x"}}, deprecated=True),
        "OldList": {"type": "array", "items": ref("Old")},
        "UsesOld": record(
            {"all": ref("OldList"), "kind": {"const": "k", "deprecated": True}}, "kind"
        ),
        "Empty": {"type": "object", "additionalProperties": False},
        "Pair": {"type": "array", "prefixItems": [STRING, INTEGER], "minItems": 1, "items": STRING},
        "Nest": {"type": "array", "items": ref("Nest")},
        "Repeats": {**STRING, "pattern": "^(a|bc)*$"},
        "Defaults": record(
            {
                "at": {**STRING, "format": "date-time", "default": "2026-01-01T00:00:00Z"},
                "big": {**INTEGER, "format": "uint64", "default": 2**64 - 1},
                "least": {**INTEGER, "format": "int64", "default": -(2**63)},
                "ratio": {"type": "number", "default": 1},
                "colour": {**ref("RED"), "default": "red"},
                "free": {"default": {"a": [1, None, {}]}},
                "order": {**ref("Order"), "default": {"id": "x"}},
                "nothing": {"type": "null", "default": None},
            }
        ),
    }
}

SIZES = {
    "$defs": {
        "Widest": record({f"f{n}": INTEGER for n in range(239)}),
        "Longs": record({f"f{n}": INTEGER for n in range(130)}, *(f"f{n}" for n in range(130))),
        "Wide": record(
            {f"f{n}": {**INTEGER, "minimum": 0, "default": n} for n in range(300)}, "f0"
        ),
        "Codes": {"enum": [f"code {n}" for n in range(5000)]},
        "Text": record(
            {"a": {"const": "é" * 40_000}, "b": {**STRING, "default": "x" * 70_000}}, "a"
        ),
        "L" + "ong" * 100: record({"n" * 300: {"type": ["string", "integer"]}}),
    }
}


DATE_TIME = {**STRING, "format": "date-time"}
CONTRACT = {
    "$defs": {
        "Item": record(
            {
                "qty": {**INTEGER, "minimum": 1},
                "sku": {**STRING, "pattern": "^[A-Z]{3}-[0-9]+$"},
                "price": {"type": "number", "format": "decimal", "default": 0.1},
                "marks": {"type": "array", "uniqueItems": True},
                "state": ref("State"),
                "card": STRING,
                "expiry": STRING,
            },
            "qty",
            dependentRequired={"card": ["expiry"]},
        ),
        "Basket": record(
            {"items": {"type": "array", "items": ref("Item"), "minItems": 1, "uniqueItems": True}}
        ),
        "State": {"enum": ["new", "paid"]},
        "Level": {"enum": [1, 2]},
        "Shape": {"oneOf": [ref("Circle"), ref("Group")]},
        "Circle": record({"kind": {"const": "circle"}, "radius": INTEGER}, "kind"),
        "Group": record(
            {"kind": {"const": "group"}, "parts": {"type": "array", "items": ref("Shape")}}, "kind"
        ),
        # The checks of a log look at what its entry's model does not keep.
        "Entry": record({"kind": {"const": "e", "default": "e"}, "at": DATE_TIME, "n": INTEGER}),
        "Log": record(
            {"entry": ref("Entry")},
            **{"not": record({"entry": {"required": ["n"], "maxProperties": 1}}, "entry")},
        ),
    }
}


def _nested(**bounds):
    """Version 1 has bounds that version 2 lacks, so that its converter visits every level."""
    sides = {
        side.title(): record({"next": ref("Fork"), side: {**INTEGER, **bounds}}, side)
        for side in ("left", "right")
    }
    chain = record({"next": ref("Chain"), "size": {**INTEGER, **bounds}})
    return {"$defs": {"Chain": chain, "Fork": {"anyOf": [*map(ref, sides)]}, **sides}}


FILES = {
    "schema/names/1.json": NAMES,
    "schema/sizes/1.json": SIZES,
    "schema/contract/1.json": CONTRACT,
    "schema/contract/protocol.toml": 'null_as_absent = true\nopen = ["State", "Level", "Shape"]\n',
    "schema/nested/1.json": _nested(minimum=0),
    "schema/nested/2.json": _nested(),
    "schema/class/1.0-beta.json": {"type": "string"},
    "schema/class/1.10.json": {"type": ["string", "null"], "maxLength": 3},
    "schema/runtime/val.json": {"$defs": {"Yes": True, "No": False, "Same": ref("Yes")}},
}
SETTINGS = f"""\
header = {json.dumps(HEADER)}
models = {{ class = "all" }}
kotlin.names = {{ "names:Signed" = "Sign", "names:Defaults.ratio" = "in" }}
"""
