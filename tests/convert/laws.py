"""The converter's laws, judged by `jsonschema` and by reading the raw snapshots."""

import json

from jsonschema import Draft202012Validator
from schemaloom.convert.diff import compare
from schemaloom.convert.rules import Rules
from schemaloom.convert.run import RefusedError, Runner
from schemaloom.load.documents import Document
from schemaloom.load.toml import TomlFile
from schemaloom.lower import lower

from tests.random_protocols import parts


def snapshot(schema, version="1", **options):
    return lower(Document(f"{version}.json", json.dumps(schema, indent=1)), version, "p", **options)


def report(old, new, rules=""):
    return compare(snapshot(old), snapshot(new, "2"), Rules(TomlFile("2.toml", rules)))


def _fields(schema):
    return [pair for part in parts(schema) for pair in part.get("properties", {}).items()]


def _without_defaults(value, defaults):
    if isinstance(value, list):
        return [_without_defaults(item, defaults) for item in value]
    if not isinstance(value, dict):
        return value
    kept = ((k, v) for k, v in sorted(value.items()) if (k, json.dumps(v)) not in defaults)
    return {key: _without_defaults(inner, defaults) for key, inner in kept}


def broken_laws(protocol, count=12):
    """Each message that breaks a law, with the law; and how many were converted and refused."""
    step = report(protocol.old, protocol.new)
    faults, converted, refused = [], 0, 0
    defaults = {
        (k, json.dumps(s["default"]))
        for k, s in _fields([protocol.old, protocol.new])
        if "default" in s
    }
    for source, target, there, back, side in (
        (protocol.old, protocol.new, step.up, step.down, "up"),
        (protocol.new, protocol.old, step.down, step.up, "down"),
    ):
        warned = any(getattr(change, side).options for change in step.changes)
        for message in protocol.messages(source, count):
            before = json.dumps(message)
            try:
                _, result, losses = Runner(there).convert("#", message)
            except RefusedError as error:
                refused += 1
                if not warned and "after converting" not in str(error):
                    faults.append(("a refusal that no change foretold", side, message))
                continue
            converted += 1
            if json.dumps(message) != before or losses:
                faults.append(("the input was altered, or something was lost", side, message))
            if not Draft202012Validator(target).is_valid(result):
                faults.append(("the output is not valid", side, message))
            try:
                results = [result, Runner(back).convert("#", result)[1]]
            except RefusedError:
                results = [result]
            plain = {json.dumps(_without_defaults(m, defaults)) for m in (message, *results)}
            if len(plain) > 1:
                faults.append(("more than defaults changed", side, message))
    return faults, converted, refused
