"""Set LAW_SEEDS for a long run."""

import os
from collections import Counter

import pytest
from jsonschema import Draft202012Validator
from schemaloom.convert import changes, planner, rechecks
from schemaloom.convert.containment import not_accepted
from schemaloom.convert.pairing import conditions, overlaps, records, values
from schemaloom.convert.run import RefusedError, Runner

from tests.convert.laws import Trial, report, snapshot
from tests.random_protocols import Protocol

SEEDS = range(150)
HISTORIES = range(int(os.environ.get("LAW_SEEDS", "40")))


def test_random_histories_keep_the_laws():
    counts = Counter()
    for seed in HISTORIES:
        trial = Trial(seed).run()
        assert trial.faults[:1] == [], seed
        counts += trial.counts
    assert min(counts[outcome] for outcome in ("converted", "lossy", "refused")) > 100


def nothing(*_):
    return ()


@pytest.mark.parametrize(
    ("owner", "name", "sabotage", "law"),
    [
        (values, "is_implied", lambda *_: True, "1: the output is not valid"),
        (rechecks._Question, "can_become", lambda *_, **__: False, "1: the output is not valid"),
        (planner, "write_defaults", nothing, "2: "),
        (records, "undeclared_key", nothing, "came alive"),
        (records, "returning_field", nothing, "2: "),
        (overlaps, "_expecting", lambda _, entry, *a, **k: entry, "2: "),
        (conditions, "_split", lambda _, shape: (shape, [], []), "3: "),
        (changes.Change, "undecided", False, "4: "),
    ],
)
def test_a_broken_planner_breaks_them(monkeypatch, owner, name, sabotage, law):
    monkeypatch.setattr(owner, name, sabotage)
    assert any(law in fault for seed in range(300) for fault, _ in Trial(seed).run(3).faults)


def test_every_offered_rule_is_accepted_and_keeps_output_valid():
    dropped = 0
    for seed in SEEDS:
        protocol, lines = Protocol(seed), []
        step = report(protocol.old, protocol.new)
        # A drop can break a check such as minProperties, which is then a decision of its own.
        for _ in range(2):
            for decision in step.decisions():
                sides = [side for c in decision.changes for side in (c.up, c.down) if side.options]
                drop = f'"{decision.subject}" = {{ drop = true }}'
                drops = all("drop" in side.options for side in sides)
                lines.append(drop if drops else decision.refusal_line)
            step = report(protocol.old, protocol.new, "\n".join(lines))
        assert step.undecided() == [], seed
        for hop, source, target in (
            (step.up, protocol.old, protocol.new),
            (step.down, protocol.new, protocol.old),
        ):
            for message in protocol.messages(source, 6):
                try:
                    _, result, losses = Runner(hop).convert("#", message)
                except RefusedError:
                    continue
                dropped += len(losses)
                assert Draft202012Validator(target).is_valid(result), seed
    assert dropped > 50


def test_a_schema_said_to_accept_everything_does():
    proven = 0
    for seed in SEEDS:
        protocol = Protocol(seed)
        for source, target in ((protocol.old, protocol.new), (protocol.new, protocol.old)):
            if not not_accepted(snapshot(source), snapshot(target, "2")):
                proven += 1
                assert all(
                    map(Draft202012Validator(target).is_valid, protocol.messages(source, 8))
                ), seed
    assert proven > 30
