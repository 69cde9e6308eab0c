"""Validators that are printed once must be the same check."""

from schemaloom.convert.plan import Hop
from schemaloom.ir.checks import call, matches
from schemaloom.targets.backend.validators import SharedValidators


def hop(upgrade, most):
    validators = {
        "list": call("prop", "next", matches("list")),
        "order": call("prop", "line", matches("line")),
        "line": call("prop", "text", matches("text")),
        "text": call("max_length", most),
    }
    return Hop("1", "2", upgrade, (), {}, {}, validators)


def test_only_equal_validators_are_shared_however_deep_the_difference():
    assert len(SharedValidators([hop(False, 1), hop(True, 1)]).table) == 4
    shared = SharedValidators([hop(False, 1), hop(True, 2)])
    assert len(shared.table) == 7
    for upgrade, most in [(False, 1), (True, 2)]:
        check = shared.shared(matches("order"), upgrade=upgrade)
        for _ in range(3):
            check = check.substitute(shared.table.get)
        assert check == call("prop", "line", call("prop", "text", call("max_length", most)))
