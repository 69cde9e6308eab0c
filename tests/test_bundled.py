"""The committed output is current, so the languages' tests speak for it."""

from tests.projects import schemaloom
from tests.toolchains import ROOT


def test_the_repository_passes_its_own_check():
    done = schemaloom(ROOT, "check")
    assert done.returncode == 0, done.stdout + done.stderr
