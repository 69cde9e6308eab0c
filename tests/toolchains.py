"""What a test needs from outside Python, and what happens when that is missing."""

import os
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]
CORPUS = ROOT.parent / "shared" / "corpus"
PROGRAMS = {"python": (), "go": ("go",), "typescript": ("node", "npm"), "kotlin": ("java", "mvn")}
LANGUAGES = tuple(PROGRAMS)


def require(*names):
    """Skip without these programs (or these languages' programs); in CI, fail instead."""
    for name in names:
        for program in PROGRAMS.get(name, (name,)):
            if shutil.which(program) is None:
                stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
                stop(f"{program} is not on PATH")


def corpus(path):
    """A file of the optional public corpus, which lives beside the checkout."""
    if not CORPUS.is_dir():
        pytest.skip("the corpus is not beside this checkout")
    return CORPUS / path
