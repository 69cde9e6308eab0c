"""What becomes of a message in each older version."""

from collections.abc import Sequence
from typing import Any

from ..convert.plan import Hop
from ..convert.run import RefusedError, Runner


class Downgrades:
    def __init__(self, hops: Sequence[Hop]) -> None:
        """`hops` lead down, from the newest version to the oldest."""
        self._hops = [(hop, Runner(hop)) for hop in hops]
        self._routes: dict[str, list[tuple[int, str]]] = {}

    def of(self, key: str, message: Any) -> list[dict[str, Any]]:
        """The `older` entries of a case."""
        entries: dict[int, dict[str, Any]] = {}
        reached = len(self._hops) - 1
        for at, own_key in self._route(key):
            try:
                _, converted, losses = self._hops[at][1].convert(own_key, message)
            except RefusedError as error:
                entries[at], reached = {"refused": error.path}, at - 1
                break
            if _differ(converted, message):
                entries[at] = {"output": converted}
                message = converted
            if losses:
                listed = [{"path": loss.path, "kind": loss.kind} for loss in losses]
                entries.setdefault(at, {})["losses"] = listed
        if reached >= 0:
            entries.setdefault(reached, {})
        return [{"to": self._hops[at][0].target, **entries[at]} for at in sorted(entries)]

    def _route(self, key: str) -> list[tuple[int, str]]:
        """The hops that do anything to a type, each with the key that the type has there."""
        if (route := self._routes.get(key)) is None:
            route = self._routes[key] = []
            for at, (hop, _) in enumerate(self._hops):
                route += [(at, key)] if key in hop.entries else []
                key = hop.renames.get(key, key)
        return route


def _differ(one: Any, other: Any) -> bool:
    """As JSON, in which `true` is not `1`."""
    if one is other:
        return False
    if one != other:
        return True
    if isinstance(one, dict):
        return any(_differ(one[key], other[key]) for key in one)
    if isinstance(one, list):
        return any(map(_differ, one, other))
    return isinstance(one, bool) != isinstance(other, bool)
