"""Importing a file's history in git."""

import json
import subprocess

import pytest

from tests.importing.projects import accepts, contents, imported, refused
from tests.projects import write
from tests.shorthand import INTEGER, STRING, record
from tests.toolchains import require

FIELDS = dict.fromkeys("abcdefgh", STRING)


@pytest.fixture
def commit(tmp_path):
    require("git")
    repository = tmp_path / "server"
    repository.mkdir()

    def git(*arguments):
        identity = ["-c", "user.name=t", "-c", "user.email=t@example.com", "-c", "commit.gpgsign=0"]
        subprocess.run(["git", *identity, *arguments], cwd=repository, check=True)

    def commit(files, removed=None, day="2025-01-01"):
        write(repository, files)
        if removed:
            (repository / removed).unlink()
        git("add", "-A")
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("GIT_COMMITTER_DATE", f"{day}T12:00:00Z")
            git("commit", "-qm", "Change")

    git("init", "-q")
    return commit


def version(name, **fields):
    return {"api_version": name, **record(**FIELDS, **fields)}


def test_one_snapshot_for_each_stated_version(tmp_path, commit):
    commit({"old.json": version("1")})
    commit({"old.json": json.dumps(version("1"), indent=2)})
    commit({"wire/ördér.json": json.dumps(version("1"), indent=2)}, removed="old.json")
    commit({"wire/ördér.json": "<<<<<<<"})
    commit({"wire/ördér.json": version("2", id=STRING)})
    commit({"wire/ördér.json": version("2", id=INTEGER)})
    done = imported(tmp_path, "server/wire/ördér.json", "--from", "git", "--protocol", "p")
    assert contents(tmp_path).keys() == {"p/1.json", "p/2.json"}
    assert accepts(tmp_path, "p", "2", "#", {"id": 1})
    assert done.stderr.count("warning[version-changed]") == 1
    assert "version 2 changed after commit" in done.stderr
    assert done.stderr.count("warning[skipped-commit]") == 1


def test_versions_are_dated_and_each_has_its_neighbours_of_that_day(tmp_path, commit):
    commit({"p.json": record(id={"$ref": "id.json"}), "id.json": INTEGER}, day="2025-01-01")
    commit({"notes.txt": ""}, day="2025-02-01")
    commit({"id.json": STRING}, day="2025-03-01")
    imported(tmp_path, "server/p.json", "--from", "git")
    assert contents(tmp_path).keys() == {"p/2025-01-01.json", "p/2025-03-01.json", "p/refs/id.json"}
    assert accepts(tmp_path, "p", "2025-01-01", "#", {"id": 1})
    assert not accepts(tmp_path, "p", "2025-03-01", "#", {"id": 1})
    assert imported(tmp_path, "server/p.json", "--from", "git").stdout == "Up to date.\n"


def test_a_file_that_was_never_committed(tmp_path, commit):
    commit({"notes.txt": ""})
    write(tmp_path, {"server/p.json": record()})
    assert "no commit has a schema" in refused(tmp_path, "server/p.json", "--from", "git")


def test_the_users_git_settings_change_nothing(tmp_path, commit, monkeypatch):
    commit({"wire/old.json": version("1")})
    commit({"wire/new.json": version("2")}, removed="wire/old.json")
    settings = """
        [log]
        showRoot = false
        [diff]
        renames = false
        orderFile = missing
        [color]
        ui = always
        [i18n]
        logOutputEncoding = UTF-16
    """
    write(tmp_path, {"gitconfig": settings})
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "gitconfig"))
    monkeypatch.setenv("GIT_GLOB_PATHSPECS", "1")
    imported(tmp_path, "server/wire/new.json", "--from", "git", "--protocol", "p")
    assert sorted(path.name for path in (tmp_path / "schema/p").iterdir()) == ["1.json", "2.json"]
