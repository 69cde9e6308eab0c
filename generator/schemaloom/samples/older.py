"""What becomes of a message in each older version."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from ..convert.plan import Hop
from ..convert.run import HookError, RefusedError, Runner


class Downgrades:
    def __init__(self, hops: Sequence[Hop]) -> None:
        """`hops` lead down, from the newest version to the oldest."""
        # Even an example does not tell what a hook loses, or whether a language has a file for it.
        self._hops = [(hop, Runner(replace(hop, hooks={}))) for hop in hops]
        self._sources = [hop.source for hop in hops]

    def of(self, key: str, message: Any) -> list[dict[str, Any]]:
        """The `older` entries of a case."""
        entries: dict[int, dict[str, Any]] = {}
        reached = len(self._hops) - 1
        for at, (hop, runner) in enumerate(self._hops):
            if key not in hop.entries and key not in hop.splits:
                key = hop.renames.get(key, key)
                continue
            try:
                key, converted, losses = runner.convert(key, message, self._sources[:at])
            except RefusedError as error:
                entries[at], reached = {"refused": error.path}, at - 1
                break
            except HookError:
                entries[at], reached = {"unknown": True}, at - 1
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
