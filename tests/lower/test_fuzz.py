"""The loader, the lowering and the rule reader on seeded random input."""

import copy
import json
import random
from contextlib import suppress

from jsonschema import Draft202012Validator
from schemaloom.base.findings import InputError
from schemaloom.convert.run import RefusedError, Runner
from schemaloom.load.documents import Document
from schemaloom.lower import lower

from tests.conformance import ruled
from tests.convert.laws import report, snapshot
from tests.projects import hazards
from tests.random_protocols import parts
from tests.random_schemas import Wild

JUNK = [
    None,
    True,
    -1,
    1e308,
    2**70,
    "",
    "#",
    "#/$defs",
    "http://[",
    "(",
    [],
    [[]],
    [1],
    {},
    {"a": 1},
]


def test_lowering_accepts_what_jsonschema_accepts(seeds=range(300)):
    verdicts = []
    for seed in seeds:
        wild = Wild(seed)
        oracle = Draft202012Validator(wild.schema)
        try:
            lowered = snapshot(wild.schema)
        except InputError as error:
            assert {finding.rule for finding in error.findings} == {"unsupported-keyword"}
            continue
        for value in (wild.value() for _ in range(25)):
            verdicts.append(oracle.is_valid(value))
            assert lowered.schema.accepts(lowered.declared["#"].type, value) == verdicts[-1], (
                seed,
                value,
            )
    assert 0.2 < sum(verdicts) / len(verdicts) < 0.8


def test_converting_between_unrelated_schemas_gives_valid_output_or_refuses(seeds=range(100)):
    converted = 0
    for seed in seeds:
        first, second = Wild(seed), Wild(-1 - seed)
        if seed % 2:
            second.schema = first.schema | {"$defs": second.schema["$defs"]}
        with suppress(InputError):
            hop = report(first.schema, second.schema).up
            for value in filter(
                Draft202012Validator(first.schema).is_valid, (first.value() for _ in range(25))
            ):
                with suppress(RefusedError):
                    result = Runner(hop).convert("#", value)[1]
                    assert Draft202012Validator(second.schema).is_valid(result), (seed, value)
                    converted += 1
    assert converted > len(seeds)


def damaged(text, rng):
    start = rng.randrange(len(text))
    filler = rng.choice(["", '"', "{", "]", ",", ".", "\\", "\n", "\0", "`", "(", "é", text[:9]])
    return text[:start] + filler + text[start + rng.randint(0, 4) :]


def outcomes(attempts):
    """How many attempts succeed, and how many are refused. Anything else is a crash."""
    found = []
    for attempt in attempts:
        try:
            found.append(bool(attempt()))
        except InputError as error:
            assert error.findings
            found.append(False)
    return found.count(True), found.count(False)


def test_damaged_snapshots_never_crash(rounds=12):
    rng = random.Random(0)

    def attempts():
        for schema in [case["schema"] for case in hazards().values()] * rounds:
            altered = copy.deepcopy(schema)
            holder = rng.choice(list(parts(altered)))
            holder[
                rng.choice([*holder, "$ref", "$id", "id", "$anchor", "$schema", "default", "items"])
            ] = rng.choice(JUNK)
            yield lambda altered=altered: snapshot(altered)
            label, text = rng.choice(["1.json", "1.yaml"]), damaged(json.dumps(schema), rng)
            yield lambda label=label, text=text: lower(Document(label, text), "1", "p")

    assert min(outcomes(attempts())) > 100


def test_damaged_rules_never_crash(rounds=60):
    rng = random.Random(0)

    def attempts():
        for path, rules in list(ruled.FILES.items()) * rounds:
            if path.endswith(".toml"):
                versions = [ruled.FILES[path.replace("rules/2.toml", f"{v}.json")] for v in "12"]
                yield lambda v=versions, text=damaged(rules, rng): report(*v, text)  # noqa: B008

    assert min(outcomes(attempts())) > 5
