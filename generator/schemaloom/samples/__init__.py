"""The generated tests: samples derived from the IR, examples, and what must become of each."""

from weakref import WeakKeyDictionary

from ..base.findings import Finding
from ..ir.schema import Snapshot
from ..protocol.protocol import Protocol

_made: WeakKeyDictionary[Snapshot, tuple[str, list[Finding]]] = WeakKeyDictionary()


def vectors(protocol: Protocol, version: str) -> str:
    """The cases as JSON Lines. Raises InputError for a faulty example."""
    return _suite(protocol, version)[0]


def missing_examples(protocol: Protocol, version: str) -> list[Finding]:
    """A warning for each type that may accept something, and has no valid case."""
    return _suite(protocol, version)[1]


def _suite(protocol: Protocol, version: str) -> tuple[str, list[Finding]]:
    from .suite import Suite

    snapshot = protocol.snapshot(version)
    if snapshot not in _made:
        suite = Suite(protocol, version)
        _made[snapshot] = (suite.text, suite.findings)
    return _made[snapshot]
