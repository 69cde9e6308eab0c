"""The generated cases of a project, and `jsonschema`'s opinion of them."""

import json
from datetime import datetime
from urllib.parse import quote

from jsonschema import Draft202012Validator, FormatChecker
from jsonschema.validators import validator_for
from referencing import Registry, Resource
from schemaloom import samples
from schemaloom.ir.codec import Codec, branch_for
from schemaloom.ir.types import Enum, Record, Union
from schemaloom.ir.values import pointer
from schemaloom.project.project import Project

from tests.projects import write

FORMATS = FormatChecker(["date", "uuid"])


@FORMATS.checks("date-time", raises=ValueError)
def _is_date_time(value):
    return not isinstance(value, str) or datetime.fromisoformat(value.upper()).tzinfo is not None


def protocol_of(root, *schemas, files=None):
    """A protocol whose versions are 1, 2 and so on."""
    snapshots = {f"schema/p/{at}.json": schema for at, schema in enumerate(schemas, 1)}
    write(root, snapshots | {f"schema/p/{name}": body for name, body in (files or {}).items()})
    return Project(root).protocol("p")


def read_cases(text):
    """Puts shared values in after parsing, where the generated suites do it in the text."""
    shared = {}

    def expanded(pairs):
        if pairs and pairs[0][0] == "<shared>":
            return shared[pairs[0][1]] | dict(pairs[1:])
        return dict(pairs)

    for line in filter(None, text.split("\n")):
        row = json.loads(line.replace('"$shared"', '"<shared>"'), object_pairs_hook=expanded)
        if "shared" in row:
            shared[row["shared"]] = row["value"]
        else:
            yield row


def cases_of(protocol, version=None):
    text = samples.vectors(protocol, version or protocol.versions[-1])
    cases = list(read_cases(text))
    by_name = {case["name"]: case for case in cases}
    assert len(by_name) == len(cases)
    return by_name


class Oracle:
    def __init__(self, protocol, version):
        self._schema = protocol.files.document(version).data
        refs = [ref.data for ref in protocol.files.refs.values()]
        registry = Registry().with_resources((r["$id"], Resource.from_contents(r)) for r in refs)
        dialect = validator_for(self._schema, Draft202012Validator)
        self._validator = dialect(self._schema, registry=registry, format_checker=FORMATS)

    def errors(self, key, value):
        validator = self._validator
        if key != "#":
            home = "$defs" if key in self._schema.get("$defs", ()) else "definitions"
            validator = validator.evolve(schema={"$ref": "#" + quote(pointer([home, key]))})
        return list(validator.iter_errors(value))


def disagreements(protocol, version=None):
    """The name of each case that `jsonschema` judges otherwise, in any version that it lists."""
    version = version or protocol.versions[-1]
    oracles = {v: Oracle(protocol, v) for v in protocol.versions}
    for name, case in cases_of(protocol, version).items():
        key, output = case["type"], case.get("output", case["input"])
        if "error" in case:
            places = [pointer(e.absolute_path) for e in oracles[version].errors(key, output)]
            # A union that has no branch for a value reports that value, not a part of it.
            in_branch = "(" in name and any(place.startswith(case["path"]) for place in places)
            if not in_branch and not any(f"{case['path']}/".startswith(f"{p}/") for p in places):
                yield name
            continue
        values = [output] if protocol.files.settings.null_as_absent else [output, case["input"]]
        if any(oracles[version].errors(key, value) for value in values):
            yield name
        for entry in case.get("older", ()):
            output = entry.get("output", output)
            arrives = "refused" not in entry and key in protocol.snapshot(entry["to"]).declared
            if arrives and oracles[entry["to"]].errors(key, output):
                yield f"{name} in {entry['to']}"


def uncovered(protocol, version=None):
    """The fields, branches and members that no valid case holds, as (type, part)."""
    version = version or protocol.versions[-1]
    snapshot, met = protocol.snapshot(version), set()

    class Tracer(Codec):
        def _body(self, shape, data, path):
            if isinstance(shape, Union):
                met.add((id(shape), branch_for(snapshot.schema, shape, data).label))
            elif isinstance(shape, Record | Enum):
                met.update((id(shape), p) for p in (data if isinstance(data, dict) else [data]))
            return super()._body(shape, data, path)

    for case in cases_of(protocol, version).values():
        if "error" not in case:
            Tracer(snapshot.schema).read(snapshot.declared[case["type"]].type, case["input"])
    return [
        (name, part)
        for name, definition in snapshot.schema.definitions.items()
        for part in _parts(definition.body)
        if (id(definition.body), part) not in met
    ]


def _parts(body):
    match body:
        case Record(fields):
            return [member.key for member in fields]
        case Union(branches):
            return [branch.label for branch in branches]
        case Enum(members):
            return [member.data for member in members]
    return []
