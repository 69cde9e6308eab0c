"""The converter's laws, judged by `jsonschema` and by the meaning of the raw snapshots."""

import json
from collections import Counter
from itertools import permutations

from schemaloom.convert.diff import compare, converter_of
from schemaloom.convert.rule_files import read_rules
from schemaloom.convert.run import RefusedError, convert
from schemaloom.convert.sides import VersionStep
from schemaloom.load.documents import Document
from schemaloom.load.toml import TomlFile
from schemaloom.lower import lower

from tests.convert.meaning import Reader, difference
from tests.random_histories import PLACES, History, rules_text
from tests.shorthand import ref

REASON = "a rule says so"


def snapshot(schema, version="1", **options):
    return lower(Document(f"{version}.json", json.dumps(schema, indent=1)), version, "p", **options)


def report(old, new, rules=""):
    return compare(snapshot(old), snapshot(new, "2"), read_rules(TomlFile("2.toml", rules)))


class Trial:
    """One random history, whose open changes are decided as `check` offers, until it passes."""

    def __init__(self, seed):
        self.history = history = History(seed)
        self.snapshots = [snapshot(s, str(at + 1)) for at, s in enumerate(history.schemas)]
        self.readers = [Reader(schema) for schema in history.schemas]
        self.faults, self.counts = [], Counter()
        for _ in range(4):
            self.reports = self._reports()
            decided = [
                self._decide(*pair) for pair in zip(self.reports, history.rules, strict=True)
            ]
            if not any(decided):
                break
        else:
            self.faults.append(("4: the offered rules do not settle it", None))
        self.converter = converter_of(self.snapshots, self.reports)

    def _reports(self):
        rules = [read_rules(TomlFile("r.toml", rules_text(own))) for own in self.history.rules]
        steps = list(zip(self.snapshots, self.snapshots[1:], rules, strict=False))
        known = [VersionStep(*step) for step in steps]
        return [
            compare(*s, earlier=known[:at], later=known[at + 1 :]) for at, s in enumerate(steps)
        ]

    def _decide(self, step, rules):
        undecided = [change for change in step.changes if change.undecided]
        for change in undecided:
            sides = [side.options for side in (change.up, change.down) if side.options]
            drops = all("drop" in options for options in sides) and self.history.rng.random() < 0.4
            is_field = change.kind.startswith("field") and change.id not in rules
            rule = {"drop": True} if drops and is_field else {"refuse": REASON}
            rules[change.id] = rules.get(change.id, {}) | rule
        return bool(undecided)

    def convert(self, name, message, source, target):
        """The result and its losses, or the refusal."""
        before = json.dumps(message)
        try:
            outcome = convert(self.converter, name, message, str(source + 1), str(target + 1))[1:]
        except RefusedError as error:
            outcome = error
        assert json.dumps(message) == before
        return outcome

    def run(self, count=5):
        for source, target in permutations(range(len(self.snapshots)), 2):
            for name in ("#", "A", "B"):
                for undeclared in (False, True):
                    for message in self.history.messages(
                        source, name, count, undeclared=undeclared
                    ):
                        for law in self._broken(name, message, source, target, undeclared):
                            self.faults.append((law, (name, source + 1, target + 1, message)))
        return self

    def _schema(self, name, index):
        return self.history.schemas[index] if name == "#" else ref(name)

    def _meaning(self, name, message, index):
        return self.readers[index].meaning(self._schema(name, index), message)

    def _broken(self, name, message, source, target, undeclared):
        outcome = self.convert(name, message, source, target)
        if name == "A" and not undeclared:
            yield from self._unlike_elsewhere(message, source, target, outcome)
        if abs(source - target) == 1:
            yield from self._unlike_spelled_out(name, message, source, target, outcome)
        if isinstance(outcome, RefusedError):
            self.counts["refused"] += 1
            if not undeclared and abs(source - target) == 1:
                yield from self._surprises(outcome, source, target)
            return
        result, losses = outcome
        self.counts["lossy" if losses else "converted"] += 1
        if not self.readers[target].valid(self._schema(name, target), result):
            yield "1: the output is not valid"
        elif not losses:
            meant = self._meaning(name, message, source)
            where = difference(meant, self._meaning(name, result, target))
            # For a field that only one end has a value for, a version on the way sets the default.
            is_one_sided = where and where.endswith(("came alive", "was made up", "was lost"))
            if where and (abs(source - target) == 1 or not is_one_sided):
                yield f"2: {where}"
            back = self.convert(name, result, target, source)
            if not isinstance(back, RefusedError) and not back[1] and abs(source - target) == 1:
                there = self._meaning(name, result, target)
                if where := difference(there, self._meaning(name, back[0], source)):
                    yield f"2: going back, {where}"
        elif abs(source - target) == 1 and not self.history.rules[min(source, target)]:
            yield "4: a loss with no rule"

    def _unlike_spelled_out(self, name, message, source, target, outcome):
        reader, schema = self.readers[source], self._schema(name, source)
        full = reader.spelled_out(schema, message)
        if not reader.valid(schema, full):
            return
        if self._meaning(name, full, source) != self._meaning(name, message, source):
            return
        # A condition such as `maxProperties` can tell the two apart.
        outcomes = (outcome, self.convert(name, full, source, target))
        refusals = [each for each in outcomes if isinstance(each, RefusedError)]
        if len(refusals) == 1 and not self._has_conditions():
            yield "2: writing the defaults out changes whether it converts"

    def _has_conditions(self):
        text = json.dumps([s["$defs"][n] for s in self.history.schemas for n in "ABC"])
        text += json.dumps([s["properties"] for s in self.history.schemas])
        words = (
            'Properties": 3',
            "minProperties",
            "dependentRequired",
            "uniqueItems",
            "x-branch",
            '"if"',
        )
        return any(word in text for word in words)

    def _unlike_elsewhere(self, message, source, target, outcome):
        for place, (_, around, pointer) in PLACES.items():
            if not self.readers[source].valid(ref(place), around(message)):
                continue
            there = self.convert(place, around(message), source, target)
            if isinstance(outcome, RefusedError):
                alike = isinstance(there, RefusedError) and there.path == pointer + outcome.path
            else:
                lost = [pointer + loss.path for loss in outcome[1]]
                alike = not isinstance(there, RefusedError) and (
                    (there[0], [loss.path for loss in there[1]]) == (around(outcome[0]), lost)
                )
            if not alike:
                yield f"3: it converts otherwise {place}"

    def _surprises(self, refusal, source, target):
        rules, reason = self.history.rules[min(source, target)], str(refusal)
        is_named = any(f"rule for {subject}" in reason for subject in rules)
        # Which branch a value is read as follows from the changes inside, which have the rules.
        follows = bool(rules) and "branch" in reason
        is_dropped_elsewhere = bool(refusal.refusal.scopes)
        if reason != REASON and not (is_named or follows or is_dropped_elsewhere):
            yield f"4: a refusal with no rule: {reason}"
