"""The validators of both directions of a step, with each printed once.

Most types are the same in both versions, and both directions test them.
"""

from collections.abc import Sequence

from ...convert.plan import Hop
from ...ir.checks import Check, matches

_Key = tuple[bool, str]
"""Whether it is the upgrade's, and its name there."""


class SharedValidators:
    def __init__(self, hops: Sequence[Hop]) -> None:
        given = {(hop.upgrade, n): check for hop in hops for n, check in hop.validators.items()}
        # All start out as one, and are told apart until no more can be. That also suits recursion.
        self._names: dict[_Key, str] = dict.fromkeys(given, "")
        while True:
            firsts: dict[tuple[str, Check], str] = {}
            taken: set[str] = set()
            names = {}
            for (upgrade, name), check in given.items():
                likeness = self._names[upgrade, name], self.shared(check, upgrade=upgrade)
                if likeness not in firsts:
                    firsts[likeness] = f"{name} (up)" if name in taken else name
                    taken.add(name)
                names[upgrade, name] = firsts[likeness]
            if names == self._names:
                break
            self._names = names
        self.table = {name: check for (_, check), name in firsts.items()}

    def shared(self, check: Check, *, upgrade: bool) -> Check:
        """A check of one direction, in terms of `table`."""
        return check.substitute(lambda name: matches(self._names[upgrade, name]))
