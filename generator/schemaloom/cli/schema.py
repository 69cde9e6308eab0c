"""`schemaloom schema`."""

import argparse

from ..load.toml import SCHEMAS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "kind",
        choices=("settings", "protocol", "rules"),
        help="schemaloom.toml, a protocol.toml, or a file under rules/",
    )
    parser.set_defaults(needs_project=lambda options: False)
    parser.epilog = """\
An editor with TOML support then completes keys, given a first line such as \
`#:schema ./schemaloom.schema.json`.

example:
  schemaloom schema settings > schemaloom.schema.json"""


def run(options: argparse.Namespace) -> int:
    print((SCHEMAS / f"{options.kind}.json").read_text(encoding="utf-8"), end="")
    return 0
