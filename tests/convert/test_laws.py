import pytest
from jsonschema import Draft202012Validator
from schemaloom.convert import implication, records, values
from schemaloom.convert.diff import not_accepted
from schemaloom.convert.plan import LeaveOut
from schemaloom.convert.run import RefusedError, Runner
from schemaloom.convert.sketch import Entry

from tests.convert.laws import broken_laws, report, snapshot
from tests.random_protocols import Protocol

SEEDS = range(150)


def test_random_edits_keep_the_laws():
    results = [broken_laws(Protocol(seed)) for seed in SEEDS]
    assert [(seed, faults[0]) for seed, (faults, _, _) in enumerate(results) if faults] == []
    assert sum(converted for _, converted, _ in results) > 1000
    assert sum(refused for _, _, refused in results) > 100


@pytest.mark.parametrize(
    ("module", "name", "sabotage", "law"),
    [
        (records, "source_only_field", lambda _, f, *a: [Entry(LeaveOut(f.key, (), None))], "lost"),
        (records, "_presence", lambda *_: None, "not valid"),
        (values, "is_implied", lambda *_: True, "not valid"),
        (implication.Equivalence, "same", lambda *_: True, "not valid"),
    ],
)
def test_a_broken_planner_breaks_them(monkeypatch, module, name, sabotage, law):
    monkeypatch.setattr(module, name, sabotage)
    assert any(law in fault[0] for seed in SEEDS for fault in broken_laws(Protocol(seed))[0])


def test_every_offered_rule_is_accepted_and_keeps_output_valid():
    dropped = 0
    for seed in SEEDS:
        protocol = Protocol(seed)
        step = report(protocol.old, protocol.new)
        lines = []
        for change in (c for c in step.changes if c.undecided):
            sides = [fate.options for fate in (change.up, change.down) if fate.options]
            drops = all("drop" in options for options in sides)
            lines.append(
                f'"{change.id}" = {{ drop = true }}' if drops else step.refusal_line(change)
            )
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
