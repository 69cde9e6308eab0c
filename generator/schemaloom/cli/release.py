"""`schemaloom release`."""

import argparse

from ..project.project import Project
from ..releases.freeze import freeze
from .report import add_format, progress, report


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("protocol", metavar="PROTOCOL", help="a folder's name under schema/")
    parser.add_argument("version", metavar="VERSION", help="the draft to freeze")
    parser.add_argument("--next", metavar="V", help="also open this draft, as a copy")
    add_format(parser)
    parser.epilog = """\
Records the snapshot's digest in releases.toml. From then on `check` fails if it changes.

example:
  schemaloom release orders 2 --next 3"""


def run(options: argparse.Namespace) -> int:
    with progress("Releasing"):
        protocol = Project(options.root).protocol(options.protocol)
        changes = freeze(protocol, options.version, options.next)
    lines = [f"{protocol.name} {options.version} is released."]
    lines += [f"Wrote {change.label}." for change in changes]
    if changes and options.next:
        lines.append("Run `schemaloom generate` for the new draft.")
    return report(options, [], "\n".join(lines))
