"""Random protocols: decoders against `jsonschema`, and converters against the plan's meaning."""

from itertools import permutations

from jsonschema import Draft202012Validator
from schemaloom.convert.run import RefusedError, Runner
from schemaloom.ir.codec import Codec

from tests.conformance.cases import Ask
from tests.convert.laws import Trial, report
from tests.random_histories import rules_text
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
TRIALS = {f"history_{seed}": Trial(seed) for seed in range(12)}
for name, trial in TRIALS.items():
    for at, schema in enumerate(trial.history.schemas, 1):
        FILES[f"schema/{name}/{at}.json"] = schema
    for at, rules in enumerate(trial.history.rules, 2):
        FILES[f"schema/{name}/rules/{at}.toml"] = rules_text(rules)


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


def random_histories():
    """The fifth law: each language gives what the plan means."""
    for name, trial in TRIALS.items():
        for source, target in permutations(range(len(trial.snapshots)), 2):
            for key in ("#", "A"):
                ask = Ask(name, str(source + 1), key, to=str(target + 1))
                for message in trial.history.messages(source, key, 5, undeclared=True):
                    message = _as_decoded(trial.snapshots[source], key, message)
                    outcome = trial.convert(key, message, source, target)
                    if isinstance(outcome, RefusedError):
                        yield ask.refuses(message, outcome.path)
                    else:
                        result = _as_decoded(trial.snapshots[target], key, outcome[0])
                        yield ask.gives(message, result, [(x.path, x.kind) for x in outcome[1]])


def _as_decoded(snapshot, key, message):
    """`replay` decodes on both sides, which respells instants and UUIDs."""
    return Codec(snapshot.schema).read(snapshot.declared[key].type, message)


GROUPS = [random_histories, wild_keywords, random_messages, random_conversions]
