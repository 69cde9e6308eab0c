"""Copy Airflow's own schemas, unchanged, from its wheels into schema/."""

import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

_SUPERVISOR = "airflow/sdk/execution_time/schema/schema.json"
SNAPSHOTS = {
    "supervisor/2026-06-16.json": ("apache-airflow-task-sdk==1.3.2", _SUPERVISOR),
    "supervisor/2026-10-30.json": ("apache-airflow-task-sdk==1.4.0", _SUPERVISOR),
    "supervisor/2026-12-01.json": ("apache-airflow-task-sdk==1.4.1", _SUPERVISOR),
    "dag/3.4.1.json": ("apache-airflow-core==3.4.1", "airflow/serialization/schema.json"),
}


def read_from_wheel(requirement: str, member: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        options = ["--quiet", "--no-deps", "--only-binary=:all:", "--disable-pip-version-check"]
        download = [sys.executable, "-m", "pip", "download", *options, "--dest", folder]
        subprocess.run([*download, requirement], check=True)
        with zipfile.ZipFile(next(Path(folder).glob("*.whl"))) as wheel:
            return wheel.read(member)


def main() -> None:
    for name, source in SNAPSHOTS.items():
        snapshot = Path(__file__).parent / "schema" / name
        if not snapshot.exists():
            snapshot.parent.mkdir(parents=True, exist_ok=True)
            snapshot.write_bytes(read_from_wheel(*source))


if __name__ == "__main__":
    main()
