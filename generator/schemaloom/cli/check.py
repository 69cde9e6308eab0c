"""`schemaloom check`."""

import argparse
from collections.abc import Callable, Iterable
from functools import partial

from ..base.findings import Finding, InputError
from ..generation.run import Generation
from .report import add_format, progress, verdict


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--against",
        metavar="REF",
        help="also require every release of this git revision to be here, unchanged",
    )
    add_format(parser)
    parser.set_defaults(checking=True)
    parser.epilog = """\
Finds stale, edited, missing and orphaned output, edited releases, undecided changes, and \
faults in the vendored copies that the settings list. Writes nothing in the project.

examples:
  schemaloom check
  schemaloom check --against origin/main --format github"""


def run(options: argparse.Namespace) -> int:
    with progress("Checking"):
        generation = Generation(options.root)
        steps: list[Callable[[], Iterable[Finding]]] = [
            partial(_against, generation, options.against),
            generation.drift,
            lambda: generation.remarks,
            generation.broken_releases,
            partial(_vendors, generation),
        ]
        findings = [finding for step in steps for finding in _found(step)]
    return verdict(options, findings)


def _found(step: Callable[[], Iterable[Finding]]) -> Iterable[Finding]:
    """A fault that stops one step does not hide what the others find."""
    try:
        yield from step()
    except InputError as error:
        yield from error.findings


def _against(generation: Generation, ref: str | None) -> Iterable[Finding]:
    if ref is not None:
        from ..releases.verify import broken_since

        yield from broken_since(generation.root, generation.settings, ref)


def _vendors(generation: Generation) -> Iterable[Finding]:
    if generation.settings.vendors:
        from ..vendoring.refresh import check_vendor
        from ..vendoring.vendors import listed_vendors

        for vendor in listed_vendors(generation.root, generation.settings):
            yield from _found(partial(check_vendor, generation, vendor))
