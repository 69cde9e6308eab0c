"""Running `import`, and asking what its snapshots accept."""

from schemaloom.project import Project

from tests.projects import schemaloom


def imported(root, *arguments):
    done = schemaloom(root, "import", *arguments)
    assert done.returncode == 0, done.stderr
    return done


def refused(root, *arguments):
    """What the command said. It must have left the project as it was."""
    before = contents(root)
    done = schemaloom(root, "import", *arguments)
    assert done.returncode in (1, 2)
    assert "Traceback" not in done.stderr
    assert contents(root) == before
    return done.stderr


def contents(root):
    folder = root / "schema"
    return {
        p.relative_to(folder).as_posix(): p.read_bytes() for p in folder.rglob("*") if p.is_file()
    }


def accepts(root, protocol, version, key, value):
    snapshot = Project(root).protocol(protocol).snapshot(version)
    return snapshot.schema.accepts(snapshot.declared[key].type, value)
