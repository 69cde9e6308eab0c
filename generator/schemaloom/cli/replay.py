"""`schemaloom replay`."""

import argparse
import json
import sys

from ..base.findings import CommandError
from ..project.project import Project
from ..replay import replay
from ..replay.agreement import agree
from ..targets import LANGUAGES
from .report import progress


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--lang",
        action="append",
        choices=LANGUAGES,
        required=True,
        help="the binding to build; repeat it to see where languages disagree",
    )
    parser.epilog = """\
Reads JSON Lines on standard input, and writes one line for each. A request is such as
  {"protocol": "orders", "version": "2", "type": "Item", "json": "{}", "to": "1"}

examples:
  schemaloom replay --lang go < requests.jsonl
  schemaloom replay --lang python --lang kotlin < requests.jsonl"""


def run(options: argparse.Namespace) -> int:
    if sys.stdin.isatty():
        print("Reading requests, one a line, until the end of input.", file=sys.stderr)
    try:
        text = sys.stdin.buffer.read().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise CommandError(f"standard input is not UTF-8, at byte {error.start}") from None
    lines = [line for line in text.split("\n") if line.strip()]
    with progress("Building and replaying"):
        by_language = replay(Project(options.root), list(dict.fromkeys(options.lang)), lines)
    disagreements = 0
    for answers in zip(*by_language.values(), strict=True):
        if len(answers) == 1 or agree(answers):
            print(json.dumps(answers[0]))
        else:
            disagreements += 1
            print(json.dumps({"disagreement": dict(zip(by_language, answers, strict=True))}))
    return 1 if disagreements else 0
