"""Running `import`, and asking what its snapshots accept."""

import io
import subprocess
from contextlib import chdir, redirect_stderr, redirect_stdout

from schemaloom.cli import main
from schemaloom.project.project import Project


def in_process(root, *arguments):
    with chdir(root), redirect_stdout(io.StringIO()) as out, redirect_stderr(io.StringIO()) as err:
        code = main([*map(str, arguments)])
    return subprocess.CompletedProcess(arguments, code, out.getvalue(), err.getvalue())


def imported(root, *arguments, run=in_process):
    done = run(root, "import", *arguments)
    assert done.returncode == 0, done.stderr
    return done


def refused(root, *arguments, run=in_process):
    """What the command said. It must have left the project as it was."""
    before = contents(root)
    done = run(root, "import", *arguments)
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
