"""Whether a check keeps its verdict on an object when a tag that was left out is added."""

from ..ir.checks import Check
from ..ir.codec import governs
from ..ir.schema import Schema
from ..ir.types import Field


def deciding_parts(
    schema: Schema, check: Check, verdict: bool, own: Check
) -> list[tuple[Check, bool]] | None:
    """The verdicts that its parts must keep for a compound check to keep this one.

    `own` is a check that is known to pass before and after. The answer is None for a plain check.
    """
    op, args = check.op, check.args
    if check == own:
        return []
    if op == "matches":
        return [(schema.validator(args[0].name), verdict)]
    if op == "any_of" and own in args:
        return []
    if op in ("all_of", "any_of"):
        return [(part, verdict) for part in args]
    if op == "none_of":
        return [(part, not verdict) for part in args]
    if op == "one_of" and own in args:
        return [(part, not verdict) for part in args]
    if op == "one_of":
        return [(part, kept) for part in args for kept in (True, False)]
    if op == "if_else":
        return [(args[0], True), (args[0], False), (args[1], verdict), (args[2], verdict)]
    return None


class AddedTag:
    def __init__(self, schema: Schema, member: Field, own: Check) -> None:
        assert member.tag is not None
        self._schema, self._own = schema, own
        self._key, self._value = member.key, member.tag.data
        self._kept: dict[tuple[Check, bool], bool] = {}
        self._verdicts: dict[Check, bool | None] = {}

    def keeps(self, check: Check, verdict: bool) -> bool:
        """True only if that is certain."""
        if (check, verdict) not in self._kept:
            self._kept[check, verdict] = self._keeps(check, verdict)
        return self._kept[check, verdict]

    def _keeps(self, check: Check, verdict: bool) -> bool:
        after = self._verdict(check)
        if after == verdict:
            return True
        if (parts := deciding_parts(self._schema, check, verdict, self._own)) is not None:
            return all(self.keeps(part, kept) for part, kept in parts)
        if check.op == "required":
            return verdict or self._key not in check.args
        if check.op == "min_properties":
            return verdict
        if check.op == "max_properties":
            return not verdict
        if check.op == "among":
            return all(value.kind != "object" for value in check.args)
        # One more key can only make the checks on keys and values fail.
        return after is not False or check.op == "has_kind"

    def _verdict(self, check: Check) -> bool | None:
        """On every object that has the tag, or None if it depends on the rest."""
        if check not in self._verdicts:
            self._verdicts[check] = True if check == self._own else self._work_out(check)
        return self._verdicts[check]

    def _work_out(self, check: Check) -> bool | None:
        op, args = check.op, check.args
        if op == "matches":
            return self._verdict(self._schema.validator(args[0].name))
        if op == "if_else":
            condition = self._verdict(args[0])
            return None if condition is None else self._verdict(args[1] if condition else args[2])
        if op in ("all_of", "any_of"):
            decisive, verdicts = op == "any_of", set(map(self._verdict, args))
            if decisive in verdicts:
                return decisive
            return None if None in verdicts else not decisive
        if op == "has_kind":
            return "object" in args
        if op == "required":
            return True if args == (self._key,) else None
        if op == "prop_names" or governs(check, self._key):
            passes = self._schema.passes(check, {self._key: self._value})
            return None if passes and op != "prop" else passes
        return None
