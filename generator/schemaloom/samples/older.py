"""What becomes of a message in each older version."""

from collections.abc import Sequence
from typing import Any

from ..convert.plan import Hop
from ..convert.run import RefusedError, Runner
from ..ir.values import Value


def differ(one: Any, other: Any) -> bool:
    """As JSON, in which `true` is not `1`."""
    if one is other or one != other:
        return one is not other
    return repr(one) != repr(other) and Value.of(one) != Value.of(other)


class Descent:
    def __init__(self, hops: Sequence[Hop]) -> None:
        """`hops` lead down, from the newest version to the oldest."""
        self._hops = [(hop.target, Runner(hop)) for hop in hops]

    def of(self, key: str, message: Any) -> list[dict[str, Any]]:
        """The `older` entries of a case."""
        entries: list[dict[str, Any]] = []
        unlisted: list[dict[str, Any]] = []
        for version, runner in self._hops:
            try:
                key, converted, losses = runner.convert(key, message)
            except RefusedError as error:
                return [*entries, *unlisted, {"to": version, "refused": error.path}]
            entry: dict[str, Any] = {"to": version}
            if differ(converted, message):
                entry["output"] = message = converted
            if losses:
                entry["losses"] = [{"path": loss.path, "kind": loss.kind} for loss in losses]
            entries, unlisted = ([*entries, entry], []) if len(entry) > 1 else (entries, [entry])
        return entries + unlisted
