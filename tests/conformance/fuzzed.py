"""Random protocols: decoders against `jsonschema`, and converters against the plan's meaning."""

from jsonschema import Draft202012Validator
from schemaloom.convert.run import RefusedError, Runner

from tests.conformance.cases import Ask
from tests.convert.laws import report
from tests.random_protocols import Protocol
from tests.random_schemas import Wild

PROTOCOLS = {f"random_{seed}": Protocol(seed) for seed in range(16)}
FILES = {
    f"schema/{name}/{version}.json": schema
    for name, protocol in PROTOCOLS.items()
    for version, schema in (("1", protocol.old), ("2", protocol.new))
}
WILD = {f"wild_{seed}": Wild(seed) for seed in range(60)}
FILES |= {f"schema/{name}/1.json": wild.schema for name, wild in WILD.items()}


def wild_keywords():
    for name, wild in WILD.items():
        ask, oracle = Ask(name, "1", "#"), Draft202012Validator(wild.schema)
        for value in (wild.value() for _ in range(30)):
            yield ask.gives(value) if oracle.is_valid(value) else ask.fails(value, None)


def random_messages():
    for name, protocol in PROTOCOLS.items():
        ask, oracle = Ask(name, "2", "#"), Draft202012Validator(protocol.new)
        for message in protocol.messages(protocol.new, 20):
            for value in (message, *(protocol.mutant(message) for _ in range(4))):
                yield ask.gives(value) if oracle.is_valid(value) else ask.fails(value, None)


def random_conversions():
    for name, protocol in PROTOCOLS.items():
        step = report(protocol.old, protocol.new)
        for hop, schema in ((step.up, protocol.old), (step.down, protocol.new)):
            ask = Ask(name, hop.source, "#", to=hop.target)
            for message in protocol.messages(schema, 20):
                try:
                    yield ask.gives(message, Runner(hop).convert("#", message)[1])
                except RefusedError as error:
                    yield ask.refuses(message, error.path)


GROUPS = [wild_keywords, random_messages, random_conversions]
