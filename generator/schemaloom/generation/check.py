"""Everything that `check` looks for."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from ..base.findings import Finding, InputError
from ..load.versions import in_order
from .run import Generation

if TYPE_CHECKING:
    from ..releases.verify import Breach


def faults_in(generation: Generation, against: str | None) -> list[Finding]:
    """Those of the inputs, the releases and the output. `against` is a git revision."""
    findings = [*found_by(generation.drift), *found_by(lambda: generation.remarks)]
    breaches = []
    try:
        breaches += generation.broken_releases()
        if against is not None:
            from ..releases.verify import broken_since

            for breach in broken_since(generation.root, generation.settings, against):
                breaches.append(breach)
    except InputError as error:
        findings += error.findings
    misleading = {f for breach in breaches for f in _caused_by(breach, generation, findings)}
    return [*(breach.finding for breach in breaches), *set(findings) - misleading]


def found_by(step: Callable[[], Iterable[Finding]]) -> Iterator[Finding]:
    """A fault that stops one step does not hide what the others find."""
    try:
        yield from step()
    except InputError as error:
        yield from error.findings


def _caused_by(
    breach: "Breach", generation: Generation, findings: list[Finding]
) -> Iterator[Finding]:
    """What is said of the steps beside a changed release. To follow it would spoil their rules."""
    if breach.version is None:
        return
    with suppress(InputError):
        if (protocol := generation.project.protocols.get(breach.protocol)) is None:
            return
        files = protocol.files
        versions = in_order([*protocol.versions, breach.version], files.settings.order)
        for end in versions[versions.index(breach.version) :][:2]:
            rules = files.label_of(files.rules_path(end))
            yield from (f for f in findings if (f.location.path, f.rule) == (rules, "unused-rule"))
            if end in protocol.versions[1:]:
                with suppress(InputError):
                    yield from protocol.report(end).undecided()
