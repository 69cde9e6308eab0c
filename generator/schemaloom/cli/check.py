"""`schemaloom check`."""

import argparse
from collections.abc import Iterable
from functools import partial

from ..base.findings import Finding
from ..generation.check import faults_in, found_by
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
Finds stale, edited, missing and orphaned output, edited releases, undecided changes, drafts \
that differ from their source, and faults in the vendored copies that the settings list. \
Writes nothing in the project.

examples:
  schemaloom check
  schemaloom check --against origin/main --format github"""


def run(options: argparse.Namespace) -> int:
    with progress("Checking"):
        generation = Generation(options.root)
        findings = faults_in(generation, options.against)
        findings += found_by(partial(_sources, generation))
        findings += found_by(partial(_vendors, generation))
    return verdict(options, findings)


def _sources(generation: Generation) -> Iterable[Finding]:
    for files in generation.with_source():
        from ..importing.declared import stale_drafts

        yield from found_by(partial(stale_drafts, generation.root, files))


def _vendors(generation: Generation) -> Iterable[Finding]:
    if generation.settings.vendors:
        from ..vendoring.staleness import check_family
        from ..vendoring.vendors import families, listed_vendors

        for family in families(listed_vendors(generation.root, generation.settings)):
            yield from found_by(partial(check_family, generation, family))
